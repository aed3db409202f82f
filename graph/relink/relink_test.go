package relink_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vaultlink/graph"
	"vaultlink/graph/graphtest"
	"vaultlink/graph/relink"
)

type files = map[string]string

func moved(vault files, move relink.Move) (files, error) {
	before := graphtest.Snapshot(vault)
	edits, err := move.Mend(before, move.Apply(before))
	result := files{}
	for path, text := range vault {
		result[move.Of(path)] = text
	}
	for _, edit := range edits {
		result[move.Of(edit.Path)] = edit.Text
	}
	return result, err
}

func TestEachLinkKeepsItsForm(t *testing.T) {
	for _, c := range []struct {
		name, from, to string
		source         string
		was, want      string
		others         []string
	}{
		{name: "bare", from: "a/Old.md", to: "b/New.md", was: "[[Old]] ![[old#H|x]] [[Old.md#^b]] [[ Old ]]", want: "[[New]] ![[New#H|x]] [[New.md#^b]] [[ New ]]"},
		{name: "bare, to another folder", from: "a/Old.md", to: "b/Old.md", was: "[[old]] [x](Old.md)", want: "[[old]] [x](Old.md)"},
		{name: "full", from: "a/Old.md", to: "b/a/Old.md", was: "[[a/Old]] [[/a/Old]] [[A/old|x]]", want: "[[b/a/Old]] [[/b/a/Old]] [[b/A/old|x]]"},
		{name: "the end of a path", from: "x/a/Old.md", to: "y/z/b/Old.md", was: "[[a/Old]]", want: "[[b/Old]]"},
		{name: "relative", from: "a/Old.md", to: "s/t/New.md", was: "[[../a/Old]] [x](../a/Old.md)", want: "[[./t/New]] [x](./t/New.md)"},
		{name: "relative with no dot", from: "s/t/Old.md", to: "u/Old.md", was: "[x](t/Old.md)", want: "[x](../u/Old.md)"},
		{name: "escapes", from: "a/Old.md", to: "a/50% (né).md", was: `[x](Old.md#A%20b "t") [x](<Old.md>)`, want: `[x](50%25%20%28né%29.md#A%20b "t") [x](<50%25 (né).md>)`},
		{name: "escapes that stay", from: "a/Né.md", to: "b/Né.md", was: "[x](a/N%C3%A9.md)", want: "[x](b/N%C3%A9.md)"},
		{name: "a table", from: "Old.md", to: "New.md", was: "| a |\n|-|\n| [[Old\\|x]] |\n", want: "| a |\n|-|\n| [[New\\|x]] |\n"},
		{name: "properties", from: "Old.md", to: `It's "new".md`,
			was:  "\ufeff---\r\nz: 2027-01-02\r\nup: '[[Old]]'\r\nl: [\"[[Old|x]]\"]  # why\r\n---\r\n[[Old]]",
			want: "\ufeff---\r\nz: 2027-01-02\r\nup: '[[It''s \"new\"]]'\r\nl: [\"[[It's \\\"new\\\"|x]]\"]  # why\r\n---\r\n[[It's \"new\"]]"},
		{name: "code and comments", from: "Old.md", to: "New.md", was: "`[[Old]]` %% [[Old]] %%\n```\n[[Old]]\n```\n", want: "`[[Old]]` %% [[New]] %%\n```\n[[Old]]\n```\n"},
		{name: "a canvas", source: "s/Board.canvas", from: "Old.md", to: "b/New.md",
			was:  `{"nodes":[{"type":"file","file":"Old.md"},{"type":"text","text":"a\n[[Old]]"}]}`,
			want: `{"nodes":[{"type":"file","file":"b/New.md"},{"type":"text","text":"a\n[[New]]"}]}`},
		{name: "an attachment", from: "i/a.png", to: "j/b.png", was: "![[a.png|200]] ![](../i/a.png)", want: "![[b.png|200]] ![](../j/b.png)"},
		{name: "a no-break space", from: "a/x\u00a0y.md", to: "b/x\u00a0y.md", was: "[[x y]] [[a/x\u00a0y]]", want: "[[x y]] [[b/x\u00a0y]]"},
		{name: "a screenshot", from: "a/1\u202fPM.png", to: "b/1\u202fPM.png", was: "![[1 PM.png]]", want: "![[1 PM.png]]"},
		{name: "case alone", from: "note.md", to: "Note.md", was: "[[note]]", want: "[[Note]]"},
		{name: "a name that is taken", from: "a/Old.md", to: "far/New.md", others: []string{"New.md"}, was: "[[Old]] [[New]]", want: "[[far/New]] [[New]]"},
		{name: "a link that would be captured", from: "a/Old.md", to: "s/New.md", others: []string{"far/New.md"}, was: "[[New]] [[Old]]", want: "[[far/New]] [[New]]"},
		{name: "a new tie", from: "a/Old.md", to: "z/New.md", others: []string{"b/New.md"}, was: "[[New]]", want: "[[b/New]]"},
		{name: "the note's own links", from: "s/Source.md", to: "t/u/Source.md", others: []string{"s/Near.md", "Near.md", "i/a.png"},
			was:  "[[./Near]] ![](../i/a.png) [[#H]] [[Missing]] [x](./Missing.md) [[Near]]",
			want: "[[../../s/Near]] ![](../../i/a.png) [[#H]] [[Missing]] [x](../../s/Missing.md) [[Near]]"},
		{name: "a folder", from: "s", to: "t/u", others: []string{"s/Near.md", "Far.md"},
			was: "[[./Near]] [[s/Near]] [[../Far]] [[Near]] [[./Missing]]", want: "[[./Near]] [[t/u/Near]] [[../../Far]] [[Near]] [[./Missing]]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			source := c.source
			if source == "" {
				source = "s/Source.md"
			}
			vault := files{}
			for _, other := range append(c.others, c.from) {
				if path.Ext(other) != "" {
					vault[other] = ""
				}
			}
			vault[source] = c.was
			move := relink.Move{From: c.from, To: c.to}
			got, err := moved(vault, move)
			if err != nil || got[move.Of(source)] != c.want {
				t.Errorf("got  %q, %v\nwant %q", got[move.Of(source)], err, c.want)
			}
		})
	}
}

