package search

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vaultlink/graph"
	"vaultlink/graph/graphtest"
)

func expect(t *testing.T, v *graph.View, q Query, total int, want ...string) {
	t.Helper()
	page, err := Notes(v, q)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, hit := range page.Hits {
		got = append(got, fmt.Sprintf("%s:%d:%s", hit.Path, hit.Line, hit.Text))
	}
	if diff := cmp.Diff(want, got); diff != "" || page.Total != total {
		t.Errorf("%+v: total is %d, want %d\n%s", q, page.Total, total, diff)
	}
}

func TestRankingAndPaging(t *testing.T) {
	v := graphtest.View(map[string]string{
		"a.md":            "x\r\nan ORBIT, orbit, orbit",
		"b.md":            "orbit\n\n## Orbits",
		"c.md":            "---\naliases: [Low orbit]\n---\n",
		"d orbit.md":      "\nfirst words",
		"e/Orbit.md":      "",
		"orbit/folder.md": "",
		"orbit.png":       "",
	})
	all := []string{"e/Orbit.md:1:", "c.md:2:aliases: [Low orbit]", "d orbit.md:2:first words", "b.md:3:## Orbits", "a.md:2:an ORBIT, orbit, orbit"}
	expect(t, v, Query{Text: "orbit", Limit: 2, Offset: 1}, 5, all[1:3]...)
	if got := v.Quoted(); len(got) != 2 {
		t.Errorf("quoted %v", got)
	}
	expect(t, v, Query{Text: "orbit"}, 5, all...)
	expect(t, v, Query{Text: "orbit", Offset: 9}, 5)
}

func TestWordsAndPhrases(t *testing.T) {
	v := graphtest.View(map[string]string{"a.md": "red x fox", "b.md": "redfox, Red\n fox", "fox.md": "red", "d.md": "red"})
	expect(t, v, Query{Text: "red fox"}, 3, "fox.md:1:red", "a.md:1:red x fox", "b.md:1:redfox, Red")
	expect(t, v, Query{Text: `"red fox"`}, 1, "b.md:1:redfox, Red")
	expect(t, v, Query{Text: `fox “red x`}, 1, "a.md:1:red x fox")
}

func TestAnyScript(t *testing.T) {
	v := graphtest.View(map[string]string{"a.md": "关于深度学习的笔记", "b.md": "ПРИВЕТ, мир", "c.md": "CAFE\u0301", "d.md": "café"})
	expect(t, v, Query{Text: "学习 笔记"}, 1, "a.md:1:关于深度学习的笔记")
	expect(t, v, Query{Text: "привет МИР"}, 1, "b.md:1:ПРИВЕТ, мир")
	expect(t, v, Query{Text: "Café"}, 2, "c.md:1:CAFE\u0301", "d.md:1:café")
}

func TestTags(t *testing.T) {
	v := graphtest.View(map[string]string{
		"a.md": "x\n#Work/deep y", "b.md": "---\ntags: [work]\n---\nx", "c.md": "#workshop #home/work `#work` x", "d.md": "---\nplace: work\n---",
	})
	expect(t, v, Query{Tag: "#work"}, 2, "a.md:2:#Work/deep y", "b.md:4:x")
	expect(t, v, Query{Tag: "work/deep"}, 1, "a.md:2:#Work/deep y")
	expect(t, v, Query{Tag: "work", Text: "y"}, 1, "a.md:2:#Work/deep y")
}

func TestATagInTheQueryFindsPropertiesToo(t *testing.T) {
	v := graphtest.View(map[string]string{
		"a.md": "#proj x", "b.md": "---\ntags: [Proj/deep]\n---\ny", "c.md": "---\ntags: [project]\nplace: proj\n---\nproj y",
	})
	expect(t, v, Query{Text: "#proj"}, 2, "a.md:1:#proj x", "b.md:4:y")
	expect(t, v, Query{Text: "y #proj"}, 1, "b.md:4:y")
	expect(t, v, Query{Text: "#"}, 1, "a.md:1:#proj x")
}

func TestANameWithItsExtension(t *testing.T) {
	v := graphtest.View(map[string]string{"a.md": "see Plan.md", "My plan.md": "x", "z/Plan.md": "y", "Plans.md": "z"})
	expect(t, v, Query{Text: "plan.MD"}, 3, "z/Plan.md:1:y", "My plan.md:1:x", "a.md:1:see Plan.md")
	expect(t, v, Query{Text: "My plan.md"}, 1, "My plan.md:1:x")
	expect(t, v, Query{Text: "md"}, 1, "a.md:1:see Plan.md")
}

func TestEitherApostrophe(t *testing.T) {
	v := graphtest.View(map[string]string{
		"a.md": "I don't go", "b.md": "I don’t go", "c.md": "---\naliases: [Don’t go]\n---\ndon't", "don’t.md": "x",
	})
	for _, word := range []string{"don't", "don’t"} {
		page, _ := Notes(v, Query{Text: word, Limit: 2})
		if page.Total != 4 || page.Hits[0].Path != "don’t.md" || page.Hits[1].Path != "c.md" {
			t.Errorf("%s: %+v", word, page)
		}
		expect(t, v, Query{Text: `"I ` + word + `"`}, 2, "a.md:1:I don't go", "b.md:1:I don’t go")
	}
}

func TestWhatIsLeftOut(t *testing.T) {
	s := graphtest.Snapshot(map[string]string{
		"private.md": "word", "old.md": "word", "comment.md": "%% word %%",
		"drawing.md": "---\nexcalidraw-plugin: parsed\n---\n# Drawing\nword",
		"both.md":    "%% word %%\na %%secret%% word %%more\nsecret%%",
		"word.md":    "%%\nsecret\n%%\nshown",
	}).WithOptions(graph.Options{Excluded: func(path string) bool { return path == "old.md" }})
	v := s.View(func(f *graph.File) bool { return f.Path == "private.md" })
	expect(t, v, Query{Text: "word"}, 2, "word.md:4:shown", "both.md:2:a  word")
}

func TestALongLineIsCutAroundTheMatch(t *testing.T) {
	v := graphtest.View(map[string]string{"a.md": strings.Repeat("文", 500) + " word" + strings.Repeat("x", 500)})
	expect(t, v, Query{Text: "word"}, 1, "a.md:1:…"+strings.Repeat("文", 19)+" word"+strings.Repeat("x", 134)+"…")
}

func TestBadQueries(t *testing.T) {
	for _, q := range []Query{{}, {Text: ` "" `, Tag: "#"}, {Text: "a", Limit: -1}, {Text: "a", Offset: -1}, {Text: strings.Repeat("a", maxQuery+1)}} {
		if _, err := Notes(graphtest.View(nil), q); err == nil {
			t.Errorf("%+v is accepted", q)
		}
	}
}

func TestWordAgreesWithLowerCasing(t *testing.T) {
	r, letters := rand.New(rand.NewPCG(1, 2)), []rune("aAbB`@ рРяЯ学")
	random := func(length int) string {
		runes := make([]rune, length)
		for i := range runes {
			runes[i] = letters[r.IntN(len(letters))]
		}
		return string(runes)
	}
	for range 20_000 {
		text, w := random(r.IntN(60)), newWord(random(1+r.IntN(3)))
		if got, want := w.index(text, 0), strings.Index(strings.ToLower(text), strings.ToLower(w.text)); got != want {
			t.Fatalf("%q is at %d in %q, want %d", w.text, got, text, want)
		}
	}
}
