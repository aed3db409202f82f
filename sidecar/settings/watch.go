package settings

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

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
	targets := arm(watcher, paths)
	go func() {
		defer watcher.Close()
		for {
			select {
			case <-ctx.Done():
				return
			case <-watcher.Errors: // events were lost
			case event := <-watcher.Events:
				concerns := func(target string) bool { return within(target, event.Name) || within(event.Name, target) }
				if !slices.ContainsFunc(targets, concerns) {
					continue
				}
			}
			targets = arm(watcher, paths)
			onChange()
		}
	}()
	return nil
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
		if isFolder(target) {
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
