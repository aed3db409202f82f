package settings

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/fsnotify/fsnotify"
)

// Watch calls onChange, from one goroutine, whenever one of a few fixed files,
// or an entry of one of a few fixed folders, may have changed. None need exist
// yet. It returns at once, and watches until ctx ends.
func Watch(ctx context.Context, onChange func(), paths ...string) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("cannot watch for changes; raise the system's limit on file watchers: %w", err)
	}
	var targets atomic.Pointer[[]string]
	targets.Store(&paths)
	changed := make(chan struct{}, 1)
	go drain(watcher, &targets, changed)
	targets.Store(new(arm(watcher, paths)))
	go func() {
		defer watcher.Close()
		for {
			select {
			case <-ctx.Done():
				return
			case <-changed:
				targets.Store(new(arm(watcher, paths)))
				onChange()
			}
		}
	}()
	return nil
}

// drain reads the watcher until it closes. It has a goroutine of its own because
// on Windows Add blocks for as long as an event or error is unread.
func drain(watcher *fsnotify.Watcher, targets *atomic.Pointer[[]string], changed chan<- struct{}) {
	for open := true; open; {
		var event fsnotify.Event
		select {
		case _, open = <-watcher.Errors: // events were lost
		case event, open = <-watcher.Events:
			concerns := func(target string) bool { return within(target, event.Name) || within(event.Name, target) }
			if !slices.ContainsFunc(*targets.Load(), concerns) {
				continue
			}
		}
		select {
		case changed <- struct{}{}:
		default:
		}
	}
}

// arm watches the nearest folder above each path that exists, since a watch on
// a file dies with its first atomic save. It returns the paths and what their
// symlinks lead to.
func arm(watcher *fsnotify.Watcher, paths []string) []string {
	targets := slices.Clone(paths)
	for _, path := range paths {
		if resolved, err := filepath.EvalSymlinks(path); err == nil && resolved != path {
			targets = append(targets, resolved)
		}
	}
	for _, target := range targets {
		watchAbove(watcher, target)
		if IsFolder(target) {
			_ = watcher.Add(target) // if it has just gone, the watch above says so
		}
	}
	return targets
}

// watchAbove reports whether the folder that holds path is now watched.
func watchAbove(watcher *fsnotify.Watcher, path string) bool {
	folder := filepath.Dir(path)
	if folder == path {
		return false
	}
	// The second try finds a folder that was made while its parent was unwatched.
	return watcher.Add(folder) == nil || watchAbove(watcher, folder) && watcher.Add(folder) == nil
}

func within(path, folder string) bool {
	return path == folder || strings.HasPrefix(path, folder+string(filepath.Separator))
}
