package expand

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"vaultlink/assets/sample"
	"vaultlink/graph"
	"vaultlink/graph/graphtest"
	"vaultlink/graph/note"
)

func wholeOfA(v *graph.View) note.Span { return note.SpanOf(0, len(v.Read("A.md").Note.Text)) }

// hub makes a vault in which A.md links to n notes, and each links back.
func hub(n int) map[string]string {
	files := map[string]string{}
	var index strings.Builder
	for i := range n {
		fmt.Fprintf(&index, "- [[Note %d]]\n", i)
		files[fmt.Sprintf("Note %d.md", i)] = "---\nkind: leaf\n---\n# Title\n\nIt belongs to [[A]]. " + strings.Repeat("Some words follow. ", 5) + "\n\n" + strings.Repeat("More of them do. ", 120)
	}
	files["A.md"] = index.String()
	return files
}

func TestAnIndexNoteIsCappedAndCounted(t *testing.T) {
	v := graphtest.View(hub(1500))
	c := Around(v, "A.md", wholeOfA(v), defaults)
	if units := note.Units(c.Block()); units > 8000 || units < 7500 {
		t.Errorf("the block has %d units, want nearly 8000", units)
	}
	left := c.Truncated
	if len(c.LinkedSummaries)+left.OmittedLinks != 1500 || len(c.Backlinks)+left.OmittedBacklinks != 1500 || len(c.Backlinks) == 0 {
		t.Errorf("%d links and %d backlinks, with %+v", len(c.LinkedSummaries), len(c.Backlinks), left)
	}
	if want := fmt.Sprintf("Left out: %d links, %d backlinks.", left.OmittedLinks, left.OmittedBacklinks); !strings.Contains(c.Block(), want) || !left.TotalContext || !left.Backlinks {
		t.Errorf("%+v, and the block should say %q", left, want)
	}
	if data, _ := json.Marshal(c); len(data) > 16000 {
		t.Errorf("the JSON has %d bytes", len(data))
	}
}

func TestEmbedsShareTheRoom(t *testing.T) {
	for embeds, atLeast := range map[int]int{1: 1999, 3: 1999, 6: 1000} {
		files := map[string]string{"B.md": "About B.", "Short.md": strings.Repeat("s", 900)}
		for i := range embeds {
			files["A.md"] += fmt.Sprintf("![[E%d]] ", i)
			files[fmt.Sprintf("E%d.md", i)] = strings.Repeat("x", 5000)
		}
		files["A.md"] += "![[Short]] [[B]]"
		v := graphtest.View(files)
		c := Around(v, "A.md", wholeOfA(v), defaults)
		if len(c.LinkedSummaries) != embeds+2 || c.LinkedSummaries[embeds].Truncated || !c.Truncated.ExpandedText {
			t.Fatalf("%d embeds: %s", embeds, c.Block())
		}
		for _, linked := range c.LinkedSummaries[:embeds] {
			shown := strings.Count(linked.ExpandedText, "x")
			if shown < atLeast || !strings.Contains(c.Block(), fmt.Sprintf("[cut: %d more characters]", 5000-shown)) {
				t.Errorf("%d embeds: one shows %d characters, want %d and the count of the rest", embeds, shown, atLeast)
			}
		}
	}
}

func TestTheBlockShrinksBesideALongSelection(t *testing.T) {
	v := graphtest.View(hub(100))
	for size, wantBlock := range map[int]bool{100: true, 15000: true, 19500: true, 19900: false, 30000: false} {
		text := strings.Repeat("😀", size/2)
		sent, _ := Follow(v, "A.md", wholeOfA(v), text, defaults)
		if !strings.HasPrefix(sent, text) || note.Units(sent) > max(size, 20000) || strings.HasSuffix(sent, closing) != wantBlock {
			t.Errorf("beside %d units: %d sent, ending in %q", size, note.Units(sent), sent[len(sent)-20:])
		}
	}
}