func TestANameThatLinksCannotSpellIsRefused(t *testing.T) {
	for _, to := range []string{"a#b.md", "a|b.md", "a]]b.md", "a:b.md", "a .md"} {
		_, err := moved(files{"Old.md": "", "S.md": "[[Old]] [x](Old.md)"}, relink.Move{From: "Old.md", To: to})
		if !errors.Is(err, relink.Unspellable{Path: "S.md"}) {
			t.Errorf("%q gave %v", to, err)
		}
	}
}

func randomPath(r *rand.Rand) string {
	folders := []string{"", "", "a/", "ab/", "a/b/", "b/", "b/a/", "é f/"}
	names := []string{"N.md", "M.md", "v1.2.md", "My note.md", "p.png", "p.png.md", "笔记.md", "C.canvas"}
	return folders[r.IntN(len(folders))] + names[r.IntN(len(names))]
}

func randomLink(r *rand.Rand) string {
	target := randomPath(r)
	if r.IntN(2) == 0 {
		target = strings.TrimSuffix(target, ".md")
	}
	target = []string{target, path.Base(target), "/" + target, "./" + target, "../" + target, "../" + path.Base(target), strings.ToUpper(target)}[r.IntN(7)]
	target += []string{"", "#H", "#^b"}[r.IntN(3)]
	return []string{"[[" + target + "]]", "![[" + target + "|x]]", "[x](<" + target + ">)", "[x](" + strings.ReplaceAll(target, " ", "%20") + ")"}[r.IntN(4)]
}

func randomVault(r *rand.Rand) files {
	vault := files{}
	for range 3 + r.IntN(20) {
		name := randomPath(r)
		text := fmt.Sprintf("---\nup: %q\n---\n%s and %s\r\n\n> %s", "[["+randomPath(r)+"]]", randomLink(r), randomLink(r), randomLink(r))
		if path.Ext(name) == ".canvas" {
			text = fmt.Sprintf(`{"nodes":[{"type":"file","file":%q},{"type":"text","text":%q}]}`, randomPath(r), randomLink(r))
		}
		vault[name] = text
	}
	return vault
}

// outsideDestinations is a file's text without the destinations of its links.
func outsideDestinations(file *graph.File) (parts []string) {
	var done int32
	for _, link := range file.Note.Links {
		written, _ := file.Note.Spelling(link)
		parts, done = append(parts, file.Note.Text[done:written.Start]), written.End
	}
	return append(parts, file.Note.Text[done:])
}

