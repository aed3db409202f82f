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
		if file.Stamp.Mode&0o222 == 0 {
			return fmt.Errorf("%s is read-only and would have to change; make it writable, then try again", p.name(file.Path))
		}
		p.writes = append(p.writes, write{file, edit.Text})
	}
	return nil
}
