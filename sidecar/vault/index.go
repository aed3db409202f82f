package vault

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"vaultlink/graph"
	"vaultlink/sidecar/settings"
)

// A state is the index at one moment. Nothing that it points to is changed.
type state struct {
	snapshot    *graph.Snapshot
	layout      *layout
	unread      map[string]string // why, by the path of a note or folder
	swept       time.Time         // when the last whole walk began
	watched     bool              // events keep it current
	watchNotice string
	fault       error
}

// An index follows the disk. One goroutine uses it at a time.
type index struct {
	state
	root       string
	life       context.Context
	log        *slog.Logger
	wake       signal
	newWatcher func() (folderWatcher, error)

	rootInfo os.FileInfo
	linked   []string // the linked-folders setting
	events   *events  // nil unless watched
	wanted   bool     // events are wanted, though they may have failed
	filters  []string // Obsidian's excluded files
	// racy holds the notes read so soon after a write that another write could
	// leave the same stamp.
	racy map[string]bool
}

func (x *index) update(s settings.Vault, live bool, since time.Time) {
	wanted := live && s.Watch == settings.WatchEvents
	sameRoot := x.reachRoot()
	switch {
	case x.fault != nil:
		x.stopWatching()
		return
	case !sameRoot || x.layout == nil || wanted != x.wanted || !slices.Equal(s.LinkedFolders, x.linked):
		x.wanted, x.linked = wanted, s.LinkedFolders
		x.restart()
	case x.events != nil && x.layout.targetsChanged():
		x.restart()
	case x.events != nil:
		x.catchUp()
	case x.swept.Before(since):
		x.sweep()
	}
	x.applyExclusions(false)
}

// reachRoot sets or clears the fault, and reports whether the root is the folder
// that was last walked. An unmounted drive can leave an empty folder behind,
// which must not be taken for a vault whose notes were all deleted.
func (x *index) reachRoot() (same bool) {
	info, err := os.Stat(x.root)
	same = err == nil && x.fault == nil && x.rootInfo != nil && os.SameFile(info, x.rootInfo)
	if same {
		return true
	}
	var entries []os.DirEntry
	if err == nil {
		entries, err = os.ReadDir(x.root)
	}
	if err != nil || len(entries) == 0 && x.snapshot != nil && (x.snapshot.Notes() > 0 || x.layout.configured()) {
		x.fault = x.unreachable()
		return false
	}
	x.rootInfo, x.fault = info, nil
	os.SameFile(info, info) // Windows reads a file's identity only when first compared
	return false
}

func (x *index) unreachable() error {
	return fmt.Errorf("the vault at %s is unreachable; reconnect its drive, or check that the folder exists and can be read", x.root)
}

// restart watches afresh, then compares everything.
func (x *index) restart() {
	x.stopWatching()
	x.watchNotice = ""
	if x.wanted && sendsEvents(x.root) {
		var err error
		if x.events, err = startEvents(x.newWatcher, x.wake); err != nil {
			x.giveUpWatching(err)
		}
	}
	x.watched = x.events != nil
	x.sweep()
}

func (x *index) stopWatching() {
	if x.events != nil {
		x.events.close()
	}
	x.events, x.watched = nil, false
}

func (x *index) giveUpWatching(cause error) {
	x.stopWatching()
	x.log.Warn("watching failed; sweeping instead", "cause", cause)
	x.watchNotice = fmt.Sprintf("folders cannot be watched (%v), so changes are found by sweeps, which is slower; "+
		"raise fs.inotify.max_user_watches and max_user_instances, then restart", cause)
}

// catchUp applies every event up to this moment.
func (x *index) catchUp() {
	names, complete := x.events.drain(x.life)
	if !complete {
		x.restart()
		return
	}
	var scopes []string
	for _, name := range names {
		if rel, inside := relative(x.root, name); inside {
			scopes = append(scopes, rel)
		}
	}
	before := x.snapshot
	x.refresh(scopes)
	if x.snapshot != before {
		x.refresh(x.otherNames(x.snapshot.ChangesSince(before)))
	}
}

// otherNames gives the hard links that changed along with the files, with no event.
func (x *index) otherNames(changes []graph.Change) (names []string) {
	inodes, read := map[uint64]bool{}, map[*graph.File]bool{}
	for _, c := range changes {
		for _, file := range []*graph.File{c.Before, c.After} {
			if file != nil && file.Stamp.HardLinked {
				inodes[file.Stamp.Inode], read[c.After] = true, true
			}
		}
	}
	if len(inodes) == 0 {
		return nil
	}
	for file := range x.snapshot.Files() {
		if inodes[file.Stamp.Inode] && !read[file] {
			names = append(names, file.DiskPath())
		}
	}
	return names
}

// recheck compares single notes with the disk.
func (x *index) recheck(paths []string) {
	var scopes []string
	for _, path := range paths {
		file := x.snapshot.File(path)
		if file != nil {
			path = file.DiskPath()
		}
		if !filepath.IsLocal(path) {
			continue
		}
		found, err := stat(filepath.Join(x.root, path), nil)
		switch {
		case file == nil && err == nil: // only a listing tells how its name is spelled
			x.sweep()
			return
		case file != nil && (err != nil || found.stamp != file.Stamp || x.racy[path]):
			scopes = append(scopes, path)
		}
	}
	x.refresh(scopes)
}
