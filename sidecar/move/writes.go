package move

import (
	"fmt"
	"os"

	"vaultlink/graph"
)

// A write is the new text of a file.
type write struct {
	file *graph.File
	text string
}

// planWrites lists the files that the edits change. It refuses what the disk
// would, so that a dry run promises no more than a move can do.
func (m *Mover) planWrites(p *plan) error {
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
	return m.checkHardLinks(p)
}

// checkHardLinks refuses a write that would change another name of its file in
// a way that the plan does not have.
func (m *Mover) checkHardLinks(p *plan) error {
	byInode, texts := map[uint64]write{}, map[*graph.File]string{}
	for _, w := range p.writes {
		if w.file.Stamp.HardLinked {
			byInode[w.file.Stamp.Inode], texts[w.file] = w, w.text
		}
	}
	if len(byInode) == 0 {
		return nil
	}
	for twin := range p.view.Whole().Files() {
		if w, shared := byInode[twin.Stamp.Inode]; shared && texts[twin] != w.text && m.sameFile(w.file, twin) {
			return fmt.Errorf("%s and %s are hard links to one file, and need different texts; replace one with a copy", p.name(w.file.Path), p.name(twin.Path))
		}
	}
	return nil
}

// sameFile asks the disk about two files of one inode, which may be on two disks.
func (m *Mover) sameFile(a, b *graph.File) bool {
	first, errA := os.Stat(m.Vault.Abs(a.Path))
	second, errB := os.Stat(m.Vault.Abs(b.Path))
	return errA == nil && errB == nil && os.SameFile(first, second)
}
