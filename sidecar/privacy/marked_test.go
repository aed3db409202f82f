package privacy

import (
	"strings"
	"testing"
)

var markedCases = map[string]bool{
	"---\nprivate: true\n---\n":                          true,
	"---\nprivate: \"true\"\n---\n":                      true,
	"---\nprivate: yes # for now\n---":                   true,
	"---\n'Private' : TRUE\n---\n":                       true,
	"\ufeff---\r\na: b\r\nprivate: true\r\n---\r\n":      true,
	"---\na: [unclosed\nprivate: true\n---\n":            true,
	"---\na: [unclosed\n  private: true\n---\n":          true,
	"---\nbanner: ![[a.png]]\nprivate: true\n---\n":      true,
	"---\nprivate: false\nprivate: true\n---\n":          true,
	"---\nprivate: true\nstill typing":                   true,
	"\n---\nprivate: true\n---\n":                        true,
	"---\nprivate:true\n---\n":                           true,
	"---\n  a: b\n  private: true\n---\n":                true,
	"---\n{a: b, private: true}\n---\n":                  true,
	"---\nprivate:\n  true\n---\n":                       true,
	"---\nprivate:\n  - yes\n---\n":                      true,
	"---\nprivate: !!bool true\n---\n":                   true,
	"---\na: &on true\nprivate: *on\n---\n":              true,
	"---\nrule: |\n  x\n----\nprivate: true\n---\n":      true,
	"\xff\xfe" + wide("---\r\nprivate: true\r\n---\r\n"): true,

	"":                                     false,
	"private: true\n":                      false,
	"---\na: b\n---\nprivate: true\n":      false,
	"---\r\n---\r\nprivate: true\r\n":      false,
	"---\nprivate: false\n---\n":           false,
	"---\nprivate: no\n---\n":              false,
	"---\nprivate:\n---\n":                 false,
	"---\n# private: true\n---\n":          false,
	"---\nnot-private: true\n---\n":        false,
	"---\ntags: [private]\n---\n":          false,
	"---\nrepo:\n  private: true\n---\n":   false,
	"---\ntitle: 'a private: true'\n---\n": false,
}

func wide(text string) string {
	return strings.Join(strings.Split(text, ""), "\x00") + "\x00"
}

func TestMarked(t *testing.T) {
	for text, want := range markedCases {
		if got := Marked(text); got != want {
			t.Errorf("Marked(%q) = %v", text, got)
		}
	}
}

func FuzzMarked(f *testing.F) {
	for text := range markedCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, other string) {
		Marked(other)
		text := "---\n" + strings.ReplaceAll(other, "---", "") + "\nprivate: true\n---\n"
		if strings.Count(text, "---") == 2 && !Marked(text) {
			t.Errorf("other lines hid the mark in %q", text)
		}
	})
}

func TestMarkedPastTheParsersLimits(t *testing.T) {
	for _, items := range []int{5_000, 50_000} {
		if !Marked("---\na:\n" + strings.Repeat("  - b: c\n", items) + "private: true\n---\n") {
			t.Errorf("the property is missed after %d items", items)
		}
	}
}
