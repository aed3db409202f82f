package vault

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"

	"vaultlink/graph"
	"vaultlink/sidecar/privacy"
	"vaultlink/sidecar/settings"
)

const batchSize = 64

// A walk lists folders in one goroutine, while others read the files. Its paths
// are vault-relative, and spelled as on disk.
type walk struct {
	index   *index
	batches chan batch
	readers sync.WaitGroup
	layout  layout
	real    map[string]bool // folders known to be no links

	mu     sync.Mutex
	files  []*graph.File
	racy   map[string]bool
	unread map[string]string
}

// A batch is some files of one folder.
type batch struct {
	folder  string
	entries []fs.DirEntry
	force   bool // read them whatever their stamps say
}

func (x *index) startWalk(each func(*walk, batch, *pack)) *walk {
	w := &walk{index: x, real: map[string]bool{}, racy: map[string]bool{}, unread: map[string]string{}}
	// Readers outnumber the cores, so that a cold disk has requests queued.
	readers := min(2*runtime.GOMAXPROCS(0), 16)
	w.batches = make(chan batch, 4*readers)
	for range readers {
		w.readers.Go(func() {
			texts := pack{enabled: x.snapshot == nil}
			for b := range w.batches {
				each(w, b, &texts)
			}
		})
	}
	return w
}

// List gives the paths, as on disk, of a vault's files, and the rules that hold
// for them. It opens no note, and ends early with ctx.
func List(ctx context.Context, root string, s settings.Settings) (paths []string, rules *privacy.Rules) {
	x := &index{root: root, life: ctx}
	w := x.startWalk(func(w *walk, b batch, _ *pack) {
		w.mu.Lock()
		defer w.mu.Unlock()
		for _, entry := range b.entries {
			paths = append(paths, path.Join(b.folder, entry.Name()))
		}
	})
	w.folder("")
	w.followLinks(s.Vault(root).LinkedFolders)
	w.finish()
	return paths, privacy.Load(root, s, w.layout.forPrivacy())
}

func (w *walk) finish() {
	close(w.batches)
	w.readers.Wait()
}

func (w *walk) abs(rel string) string {
	return filepath.Join(w.index.root, rel)
}

// scope walks one file or folder, if it is there.
func (w *walk) scope(rel string, known *layout) {
	folder := parent(rel)
	if _, checked := w.real[folder]; !checked {
		w.real[folder] = privacy.RealPath(w.abs(folder)) == known.realPath(w.index.root, folder)
	}
	info, err := os.Lstat(w.abs(rel))
	if err != nil || !w.real[folder] {
		return
	}
	if entry := fs.FileInfoToDirEntry(info); w.visit(folder, entry) {
		w.batches <- batch{folder: folder, entries: []fs.DirEntry{entry}, force: true}
	}
}

// folder walks a folder, and reports whether it could be listed.
func (w *walk) folder(rel string) bool {
	x := w.index
	if x.life.Err() != nil {
		return false
	}
	if x.events != nil { // before the listing, so that nothing falls between them
		if err := x.events.watch(w.abs(rel)); err != nil {
			x.giveUpWatching(err)
		}
	}
	entries, err := os.ReadDir(w.abs(rel))
	if err != nil && !gone(err) {
		w.mu.Lock()
		w.unread[rel] = cause(err)
		w.mu.Unlock()
	}
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return !w.visit(rel, entry) })
	for part := range slices.Chunk(entries, batchSize) {
		w.batches <- batch{folder: rel, entries: part}
	}
	return err == nil
}

// visit deals with all but the vault's files, and reports whether entry is one.
func (w *walk) visit(folder string, entry fs.DirEntry) (isFile bool) {
	name := entry.Name()
	if entry.Type().IsRegular() {
		return !hidden(name)
	}
	rel := path.Join(folder, name)
	switch {
	case hidden(name):
		if folder == "" || name == ".claude" || name == ".obsidian" {
			w.layout.dotFolders = append(w.layout.dotFolders, rel)
		}
	case isLink(w.abs(rel), entry):
		w.layout.symlinks = append(w.layout.symlinks, rel)
	case entry.IsDir():
		w.folder(rel)
	default:
		return entry.Type() == fs.ModeIrregular // as OneDrive's files are
	}
	return false
}

// hidden is Obsidian's rule, but for a note such as ..x.md.
func hidden(name string) bool {
	return name[0] == '.' && (!strings.HasPrefix(name, "..") || !strings.HasSuffix(name, ".md"))
}

// isLink counts the junctions of Windows, which Go calls irregular.
func isLink(absPath string, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeIrregular != 0 {
		_, err := os.Readlink(absPath)
		return err == nil
	}
	return entry.Type()&fs.ModeSymlink != 0
}

// parent is the folder of a vault-relative path; the root is "".
func parent(rel string) string {
	return rel[:max(strings.LastIndexByte(rel, '/'), 0)]
}

func gone(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// cause is an error without its path.
func cause(err error) string {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return err.Error()
}
