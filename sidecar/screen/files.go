package screen

import (
	"context"
	"path/filepath"
	"sync"

	"golang.org/x/text/unicode/norm"

	"vaultlink/graph"
	"vaultlink/graph/parallel"
	"vaultlink/sidecar/privacy"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/vault"
)

// Unchecked stands in for an output that could not be screened in time.
const Unchecked = "[vaultlink: the command ran, but its output is withheld, since no sidecar answered in time " +
	"to screen it for private notes. If this repeats, ask the user to start vaultlink.]"

// A reading screens by the files themselves. It parses nothing, and so gets
// through several times as many notes as an index could in a hook's time.
type reading struct {
	root  string
	rules *privacy.Rules

	mu     sync.Mutex
	output *output
	edges  edges
	marked bool     // some note has the property
	found  bool     // some file is private
	public []string // the notes found so
}

// ByFiles screens as Index.Screen does, with no sidecar. If ctx ends first,
// whole is false. The texts then become Unchecked, unless the likely files have
// been read and nothing suggests that the others are private.
func ByFiles(ctx context.Context, root string, s settings.Settings, request Request) (texts []string, whole bool) {
	paths, rules := vault.List(ctx, root, s)
	r := &reading{root: root, rules: rules, output: newOutput(root, request), edges: newEdges()}
	likely, others := r.sort(ctx, append(paths, readTrash(ctx, root, rules).private...), request.Command)
	if !each(ctx, likely, r.judge) {
		return withheld(request.Texts), false
	}
	if whole = each(ctx, others, r.judge); !whole && r.marked {
		return withheld(request.Texts), false
	}
	if request.Unseen && (r.found || !whole) {
		return withheld(request.Texts), true
	}
	if r.output.compareEdges(r.edges); r.output.suspects > 0 {
		each(ctx, r.public, func(path string) { r.compare(path, false) }) // cut short, it only withholds more
	}
	return r.output.screened(), whole
}

func withheld(texts []string) []string {
	replaced := make([]string, len(texts))
	for i, text := range texts {
		if text != "" {
			replaced[i] = Unchecked
		}
	}
	return replaced
}

// each visits paths in parallel, and says whether ctx outlasted that.
func each(ctx context.Context, paths []string, visit func(string)) bool {
	parallel.For(len(paths), func(i int) {
		if ctx.Err() == nil {
			visit(paths[i])
		}
	})
	return ctx.Err() == nil
}

// sort sets apart the files that the output or the command may name, and the
// notes that are private by their path.
func (r *reading) sort(ctx context.Context, paths []string, command string) (likely, others []string) {
	typed := newOutput(r.root, Request{Texts: []string{command}})
	for _, path := range paths {
		switch composed := norm.NFC.String(path); {
		case ctx.Err() != nil:
			return nil, nil
		case r.output.mayName(composed), typed.mayName(composed), graph.HasText(path) && r.rules.Path(composed):
			likely = append(likely, path)
		case graph.HasText(path):
			others = append(others, path)
		}
	}
	return likely, others
}

// judge compares a file's name with the output, and a private note's text too.
func (r *reading) judge(diskPath string) {
	path, isNote := norm.NFC.String(diskPath), graph.HasText(diskPath)
	ruled := r.rules.Path(path)
	marked := !ruled && isNote && privacy.MarkedOnDisk(filepath.Join(r.root, diskPath))
	if isNote && (ruled || marked) {
		r.compare(diskPath, true)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.output.compareName(path, ruled || marked)
	r.marked, r.found = r.marked || marked, r.found || ruled || marked
	if isNote && !ruled && !marked {
		r.public = append(r.public, diskPath)
	}
}

func (r *reading) compare(diskPath string, private bool) {
	text := readNote(r.root, diskPath)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.output.compareText(text, private); private {
		r.edges.add(text, 1)
	}
}
