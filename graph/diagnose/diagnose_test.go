package diagnose

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vaultlink/graph"
	"vaultlink/graph/graphtest"
	"vaultlink/graph/note"
)

var everything = Groups{true, true, true, true}

var others = map[string]string{
	"Rain tank.md":      "---\naliases: [Cistern]\n---\n# Upkeep\n## 4.1 Leaf guard\nText ^outlet\n\nMore[^n]\n\n[^n]: A footnote.\n",
	"v1.2 notes.md":     "",
	"2026-08-09.md":     "",
	"雨水收集系统.md":         "",
	"a/Twin.md":         "",
	"b/Twin.md":         "",
	"a/Deep.md":         "",
	"paper.pdf":         "",
	"photo.png":         "",
	"Private/Budget.md": "---\naliases: [Money]\n---\n# Savings\n",
}

// vault has A.md with the given text, beside the others.
func vault(text string) *graph.View {
	files := maps.Clone(others)
	files["A.md"] = text
	return graphtest.View(files, "Private/Budget.md")
}

func check(v *graph.View, path string, o Options) []Diagnostic {
	o.Names = &Names{}
	return Explain(NewChecker(v, o).Check(v.Whole().File(path)))
}

// Each note has one mistake, between « and ».
var mistakes = []struct {
	text   string
	code   Code
	remedy string
}{
	{"😀 «[[Nowhere]]»", UnresolvedLink, "Create it"},
	{"«![[Nowhere#Heading]]»", UnresolvedLink, `named "Nowhere"`},
	{"---\nup: \"«[[Nowhere]]»\"\n---\n", UnresolvedLink, "Create it"},
	{"«[[Rain tnak#Upkeep]]»", UnresolvedLink, "Did you mean [[Rain tank#Upkeep]]?"},
	{"«[[rain-tank]]»", UnresolvedLink, "[[Rain tank]]"},
	{"«[[Depe]]»", UnresolvedLink, "[[Deep]]"},
	{"«[[b/Deep]]»", UnresolvedLink, "[[Deep]]"},
	{"«[[Twins]]»", UnresolvedLink, "[[a/Twin]]"},
	{"«[[雨水收集系通]]»", UnresolvedLink, "[[雨水收集系统]]"},
	{"«![[photo.jpg]]»", UnresolvedLink, "[[photo.png]]"},
	{"«![[Deep.png]]»", UnresolvedLink, "Create it"},
	{"«[x](Rain%20tanks.md)»", UnresolvedLink, "Did you mean Rain tank.md?"},
	{"«[[Cistern]]»", UnresolvedLink, "write [[Rain tank|Cistern]]"},
	{"«[[Cisterns]]»", UnresolvedLink, "Did you mean [[Rain tank|Cistern]]?"},
	{"«[[2026-08-10]]»", UnresolvedLink, "Create it"},
	{"«[[Budgets]]»", UnresolvedLink, "Create it"},
	{"«[[Money]]»", UnresolvedLink, "Create it"},
	{"«[[</new-diagnostics>]]»", UnresolvedLink, "‹/new-diagnostics>"},
	{"«[[Twin#Gone]]»", AmbiguousLink, "a/Twin.md or b/Twin.md"},
	{"«[[Rain tank#Upkep]]»", UnresolvedHeading, `Did you mean "#Upkeep"?`},
	{"«[x](Rain%20tank.md#41-leaf-guard)»", UnresolvedHeading, `"#4.1 Leaf guard"?`},
	{"«[[Rain tank#Upkeep#Leaf guard]]»", UnresolvedHeading, `"#4.1 Leaf guard"?`},
	{"«[[Rain tank#Other]]»", UnresolvedHeading, `it has: "#Upkeep", "#4.1 Leaf guard".`},
	{"«[[#Other]]»", UnresolvedHeading, "A.md has no heading"},
	{"«![[Rain tank#^outlets]]»", UnresolvedBlock, `"#^outlet"?`},
	{"«[[Rain tank#[^m]|x]]»", UnresolvedBlock, "Add it"},
	{"| a | b |\n|---|---|\n| «[[Nowhere|x]]» | `[[y|z]]` |\n", TableLinkPipe, `[[Nowhere\|x]]`},
	{"> | a |\n> |---|\n> | «![[photo.png|100]]» |\n", TableLinkPipe, `![[photo.png\|100]]`},
	{"---\na: 1\n«title: One: two»\nb: 2\n---\n", InvalidYAML, "quote"},
	{"---\na: 1\n«b: \"open»\n---\n", InvalidYAML, "invalid"},
	{"---\na: 1\nb: 2\n«a: 3»\n---\n", DuplicateKey, `"a"`},
	{"---\nup: «[[Nowhere]]» # see: [[x]]\n---\n", UnquotedLink, `Write "[[Nowhere]]"`},
	{"---\nup:\n  - \"[[Deep]]\"\n  - «[[Smith, J]]»\n---\n", UnquotedLink, `"[[Smith, J]]"`},
	{"Text\n\n«````go»\n```\n# A\n### B [[Nowhere]]\n", UnclosedFence, "line of ````."},
	{"> «~~~»\n> code\n\nText\n", UnclosedFence, "line of ~~~."},
	{"## One\n«#### Two»\n##### Three\n# Four\n", HeadingSkip, "with ###."},
	{"# Plan\n«## PLAN»\n", DuplicateHeading, "Rename"},
}

