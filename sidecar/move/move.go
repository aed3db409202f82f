// Package move moves files and renames headings on the disk, with the edits that
// keep every link leading where it did.
package move

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"vaultlink/graph"
	"vaultlink/graph/relink"
	"vaultlink/sidecar/rewrite"
	"vaultlink/sidecar/vault"
)

var (
	errPrivate     = errors.New("that note is private, so only the user may change it")
	errMakesPublic = errors.New("the move would make private notes public, which only the user may do")
	errLocates     = errors.New("the move would redirect a link to a private note; choose another name or folder")
	errHiddenCause = errors.New("nothing was changed, and the cause may name a private note; have the user run `vaultlink move`")
)

// Mover changes one vault.
type Mover struct {
	Root  string
	Vault *vault.Vault
	// SaveAll has the editor save its unsaved notes.
	SaveAll func(context.Context)
	// Apply carries out a plan whole or not at all, and records it for undo.
	Apply func(ctx context.Context, label string, byAgent bool, plan []rewrite.Step) error

	mu sync.Mutex // a plan holds only for the vault that it was made from
}

// Request asks for a move, or with a Path for a new heading in that note.
type Request struct {
	Path   string `json:"path,omitempty"`
	From   string `json:"from"`
	To     string `json:"to"`
	DryRun bool   `json:"dryRun"`
	// ForAgent keeps private notes private, and out of the Outcome.
	ForAgent bool `json:"forAgent"`
}

// A plan is what a request comes to.
type plan struct {
	view   *graph.View // what the caller may know
	move   relink.Move
	moved  []*graph.File // that are yet to move
	edits  []relink.Edit
	writes []write
	label  string // for the history, where no agent sees it
	result Outcome
}

// Move moves a note, an attachment or a folder. If it has been moved already,
// only the links are mended.
func (m *Mover) Move(ctx context.Context, in Request) (Outcome, error) {
	return m.run(ctx, in, m.planMove)
}

// RenameHeading renames a heading. If it has been renamed already, only the
// links are mended.
func (m *Mover) RenameHeading(ctx context.Context, in Request) (Outcome, error) {
	return m.run(ctx, in, m.planHeading)
}

func (m *Mover) run(ctx context.Context, in Request, work func(*plan, Request) error) (Outcome, error) {
	if in.From == "" || in.To == "" {
		return Outcome{}, errors.New("bad arguments: from and to are required")
	}
	if err := m.Vault.Paused(); err != nil && in.ForAgent {
		return Outcome{}, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if !in.DryRun {
		m.SaveAll(ctx) // any of them may hold a new link
	}
	view, err := m.Vault.Disk(ctx, vault.Now)
	if err != nil {
		return Outcome{}, err
	}
	p := &plan{view: view}
	if !in.ForAgent {
		p.view = view.Whole().Public()
	}
	err = work(p, in)
	if bad, ok := errors.AsType[relink.Unspellable](err); ok {
		err = relink.Unspellable{Path: p.name(bad.Path)}
	}
	if err == nil {
		err = p.planWrites()
	}
	if err != nil {
		return Outcome{}, err
	}
	p.summarize(in, m.Vault.Abs)
	if in.DryRun {
		return p.result, nil
	}
	return p.result, m.carryOut(ctx, p, in)
}

// hides says whether the caller may not know of the file at a path.
func (p *plan) hides(path string) bool {
	file := p.view.Whole().File(path)
	return file != nil && p.view.Private(file)
}

// name gives what an error may call the file at a path.
func (p *plan) name(path string) string {
	if p.hides(path) {
		return "a private note"
	}
	return path
}

func (m *Mover) planMove(p *plan, in Request) (err error) {
	now := p.view.Whole()
	if p.move, err = m.locate(now, in.From, in.To); err != nil {
		return err
	}
	if p.hides(p.move.From) || p.move.Done && p.hides(p.move.To) {
		return errPrivate
	}
	before, after := now, now
	if p.move.Done {
		before = relink.Move{From: p.move.To, To: p.move.From}.Apply(now)
	} else {
		p.moved, after = p.move.Files(now), p.move.Apply(now)
	}
	rules := m.Vault.Rules()
	for _, file := range p.moved {
		if rules.Private(file) && !rules.Private(after.File(p.move.Of(file.Path))) {
			p.result.MadePublic++
		}
	}
	if in.ForAgent && p.result.MadePublic > 0 {
		return errMakesPublic
	}
	p.edits, err = p.move.Mend(before, after)
	if bad, ok := errors.AsType[relink.Unspellable](err); ok {
		return relink.Unspellable{Path: p.present(bad.Path)}
	}
	for i, edit := range p.edits {
		p.edits[i].Path = p.present(edit.Path)
		for _, target := range edit.Located {
			if p.hides(p.present(target)) && !p.hides(p.edits[i].Path) {
				return errLocates
			}
		}
	}
	p.result.From, p.result.To, p.result.Already = m.Vault.Abs(p.move.From), m.Vault.Abs(p.move.To), p.move.Done
	p.label = p.move.From + " -> " + p.move.To
	return err
}

// present gives where the file is now that was at path before the move.
func (p *plan) present(path string) string {
	if p.move.Done {
		return p.move.Of(path)
	}
	return path
}

func (m *Mover) planHeading(p *plan, in Request) error {
	path, err := m.Vault.Rel(in.Path)
	if err != nil {
		return err
	}
	now := p.view.Whole()
	file := now.File(path)
	if file == nil {
		file = now.File(path + ".md")
	}
	if file != nil && p.view.Private(file) {
		return errPrivate
	}
	if file == nil || file.Note == nil || !graph.IsMarkdown(file.Path) {
		return fmt.Errorf("the vault has no Markdown note %q; check the path", path)
	}
	p.edits, p.result.Already, err = relink.RenameHeading(now, file, in.From, in.To)
	p.result.Path, p.result.From, p.result.To = m.Vault.Abs(file.Path), in.From, in.To
	p.label = file.Path + "#" + strings.TrimPrefix(in.From, "#") + " -> " + in.To
	return err
}

func (m *Mover) carryOut(ctx context.Context, p *plan, in Request) error {
	var steps []rewrite.Step
	touched, hidden := p.moved, false
	for _, w := range p.writes {
		touched = append(touched, w.file)
		steps = append(steps, rewrite.Write(w.file.DiskPath(), w.file.Note.Text, w.text))
	}
	if in.Path == "" && !p.move.Done {
		steps = append(steps, rewrite.Rename(m.onDisk(p.move.From), m.onDisk(p.move.To)))
	}
	var err error
	for _, file := range touched {
		hidden = hidden || p.view.Private(file)
		if _, unsaved := m.Vault.Unsaved(file.Path); unsaved {
			err = fmt.Errorf("%s has unsaved text in Obsidian; try again when it is saved", file.Path)
		}
	}
	if err == nil && len(steps) > 0 {
		err = m.Apply(ctx, p.label, in.ForAgent, steps)
	}
	if err != nil && hidden {
		return errHiddenCause
	}
	return err
}

// onDisk gives a vault-relative path as the disk spells it.
func (m *Mover) onDisk(path string) string {
	spelled, _ := filepath.Rel(m.Root, m.Vault.Abs(path)) // Abs gives a path under the root
	return filepath.ToSlash(spelled)
}
