package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers lists the top-level folders. Each imports only those after it.
var layers = []string{"cmd", "tray", "installer", "sidecar", "graph", "assets"}

// outsideWorld is what graph must never know: files, sockets and the clock.
var outsideWorld = []string{"os", "os/exec", "net", "net/http", "syscall", "time"}

func TestImportsRunDownAndEachPackageStatesItsJob(t *testing.T) {
	project := os.DirFS("../..")
	documented := map[string]bool{}
	err := fs.WalkDir(project, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != "." && (entry.Name()[0] == '.' || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path.Join("../..", name), nil, parser.ImportsOnly|parser.ParseComments)
		if err != nil {
			return err
		}
		documented[path.Dir(name)] = documented[path.Dir(name)] || file.Doc != nil
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			ours, internal := strings.CutPrefix(imported, "vaultlink/")
			if internal && layer(ours) < layer(name) || layer(name) == layer("graph") && slices.Contains(outsideWorld, imported) {
				t.Errorf("%s must not import %s", name, imported)
			}
		}
		return nil
	})
	if err != nil || !documented["graph"] {
		t.Fatalf("the project was not read: %v", err)
	}
	for folder, hasDoc := range documented {
		if !hasDoc || layer(folder) < 0 {
			t.Errorf("%s needs a package comment, and a place under one of %v", folder, layers)
		}
	}
}

func layer(name string) int {
	top, _, _ := strings.Cut(name, "/")
	return slices.Index(layers, top)
}
