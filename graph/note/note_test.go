package note

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// In these tests ´ stands for a backtick.
func ticks(s string) string { return strings.ReplaceAll(s, "´", "`") }

// asSaved returns a note in the ways that editors save it.
func asSaved(text string) map[string]string {
	text = ticks(text)
	return map[string]string{
		"plain":   text,
		"newline": text + "\n",
		"BOM":     bom + text,
		"CRLF":    strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":      strings.ReplaceAll(text, "\n", "\r"),
	}
}

type example struct{ rule, text, want string }

// check holds each example, however it is saved, against what describe says of it.
func check(t *testing.T, examples []example, describe func(*Note) []string) {
	t.Helper()
	for _, e := range examples {
		for way, text := range asSaved(e.text) {
			got := strings.Join(describe(Parse(text)), "; ")
			got = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(got)
			if got != ticks(e.want) {
				t.Errorf("%s (%s): %q gives %q, want %q", e.rule, way, text, got, e.want)
			}
		}
	}
}

func destinations(n *Note) (all []string) {
	for _, link := range n.Links {
		dest := n.Destination(link)
		if link.Embed {
			dest = "!" + dest
		}
		if link.InComment {
			dest = "%" + dest
		}
		all = append(all, dest)
	}
	return all
}

func texts(n *Note, spans []Span) (all []string) {
	for _, span := range spans {
		all = append(all, span.Of(n.Text))
	}
	return all
}

func TestLinkSyntax(t *testing.T) {
	check(t, []example{
		{"wikilinks", "[[a]] ![[b.png|100]] [[c#d|e|f]] [[#g]]", "a; !b.png; c#d; #g"},
		{"prepared", "[[ a\u00a0b ]] [[c\\|d]] [[e\u0301]]", "a b; c; é"},
		{"empty", "[[]] [[ ]] [x]() [y](<>)", ""},
		{"leading pipe", "[[|x]]", "|x"},
		{"one bracket inside", "[[a]b]]", "a]b"},
		{"no line break", "[[a\nb]]", ""},
		{"innermost", "[[a [[b]] c]]", "b"},
		{"escaped", `\[[a]] \![[b]] \\[[c]]`, "b; c"},
		{"Markdown", `[x](a.md) ![y](b.png "t") [z](#h) [w](c(1).md) [v](d\).md)`, "a.md; !b.png; #h; c(1).md; d).md"},
		{"external", "[a](https://x/y) [b](mailto:x) [c](./a:b) <https://x/y>", "./a:b"},
		{"decoded", "[a](a%20%C3%A9) [b](b%23%2F%26)", "a é; b%23%2F%26"},
		{"bad encoding", "[a](100%) [b](%zz) [c](%ff)", ""},
		{"spaces", "[a](a b.md) [b](<c d.md>)", "c d.md"},
		{"image in a link", "[![a](i.png)](n.md)", "n.md; !i.png"},
		{"text over two lines", "> [a\n> b](c)", "c"},
		{"references", "[a][r] [r]\n\n[r]: note.md", ""},
		{"invalid UTF-8", "\xff [[a]] \xc3[[b]] [c](d\xff)", "a; b; d\xff"},
	}, destinations)
}

