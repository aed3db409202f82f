package history

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"vaultlink/sidecar/settings"
)

const (
	formatVersion = 1
	// A turn has two files, which are only ever added to: its steps, as lines of
	// JSON after a header, and the texts that they point into.
	stepsFile = ".jsonl"
	textsFile = ".texts"
)

type header struct {
	Format  int       `json:"format"`
	Time    time.Time `json:"time"`
	Source  string    `json:"source"`
	Label   string    `json:"label"`
	Session string    `json:"session,omitempty"`
	Prompt  string    `json:"promptId,omitempty"`
}

// A turn is one that is being recorded. It has no id until it has a step.
type turn struct {
	header
	id int
	// offsets says where its stored texts are, by checksum, so that a step of a
	// long turn need not read the earlier ones. It is nil until they are read.
	offsets map[string]int64
}

// A line is one after the header: a step, or word that a call has ended.
type line struct {
	step
	Call  string `json:"call,omitempty"` // the step is uncertain until this call ends
	Ended string `json:"ended,omitempty"`
}

// An entry is lines that are stored together or not at all.
type entry struct {
	Steps       []step
	Call, Ended string
}

type queued struct {
	turn *turn
	entry
}

// A store is the history's folder. Nothing in it is flushed to the disk, which
// would hold up every tool call; checksums show what a power cut has damaged.
type store struct {
	folder string
	queue  []queued // what could not be written yet
	latest []turn   // the newest turns as last seen, oldest first
	now    func() time.Time
	opened time.Time
}

func storeOf(root string) *store {
	return &store{folder: settings.Dir("history", settings.VaultID(root)), now: time.Now, opened: time.Now()}
}

func checksum(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

func (s *store) path(id int, kind string) string {
	return filepath.Join(s.folder, strconv.Itoa(id)+kind)
}

func (s *store) add(t *turn, e entry) error {
	s.queue = append(s.queue, queued{t, e})
	return s.flush()
}

func (s *store) flush() error {
	for len(s.queue) > 0 {
		if err := s.append(s.queue[0].turn, s.queue[0].entry); err != nil {
			return err
		}
		s.queue = slices.Delete(s.queue, 0, 1)
	}
	return nil
}

func (s *store) append(t *turn, e entry) error {
	if t.id == 0 {
		s.resume(t)
	}
	// Once the folder has been deleted, its number may be another turn's.
	if t.id == 0 || !s.readHeader(t.id).Time.Equal(t.Time) {
		if len(e.Steps) == 0 {
			return nil
		}
		if err := s.create(t); err != nil {
			return err
		}
	}
	err := s.appendTexts(t, e.Steps)
	if err != nil {
		return err
	}
	// The empty line ends any line that a kill left unfinished.
	lines := bytes.NewBufferString("\n")
	encoder := json.NewEncoder(lines)
	for _, step := range e.Steps {
		err = cmp.Or(err, encoder.Encode(line{step: step, Call: e.Call}))
	}
	if e.Ended != "" {
		err = cmp.Or(err, encoder.Encode(line{Ended: e.Ended}))
	}
	if err != nil {
		return err
	}
	return appendWhole(s.path(t.id, stepsFile), func(int64) []byte { return lines.Bytes() })
}

// appendTexts stores each text that the turn does not hold yet.
func (s *store) appendTexts(t *turn, added thread) error {
	if t.offsets == nil {
		stored, err := s.read(t.id)
		if err != nil {
			return err
		}
		t.offsets = map[string]int64{}
		for _, v := range thread(stored.steps).versions() {
			if v.Text != nil {
				t.offsets[v.Text.Sum] = v.Text.Offset
			}
		}
	}
	err := appendWhole(s.path(t.id, textsFile), func(end int64) (data []byte) {
		for _, v := range added.versions() {
			if v.Text == nil {
				continue
			}
			if _, held := t.offsets[v.Text.Sum]; !held {
				t.offsets[v.Text.Sum] = end + int64(len(data))
				data = append(data, v.Text.content...)
			}
			v.Text.Offset = t.offsets[v.Text.Sum]
		}
		return data
	})
	if err != nil {
		t.offsets = nil // some lead to texts that were not stored
	}
	return err
}

// appendWhole adds to a file, and takes back a part that a full disk cut short.
func appendWhole(path string, data func(end int64) []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	end, err := file.Seek(0, io.SeekEnd)
	if err == nil {
		if _, err = file.Write(data(end)); err != nil {
			_ = file.Truncate(end) // else the reader skips the broken line
		}
	}
	return cmp.Or(err, file.Close())
}
