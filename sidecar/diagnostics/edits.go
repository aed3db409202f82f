package diagnostics

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"vaultlink/graph"
	"vaultlink/graph/damage"
	"vaultlink/graph/diagnose"
	"vaultlink/sidecar/privacy"
	"vaultlink/sidecar/tools"
	"vaultlink/sidecar/vault"
)

const (
	// maxEdits bounds the texts kept for one agent. The CLI never asks about a subagent's edits.
	maxEdits = 200
	// These keep one edit's report within the 4,000 characters that the CLI passes on.
	maxNew    = 15
	maxBreaks = 3
)

// An edit is a note as it was just before an agent wrote it.
type edit struct {
	uri, path string
	text      string
	existed   bool
	// waited is set once the note was asked about and found unchanged.
	waited bool
}

// beforeEdit records a note's text. It waits for nothing, because the CLI stops
// asking after a few slow answers. A file that is no note of ours is ignored.
func (s *Service) beforeEdit(peer tools.Peer, uri string) {
	path, err := s.config.Vault.Rel(pathOf(uri))
	if err != nil || !graph.HasText(path) {
		return
	}
	text, err := readNote(s.config.Vault.Abs(path))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	edits, known := s.edits[peer]
	if !known {
		go s.forgetAtEnd(peer)
	}
	// Two edits of a note in one step are judged together, from the text before the first.
	edits = slices.DeleteFunc(edits, func(e *edit) bool { return e.path == path && e.waited })
	if !slices.ContainsFunc(edits, func(e *edit) bool { return e.path == path }) {
		edits = append(edits, &edit{uri: uri, path: path, text: text, existed: err == nil})
	}
	s.edits[peer] = slices.Delete(edits, 0, max(0, len(edits)-maxEdits))
}

func readNote(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > privacy.MaxNote {
		return "", errors.ErrUnsupported
	}
	data, err := os.ReadFile(path)
	return string(data), err
}

func (s *Service) forgetAtEnd(peer tools.Peer) {
	<-peer.Done()
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.edits, peer)
}

// afterEdits reports, once, what each of an agent's edits broke.
func (s *Service) afterEdits(ctx context.Context, peer tools.Peer) ([]fileReport, error) {
	reports := []fileReport{}
	s.mu.Lock()
	pending := len(s.edits[peer])
	s.mu.Unlock()
	if pending == 0 {
		return reports, nil
	}
	after, err := s.config.Vault.Disk(ctx, vault.Now)
	if err != nil {
		return nil, err
	}
	for _, e := range s.takeWritten(peer, after) {
		if entries := s.judge(e, after, !s.config.Hooked(peer.PID())); len(entries) > 0 {
			reports = append(reports, fileReport{e.uri, entries})
		}
	}
	return reports, nil
}

// takeWritten removes and gives the edits that have reached the disk. One that
// has not may be a subagent's, still under way, so it gets a second chance.
func (s *Service) takeWritten(peer tools.Peer, after *graph.View) (written []*edit) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edits, connected := s.edits[peer]
	if !connected {
		return nil
	}
	s.edits[peer] = slices.DeleteFunc(edits, func(e *edit) bool {
		if file := after.Read(e.path); file != nil && file.Note != nil && (!e.existed || file.Note.Text != e.text) {
			written = append(written, e)
			return true
		}
		expired := e.waited
		e.waited = true
		return expired
	})
	return written
}

// judge compares the vault with what it would be without one edit, so that
// what others did meanwhile is not laid at this one's door.
func (s *Service) judge(e *edit, after *graph.View, withInbound bool) (entries []entry) {
	var old []*graph.File
	if e.existed {
		old = append(old, graph.NewFile(e.path, e.text, graph.Stamp{}))
	}
	before := after.Whole().With(old, []string{e.path}).View(after.Private)
	options := s.options(false)
	if withInbound && options.Groups.Links {
		for _, line := range damage.Between(before, after).Lines(maxBreaks) {
			entries = append(entries, entryOf(diagnose.Diagnostic{Code: diagnose.InboundLinkBroken, Message: line}))
		}
	}
	found, _ := gravestFirst(diagnose.Introduced(before, after, e.path, options))
	for _, d := range diagnose.Explain(found[:min(len(found), maxNew)]) {
		entries = append(entries, entryOf(d))
	}
	if len(found) > maxNew {
		entries = append(entries, remark(fmt.Sprintf("Left out: %d more new problems. getDiagnostics lists them all.", len(found)-maxNew)))
	}
	return entries
}
