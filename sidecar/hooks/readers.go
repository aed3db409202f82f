package hooks

import (
	"crypto/sha256"
	"slices"
	"sync"

	"vaultlink/graph"
)

// The limits on what is said after a Read, in UTF-16 units.
const (
	noticeLimit = 1500
	turnLimit   = 8000
)

// maxReaders bounds the memory of conversations, whose end may never be told.
const maxReaders = 128

// A version is one text of one note.
type version struct {
	path string
	sum  [sha256.Size]byte
}

func versionOf(file *graph.File) version {
	return version{file.Path, sha256.Sum256([]byte(file.Note.Text))}
}

// A reader is one model's history: a conversation's, or a subagent's.
type reader struct {
	session, agent string

	mu    sync.Mutex
	told  map[version]bool
	turn  string
	spent int
}

func (r *reader) knows(v version) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.told[v]
}

// admit records a notice as told, unless it was, or the turn has no room for it.
func (r *reader) admit(v version, size int) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.told[v] || r.spent+size > turnLimit {
		return false
	}
	r.told[v], r.spent = true, r.spent+size
	return true
}

type readers struct {
	mu     sync.Mutex
	recent []*reader // the latest last
}

func (rs *readers) find(session, agent string) *reader {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	found := &reader{session: session, agent: agent, told: map[version]bool{}}
	if i := slices.IndexFunc(rs.recent, func(r *reader) bool { return r.session == session && r.agent == agent }); i >= 0 {
		found = rs.recent[i]
		rs.recent = slices.Delete(rs.recent, i, i+1)
	}
	rs.recent = append(rs.recent[max(0, len(rs.recent)-maxReaders+1):], found)
	return found
}

// beginTurn renews the allowance. A prompt typed in mid-turn has the turn's id.
func (rs *readers) beginTurn(session, promptID string) {
	r := rs.find(session, "")
	r.mu.Lock()
	defer r.mu.Unlock()
	if promptID == "" || promptID != r.turn {
		r.turn, r.spent = promptID, 0
	}
}

// forget is for a history that was compacted or cleared, and holds no notice now.
func (rs *readers) forget(session string) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.recent = slices.DeleteFunc(rs.recent, func(r *reader) bool { return r.session == session })
}
