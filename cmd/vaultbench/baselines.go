package main

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
)

const (
	rgCount      = "`rg -c`"
	rgSearch     = "`rg -il`"
	runTrue      = "`true`"
	marksmanWarm = "marksman"
	marksmanEdit = "marksman, told of the edit"
)

// baselines times what the work itself costs, in milliseconds.
func (b *bench) baselines(withMarksman bool) (map[string]float64, error) {
	times := map[string]float64{}
	err := os.MkdirAll(b.home, 0o700)
	for name, args := range map[string][]string{
		rgCount:  {"rg", "-c", "-g", "*.md", `\[\[`, "."},
		rgSearch: {"rg", "-il", "-g", "*.md", rareWord, "."},
	} {
		program, _ := exec.LookPath(args[0]) // once, so that the search is not timed
		if err == nil {
			times[name], err = median(func() error { return b.command(program, args[1:]...).Run() })
		}
	}
	if program, missing := exec.LookPath("marksman"); err == nil && missing == nil && withMarksman {
		if err = b.timeMarksman(program, times); err != nil {
			err = fmt.Errorf("marksman failed; mend it, or give -marksman=false: %w", err)
		}
	}
	return times, err
}

func (b *bench) timeMarksman(program string, times map[string]float64) error {
	if err := b.write(".marksman.toml", "[core]\ntitle_from_heading = false\nincremental_references = true\n"); err != nil {
		return err
	}
	// The launcher from conda-forge finds its runtime by these variables.
	program, _ = filepath.EvalSymlinks(program)
	prefix := filepath.Dir(filepath.Dir(program))
	cmd := b.command(program, "server")
	cmd.Env = append(cmd.Env, "CONDA_PREFIX="+prefix, "DOTNET_ROOT="+filepath.Join(prefix, "lib", "dotnet"),
		"DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_EnableDiagnostics=0")
	server, err := pipe(cmd, overHeaders)
	if err != nil {
		return err
	}
	defer stop(cmd)
	m := &marksman{rpc: server, corpus: b.corpus}
	if err := m.open(); err != nil {
		return err
	}
	if times[marksmanWarm], err = median(func() error { return m.backlinks(0) }); err != nil {
		return err
	}
	times[marksmanEdit], err = median(func() error { return m.edit(targetLink, 1) }, func() error { return m.edit("", 0) })
	return errors.Join(err, b.write(edited, ""))
}

// marksman is a language server. A note's backlinks are the references of a link to it.
type marksman struct {
	*rpc
	*corpus
	version int
}

func (m *marksman) uri(rel string) string {
	return (&url.URL{Scheme: "file", Path: m.abs(rel)}).String()
}

func (m *marksman) open() error {
	folders := []object{{"uri": m.uri(""), "name": "vault"}}
	err := m.request("initialize", object{"processId": os.Getpid(), "rootUri": m.uri(""), "workspaceFolders": folders, "capabilities": object{}}, nil)
	err = errors.Join(err, m.notify("initialized", object{}))
	for rel, text := range map[string]string{anchor: anchorText, edited: ""} {
		document := object{"uri": m.uri(rel), "languageId": "markdown", "version": 0, "text": text}
		err = errors.Join(err, m.notify("textDocument/didOpen", object{"textDocument": document}))
	}
	return errors.Join(err, m.backlinks(0))
}

func (m *marksman) backlinks(extra int) error {
	return untilRight(func() error {
		var references []struct{}
		err := m.request("textDocument/references", object{
			"textDocument": object{"uri": m.uri(anchor)},
			"position":     object{"line": 0, "character": len("See [[Zq")},
			"context":      object{"includeDeclaration": false},
		}, &references)
		if err == nil && len(references) != targetLinks+1+extra {
			err = fmt.Errorf("%w: %d references", errWrongAnswer, len(references))
		}
		return err
	})
}

// edit announces a write, since marksman does not watch the disk.
func (m *marksman) edit(text string, extra int) error {
	m.version++
	document := object{"uri": m.uri(edited), "version": m.version}
	return errors.Join(
		m.write(edited, text),
		m.notify("textDocument/didChange", object{"textDocument": document, "contentChanges": []object{{"text": text}}}),
		m.notify("textDocument/didSave", object{"textDocument": document}),
		m.backlinks(extra))
}
