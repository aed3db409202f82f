package move

import (
	"fmt"

	"vaultlink/graph"
)

// A write is the new text of a file.
type write struct {
	file *graph.File
	text string
}

// planWrites lists the files that the edits change. It refuses what the disk
// would, so that a dry run promises no more than a move can do.
func (p *plan) planWrites() error {
	for _, edit := range p.edits {
		file := p.view.Whole().File(edit.Path)
		if edit.Text == "" || edit.Text == file.Note.Text {
			continue
		}
		if file.Stamp.ReadOnly() {
			return fmt.Errorf("%s is read-only and would have to change; make it writable, then try again", p.name(file.Path))
		}
		p.writes = append(p.writes, write{file, edit.Text})
	}
	return p.checkHardLinks()
}

// checkHardLinks refuses a write that would change another name of its file in
// a way that the plan does not have.
func (p *plan) checkHardLinks() error {
	texts := map[*graph.File]string{}
	for _, w := range p.writes {
		if w.file.Stamp.HardLinked {
			texts[w.file] = w.text
		}
	}
	if len(texts) == 0 {
		return nil
	}
	names := p.view.Whole().HardLinks()
	for _, w := range p.writes {
		for _, twin := range names[w.file.Stamp] {
			if texts[twin] != w.text {
				return fmt.Errorf("%s and %s are hard links to one file, and need different texts; replace one with a copy", p.name(w.file.Path), p.name(twin.Path))
			}
		}
	}
	return nil
}
