package note

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestProperties(t *testing.T) {
	check(t, []example{
		{"types", "---\nz: 1\nb: 1.5\nc: true\nd: yes\ne:\nf: 2024-01-02\ng: \"1\"\nh: 010\ni: .nan\n---",
			`z=1; b=1.5; c=true; d="yes"; e=null; f="2024-01-02"; g="1"; h=10; i=".nan"`},
		{"nested", "---\na:\n  - x\n  - {b: [1]}\nc: |\n  d\n  e\n---", `a=["x",{"b":[1]}]; c="d\ne\n"`},
		{"question mark", "---\nl: [[Why?]]\n---", `l=[["Why?"]]`},
		{"template", "---\nd: {{date}}\ne: 1\n---", `d={"date":null}; e=1`},
		{"formatted template", "---\nd: { { date } }\n---", `d={"date":null}`},
		{"blank line with a tab", "---\na: b\n\t\nc: 1\n---", `a="b"; c=1`},
		{"JSON", "---\n{\n\"a\": [\n1]\n}\n---", "a=[1]"},
		{"lines that may start at the margin", "---\na: [\n b\n]\n# c\nd:\n- e\n...\n---", `a=["b"]; d=["e"]`},
		{"value at the margin", "---\na: \"b\nc\"\n---", "problem on line 2"},
		{"unquoted embed", "---\nbanner: ![[a.png]]\nb: 1\n---", "problem on line 1"},
		{"alias", "---\na: &x [1]\nb: *x\n---", "a=[1]; b=[1]"},
		{"no map", "---\n- a\n---", ""},
		{"empty", "---\n---", ""},
		{"only a comment", "---\n# a\n---", ""},
		{"not at the start", "\n---\na: 1\n---", ""},
		{"never closed", "---\na: 1", ""},
		{"invalid", "---\na: 1\nb: c: d\n---", "problem on line 2"},
		{"repeated", "---\na: 1\nb: 2\na: 3\n---", "duplicate on line 3"},
		{"repeated below", "---\na:\n  b: 1\n  b: 2\n---", "problem on line 3"},
		{"unknown alias", "---\na: *x\n---", "problem on line 1"},
	}, func(n *Note) (all []string) {
		properties, problem := n.Properties()
		for _, p := range properties {
			value, _ := json.Marshal(p.Value)
			all = append(all, p.Key+"="+string(value))
		}
		if problem != nil {
			kind := map[bool]string{false: "problem", true: "duplicate"}[problem.Duplicate]
			all = append(all, fmt.Sprint(kind, " on line ", NewMapper(n.Text).Line(problem.Offset)))
		}
		return all
	})
}

func TestPropertySpans(t *testing.T) {
	check(t, []example{
		{"flat", "---\na: 1\n\nb:\n  - c\n---", "a: 1; b:\n  - c"},
		{"full", "---\n\"a\": {é: 1}\n\nb:\n  c: d\n---", "\"a\": {é: 1}; b:\n  c: d"},
	}, func(n *Note) (all []string) {
		properties, _ := n.Properties()
		for _, p := range properties {
			all = append(all, p.Of(n.Text))
		}
		return all
	})
}

func TestLinksInProperties(t *testing.T) {
	check(t, []example{
		{"whole strings", "---\nup: \"[[a|x]]\"\nr:\n  - x\n  - '[[b]]'\n---\n[[c]]", "a; b; c; up; r.1"},
		{"nested", "---\nm:\n  n: [\"[[a]]\", \"[[a]]\"]\n---", "a; a; m.n.0; m.n.1"},
		{"Markdown", "---\na: \"[t](b%20c.md)\"\nd: \"[t](https://x)\"\n---", "b c.md; a"},
		{"not whole", "---\na: see [[b]]\nc: \"[[d]] [[e]]\"\n---", ""},
		{"unquoted", "---\na: [[b]]\n---", ""},
		{"broken YAML spares the body", "---\na: \"[[b]]\"\nc: [\n---\n[[d]]", "d"},
	}, func(n *Note) []string { return append(destinations(n), n.LinkKeys()...) })
}

func TestAliases(t *testing.T) {
	check(t, []example{
		{"list", "---\nAliases: [a b, c]\nalias: d\n---", "a b; c"},
		{"lone string", "---\naliases: a, b\n---", "a, b"},
	}, (*Note).Aliases)
}

func TestFrontmatterLimits(t *testing.T) {
	bomb := "k0: &k0 [lol]\n"
	for i := 1; i < 80; i++ {
		bomb += fmt.Sprintf("k%d: &k%[1]d [*k%d, *k%[2]d]\n", i, i-1)
	}
	for want, yaml := range map[string]string{
		"aliases expand": bomb,
		"256 KB":         "a: " + strings.Repeat("x", maxFrontmatter) + "\n",
		"4000 tokens":    "a: " + strings.Repeat("[", 30_000) + "\n",
		"64 KB":          "a: {b: " + strings.Repeat("x", maxYAMLBytes) + "}\n",
	} {
		n := Parse("---\n" + yaml + "---\n[[a]]")
		if properties, problem := n.Properties(); properties != nil || problem == nil || !strings.Contains(problem.Message, want) || len(n.Links) != 1 {
			t.Errorf("%s: got %d properties, %d links and %v", want, len(properties), len(n.Links), problem)
		}
	}
}
