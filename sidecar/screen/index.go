package screen

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"vaultlink/graph"
	"vaultlink/sidecar/privacy"
)

// An Index screens by a sidecar's snapshots. It remembers the private files'
// lines and names, so that output which has none costs only its own length.
// The zero value is ready.
type Index struct {
	mu       sync.Mutex
	snapshot *graph.Snapshot
	rules    *privacy.Rules
	trash    trash
	private  map[string]*graph.File
	// lines and words count the private notes' lines, and their names' last words.
	lines, words tally
	edges        edges
}

// Screen gives the request's texts with their markers, or nil if they need none.
func (x *Index) Screen(root string, snapshot *graph.Snapshot, rules *privacy.Rules, r Request) []string {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.follow(root, snapshot, rules)
	if len(x.private) == 0 {
		return nil
	}
	if r.Unseen {
		return withheld(r.Texts)
	}
	o := newOutput(root, r)
	for text := range o.readings {
		if x.lines.has(text) {
			o.compareText(text, true)
		}
	}
	o.compareEdges(x.edges)
	if slices.ContainsFunc(slices.Collect(maps.Keys(o.mentions)), x.words.has) {
		for path := range x.private {
			o.compareName(path, true)
		}
	}
	o.dropInnocentMentions()
	for file := range snapshot.Files() {
		if o.suspects == 0 && len(o.mentions) == 0 {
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

func (x *Index) follow(root string, snapshot *graph.Snapshot, rules *privacy.Rules) {
	var fresh []*graph.File
	if rules != x.rules || x.trash.changed() {
		x.private, x.lines, x.words, x.edges = map[string]*graph.File{}, newTally(), newTally(), newEdges()
		fresh = slices.Collect(snapshot.Files())
		x.trash = readTrash(context.Background(), root, rules)
		for _, path := range x.trash.private {
			fresh = append(fresh, graph.NewFile(path, readNote(root, path), graph.Stamp{}))
		}
	} else {
		for _, change := range snapshot.ChangesSince(x.snapshot) {
			if old := x.private[change.Path]; old != nil {
				delete(x.private, change.Path)
				x.count(old, -1)
			}
			if change.After != nil {
				fresh = append(fresh, change.After)
			}
		}
	}
	for _, file := range fresh {
		if rules.Private(file) {
			x.private[file.Path] = file
			x.count(file, 1)
		}
	}
	x.snapshot, x.rules = snapshot, rules
}

func (x *Index) count(file *graph.File, by int32) {
	x.words.add(lastWord(file.Path), by)
	if file.Note != nil {
		x.edges.add(file.Note.Text, by)
		for line := range strings.Lines(file.Note.Text) {
			x.lines.add(trim(line), by)
		}
	}
}