func TestWhereLinksCount(t *testing.T) {
	check(t, []example{
		{"blocks", "# [[a]]\n- [[b]]\n\t- [[c]]\n\n> [!note] [[d]]\n> [[e]]", "a; b; c; d; e"},
		{"inline comment", "%% [[a]] %% [[b]]", "%a; b"},
		{"block comment", "%% [[a]]\n\n[[b]]\n[[c]] %% [[d]]\n[[e]]", "%a; %b; %c; d; e"},
		{"open comment", "[[a]]\n%%\n\n[[b]]", "a; %b"},
		{"code in a comment", "%%\n´´´\n[[a]]\n´´´\n%%\n[[b]]", "b"},
		{"inline footnote", "x^[see [[a]]] y^[[b]] z^[c](d)", "a"},
		{"footnote", "[^1]: [[a]]\n\n    [[b]]", "a; b"},
		{"fences", "´´´\n[[a]]\n´´´\n~~~~\n~~~\n[[b]]\n~~~~\n[[c]]", "c"},
		{"fence in a list", "- x\n  ´´´\n  [[a]]\n  ´´´\n- [[b]]", "b"},
		{"code at the margin in a list", "- x\n\t´´´\n[[a]]\n\t´´´\n- [[b]]", "b"},
		{"math closed at the margin in a list", "- x $$\ny\n$$\n- [[a]]\n- $$\n[[b]]\n$$\n- [[c]]", "a; c"},
		{"dollars in addresses", "https://x/$a [[b]] <http://y/c$> [http://z](d)", "b; d"},
		{"an image's description", "[[a]] ![b [[c]]](d)", "a; !d"},
		{"no definition", "[a]: [[b]]\n\n[c]: see [[d]]", "b; d"},
		{"fence ends with its quote", "> ´´´\n> [[a]]\n\n[[b]]", "b"},
		{"inline code", "´[[a]]´ ´´[[b]]´x´´ ´´´ [[c]] ´[[d]]´ ´[[e]]", "c; e"},
		{"math", "$$\n[[a]]\n\n[[b]] $$\n$[[c]]$ $$[[d]]$$ [[e]]", "e"},
		{"prices", "$5 for [[a]] or $6 for [[b]], US$7", "a; b"},
		{"HTML", "<!--\n\n[[a]]\n-->\nx <!-- [[b]] --> <i t='[[c]]'>[[d]]</i>\n\n<div>\n[[e]]\n</div>", "d"},
		{"less than", "a <b [[c]] > d", "c"},
		{"indented code", "    [[a]]\n\nx\n    [[b]]", "b"},
		{"table", "| h |\n|---|\n| [[a\\|x]] |\n| [[b|y]] |\n| 1 | [[c]] |\n[[d|z]]\n\n[[e|w]]", "a; c; e"},
		{"table in a callout", "> [!x] [[t]]\n> | h |\n> |---|\n> | [[a|b]] |", "t"},
		{"no table within a paragraph", "x\n| h |\n|---|\n| [[a|b]] |", "a"},
		{"no table without dashes", "| h |\n| [[a|b]] |", "a"},
	}, destinations)
}

func TestLinkSpansAreExact(t *testing.T) {
	check(t, []example{
		{"body", "é ![[ a#b |c]] [t]( <d e> 'f')", "![[ a#b |c]]=a#b; [t]( <d e> 'f')=d e"},
		{"escaped pipe", `[[a\|b]]`, `[[a\|b]]=a`},
		{"properties", "---\n😀: {é: \"[[a|b]]\"} # [[a|b]]\nl: ['[[it''s]]', \"[[\\u00e9]]\"]\nm: \"[t](n%20o)\"\n---",
			`[[a|b]]=a; [[it''s]]=it''s; [[\u00e9]]=\u00e9; [t](n%20o)=n%20o`},
		{"same text earlier", "---\na: [\"x [[b]]\", \"[[b]] x\", \"[[b|]]\"]\n---", "[[b|]]=b"},
		{"folded", "---\na: \"[[b\n  c]]\"\nd: >-\n  [[e]]\n---", "[[b\n  c]]=b\n  c; [[e]]=e"},
	}, func(n *Note) (all []string) {
		for _, link := range n.Links {
			all = append(all, link.Of(n.Text)+"="+link.Dest.Of(n.Text))
		}
		return all
	})
}

func TestHeadings(t *testing.T) {
	check(t, []example{
		{"levels", "# a\n###### b\n####### c\n#d", "1 a; 6 b"},
		{"raw and trimmed", "##\t**a** [[b]]\u00a0 ##\n# C#", "2 **a** [[b]]; 1 C#"},
		{"underlined", "a\n===\n\nb\n-", "1 a; 2 b"},
		{"dash and space", "a\n- ", ""},
		{"two lines over a rule", "a\nb\n---", ""},
		{"top level only", "> # a\n- # b\n\n%%\n# c\n%%\n# d", "1 d"},
		{"math left open in a list", "- $$\n  x\n\n# a", "1 a"},
		{"the same, indented too little", "1. a $$\n x\n $$\n\n# a", "1 a"},
		{"math left open after a list", "- a\n\n$$\n\n# a", ""},
		{"what ends an item", "- a\n$$\n# b\n- c\n***\nd\n=\n- e\n%%\n\n# f\n%%\n- g\n´´´\n\n# h", "1 b; 1 d"},
		{"indented rule", "a\n ---", ""},
		{"not in frontmatter", "---\n# a\nb: c\n---\n# d", "1 d"},
	}, func(n *Note) (all []string) {
		for _, h := range n.Headings {
			all = append(all, fmt.Sprint(h.Level, " ", h.Title.Of(n.Text)))
		}
		return all
	})
}

