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
	texts := map[string]string{}
	for _, w := range p.writes {
		texts[w.file.Path] = w.text
	}
	atOdds := p.view.Whole().TwinsAtOdds(texts, nil)
	for _, w := range p.writes {
		if twin, found := atOdds[w.file.Path]; found {
			return fmt.Errorf("%s and %s are hard links to one file, and need different texts; replace one with a copy", p.name(w.file.Path), p.name(twin))
		}
	}
	return nil
}