func TestAfterAnyMoveEveryLinkLeadsWhereItDid(t *testing.T) {
	checked := 0
	for seed := range uint64(600) {
		r := rand.New(rand.NewPCG(seed, 7))
		vault := randomVault(r)
		paths := slices.Sorted(maps.Keys(vault))
		move := relink.Move{From: paths[r.IntN(len(paths))], To: randomPath(r)}
		if folder := path.Dir(move.From); folder != "." && r.IntN(3) == 0 {
			move = relink.Move{From: folder, To: []string{"z", "z/a", "é f/b"}[r.IntN(3)]}
		}
		if _, taken := vault[move.To]; taken || path.Ext(move.From) != path.Ext(move.To) || move.Of(move.To) != move.To {
			continue
		}
		result, err := moved(vault, move)
		if err != nil {
			t.Fatalf("seed %d: %v: %v", seed, move, err)
		}
		before, after := graphtest.Snapshot(vault), graphtest.Snapshot(result)
		for old := range before.Files() {
			if old.Note == nil {
				continue
			}
			now := after.File(move.Of(old.Path))
			if diff := cmp.Diff(outsideDestinations(old), outsideDestinations(now)); diff != "" {
				t.Fatalf("seed %d: other bytes changed:\n%s", seed, diff)
			}
			for i, link := range old.Note.Links {
				was, is := before.ResolveLink(old, link), after.ResolveLink(now, now.Note.Links[i])
				if was.File == nil {
					continue
				}
				if checked++; is.File == nil || is.File.Path != move.Of(was.File.Path) || is.Ambiguous && !was.Ambiguous {
					t.Fatalf("seed %d: %v: in %s, %s became %s", seed, move, old.Path, link.Of(old.Note.Text), now.Note.Links[i].Of(now.Note.Text))
				}
			}
		}
	}
	if checked < 2000 {
		t.Errorf("only %d links were checked", checked)
	}
}

func renamed(vault files, from, to string) (files, error) {
	s := graphtest.Snapshot(vault)
	edits, _, err := relink.RenameHeading(s, s.File("N.md"), from, to)
	result := maps.Clone(vault)
	for _, edit := range edits {
		result[edit.Path] = edit.Text
	}
	return result, err
}

func TestRenamingAHeadingMendsItsLinks(t *testing.T) {
	before := files{
		"N.md":     "# Top\r\n## 1. Old ##\r\n### Sub\r\n[[#1 old]] [[#Sub]]\r\n",
		"S.md":     "---\nup: \"[[N#1. Old]]\"\n---\n![[N#1 Old|x]] [[N#top#1 Old#Sub]] [x](N.md#1.%20Old) [[O#1. Old]] `[[N#1. Old]]` [[N#Gone]]",
		"O.md":     "## 1. Old\n",
		"C.canvas": `{"nodes":[{"type":"file","file":"N.md","subpath":"#1. Old"}]}`,
	}
	want := files{
		"N.md":     "# Top\r\n## New: \"a|b\" ##\r\n### Sub\r\n[[#New \"a b\"]] [[#Sub]]\r\n",
		"S.md":     "---\nup: \"[[N#New \\\"a b\\\"]]\"\n---\n![[N#New \"a b\"|x]] [[N#top#New \"a b\"#Sub]] [x](N.md#New%20\"a%20b\") [[O#1. Old]] `[[N#1. Old]]` [[N#Gone]]",
		"O.md":     before["O.md"],
		"C.canvas": `{"nodes":[{"type":"file","file":"N.md","subpath":"#New \"a b\""}]}`,
	}
	byHand := maps.Clone(before)
	byHand["N.md"] = strings.Replace(before["N.md"], "1. Old", `New: "a|b"`, 1)
	for _, vault := range []files{before, byHand} {
		got, err := renamed(vault, "## 1. Old", `New: "a|b"`)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%v\n%s", err, diff)
		}
	}
}

func TestARenamedHeadingCapturesNoLink(t *testing.T) {
	got, err := renamed(files{"N.md": "# A\n## Old\n# B\n## Notes\n", "S.md": "[[N#Notes]] [[N#Old]]"}, "Old", "Notes")
	if want := "[[N#B#Notes]] [[N#Notes]]"; err != nil || got["S.md"] != want {
		t.Errorf("got %q, %v", got["S.md"], err)
	}
}

func TestAHeadingThatCannotBeRenamedSaysWhy(t *testing.T) {
	vault := files{"N.md": "## Old\n## Notes\n## Twice\n## Twice\n", "S.md": "[[N#Notes]]"}
	for want, names := range map[string][2]string{
		"no such heading": {"Gone", "New"},
		"one line":        {"Old", "a\nb"},
		"some text":       {"Old", "## "},
		"2 headings":      {"Twice", "New"},
		"could not tell":  {"Old", "Notes"},
	} {
		if _, err := renamed(vault, names[0], names[1]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", names, err, want)
		}
	}
	if got, _ := renamed(vault, "#Twice", "Once"); got["N.md"] != "## Old\n## Notes\n## Once\n## Twice\n" {
		t.Errorf("got %q", got["N.md"])
	}
}

