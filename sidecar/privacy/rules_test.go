package privacy

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
)

func deny(rules ...string) string {
	data, _ := json.Marshal(map[string]any{"permissions": map[string]any{"deny": rules, "ask": []string{"Read"}}})
	return string(data)
}

func withGlobs(root string, globs ...string) settings.Settings {
	s := settings.Defaults()
	s.Vaults[root] = settings.Vault{Private: globs}
	return s
}

// expect checks that the index's rules and the hook's one-path decision agree
// with the paths, which are separated by |.
func expect(t *testing.T, root string, s settings.Settings, layout Layout, private, public string) {
	t.Helper()
	rules := Load(root, s, layout)
	for want, paths := range map[bool]string{true: private, false: public} {
		for rel := range strings.FieldsFuncSeq(paths, func(r rune) bool { return r == '|' }) {
			if byRules, byFile := rules.Path(rel), File(filepath.Join(root, rel), s); byRules != want || byFile != want {
				t.Errorf("%s: Path = %v, File = %v, want %v", rel, byRules, byFile, want)
			}
		}
	}
}

func TestDenyRules(t *testing.T) {
	sidecartest.Home(t)
	root := sidecartest.Vault(t, nil)
	absolute := "/" + strings.TrimPrefix(strings.Replace(filepath.ToSlash(root), ":", "", 1), "/")
	for _, c := range []struct{ rules, private, public string }{
		{"Read(x)", "x/n.md|deep/X/d/n.md", "xx/n.md|x.md"},
		{"Read(./x/)", "x/n.md|deep/x/n.md", "y/n.md"},
		{"Read(./x.md)", "x.md|a/x.md", "ax.md"},
		{"Read(*.env)", "a.env|a/b.env", "a.env.md"},
		{"Read(**/x/**)", "x/n.md|a/x/n.md", "x.md"},
		{"Read(./x/**)", "x/n.md|deep/x/n.md", "n.md"},
		{"Read(./x/y/**)", "x/y/n.md", "deep/x/y/n.md|x/n.md"},
		{"Read(./x/*)", "x/n.md|x/d/n.md", "deep/x/n.md"},
		{"Read(/x/**)", "x/n.md", "deep/x/n.md"},
		{"Read(/x.md)", "x.md", "deep/x.md"},
		{"Read(/" + absolute + "/x/**)", "x/n.md", "deep/x/n.md"},
		{"Read(/" + absolute + "/x.md)", "x.md", "y.md"},
		{"Read(/" + absolute + ")", "x.md", ""},
		{"Read(/" + absolute + "2/**)", "", "x.md"},
		{"Read(//**/x/**)", "x/n.md", "n.md"},
		{"Read(" + absolute + "/x/**)", "", "x/n.md"},
		{"Read", "n.md|a/n.md", ""},
		{"Read(*)", "n.md|a/n.md", ""},
		{"Read(./)", "n.md|a/n.md", ""},
		{"Read(202[56]-?.md)", "2025-1.md", "2024-1.md"},
		{"Read(./[Lit]/**)", "L/n.md|[Lit]/n.md", "Lit/n.md"},
		{"Read(a[b)", "a[b/n.md", "ab/n.md"},
		{"Read({a,b}.md)", "{a,b}.md", "a.md"},
		{"Read(./My (old) notes/**)", "My (old) notes/n.md", "My/n.md"},
		{"Read(Cafe\u0301/**)", "CAFÉ/n.md|cafe\u0301/n.md", "Cafe/n.md"},
		{"Read(οδος)", "ΟΔΟΣ/n.md", ""},
		{`Read(x\y\**)`, "x/y/n.md", "x/n.md"},
		{"Read(*.neg)|Read(!keep.neg)", "a.neg", "keep.neg"},
		{"Read(!keep.neg)|Read(*.neg)", "keep.neg", ""},
		{"Read(x/**)|Read(!x/keep.md)", "x/keep.md", ""},
		{"Edit(x)|Bash|ReadMcpResource", "", "x/n.md"},
	} {
		t.Run(c.rules, func(t *testing.T) {
			sidecartest.Write(t, root, ".claude/settings.json", deny(strings.Split(c.rules, "|")...))
			expect(t, root, settings.Defaults(), Layout{}, c.private, c.public)
		})
	}
}