func TestBlockExtents(t *testing.T) {
	check(t, []example{
		{"paragraph", "x\n\na\nb ^i-1\n\ny", "i-1=a\nb ^i-1"},
		{"no id", "a^i\n\nb ^i \n\nc ^i_j\n\nd ^i\ne\n\n´´´\nf ^i\n´´´", ""},
		{"after a wide space", "中\u3000^i", "i=中\u3000^i"},
		{"after an embed", "![[a]]^i", "i=![[a]]^i"},
		{"alone after a list", "- a\n- b\n\n^i", "i=- a\n- b"},
		{"alone after the second list", "- a\n\n1. b\n\n   c\n2. d\n\n^i", "i=1. b\n\n   c\n2. d"},
		{"a year is no item", "a\n1984. b ^i", "i=a\n1984. b ^i"},
		{"item in a quote", "> -\ta ^i\n>\t- b\n> -\n> - c", "i=-\ta ^i\n>\t- b"},
		{"alone after a table", "|a|\n|-|\n|b|\n\n^i", "i=|a|\n|-|\n|b|"},
		{"alone after a quote", "> a\n>\n> b\n\n^i", "i=> a\n>\n> b"},
		{"under code", "´´´\na\n´´´\n^i", "i=´´´\na\n´´´"},
		{"alone at the start", "---\na: b\n---\n^i\n\nx", ""},
		{"under a callout", "> [!note]\n> a\n^i", "i=> [!note]\n> a\n^i"},
		{"part of a quote", "> a ^i\n>\n> b", ""},
		{"item with children", "- a\n- b ^i\n\t- c ^j\n\t- d\n- e", "i=- b ^i\n\t- c ^j\n\t- d; j=- c ^j"},
	}, func(n *Note) (all []string) {
		for _, b := range n.Blocks {
			all = append(all, b.ID.Of(n.Text)+"="+b.Of(n.Text))
		}
		return all
	})
}

func TestTags(t *testing.T) {
	check(t, []example{
		{"characters", "#a/b-c_d, #中文 #y1984 #1984 #e…f #😀", "a/b-c_d; 中文; y1984; e; 😀"},
		{"once", "#a #A", "a"},
		{"after text", "a#b ：#c (#d) https://x/#e [[f #g]]", ""},
		{"after a construct", "#X≤#Y \\[#t **#b** ´c´#d", "X≤; Y; t; b; d"},
		{"hidden", "´#a´ <b style=\"color: #fff\"> $ #c$", "c"},
		{"in a link's text", "[#a #b](https://x) [#c] ![#d](e)", "a; b"},
		{"in a definition", "[a]: #b\n[c]: d 'e #f'\n[g]: #h i", "h"},
		{"in an address", "https://x/a==#b https://x/*#c #d", "d"},
		{"in an image's description", "#a ![b #c](d)", "a"},
		{"in a quote", ">#a\n>#b c>#d", "a; b"},
		{"in a comment", "%%#a%%", "a"},
		{"list", "---\nTags: [a, \"#b\", c d, 1]\ntag: e\n---\n#f", "a; b; f"},
		{"lone string", "---\ntags: a\n---", "a"},
		{"commas", "---\ntags: a, b\n---", ""},
	}, (*Note).Tags)
}

func TestFind(t *testing.T) {
	n := Parse("intro\n# 4.1.2 *Foo*!\na\n## My heading\nb ^ID\n# It's e\u0301\n### My heading\nc\n# odd\n[^Note]: d\n    e\n")
	for subpath, want := range map[string]string{
		"":                    n.Text,
		"#4 1 2 foo":          "# 4.1.2 *Foo*!\na\n## My heading\nb ^ID\n",
		"#my  heading":        "## My heading\nb ^ID\n",
		"#It's é##My heading": "### My heading\nc\n",
		"#^id":                "b ^ID",
		"#^odd":               "# odd\n[^Note]: d\n    e\n",
		"#[^note]":            "[^Note]: d\n    e",
		"#my-heading":         "",
		"#It s é":             "",
		"#My heading#It's é":  "",
		"#^missing":           "",
	} {
		if span, ok := n.Find(subpath); span.Of(n.Text) != want || ok != (want != "") {
			t.Errorf("Find(%q) = %q, %v; want %q", subpath, span.Of(n.Text), ok, want)
		}
	}
}

