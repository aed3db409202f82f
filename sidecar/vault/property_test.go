package vault

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vaultlink/graph"
)

// A churner changes a vault at random. Its names are few, so that they collide.
// Many changes fail, as a move of a missing file does, and that is no matter.
type churner struct {
	*rand.Rand
	root string
}

func (c churner) pick(choices ...string) string { return choices[c.IntN(len(choices))] }

func (c churner) folder() string {
	folder := c.pick("a", "b", "é", "e\u0301", ".hidden")
	for c.IntN(2) == 0 {
		folder = path.Join(folder, c.pick("a", "b"))
	}
	return filepath.Join(c.root, folder)
}

func (c churner) file() string {
	return filepath.Join(c.pick(c.root, c.folder(), c.folder()), c.pick("x.md", "y.md", "ü.md", "u\u0308.md", "p.png", "a"))
}

func (c churner) write(path string) {
	_ = os.MkdirAll(filepath.Dir(path), 0o755)
	text := c.pick("", "", "", mark) + fmt.Sprintf("[[%s]] %d", c.pick("x", "y", "a/x", "ü", "p.png"), c.IntN(10))
	_ = os.WriteFile(path, []byte(text), 0o644)
}

func (c churner) step() {
	switch c.IntN(10) {
	case 0: // an atomic save
		path := c.file()
		c.write(path + ".tmp")
		_ = os.Rename(path+".tmp", path)
	case 1:
		_ = os.Rename(c.file(), c.file())
	case 2, 3:
		to := c.folder()
		_ = os.MkdirAll(filepath.Dir(to), 0o755)
		_ = os.Rename(c.folder(), to)
	case 4:
		_ = os.Remove(c.file())
	case 5:
		_ = os.RemoveAll(c.folder())
	default:
		c.write(c.file())
	}
}

// describe lists every file with its text, privacy and backlinks.
func describe(view *graph.View) (lines []string) {
	for file := range view.Whole().Files() {
		line := fmt.Sprintf("%+q private=%v unread=%q", file.DiskPath(), view.Private(file), file.Unread)
		if file.Note != nil {
			line += " " + file.Note.Text
		}
		for _, backlink := range view.Backlinks(file.Path) {
			line += " <-" + backlink.From.Path
		}
		lines = append(lines, line)
	}
	return lines
}

func (f *fixture) expectFreshBuild() {
	f.t.Helper()
	updated := f.disk()
	fresh := Open(Config{Root: f.root, Settings: *f.settings.Load()})
	defer fresh.Close()
	built, err := fresh.Disk(f.t.Context(), Recent)
	f.must(err)
	if diff := cmp.Diff(describe(built), describe(updated)); diff != "" {
		f.t.Fatalf("-fresh +updated:\n%s", diff)
	}
}

func TestUpdatedEqualsFreshBuild(t *testing.T) {
	inBothModes(t, func(t *testing.T, mode string) {
		for seed := range uint64(6) {
			t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
				f := start(t, mode, nil)
				c := churner{rand.New(rand.NewPCG(seed, 0)), f.root}
				for range 40 {
					for range 1 + c.IntN(8) {
						c.step()
					}
					f.expectFreshBuild()
				}
			})
		}
	})
}

func TestQuestionsDuringChangesLoseNothing(t *testing.T) {
	inBothModes(t, func(t *testing.T, mode string) {
		f := start(t, mode, nil)
		c := churner{rand.New(rand.NewPCG(1, 1)), f.root}
		for range 8 {
			done := make(chan struct{})
			go func() {
				defer close(done)
				for range 40 {
					c.step()
				}
			}()
			for changing := true; changing; {
				select {
				case <-done:
					changing = false
				default:
					f.disk()
				}
			}
			f.expectFreshBuild()
		}
	})
}