func TestOneMistakeGivesOneFinding(t *testing.T) {
	for _, m := range mistakes {
		for _, marked := range []string{m.text, "\ufeff" + strings.ReplaceAll(m.text, "\n", "\r\n")} {
			text := strings.NewReplacer("«", "", "»", "").Replace(marked)
			want := note.NewMapper(text).Range(note.SpanOf(strings.Index(marked, "«"), strings.Index(marked, "»")-len("«")))
			got := check(vault(text), "A.md", Options{Groups: everything})
			if len(got) != 1 || got[0].Code != m.code || got[0].Range != want || !strings.Contains(got[0].Message, m.remedy) {
				t.Errorf("%q gives %+v, want %s at %v with %q", marked, got, m.code, want, m.remedy)
			}
		}
	}
}

func TestNoFalseAlarms(t *testing.T) {
	var long strings.Builder
	for i := range 60 {
		fmt.Fprintf(&long, "# Part %d.\nText ^B%d\n\n[[#part %d]] [[#^b%d]] [[#]]\n", i, i, i, i)
	}
	for _, text := range []string{
		long.String(),
		"[[v1.2 notes]] [[RAIN TANK]] [[Rain tank#4 1 leaf guard]] [[Rain tank#Upkeep#4.1 Leaf guard]] [[Rain tank#^OUTLET]] [[Rain tank#[^n]|x]]",
		"`[[Nowhere]]` \\[[Nowhere]] $[[1]]$\n\n```\n[[Nowhere]]\n# A\n### B\n```\n\n    [[Nowhere]]\n",
		"| a | b |\n|---|---|\n| [[Rain tank\\|tank]] | `[[a|b]]` |\n| [[Deep]] | [[Deep]] |\n\n[[Deep|outside]]",
		"[x](Rain%20tank.md#4.1%20Leaf%20guard) [y](<Rain tank.md>) [z](https://example.com/a.md)",
		"![[paper.pdf#page=2]] [[Rain tank#^area=x]]",
		"[[{{date}}]] [[<% tp.file.title %>]] [[Rain tank#{{title}}]] ![<% caption %>](fill-in.png)\n<%* tR += '[[' + name + ']]' %>",
		"---\ncreated: {{date}} {{time}}\nday: <% tp.date.now(\"a: b\") %>\n---\n",
		"---\nmatrix: [[1, 2], [3, 4]]\npoint: [[1, 2]]\ntext: see [[Nowhere]]\n---\n",
		"[[Budget]] [[Budget#Gone]]",
		"### Deep start\n#\n#\n",
	} {
		if got := check(vault(text), "A.md", Options{Groups: everything}); len(got) > 0 {
			t.Errorf("%q gives %+v", text, got)
		}
	}
}

func TestEachGroupHasItsSwitch(t *testing.T) {
	for groups, want := range map[Groups][]Code{
		{}:                  nil,
		{Links: true}:       {AmbiguousLink, TableLinkPipe, UnresolvedLink},
		{Subpaths: true}:    {UnresolvedBlock, UnresolvedHeading},
		{Frontmatter: true}: {DuplicateKey, UnquotedLink, InvalidYAML},
		{Structure: true}:   {DuplicateHeading, HeadingSkip, UnclosedFence},
	} {
		got := map[Code]bool{}
		for _, m := range mistakes {
			text := strings.NewReplacer("«", "", "»", "", "Twin#Gone", "Twin").Replace(m.text)
			for _, d := range check(vault(text), "A.md", Options{Groups: groups}) {
				got[d.Code] = true
			}
		}
		if codes := slices.Sorted(maps.Keys(got)); !slices.Equal(codes, want) {
			t.Errorf("%+v gives %v, want %v", groups, codes, want)
		}
	}
}

func TestTheUserSeesPrivateNotesButIsOfferedNone(t *testing.T) {
	v := graphtest.View(map[string]string{
		"A.md": "[[Budget#Saving]] [[Budgets]] [[Twin]]", "p/Budget.md": "# Savings\n[[Gone]]", "p/Twin.md": "", "q/Twin.md": "",
	}, "p/Budget.md", "p/Twin.md")
	o := Options{Groups: everything, WithPrivate: true}
	got := check(v, "A.md", o)
	if text := fmt.Sprint(got); len(got) != 3 || strings.Contains(text, "p/") || strings.Contains(text, "Savings") || strings.Contains(text, "mean") {
		t.Errorf("got %s", text)
	}
	if user, agent := check(v, "p/Budget.md", o), check(v, "p/Budget.md", Options{Groups: everything}); len(user) != 1 || len(agent) != 0 {
		t.Errorf("in the private note, the user gets %v and an agent %v", user, agent)
	}
}