func TestAfterAPlainMvADoubtfulLinkIsRewrittenOnlyIfOlderThanTheMove(t *testing.T) {
	const movedAt = 5
	for name, c := range map[string]struct {
		own, source, other string // the texts of the moved note and of two beside it
		written            int64  // when source was
		want               []relink.Edit
	}{
		"captured": {"", "[[New]]", "[[Old]]", movedAt - 1, []relink.Edit{
			{Path: "s/t/O.md", Text: "[[New]]", Links: 1},
			{Path: "s/t/S.md", Text: "[[far/New]]", Links: 1, Located: []string{"far/New.md"}},
		}},
		"mended by hand":       {"", "[[New]]", "[[Old]]", movedAt + 1, []relink.Edit{{Path: "s/t/O.md", Text: "[[New]]", Links: 1}, {Path: "s/t/S.md", Doubtful: true}}},
		"mended by a move":     {"", "[[New]]", "", movedAt - 1, []relink.Edit{{Path: "s/t/S.md", Doubtful: true}}},
		"its own link":         {"[[../X]]", "", "", 0, []relink.Edit{{Path: "s/Old.md", Doubtful: true}}},
		"its link to no place": {"[[../Missing]]", "", "", 0, []relink.Edit{{Path: "s/Old.md", Doubtful: true}}},
	} {
		now := graphtest.Snapshot(files{"far/New.md": "", "X.md": "", "s/X.md": "", "s/t/O.md": c.other}).With([]*graph.File{
			graph.NewFile("s/t/New.md", c.own, graph.Stamp{ModTime: 1, ChangeTime: movedAt}),
			graph.NewFile("s/t/S.md", c.source, graph.Stamp{ModTime: c.written}),
		}, nil)
		move := relink.Move{From: "s/Old.md", To: "s/t/New.md", Done: true}
		got, err := move.Mend(relink.Move{From: move.To, To: move.From}.Apply(now), now)
		if diff := cmp.Diff(c.want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestAHeadingRenamedByHandCanBeNamedAsItsLinksDo(t *testing.T) {
	got, err := renamed(files{"N.md": "# Top\n## New\n", "S.md": "[[N#Top#Old]] [[N#Old]]"}, "Top#Old", "New")
	if want := "[[N#Top#New]] [[N#New]]"; err != nil || got["S.md"] != want {
		t.Errorf("got %q, %v", got["S.md"], err)
	}
}

func TestAfterAPlainMvALinkToAFileThatMayHaveMovedTooIsLeft(t *testing.T) {
	for name, c := range map[string]struct {
		from, to           string
		source, text, want string // want is "" if the link is left in doubt
		others             []string
	}{
		"its own link":            {"Alpha/P.md", "x/Done/P.md", "x/Done/P.md", "[[N]]", "", []string{"x/Done/N.md", "Beta/N.md"}},
		"its link with a folder":  {"Alpha/P.md", "x/Done/P.md", "x/Done/P.md", "![](i/f.png)", "", []string{"x/Done/i/f.png", "Beta/i/f.png"}},
		"a link from beside it":   {"Alpha/P.md", "x/Done/P.md", "x/Done/S.md", "[[P]]", "", []string{"Beta/P.md"}},
		"a link to one above it":  {"A/sub/P.md", "x/y/Done/sub/P.md", "S.md", "[[P]]", "", []string{"x/y/Done/P.md"}},
		"its target stayed":       {"Alpha/P.md", "x/Done/P.md", "x/Done/P.md", "[[N]]", "[[Alpha/N]]", []string{"x/Done/N.md", "Alpha/N.md"}},
		"its target is far away":  {"Alpha/P.md", "x/Done/P.md", "x/Done/P.md", "[[N]]", "[[Alpha/i/N]]", []string{"B/N.md", "Alpha/i/N.md"}},
		"a link that it captured": {"Alpha/P.md", "x/P.md", "S.md", "[[P]]", "[[Bet/P]]", []string{"Bet/P.md"}},
	} {
		stamp := graph.Stamp{ModTime: 1, ChangeTime: 5} // each is known to be older than the move
		vault := []*graph.File{graph.NewFile("Z.md", "[[/"+c.from+"]]", stamp)}
		for _, other := range append(c.others, c.to) {
			vault = append(vault, graph.NewFile(other, "", stamp))
		}
		now := graph.Build(append(vault, graph.NewFile(c.source, c.text, stamp)), graph.Options{})
		move := relink.Move{From: c.from, To: c.to, Done: true}
		got, err := move.Mend(relink.Move{From: c.to, To: c.from}.Apply(now), now)
		got = slices.DeleteFunc(got, func(e relink.Edit) bool { return e.Path == "Z.md" && e.Links == 1 })
		if err != nil || len(got) != 1 || got[0].Text != c.want || got[0].Doubtful != (c.want == "") {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}
