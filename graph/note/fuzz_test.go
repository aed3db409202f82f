package note

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func FuzzParse(f *testing.F) {
	f.Add("---\na: \"[[b]]\"\nc: {d: ['[e](f)']}\n---\n# h [[i#j|k]]\n\n- l ^m\n\t> n #o\n\n%%\n[p](<q> 'r')\n%% s\n")
	f.Add("a\n==\n|b|c|\n|-|-|\n|[[d\\|e]]|\n\n^f\n[^g]: `h` $i$ <j k='l'>\n\n    m\n```\n$$\n<!-- n")
	f.Add("---\n? a\n: &b !c |\n  [[d]]\ne: *b\nf: {{g}}\n<<: [h, {i: \"[[j\\n]]\"}]\n...\n%k\n---\n1. l\n\t-\t\tm\n>\t%%\n")
	f.Add(`{"nodes":[{"type":"text","text":"[[a\u00e9]]\n"},{"type":"file","file":"b"}]}`)
	f.Fuzz(checkAnyText)
}

func TestRandomMarkup(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		checkAnyText(t, randomText(r, "\n|\n|\n\n| |  |\t|a|é|\xff|- |1. |> |# |#a|---|=|```|`|$$|$|%%|[[a]]|[[|]]|[|](|)|!|^|^i|[^a]:|<div>|<!--|-->|\\"))
		yaml := randomText(r, "\na: |\nb:|\n  - |\n  c: |\n| |\t|a|é|1|~|\"[[a]]\"|'[[a]]'|\"|'|[|]|{|}|,|:|- |? |&a |*a|!t |#|>-|\\|<<|...|%")
		checkAnyText(t, "---\n"+yaml+"\n---\n")
		checkFlatYAML(t, yaml)
	}
}

func randomText(r *rand.Rand, choices string) string {
	pieces := append(strings.Split(choices, "|"), "|")
	var text strings.Builder
	for range r.IntN(1 + r.IntN(30)) {
		text.WriteString(pieces[r.IntN(len(pieces))])
	}
	return text.String()
}

func checkAnyText(t *testing.T, text string) {
	n := Parse(text)
	checkSpans(t, n)
	checkSpans(t, ParseCanvas(text))
	if strings.ContainsAny(text, "\r"+bom) {
		return
	}
	saved := Parse(bom + strings.ReplaceAll(text, "\n", "\r\n"))
	if !slices.Equal(destinations(n), destinations(saved)) || !slices.Equal(n.Tags(), saved.Tags()) ||
		len(n.Headings) != len(saved.Headings) || len(n.Blocks) != len(saved.Blocks) {
		t.Errorf("a BOM and CRLF change what %q holds", text)
	}
}

func checkSpans(t *testing.T, n *Note) {
	within := func(outer Span, spans ...Span) {
		for _, span := range spans {
			if span.Len() < 0 || !outer.Contains(span) {
				t.Fatalf("%v is not within %v in %q", span, outer, n.Text)
			}
		}
	}
	whole, o := SpanOf(0, len(n.Text)), n.Outline()
	within(n.Body, slices.Concat(n.BodyTags, n.Hidden, o.Paragraphs, o.Code, o.Math, o.HTML, o.TableRows, o.OpenFences)...)
	for i, link := range n.Links {
		within(whole, link.Span)
		within(link.Span, link.Dest)
		path, subpath := n.Spelling(link)
		within(whole, path, subpath)
		if i > 0 && link.Start < n.Links[i-1].Start {
			t.Errorf("links are out of order: %v", n.Links)
		}
	}
	for i := 1; i < len(n.Hidden); i++ {
		within(Span{n.Hidden[i-1].End, whole.End}, n.Hidden[i])
	}
	for i, h := range n.Headings {
		within(n.Body, n.Section(i))
		within(h.Span, h.Title)
	}
	for _, b := range n.Blocks {
		within(n.Body, b.Span, b.ID)
	}
	properties, _ := n.Properties()
	for _, p := range properties {
		within(n.Frontmatter, p.Span)
	}
}

func FuzzFlatYAMLAgreesWithTheParser(f *testing.F) {
	f.Add("a: b c\nd:\n  - \"[[e]]\"\n  - 1.5\n\nf: [g, 2]\nh: '[i](j)'\nk:\nl: []\né: https://m#n\n")
	f.Add("a<<:")
	f.Fuzz(checkFlatYAML)
}

func checkFlatYAML(t *testing.T, yaml string) {
	yaml += "\n"
	whole := SpanOf(0, len(yaml))
	flat, ok := parseFlatYAML(yaml, whole)
	if !ok {
		return
	}
	full, problem := parseYAML(yaml, whole)
	sameLiteral := cmp.Comparer(func(a, b literal) bool { return a.text == b.text && a.start == b.start && a.quoting == b.quoting })
	if diff := cmp.Diff(full, flat, cmp.AllowUnexported(frontmatter{}, propertyString{}), sameLiteral); diff != "" || problem != nil {
		t.Errorf("%q: %v\n%s", yaml, problem, diff)
	}
}