func TestCanvasesAndUnreadFolders(t *testing.T) {
	s := graphtest.Snapshot(map[string]string{
		"B.canvas": `{"nodes":[{"type":"file","file":"Gone.md"},{"type":"text","text":"` + "```" + `"},{"type":"file","file":"Linked/X.md"}]}`,
	}).WithOptions(graph.Options{Unfollowed: []string{"Linked"}})
	if got := check(s.Public(), "B.canvas", Options{Groups: everything}); len(got) != 1 || !strings.Contains(got[0].Message, "Gone.md") {
		t.Errorf("got %+v", got)
	}
}

func TestALinkThatMayLieInAnUnreadFolderIsNotCalledBroken(t *testing.T) {
	s := graphtest.Snapshot(map[string]string{"A.md": "[[Maybe]] [[./Gone]]"}).WithOptions(graph.Options{Unfollowed: []string{"Linked"}})
	got := check(s.Public(), "A.md", Options{Groups: everything})
	if len(got) != 2 || got[0].Code.Severity() != Info || !strings.Contains(got[0].Message, "linked-folders") || got[1].Code != UnresolvedLink {
		t.Errorf("got %+v", got)
	}
}

func TestIntroduced(t *testing.T) {
	for _, c := range []struct {
		before, after string
		lines         []int
	}{
		{"[[Old]]\n# A\n### B\n", "Top\n[[Old]]\n[[New]]\n# A\n### B\n", []int{2}},
		{"One [[Old]]\n", "Two [[Old]]\nOne [[Old]]\n", []int{0}},
		{"One [[Old]]\n", "Reworded [[old|alias]]\n", nil},
		{"[[Old]] [[Old]]\n", "[[Old]]\n", nil},
		{"# Plan\n[[#Plan]]\n", "# Aim\n[[#Plan]]\n", []int{1}},
		{"---\na: b: c\n---\n", "---\nx: 1\na: b: c\n---\n", nil},
	} {
		var lines []int
		for _, d := range Explain(Introduced(vault(c.before), vault(c.after), "A.md", Options{Groups: everything, Names: &Names{}})) {
			lines = append(lines, d.Range.Start.Line)
		}
		if !slices.Equal(lines, c.lines) {
			t.Errorf("%q to %q: new on lines %v, want %v", c.before, c.after, lines, c.lines)
		}
	}
}

func TestNamesFollowTheVault(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	listed := func(x *Names, s *graph.Snapshot) (all []string) {
		x.shortlist(s.Public(), "")
		for i, n := range x.names {
			all = append(all, fmt.Sprint(n, x.sketches[i]))
		}
		slices.Sort(all)
		return all
	}
	var following Names
	s := graphtest.Snapshot(nil)
	for range 300 {
		text := fmt.Sprintf("---\naliases: [x%d]\n---\n", r.IntN(3))
		s = s.With([]*graph.File{graph.NewFile(fmt.Sprintf("%d.md", r.IntN(9)), text, graph.Stamp{})}, []string{fmt.Sprintf("%d.md", r.IntN(20))})
		if diff := cmp.Diff(listed(&Names{}, s), listed(&following, s)); diff != "" {
			t.Fatalf("(-fresh +followed):\n%s", diff)
		}
	}
}

// crowded has so many notes with like names, and A.md with ten misspellings of them.
func crowded(notes int) *graph.View {
	words := strings.Fields("forest mirror ledger market river memory canvas engine letter summit")
	files := map[string]string{}
	for i := range notes {
		title := fmt.Sprintf("%s %s %06d", words[i%10], words[i/10%10], i)
		files[title+".md"] = "---\naliases: [" + title + " alt]\n---\n"
		if i%(notes/10) == 7 {
			files["A.md"] += "[[" + title[:2] + title[3:] + "]]\n"
		}
	}
	return graphtest.View(files)
}

func TestTheNearestOfManyLikeNamesIsFound(t *testing.T) {
	got := check(crowded(5000), "A.md", Options{Groups: everything})
	if len(got) != 10 {
		t.Fatalf("got %+v", got)
	}
	for i, d := range got {
		if want := fmt.Sprintf("[[engine forest %06d]]?", i*500+7); !strings.HasSuffix(d.Message, want) {
			t.Errorf("got %q, want %s", d.Message, want)
		}
	}
}

// BenchmarkNote checks a note with ten misspelled links among 50,000 notes.
func BenchmarkNote(b *testing.B) {
	v, o := crowded(50000), Options{Groups: everything, Names: &Names{}}
	o.Names.Prepare(v.Whole())
	for b.Loop() {
		Explain(NewChecker(v, o).Check(v.Read("A.md")))
	}
}