func TestGlobs(t *testing.T) {
	sidecartest.Home(t)
	root := sidecartest.Vault(t, nil)
	for _, c := range []struct{ glob, private, public string }{
		{"Journal/**", "journal/n.md|Journal/a/n.png", "Journal2/n.md|a/Journal/n.md"},
		{"Journal", "Journal/n.md|a/Journal/n.md", "Journal.md"},
		{"./a/b/", "a/b/n.md", "a/n.md"},
		{"/n.md", "n.md", "a/n.md"},
		{"*.{secret,key}.md", "a/b.key.md", "a/key.md"},
		{"Re\u0301sume\u0301", "RÉSUMÉ/n.md", "Resume/n.md"},
		{filepath.Join(root, "a", "*.md"), "a/n.md", "n.md"},
	} {
		t.Run(c.glob, func(t *testing.T) { expect(t, root, withGlobs(root, c.glob), Layout{}, c.private, c.public) })
	}
}

func TestEverySourceCounts(t *testing.T) {
	home, other, tray := sidecartest.Home(t), t.TempDir(), t.TempDir()
	root := filepath.Join(home, "Notes")
	t.Setenv("CLAUDE_CONFIG_DIR", other)
	sidecartest.Write(t, home, ".claude/settings.json", "\ufeff"+deny("Read(user)", "Read(~/notes/tilde/**)", "Read(/slash/**)"))
	sidecartest.Write(t, other, "settings.json", deny("Read(variable)"))
	sidecartest.Write(t, tray, "settings.json", deny("Read(lock)"))
	sidecartest.Write(t, root, ".claude/settings.json", deny("Read(shared)", "Read(!user)"))
	sidecartest.Write(t, root, ".claude/settings.local.json", deny("Read(local)"))
	s := withGlobs(root)
	s.LockFolder = filepath.Join(tray, "ide")
	expect(t, root, s, Layout{}, "user/n.md|tilde/n.md|variable/n.md|lock/n.md|shared/n.md|local/n.md", "n.md|slash/n.md")

	sidecartest.Write(t, other, "managed-settings.d/10.json", "{}")
	want := []string{filepath.Join(other, "managed-settings.d", "10.json"), filepath.Join(other, "managed-settings.json")}
	if got := managedFiles(other); !slices.Equal(got, want) {
		t.Errorf("managed files: %q", got)
	}
	if !slices.Contains(Load(root, s, Layout{}).Files(), filepath.Join(managedFolder(), "managed-settings.json")) {
		t.Error("the managed settings are not looked for")
	}
}

func TestNestedVaultsAgree(t *testing.T) {
	home := sidecartest.Home(t)
	sidecartest.Write(t, home, ".claude/settings.json", deny("Read(u/v/**)"))
	outer := sidecartest.Vault(t, map[string]string{
		".claude/settings.json":    deny("Read(/in/a/**)"),
		"in/.obsidian/app.json":    "{}",
		"in/.claude/settings.json": deny("Read(/b/**)"),
	})
	inner := filepath.Join(outer, "in")
	s := withGlobs(outer, "in/c/**")
	s.Vaults[inner] = settings.Vault{Private: []string{"d"}}
	expect(t, inner, s, Layout{}, "a/n.md|b/n.md|c/n.md|d/n.md|u/v/n.md", "n.md")
	expect(t, outer, s, Layout{Projects: []string{"in"}}, "in/a/n.md|in/b/n.md|in/c/n.md|in/d/n.md|in/u/v/n.md", "in/n.md|b/n.md|d/n.md")
}

