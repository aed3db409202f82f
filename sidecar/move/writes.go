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
	byInode := map[uint64]write{}
	for _, edit := range p.edits {
		file := p.view.Whole().File(edit.Path)
		if edit.Text == "" || edit.Text == file.Note.Text {
			continue
		}
		if file.Stamp.ReadOnly() {
			return fmt.Errorf("%s is read-only and would have to change; make it writable, then try again", p.name(file.Path))
		}
		w := write{file, edit.Text}
		if twin, seen := byInode[file.Stamp.Inode]; seen && twin.text != w.text && m.hardLinked(twin.file, file) {
			return fmt.Errorf("%s and %s are hard links to one file, and need different links; replace one with a copy", p.name(twin.file.Path), p.name(file.Path))
		}
		p.writes, byInode[file.Stamp.Inode] = append(p.writes, w), w
	}
	return nil
}

// hardLinked asks the disk about two files of one inode, which may be on two
// disks. On Windows a stamp has none.
func (m *Mover) hardLinked(a, b *graph.File) bool {
	if a.Stamp.Inode == 0 {
		return false
	}
	first, errA := os.Stat(m.Vault.Abs(a.Path))
	second, errB := os.Stat(m.Vault.Abs(b.Path))
	return errA == nil && errB == nil && os.SameFile(first, second)
}
