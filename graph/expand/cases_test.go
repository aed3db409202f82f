package expand

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vaultlink/graph"
	"vaultlink/graph/graphtest"
	"vaultlink/graph/note"
)

var update = flag.Bool("update", false, "rewrite the answers in testdata")

var defaults = Options{Root: filepath.FromSlash("/v"), Caps: Caps{Embed: 2000, Summary: 200, Backlinks: 20, Total: 8000}}

// TestCases runs the files in testdata. After a comment, each has sections: a
// line "== PATH" starts a file of the vault, and "== ? QUESTION" the answer to
// a question. Files in Private/ are private, and « » mark A.md's selection.
// Every vault must answer alike when saved with a byte order mark and CRLF.
func TestCases(t *testing.T) {
	names, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(names) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			data, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			got := answerAll(t, string(data), func(text string) string { return text })
			if *update {
				data = []byte(got)
				if err := os.WriteFile(name, data, 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if diff := cmp.Diff(string(data), got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			windows := answerAll(t, string(data), func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") })
			if diff := cmp.Diff(got, windows); diff != "" {
				t.Errorf("with BOM and CRLF (-want +got):\n%s", diff)
			}
		})
	}
}

// answerAll gives a case's text with its answers worked out anew.
func answerAll(t *testing.T, text string, save func(string) string) string {
	sections := strings.Split(strings.TrimSuffix(text, "\n"), "\n== ")
	files := map[string]string{}
	var selected note.Span
	for i, section := range sections[1:] {
		title, body, _ := strings.Cut(section, "\n")
		if question, isQuestion := strings.CutPrefix(title, "? "); isQuestion {
			v := graphtest.Snapshot(files).View(func(f *graph.File) bool { return strings.HasPrefix(f.Path, "Private/") })
			sections[i+1] = title + "\n" + filepath.ToSlash(answer(t, v, question, selected))
			continue
		}
		body = save(body + "\n")
		if title == "A.md" {
			selected = note.SpanOf(0, len(body))
			if start := strings.Index(body, "«"); start >= 0 {
				selected = note.SpanOf(start, strings.Index(body, "»")-len("«"))
				body = strings.NewReplacer("«", "", "»", "").Replace(body)
			}
		}
		files[title] = body
	}
	return strings.Join(sections, "\n== ") + "\n"
}

func answer(t *testing.T, v *graph.View, question string, selected note.Span) string {
	verb, argument, _ := strings.Cut(question, " ")
	o := defaults
	var name string
	var x, y int
	scan := func(into ...any) {
		if _, err := fmt.Sscan(argument, into...); err != nil {
			t.Fatalf("%s: %v", question, err)
		}
	}
	orError := func(text string, err error) string {
		if err != nil {
			return "error: " + err.Error()
		}
		return text
	}
	switch verb {
	case "context":
		if argument != "" {
			scan(&o.Caps.Embed, &o.Caps.Summary, &o.Caps.Backlinks, &o.Caps.Total)
		}
		return Around(v, "A.md", selected, o).Block()
	case "note":
		scan(&name, &x, &y)
		expanded, err := Note(v, name, x, y, o)
		return orError(expanded.Compact(), err)
	case "backlinks":
		scan(&name, &x, &y)
		page, err := Backlinks(v, name, x, y, o)
		return orError(page.Compact(), err)
	case "prompt":
		return Prompt(v, argument, o)
	case "notice":
		scan(&name, &x)
		return Notice(v, name, x, o)
	}
	t.Fatalf("unknown question %q", question)
	return ""
}
