package vault

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/fsnotify/fsnotify"

	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
)

func startWith(t *testing.T, files map[string]string, newWatcher func() (folderWatcher, error)) *fixture {
	sidecartest.Home(t)
	root := sidecartest.Vault(t, files)
	return open(t, Config{Root: root, Settings: settings.Vault{Watch: settings.WatchEvents}, Live: true, newWatcher: newWatcher})
}

func TestEditNeedsNoSweep(t *testing.T) {
	f := start(t, settings.WatchEvents, map[string]string{"a/n.md": "old"})
	swept := f.state.Load().swept
	f.write("a/n.md", "new")
	f.write("b/c/n.md", "new")
	f.expectText("a/n.md", "new")
	f.expectText("b/c/n.md", "new")
	if s := f.state.Load(); !s.watched || s.swept != swept {
		t.Errorf("watched: %v; swept again: %v", s.watched, s.swept != swept)
	}
	if left, _ := os.ReadDir(settings.Dir("run")); len(left) > 0 {
		t.Errorf("a crash would leave %v", left)
	}
}

func TestChangeIsAnnouncedUnasked(t *testing.T) {
	f := start(t, settings.WatchEvents, nil)
	// Two changes that both wait to be announced are announced once.
	sidecartest.Await(t, "the index", func() bool { return f.changes.Load() > 0 })
	f.write("a.md", "")
	sidecartest.Await(t, "the new note", func() bool { return f.Health().Notes == 1 && f.changes.Load() > 1 })
}

func TestOverflow(t *testing.T) {
	overflow := make(chan error)
	var first sync.Once
	f := startWith(t, nil, func() (folderWatcher, error) {
		watcher, err := newSystemWatcher()
		first.Do(func() { // this one loses every event of the vault
			add, added := watcher.add, 0
			watcher.errors = overflow
			watcher.add = func(path string) error {
				if added++; added > 1 {
					return nil
				}
				return add(path)
			}
		})
		return watcher, err
	})
	f.write("a.md", "a")
	overflow <- fsnotify.ErrEventOverflow
	sidecartest.Await(t, "the lost note", func() bool { return f.Health().Notes == 1 })
	f.write("a.md", "b")
	f.expectText("a.md", "b")
}

func TestWatchLimit(t *testing.T) {
	for _, limit := range []int64{0, 2, 3} { // met by the marker, the first walk, and a later folder
		t.Run(fmt.Sprint(limit), func(t *testing.T) {
			var added atomic.Int64
			f := startWith(t, map[string]string{"a/n.md": "a"}, func() (folderWatcher, error) {
				watcher, err := newSystemWatcher()
				add := watcher.add
				watcher.add = func(path string) error {
					if added.Add(1) > limit {
						return syscall.ENOSPC
					}
					return add(path)
				}
				return watcher, err
			})
			f.write("b/n.md", "b")
			f.expectNotice("max_user_watches")
			f.write("b/n.md", "c")
			f.expectText("b/n.md", "c")
			f.expectFreshBuild()
		})
	}
}

func TestCheckoutOfTenThousandNotes(t *testing.T) {
	f := start(t, settings.WatchEvents, nil)
	for i := range 10_000 {
		f.write(fmt.Sprintf("%d/%d.md", i%50, i), "[[0]]")
	}
	if got := len(f.disk().Backlinks("0/0.md")); got != 9_999 {
		t.Errorf("%d backlinks", got)
	}
}

func TestSweepHoldsFewDescriptors(t *testing.T) {
	files := map[string]string{}
	for i := range 300 {
		files[fmt.Sprintf("%d/n.md", i)] = ""
	}
	f := start(t, settings.WatchSweep, files)
	held, err := os.ReadDir("/proc/self/fd")
	f.must(err)
	if len(held) >= 200 || f.state.Load().watched {
		t.Errorf("%d descriptors; watched: %v", len(held), f.state.Load().watched)
	}
}