func TestDamagedRuleFileNeverWidens(t *testing.T) {
	sidecartest.Home(t)
	root, s := sidecartest.Vault(t, nil), settings.Defaults()
	const name = ".claude/settings.json"

	sidecartest.Write(t, root, name, "{")
	expect(t, root, s, Layout{}, "n.md", "")
	if fault, _ := Load(root, s, Layout{}).Problems(); !strings.Contains(fault, "mend") {
		t.Errorf("fault: %q", fault)
	}
	if File(filepath.Join(root, name), s) {
		t.Error("the file cannot be mended by an agent")
	}

	sidecartest.Write(t, root, name, deny("Read(old)"))
	rules := Load(root, s, Layout{})
	if rules.Stale() {
		t.Error("stale with no change")
	}
	for _, damaged := range []string{"", "{", "null", "[]", `{"permissions": []}`, `{"permissions": {"deny": "x"}}`} {
		sidecartest.Write(t, root, name, damaged)
		expect(t, root, s, Layout{}, "old/n.md", "n.md")
		if fault, notices := Load(root, s, Layout{}).Problems(); fault != "" || len(notices) != 1 || !rules.Stale() {
			t.Errorf("%q: fault %q, notices %q", damaged, fault, notices)
		}
	}
	sidecartest.Write(t, root, name, `{"permissions": {"deny": ["Read(new)", "Read(!old)",], "allow": ["Read"]}}`)
	expect(t, root, s, Layout{}, "old/n.md|new/n.md", "n.md")

	if err := os.Remove(filepath.Join(root, name)); err != nil {
		t.Fatal(err)
	}
	expect(t, root, s, Layout{}, "", "old/n.md")
}

func TestFileReadsTheMark(t *testing.T) {
	sidecartest.Home(t)
	const mark = "---\nprivate: true\n---\n"
	root := sidecartest.Vault(t, map[string]string{
		"a.md": mark, ".trash/b.MD": mark, "public.md": "text", "folder.md/n.md": "", "../outside.md": mark,
		"long.md": "---\n" + strings.Repeat("a: b\n", 50_000) + "private: true\n---\n",
	})
	for rel, want := range map[string]bool{
		"a.md": true, ".trash/b.MD": true, "long.md": true, "x/../a.md": true,
		"public.md": false, "new.md": false, "folder.md": false, "../outside.md": false,
	} {
		if got := File(root+"/"+rel, settings.Defaults()); got != want {
			t.Errorf("File(%s) = %v", rel, got)
		}
	}
}

// A rule only ever adds to what an earlier one denies, unless it is a negation.
func FuzzRules(f *testing.F) {
	for _, rule := range []string{"Read(./x/**)", "Read(//a/[b)", `Read(~/{a,b}\)`, "Read(../../..)", `{"permissions":{"deny":["Read"`} {
		f.Add(rule, "x/y.md")
	}
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, text, rel string) {
		rules, _ := parseDenyRules(text)
		rules = append(rules, salvage(text)...)
		if rule, ok := readPattern(text); ok {
			rules = append(rules, rule)
		}
		rules = slices.DeleteFunc(rules, func(rule string) bool { return strings.HasPrefix(rule, "!") })
		l := append(denyList(append([]string{"secret"}, rules...), root, ""), globList(root, []string{text})...)
		l.denies(foldAbsolute(root) + fold(rel))
		if !l.denies(foldAbsolute(root) + fold("secret/"+rel)) {
			t.Errorf("%q undid a rule for %q", text, rel)
		}
	})
}

func TestAMovedVaultKeepsItsGlobs(t *testing.T) {
	sidecartest.Home(t)
	root := sidecartest.Vault(t, map[string]string{".obsidian/app.json": "{}"})
	s := settings.Defaults()
	s.Vaults[root+" before"] = settings.Vault{Enabled: true, Private: []string{"Journal/**"}}
	expect(t, root, s, Layout{}, "Journal/n.md", "n.md")
}
