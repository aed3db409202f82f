package history

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
)

// resumable is how many of the newest turns are searched for one to go on with.
const resumable = 20

// ids lists the turns, oldest first.
func (s *store) ids() (ids []int) {
	entries, _ := os.ReadDir(s.folder) // there is none before the first turn
	for _, entry := range entries {
		name, isSteps := strings.CutSuffix(entry.Name(), stepsFile)
		if id, err := strconv.Atoi(name); isSteps && err == nil && id > 0 {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

func (s *store) has(id int) bool {
	_, err := os.Stat(s.path(id, stepsFile))
	return err == nil
}

// catchUp brings latest up to date, and gives the highest id in use. A hook waits
// for it, so the folder, which holds a month of turns, is listed only when the
// newest known turn is gone. Otherwise any later turn follows that one in number.
func (s *store) catchUp() (highest int) {
	var fresh []int
	if len(s.latest) > 0 {
		highest = s.latest[len(s.latest)-1].id
	}
	if s.has(highest) {
		for ; s.has(highest + 1); highest++ {
			fresh = append(fresh, highest+1)
		}
	} else {
		s.latest, fresh = nil, s.ids()
		highest = slices.Max(append(fresh, s.lastPruned()))
	}
	for _, id := range newest(fresh) {
		s.latest = append(s.latest, turn{header: s.readHeader(id), id: id})
	}
	s.latest = newest(s.latest)
	return highest
}

func newest[T any](all []T) []T { return all[max(0, len(all)-resumable):] }

// resume gives a turn the id under which it is stored already, as by an earlier sidecar.
func (s *store) resume(t *turn) {
	if t.Prompt == "" {
		return
	}
	s.catchUp()
	for _, stored := range s.latest {
		if stored.Session == t.Session && stored.Prompt == t.Prompt {
			t.id, t.Time = stored.id, stored.Time
		}
	}
}

// create stores a turn's header under the next id.
func (s *store) create(t *turn) error {
	t.Format, t.Time = formatVersion, s.now()
	data, err := json.Marshal(t.header)
	if err = cmp.Or(err, os.MkdirAll(s.folder, 0o700)); err != nil {
		return err
	}
	for id := s.catchUp() + 1; ; id++ {
		file, err := os.OpenFile(s.path(id, stepsFile), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			continue // another process took it
		}
		if err != nil {
			return err
		}
		_, err = file.Write(data)
		if err = cmp.Or(err, file.Close()); err != nil {
			_ = os.Remove(file.Name())
			return err
		}
		t.id, t.offsets = id, map[string]int64{}
		return nil
	}
}
