package rewrite

import "testing"

func TestMerge(t *testing.T) {
	const conflict = "conflict"
	for name, c := range map[string]struct{ base, ours, theirs, want string }{
		"distant lines":         {"a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\n", "A\nb\nC\n"},
		"neighbouring lines":    {"a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n"},
		"the same edit":         {"a\nb\nc\n", "A\nb\nc\n", "A\nb\nC\n", "A\nb\nC\n"},
		"no last line end":      {"a\nb", "a\nb\nc", "a\nB", "a\nB\nc"},
		"CRLF and a BOM":        {"\ufeffa\r\nb\r\n", "\ufeffa\r\nb\r\nc\r\n", "\ufeffA\r\nb\r\n", "\ufeffA\r\nb\r\nc\r\n"},
		"not UTF-8":             {"\xff\nb\n", "\xff\nB\n", "\xfe\nb\n", "\xfe\nB\n"},
		"added after a removal": {"a\nb\n", "a\nb\nc\n", "a\n", "a\nc\n"},
		"one line":              {"a b\n", "A b\n", "a B\n", conflict},
		"edited in a removal":   {"a\nb\nc\nd\n", "a\nb\nC\nd\n", "a\n", conflict},
		"added in a removal":    {"a\nb\nc\n", "a\nb\nx\nc\n", "a\n", conflict},
		"added at one place":    {"a\nb\n", "a\nx\nb\n", "a\ny\nb\n", conflict},
	} {
		for _, sides := range [][2]string{{c.ours, c.theirs}, {c.theirs, c.ours}} {
			got, clean := Merge(c.base, sides[0], sides[1])
			if !clean {
				got = conflict
			}
			if got != c.want {
				t.Errorf("%s: got %q, want %q", name, got, c.want)
			}
		}
	}
}
