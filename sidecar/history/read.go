package history

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

var errDamagedText = errors.New("its text in the history is damaged")

// A record is a turn as read from the store.
type record struct {
	header
	id      int
	steps   []step
	ended   map[string]bool // calls and plans
	damaged bool
}

func (s *store) readHeader(id int) (h header) {
	if file, err := os.Open(s.path(id, stepsFile)); err == nil {
		defer file.Close()
		_ = json.NewDecoder(file).Decode(&h) // a damaged one matches nothing
	}
	return h
}

// read skips the lines that are damaged, and all of a format that it does not know.
func (s *store) read(id int) (record, error) {
	r := record{id: id, damaged: true}
	data, err := os.ReadFile(s.path(id, stepsFile))
	if err != nil {
		return r, err
	}
	first, rest, _ := bytes.Cut(data, []byte("\n"))
	r.damaged = json.Unmarshal(first, &r.header) != nil || r.Format != formatVersion
	if r.Format > formatVersion {
		return r, nil
	}
	var lines []line
	r.ended = map[string]bool{"": true}
	for data := range bytes.Lines(rest) {
		var l line
		switch {
		case len(data) == 1:
		case json.Unmarshal(data, &l) != nil:
			r.damaged = true
		case l.Before != nil || l.After != nil:
			lines = append(lines, l)
		default:
			r.ended[l.Ended] = true
		}
	}
	for _, l := range lines {
		l.uncertain = !r.ended[l.Call]
		r.steps = append(r.steps, l.step)
	}
	for _, v := range thread(r.steps).versions() {
		if v.Bytes != nil {
			v.Path, v.Disk = norm.NFC.String(string(v.Bytes)), string(v.Bytes)
		}
	}
	return r, nil
}

// newestFirst yields the turns that changed something, or may have.
func (s *store) newestFirst(yield func(record, []thread) bool) {
	for _, id := range slices.Backward(s.ids()) {
		r, _ := s.read(id) // an unreadable one is damaged
		if threads := threadsOf(r.steps); (len(threads) > 0 || r.damaged) && !yield(r, threads) {
			return
		}
	}
}

// content gives a version's text, and "" for no file.
func (s *store) content(id int, v *version) (string, error) {
	if v == nil || v.Text == nil {
		return "", nil
	}
	if v.Text.Offset < 0 || v.Text.Size < 0 {
		return "", errDamagedText
	}
	file, err := os.Open(s.path(id, textsFile))
	if err != nil {
		return "", errDamagedText
	}
	defer file.Close()
	var content strings.Builder
	_, err = io.Copy(&content, io.NewSectionReader(file, v.Text.Offset, v.Text.Size))
	if err != nil || checksum(content.String()) != v.Text.Sum {
		return "", errDamagedText
	}
	return content.String(), nil
}
