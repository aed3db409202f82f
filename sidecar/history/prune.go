package history

import (
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// prunedFile holds the highest id that was pruned, so that none is used twice.
const prunedFile = "pruned"

func (s *store) lastPruned() int {
	data, _ := os.ReadFile(filepath.Join(s.folder, prunedFile))
	id, _ := strconv.Atoi(string(data))
	return id
}

// prune removes the oldest turns until the rest are within bounds. The newest
// stays whatever its size, since a huge turn is the one most in need of undoing.
func (s *store) prune(maxAge time.Duration, maxBytes int64) {
	ids := s.ids()
	sizes, times, total := make([]int64, len(ids)), make([]time.Time, len(ids)), int64(0)
	for i, id := range ids {
		for _, kind := range []string{textsFile, stepsFile} {
			if info, err := os.Stat(s.path(id, kind)); err == nil {
				sizes[i], times[i], total = sizes[i]+info.Size(), info.ModTime(), total+info.Size()
			}
		}
	}
	// A clock that jumps ahead must not wipe the history, so no more time counts
	// than this process has seen pass.
	now := s.now().Round(0)
	if seen := s.opened.Add(time.Since(s.opened)).Round(0); seen.Before(now) {
		now = seen
	}
	for i, id := range ids {
		switch age := now.Sub(times[i]); {
		case age > maxAge, total > maxBytes && i < len(ids)-1:
			s.remove(id, i == len(ids)-1)
			total -= sizes[i]
		case age > -maxAge:
			return // the later ones are younger, whatever the clock said then
		}
	}
}

func (s *store) remove(id int, last bool) {
	if last && id > s.lastPruned() && os.WriteFile(filepath.Join(s.folder, prunedFile), []byte(strconv.Itoa(id)), 0o600) != nil {
		return
	}
	// What cannot be removed now is tried again at the next pruning.
	_ = os.Remove(s.path(id, textsFile))
	_ = os.Remove(s.path(id, stepsFile))
}
