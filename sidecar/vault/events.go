package vault

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"vaultlink/sidecar/settings"
)

const (
	// maxPending is where a sweep becomes cheaper than a list of what changed.
	maxPending = 50_000
	// maxRemoved bounds the memory of folders that are gone.
	maxRemoved = 1000
	// barrierPatience ends the wait for a watcher that has gone silent.
	barrierPatience = 5 * time.Second
)

// A folderWatcher is an fsnotify.Watcher, or one that a test has limited.
type folderWatcher struct {
	add    func(path string) error
	close  func() error
	events <-chan fsnotify.Event
	errors <-chan error
}

func newSystemWatcher() (folderWatcher, error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return folderWatcher{}, err
	}
	return folderWatcher{watcher.Add, watcher.Close, watcher.Events, watcher.Errors}, nil
}

// events gathers the names of what changed. Once it has lost track it is
// replaced, never mended.
type events struct {
	watcher folderWatcher
	wake    signal
	// The marker is a file of ours in the same queue as the vault's folders. Once
	// a change to it is seen, so is every change before it.
	marker *os.File
	passed signal

	mu      sync.Mutex
	folders map[string]bool // all that were ever watched
	removed int             // how many of those are gone
	pending map[string]bool
	lost    bool
}

func startEvents(newWatcher func() (folderWatcher, error), wake signal) (*events, error) {
	if err := os.MkdirAll(settings.Dir("run"), 0o700); err != nil {
		return nil, err
	}
	marker, err := os.CreateTemp(settings.Dir("run"), "barrier-")
	if err != nil {
		return nil, err
	}
	defer os.Remove(marker.Name()) // it stays watched while open, and a crash leaves nothing
	watcher, err := newWatcher()
	if err != nil {
		return nil, errors.Join(err, marker.Close())
	}
	e := &events{
		watcher: watcher, wake: wake, marker: marker, passed: make(signal, 1),
		folders: map[string]bool{}, pending: map[string]bool{},
	}
	go e.listen()
	if err := watcher.add(marker.Name()); err != nil {
		e.close()
		return nil, err
	}
	return e, nil
}

func (e *events) close() {
	_ = e.watcher.close()
	_ = e.marker.Close()
}

// watch fails only when the system will watch no more.
func (e *events) watch(folder string) error {
	e.mu.Lock()
	e.folders[folder] = true
	e.mu.Unlock()
	if err := e.watcher.add(folder); !gone(err) && !errors.Is(err, fs.ErrPermission) {
		return err
	}
	return nil
}

func (e *events) listen() {
	for {
		select {
		case event, open := <-e.watcher.events:
			if !open {
				return
			}
			if event.Name != e.marker.Name() {
				e.record(event)
			} else if event.Has(fsnotify.Write) {
				e.passed.raise()
			}
		case err := <-e.watcher.errors:
			if err != nil {
				e.mu.Lock()
				e.loseTrack()
				e.mu.Unlock()
			}
		}
	}
}

func (e *events) record(event fsnotify.Event) {
	e.mu.Lock()
	defer e.mu.Unlock()
	isFolder := e.folders[event.Name]
	if isFolder && event.Has(fsnotify.Remove) {
		e.removed++
	}
	// The watches below a moved folder go on reporting its old path.
	if isFolder && event.Has(fsnotify.Rename) || len(e.pending) >= maxPending || e.removed >= maxRemoved {
		e.loseTrack()
		return
	}
	e.pending[event.Name] = true
	e.wake.raise()
}

func (e *events) loseTrack() {
	e.lost = true
	e.passed.raise()
	e.wake.raise()
}

// drain gives the names of all that changed before the call, if it knows them all.
func (e *events) drain(ctx context.Context) (names []string, complete bool) {
	if e.marker.Truncate(0) != nil { // unlike a write, this works on a full disk
		return nil, false
	}
	select {
	case <-e.passed:
	case <-time.After(barrierPatience):
		return nil, false
	case <-ctx.Done():
		return nil, true
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.pending) > 0 {
		names = slices.Collect(maps.Keys(e.pending))
		e.pending = map[string]bool{}
	}
	return names, !e.lost
}
