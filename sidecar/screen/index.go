package screen

import (
	"slices"
	"sync"

	"vaultlink/graph"
	"vaultlink/sidecar/privacy"
)

// An Index screens by a sidecar's snapshots. It remembers which files are
// private, so that output which betrays nothing is compared with those alone.
// The zero value is ready.
type Index struct {
	mu       sync.Mutex
	snapshot *graph.Snapshot
	rules    *privacy.Rules
	private  map[string]*graph.File
}

// Screen gives the request's texts with their markers, or nil if they need none.
func (x *Index) Screen(root string, snapshot *graph.Snapshot, rules *privacy.Rules, r Request) []string {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.follow(snapshot, rules)
	if len(x.private) == 0 {
		return nil
	}
	o := newOutput(root, r)
	for path, file := range x.private {
		o.compareName(path, true)
		if file.Note != nil {
			o.compareText(file.Note.Text, true)
		}
	}
	for file := range snapshot.Files() {
		if o.suspects == 0 && !o.named {
			return nil
		}
		if x.private[file.Path] != nil {
			continue
		}
		o.compareName(file.Path, false)
		if o.suspects > 0 && file.Note != nil {
			o.compareText(file.Note.Text, false)
		}
	}
	return o.screened()
}

func (x *Index) follow(snapshot *graph.Snapshot, rules *privacy.Rules) {
	var fresh []*graph.File
	if rules != x.rules {
		x.private, fresh = map[string]*graph.File{}, slices.Collect(snapshot.Files())
	} else {
		for _, change := range snapshot.ChangesSince(x.snapshot) {
			delete(x.private, change.Path)
			if change.After != nil {
				fresh = append(fresh, change.After)
			}
		}
	}
	for _, file := range fresh {
		if rules.Private(file) {
			x.private[file.Path] = file
		}
	}
	x.snapshot, x.rules = snapshot, rules
}
