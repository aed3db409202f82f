package history

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"vaultlink/graph"
	"vaultlink/sidecar/rewrite"
)

// A state is a file as it is, or as it is to be. Nil stands for no file.
type state struct {
	path, disk, text string
	mode             fs.FileMode
	noText           bool
}

func stateOf(f *graph.File) *state {
	switch {
	case f == nil:
		return nil
	case f.Note == nil:
		return &state{path: f.Path, disk: f.DiskPath(), noText: true}
	}
	return &state{path: f.Path, disk: f.DiskPath(), text: f.Note.Text}
}

func (s *state) file() *graph.File {
	if s.noText {
		return graph.NewAttachment(s.path, graph.Stamp{})
	}
	return graph.NewFile(s.path, s.text, graph.Stamp{})
}

// A reversal takes one file from its state now to the one that it had then.
type reversal struct {
	thread    thread
	content   func(*version) (string, error)
	now, then *state
	merged    bool   // somebody else's edits are kept
	reason    string // why some or all of the thread is left
}

func (v *reversal) leave(reason string) { v.then, v.reason = v.now, reason }

func (v *reversal) relocates() bool {
	return (v.now == nil) != (v.then == nil) || v.now != nil && v.now.path != v.then.path
}

func (v *reversal) rewrites() bool { return v.now != nil && v.then != nil && v.now.text != v.then.text }

func (v *reversal) acts() bool { return v.relocates() || v.rewrites() }

// work takes the steps back, last first.
func (v *reversal) work(named bool) {
	v.then = v.now
	for _, s := range slices.Backward(v.thread) {
		if s.uncertain && !named {
			v.reason = "it changed after a command that never reported its end, so the change may be yours; name the file to undo it"
			continue
		}
		before, err := v.takeBack(s, v.then)
		if err != nil {
			v.leave(err.Error())
			return
		}
		v.then = before
	}
}

func (v *reversal) takeBack(s step, current *state) (*state, error) {
	if current == nil && s.After != nil {
		if s.Before == nil {
			return nil, nil
		}
		return nil, errors.New("it has since been moved or deleted")
	}
	if current != nil && current.noText || s.Before != nil && s.Before.Text == nil || s.After != nil && s.After.Text == nil {
		return takeBackWithoutText(s, current)
	}
	before, err := v.content(s.Before)
	switch {
	case err != nil:
		return nil, err
	case s.Before == nil && checksum(current.text) == s.After.Text.Sum:
		return nil, nil
	case s.Before == nil:
		return nil, errors.New("the turn made it, but it has been edited since")
	case current == nil:
		return &state{path: s.Before.Path, disk: s.Before.diskPath(), text: before, mode: s.Before.Mode}, nil
	case s.After == nil && current.text == before:
		return current, nil
	case s.After == nil:
		return nil, errors.New("the turn deleted it, and another note now has its name")
	}
	restored := current.movedTo(s.Before)
	if restored.text = before; checksum(current.text) == s.After.Text.Sum {
		return restored, nil
	}
	after, err := v.content(s.After)
	if err != nil {
		return nil, err
	}
	if restored.text, v.merged = rewrite.Merge(after, current.text, before); !v.merged {
		return nil, errors.New("the lines that the turn changed have been edited since")
	}
	return restored, nil
}

func takeBackWithoutText(s step, current *state) (*state, error) {
	const why = "the history keeps no content of attachments, or of notes that cannot be read"
	switch {
	case s.Before == nil:
		return nil, errors.New("it is not removed, since that could not be undone: " + why)
	case s.After == nil || s.Before.Path == s.After.Path:
		return nil, errors.New("it cannot be restored: " + why)
	}
	return current.movedTo(s.Before), nil
}

func (s state) movedTo(v *version) *state {
	s.path, s.disk = v.Path, v.diskPath()
	return &s
}

func (v *reversal) describe() string {
	switch {
	case v.now == nil:
		return "restore the deleted file"
	case v.then == nil:
		return "remove the new file"
	}
	var parts []string
	if v.relocates() {
		parts = append(parts, "move back to "+v.then.path)
	}
	if v.rewrites() && v.merged {
		parts = append(parts, "take out the turn's edits, keeping later ones")
	} else if v.rewrites() {
		parts = append(parts, "restore the earlier text")
	}
	return strings.Join(parts, " and ")
}

// planOf orders the steps so that each path is free by the time it is needed.
func planOf(reversals []*reversal, now *graph.Snapshot, abs func(string) string) []rewrite.Step {
	wanted := map[string]bool{}
	for _, v := range reversals {
		if v.relocates() && v.then != nil {
			wanted[strings.ToLower(v.then.path)] = true
		}
	}
	// Removals go first, since a write would change a hard link that is to be removed.
	var remove, vacate []rewrite.Step
	fill, carried := foldersBack(reversals, now, abs)
	for i, v := range reversals {
		if v.rewrites() {
			vacate = append(vacate, rewrite.Write(v.now.disk, v.now.text, v.then.text))
		}
		switch {
		case !v.relocates(), carried[v]:
		case v.then == nil:
			remove = append(remove, rewrite.Remove(v.now.disk, v.now.text))
		case v.now == nil:
			fill = append(fill, rewrite.Create(v.then.disk, v.then.text, v.then.mode))
		default:
			from := v.now.disk
			if wanted[strings.ToLower(v.now.path)] {
				from = rewrite.Aside(from, i+1)
				vacate = append(vacate, rewrite.Rename(v.now.disk, from))
			}
			fill = append(fill, rewrite.Rename(from, v.then.disk))
		}
	}
	return slices.Concat(remove, vacate, fill)
}