func TestOutline(t *testing.T) {
	n := Parse(ticks("# h\na ´b´ $c$ <i> %%d%%\n\n- e\n\n^i\n\n%%\nf\n%%\n\n|g|\n|-|\n|h|\n\n$$\nj\n$$\n<div>\n\n    k\n\n> ´´´go\n> l\n"))
	o := n.Outline()
	got := [][]string{texts(n, o.Paragraphs), texts(n, o.Code), texts(n, o.Math), texts(n, o.HTML), texts(n, o.Comments), texts(n, o.TableRows), texts(n, o.OpenFences)}
	want := [][]string{{"a `b` $c$ <i> %%d%%", "e"}, {"`b`", "k", "```go\n> l"}, {"$c$", "$$\nj\n$$"}, {"<i>", "<div>"}, {"%%d%%", "%%\nf\n%%"}, {"|g|", "|h|"}, {"```go"}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestHidden(t *testing.T) {
	const drawing = "---\nexcalidraw-plugin: parsed\n---\ntext\n"
	check(t, []example{
		{"comments", "a %%b%% ´%%c%%´ 5%%", "%%b%%"},
		{"drawing in a comment", drawing + "%%\n# Drawing\ndata\n%%", "%%\n# Drawing\ndata\n%%"},
		{"bare drawing", drawing + "%%a%%\n# Drawing\ndata %%b%%", "%%a%%; # Drawing\ndata %%b%%"},
		{"an ordinary heading", "# Drawing\ntext", ""},
	}, func(n *Note) (all []string) {
		for _, text := range texts(n, n.Hidden) {
			all = append(all, strings.TrimSpace(text))
		}
		return all
	})
}

func TestOneNoteLeavesNothingForTheNext(t *testing.T) {
	Parse("a long line of text\n\n***\n\n- a")
	if n := Parse("***\n---"); len(n.Headings) > 0 {
		t.Error("a rule was read as a paragraph")
	}
}

func TestSplit(t *testing.T) {
	if path, subpath := Split(" a/e\u0301#b#c|d#e"); path != "a/é" || subpath != "#b#c" {
		t.Errorf("got %q, %q", path, subpath)
	}
}

func TestCanvas(t *testing.T) {
	n := ParseCanvas(bom + `{"edges": [{"label": "[[no]]"}], "nodes": [
		{"text": "\"😀\"\n[[a\/\u00e9#h|x]] ` + "`[[no]]`" + ` [t](\ud83d\ude00.md)", "type": "text"},
		{"type": "file", "file": "b/C# 1.md", "subpath": "#h", "x": 1},
		{"type": "group", "background": "c.png"},
		{"type": "link", "url": "[[no]]"}, {"type": "file", "file": 3}, 7]}`)
	var got []string
	for _, link := range n.Links {
		path, subpath := n.Target(link)
		rawPath, rawSubpath := n.Spelling(link)
		got = append(got, rawPath.Of(n.Text), rawSubpath.Of(n.Text), path, subpath)
	}
	want := []string{
		`a\/\u00e9`, "#h", "a/é", "#h",
		`\ud83d\ude00.md`, "", "😀.md", "",
		"b/C# 1.md", "#h", "b/C# 1.md", "#h",
		"c.png", "", "c.png", "",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if broken := ParseCanvas(`{"nodes": [{"type": "file", "file": "a"}`); len(broken.Links) > 0 {
		t.Errorf("broken JSON gave %v", broken.Links)
	}
}

func TestQuotingRoundTrips(t *testing.T) {
	const value = `it's "a\b" é`
	for _, q := range []Quoting{Unquoted, SingleQuoted, DoubleQuoted} {
		if got := q.Decode(q.Encode(value)); got != value {
			t.Errorf("quoting %d gives %q", q, got)
		}
	}
}
