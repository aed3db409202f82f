package installer

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func mustParse(t *testing.T, text string) pluginList {
	t.Helper()
	list, err := parseList([]byte(text))
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return list
}

func TestAnEntryFollowsTheStyleOfTheList(t *testing.T) {
	for before, want := range map[string]string{
		`[]`:                          `["us"]`,
		`["a", "b"]`:                  `["a", "b", "us"]`,
		"\ufeff[\r\n\t\"a\"\r\n]\r\n": "\ufeff[\r\n\t\"a\",\r\n\t\"us\"\r\n]\r\n",
	} {
		if got := string(mustParse(t, before).with("us")); got != want {
			t.Errorf("%q became %q, want %q", before, got, want)
		}
	}
}

func TestRemovalTakesEveryEntryOfOursWhereverItIs(t *testing.T) {
	for before, want := range map[string]string{
		"[\n  \"us\",\n  \"a\"\n]":      "[\n  \"a\"\n]",
		`["a", "us", "b"]`:              `["a", "b"]`,
		`["us","us","a","\u0075s"]`:     `["a"]`,
		`["us-too",["us"],{"us":"us"}]`: `["us-too",["us"],{"us":"us"}]`,
	} {
		if got := string(mustParse(t, before).without("us")); got != want {
			t.Errorf("%q became %q, want %q", before, got, want)
		}
	}
}

func FuzzAddingAndRemovingKeepsEveryByte(f *testing.F) {
	for _, seed := range []string{`[]`, " [ ]\n", `["a","a" , "]"]`, "\ufeff[\r\n \"é\"\r\n]", `[1,11,null,[1]]`, `{}`, `null`, ``, `["a",]`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		list, err := parseList([]byte(text))
		if err != nil || list.has("us") {
			return
		}
		added := string(list.with("us"))
		var items []json.RawMessage
		if err := json.Unmarshal([]byte(strings.TrimPrefix(added, byteOrderMark)), &items); err != nil ||
			len(items) != len(list.entries)+1 || !slices.Equal(items[len(items)-1], []byte(`"us"`)) {
			t.Fatalf("%q became %q", text, added)
		}
		if back := string(mustParse(t, added).without("us")); back != text {
			t.Fatalf("%q came back as %q", text, back)
		}
	})
}
