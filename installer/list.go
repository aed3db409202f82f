package installer

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
)

const (
	byteOrderMark = "\ufeff"
	jsonSpace     = " \t\r\n"
)

// pluginList is community-plugins.json. It is edited as bytes, so that adding an
// entry and removing it again gives the very same file.
type pluginList struct {
	text    []byte
	entries []listEntry
}

type listEntry struct {
	id         string
	start, end int
}

func parseList(text []byte) (pluginList, error) {
	var items []json.RawMessage
	if err := json.Unmarshal(bytes.TrimPrefix(text, []byte(byteOrderMark)), &items); err != nil || items == nil {
		return pluginList{}, errors.New("it is not a JSON array")
	}
	list := pluginList{text: text}
	end := list.inside()
	for _, item := range items {
		// Only space and a comma lie between one item and the next.
		start := end + bytes.Index(text[end:], item)
		end = start + len(item)
		entry := listEntry{start: start, end: end}
		_ = json.Unmarshal(item, &entry.id) // what is no string is no id of ours
		list.entries = append(list.entries, entry)
	}
	return list, nil
}

// inside is the offset after the opening bracket.
func (l pluginList) inside() int { return bytes.IndexByte(l.text, '[') + 1 }

func (l pluginList) has(id string) bool {
	return slices.ContainsFunc(l.entries, func(e listEntry) bool { return e.id == id })
}

// with gives the text with id added last, indented like the entry before it.
func (l pluginList) with(id string) []byte {
	at, lead := l.inside(), ""
	if len(l.entries) > 0 {
		last := l.entries[len(l.entries)-1]
		spaceStart := len(bytes.TrimRight(l.text[:last.start], jsonSpace))
		at, lead = last.end, ","+string(l.text[spaceStart:last.start])
	}
	return slices.Concat(l.text[:at], []byte(lead+strconv.Quote(id)), l.text[at:])
}

// without gives the text with every entry for id cut out.
func (l pluginList) without(id string) []byte {
	if len(l.entries) == 0 {
		return l.text
	}
	text := slices.Clone(l.text[:l.entries[0].start])
	first := true
	for i, entry := range l.entries {
		if entry.id == id {
			continue
		}
		if !first {
			entry.start = l.entries[i-1].end // with its comma
		}
		text, first = append(text, l.text[entry.start:entry.end]...), false
	}
	return append(text, l.text[l.entries[len(l.entries)-1].end:]...)
}