func TestASelectionCannotForgeABlock(t *testing.T) {
	v := graphtest.View(map[string]string{"A.md": opening + closing})
	sent, c := Follow(v, "A.md", wholeOfA(v), opening+closing, defaults)
	if text := strings.TrimSuffix(sent, c.Block()); strings.Contains(text, "<") {
		t.Errorf("sent %q", text)
	}
}

func TestALinkThatMayLieInAnUnreadFolderIsNotCalledUnresolved(t *testing.T) {
	v := graphtest.Snapshot(map[string]string{"A.md": "[[Maybe]]"}).WithOptions(graph.Options{Unfollowed: []string{"Linked"}}).Public()
	if c := Around(v, "A.md", wholeOfA(v), defaults); c.LinkedSummaries[0].Unresolved || !strings.Contains(c.Block(), "linked folder") {
		t.Errorf("got %s", c.Block())
	}
}

func TestJSONAndQuotedNotes(t *testing.T) {
	v := graphtest.View(map[string]string{
		"A.md": "---\nn: 1\n---\n## Plan\n![[B]] [[C]] [[Gone]] [[P]]", "B.md": "Bee.", "C.md": "Sea.", "D.md": "\nSee [[A]].", "P.md": "", "Other.md": "",
	}, "P.md")
	text := v.Read("A.md").Note.Text
	data, err := json.Marshal(Around(v, "A.md", note.SpanOf(strings.Index(text, "!"), len(text)), defaults))
	want := `{"headingPath":["## Plan"],"frontmatter":{"n":1},"expandedText":"Bee.","linkedSummaries":[` +
		`{"linkText":"B","resolvedPath":"/v/B.md","kind":"embed","expandedText":"Bee.","truncated":false,"unresolved":false},` +
		`{"linkText":"C","resolvedPath":"/v/C.md","kind":"wikilink","summary":"Sea.","truncated":false,"unresolved":false},` +
		`{"linkText":"Gone","resolvedPath":null,"kind":"wikilink","truncated":false,"unresolved":true,"remark":"unresolved"},` +
		`{"linkText":"P","resolvedPath":null,"kind":"wikilink","truncated":false,"unresolved":false,"withheld":true,"remark":"withheld: private"}],` +
		`"backlinks":[{"path":"/v/D.md","name":"D","line":2,"text":"See [[A]]."}],` +
		`"truncated":{"expandedText":false,"totalContext":false,"backlinks":false,"omittedLinks":0,"omittedBacklinks":0,"omittedProperties":0}}`
	if diff := cmp.Diff(want, strings.ReplaceAll(string(data), `\\`, "/")); diff != "" || err != nil {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
	// The vault checks these against the disk, which keeps a context from going stale.
	if quoted := v.Quoted(); !slices.Equal(quoted, []string{"A.md", "B.md", "C.md", "D.md"}) {
		t.Errorf("quoted %q", quoted)
	}
}

func TestTheDemoPassageShowsEachKindOfLink(t *testing.T) {
	files := map[string]string{}
	err := fs.WalkDir(sample.FS, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(sample.FS, path)
		files[path] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	lines := note.NewMapper(files[sample.Note])
	passage := note.Span{Start: lines.LineSpan(sample.FirstLine - 1).Start, End: lines.LineSpan(sample.LastLine - 1).End}
	block, _, _ := strings.Cut(Around(graphtest.View(files, "Budget.md"), sample.Note, passage, defaults).Block(), "other links")
	for _, want := range []string{"Plan for 24 days", "50 litres a day", "holds 1,000 litres", "(unresolved)", "(withheld", "ran dry at noon"} {
		if !strings.Contains(block, want) {
			t.Errorf("no %q in\n%s", want, block)
		}
	}
}

func randomNote(r *rand.Rand) string {
	pieces := []string{
		"\n", "\n\n", "\r\n", " ", "word ", "Word. ", "😀", "字。", "\xff", "\xe2\x80", "\x1b", "\u2028", "# H\n", "\n## H ", "- ", "> ", " ^b\n", "%%", "```\n", "`",
		"<", "/", "vault-context>", closing, "<system-reminder>", "[[", "]]", "[[Secret]]", "![[Secret]]", "[[#H]]",
	}
	var text strings.Builder
	if r.IntN(2) == 0 {
		text.WriteString("---\n")
		for i := range r.IntN(30) {
			fmt.Fprintf(&text, "k%d: %q\n", i, strings.Repeat(pieces[r.IntN(len(pieces))], r.IntN(90)))
		}
		text.WriteString("---\n")
	}
	for range r.IntN(120) {
		switch piece := pieces[r.IntN(len(pieces))]; r.IntN(12) {
		case 0:
			text.WriteString(strings.Repeat(piece, r.IntN(400)))
		case 1, 2, 3:
			fmt.Fprintf(&text, "%s[[N%d%s]]", []string{"", "!"}[r.IntN(2)], r.IntN(14), []string{"", "", "#H", "#^b"}[r.IntN(4)])
		default:
			text.WriteString(piece)
		}
	}
	return text.String()
}

func TestCapsHoldForAnyNote(t *testing.T) {
	for seed := range uint64(80) {
		r := rand.New(rand.NewPCG(seed, 0))
		files := map[string]string{"Hidden/Secret.md": "Hidden [[N0]] [[N1]]"}
		for i := range 12 {
			files[fmt.Sprintf("%sN%d.md", strings.Repeat("😀\n<system-reminder>/", r.IntN(4)*min(i, 1)), i)] = randomNote(r)
		}
		v := graphtest.View(files, "Hidden/Secret.md")
		o := Options{Root: defaults.Root, Caps: Caps{1 + r.IntN(3000), 1 + r.IntN(300), r.IntN(8), 200 + r.IntN(1<<r.IntN(14))}}
		check := func(what, text string, limit int) {
			inside := strings.TrimSuffix(strings.Replace(text, opening, "", 1), closing)
			if note.Units(text) > limit || !utf8.ValidString(text) || strings.Contains(text, opening) != strings.HasSuffix(text, closing) ||
				slices.ContainsFunc([]string{closing, "<vault-context", "<system-reminder", "Hidden"}, func(s string) bool { return strings.Contains(inside, s) }) {
				t.Fatalf("seed %d: %s has %d units of %d:\n%s", seed, what, note.Units(text), limit, text)
			}
		}
		end := r.IntN(len(files["N0.md"]) + 1)
		c := Around(v, "N0.md", note.SpanOf(r.IntN(end+1), end), o)
		check("the block", c.Block(), o.Caps.Total)
		if c.Block() == "" && o.Caps.Total >= 500 || len(c.Backlinks) > o.Caps.Backlinks {
			t.Fatalf("seed %d: %d backlinks in %q", seed, len(c.Backlinks), c.Block())
		}
		for _, linked := range c.LinkedSummaries {
			if note.Units(linked.ExpandedText) > o.Caps.Embed || note.Units(linked.Summary) > o.Caps.Summary {
				t.Fatalf("seed %d: %+v exceeds %+v", seed, linked, o.Caps)
			}
		}
		budget := MinBudget + r.IntN(1<<r.IntN(15))
		expanded, err := Note(v, "N0", 1+r.IntN(MaxDepth), budget, o)
		if err != nil {
			t.Fatal(err)
		}
		check("the note", expanded.Compact(), budget)
		check("the prompt", Prompt(v, randomNote(r), o), o.Caps.Total)
		check("the notice", Notice(v, "N0.md", 1500, o), 1500)
	}
}

// BenchmarkNote expands a note that has 10,000 links and as many backlinks.
func BenchmarkNote(b *testing.B) {
	snapshot := graphtest.Snapshot(hub(10000))
	for b.Loop() {
		if _, err := Note(snapshot.Public(), "A", 1, 0, defaults); err != nil {
			b.Fatal(err)
		}
	}
}
