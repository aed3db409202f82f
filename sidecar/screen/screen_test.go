package screen

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"vaultlink/graph"
	"vaultlink/graph/graphtest"
	"vaultlink/sidecar/privacy"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
)

var notes = map[string]string{
	"Journal/Monday.md":  "\ufeffsaw the doctor\r\n---\r\n  - shared line\r\n}\r\n4921\r\nmilk\r\n",
	"Journal/README.md":  "about the journal",
	"Journal/scan.pdf":   "",
	"Salary review.md":   "---\nprivate: true\n---\n我的工资是秘密\n",
	"Café.md":            "---\nprivate: yes\n---\n",
	"TODO.md":            "---\nprivate: true\n---\n",
	"Journal/Tuesday.md": "ran ten miles\nand felt fine",
	"Journal/Friday.md":  "a shared ending",
	"Journal/Sunday.md":  "MarmaladeSkies",
	"Journal/Stub.md":    "Untitled",
	"Public.md":          "a shared ending\nand felt fine, said the paper",
	"README.md":          "- shared line\n- milk\n",
	"Work/Old Monday.md": "a public line\n",
}

func setUp(t *testing.T, files map[string]string, globs ...string) (string, settings.Settings) {
	sidecartest.Home(t)
	root, s := sidecartest.Vault(t, files), settings.Defaults()
	s.Vaults[root] = settings.Vault{Private: globs}
	return root, s
}

func TestLines(t *testing.T) {
	root, s := setUp(t, notes, "Journal/**")
	repository := sidecartest.Vault(t, map[string]string{"TODO.md": ""})
	snapshot, rules := graphtest.Snapshot(notes), privacy.Load(root, s, privacy.Layout{})
	check := func(folder string, withheld bool, lines ...string) {
		t.Helper()
		for _, line := range lines {
			r := Request{Texts: []string{"before\n" + line + "\r\nafter"}, Folder: folder}
			want := ""
			if withheld {
				want = "before\n" + Marker + "\r\nafter"
			}
			byFiles, whole := ByFiles(t.Context(), root, s, r)
			byIndex := new(Index).Screen(root, snapshot, rules, r)
			if !whole || strings.Join(byFiles, "") != want || strings.Join(byIndex, "") != want {
				t.Errorf("%q: by files %q, by index %q, want %q", line, byFiles, byIndex, want)
			}
		}
	}
	check(root, true,
		"saw the doctor", "     1\tsaw the doctor", "1:saw the doctor", "1-saw the doctor", "1:5:saw the doctor",
		"+saw the doctor", "< saw the doctor", "copy.md:1:saw the doctor", "saw the \x1b[01;31m\x1b[Kdoctor\x1b[m\x1b[K",
		"4921", "milk", "我的工资是秘密",
		"./Journal/Monday.md:9:anything", "Journal/Monday.md-9-anything", `Journal\Monday.md`, "Monday.md",
		filepath.Join(root, "Salary review.md"), "/link/Journal/Monday.md", "-rw-r--r-- 1 me me 9 Jan 1 'Salary review.md'",
		"Old Monday.md  Monday.md", "+++ b/TODO.md", `{"path":"Journal/README.md"}`, "Cafe\u0301.md", "Journal/scan.pdf",
		` M "Caf\303\251.md"`, " .../Monday.md | 2 +-",
		"and felt fine# Next note", "     2\tand felt fine== Next.md ==", "public\ufeffran ten miles", "publicand felt fine", "public.MarmaladeSkies# Next")
	check(root, false,
		"- shared line", "./README.md:1:- shared line", "- milk", "README.md", "Work/Old Monday.md:a public line",
		"Old Monday.md", "---", "}", "", "review.md", "NotMonday.md", "Monday.mdx", "docs/TODO.md", "error: milk",
		"and felt fine, said the paper", "a shared ending# Next", "ran ten miles a day", "Untitled 1.md")
	check(filepath.Join(root, "Journal"), true, "./README.md:x", "../TODO.md")
	check(filepath.Join(root, "Journal"), false, "../README.md")
	check(repository, false, "TODO.md", " M ./TODO.md")
	check(repository, true, filepath.Join(root, "TODO.md"))
}

func TestTheIndexFollowsNotesAndRules(t *testing.T) {
	root, s := setUp(t, nil)
	snapshot, rules := graphtest.Snapshot(map[string]string{"A.md": "word"}), privacy.Load(root, s, privacy.Layout{})
	var index Index
	check := func(when string, want bool) {
		t.Helper()
		if got := index.Screen(root, snapshot, rules, Request{Texts: []string{"word"}}) != nil; got != want {
			t.Errorf("%s: withheld is %v", when, got)
		}
	}
	put := func(path, text string) {
		snapshot = snapshot.With([]*graph.File{graph.NewFile(path, text, graph.Stamp{})}, nil)
	}
	check("public", false)
	put("A.md", "---\nprivate: true\n---\nword")
	check("marked", true)
	put("B.md", "word")
	check("also in a public note", false)
	s.Vaults[root] = settings.Vault{Private: []string{"B.md"}}
	rules = privacy.Load(root, s, privacy.Layout{})
	check("that note made private", true)
	snapshot = snapshot.With(nil, []string{"A.md", "B.md"})
	check("both deleted", false)
}

func TestAPrivateNoteInTheTrashStaysPrivate(t *testing.T) {
	root, s := setUp(t, nil)
	snapshot, rules := graphtest.Snapshot(nil), privacy.Load(root, s, privacy.Layout{})
	var index Index
	r := Request{Texts: []string{"./.trash/Old.md\nsaw the doctor\n./.trash/Open.md:a public line"}, Folder: root}
	if got := index.Screen(root, snapshot, rules, r); got != nil {
		t.Errorf("with no trash, got %q", got)
	}
	sidecartest.Write(t, root, ".trash/Old.md", "---\nprivate: true\n---\nsaw the doctor\n")
	sidecartest.Write(t, root, ".trash/Open.md", "a public line\n")
	byFiles, _ := ByFiles(t.Context(), root, s, r)
	for _, got := range [][]string{byFiles, index.Screen(root, snapshot, rules, r)} {
		if strings.Join(got, "") != Marker+"\n"+Marker+"\n./.trash/Open.md:a public line" {
			t.Errorf("got %q", got)
		}
	}

	const moved = "---\nprivate: true\n---\nfiled away\n"
	sidecartest.Write(t, root, ".trash/deep/Other.md", "")
	if err := os.Chtimes(filepath.Join(root, ".trash", "deep"), time.Time{}, time.Unix(1, 0)); err != nil { // the clock may be coarse
		t.Fatal(err)
	}
	index = Index{}
	index.Screen(root, snapshot, rules, r)
	sidecartest.Write(t, root, ".trash/deep/S.md", moved)
	if index.Screen(root, snapshot, rules, Request{Texts: []string{"filed away"}}) == nil {
		t.Error("a note that went into a folder of the trash passed")
	}
}

func TestAPrivateNotesDiffIsWithheldWhole(t *testing.T) {
	root, s := setUp(t, notes)
	const public = "diff --git a/README.md b/README.md\n--- a/README.md\n+++ b/README.md\n@@ -1 +1 @@\n-old\n"
	diff := "--- a/TODO.md\n+++ /dev/null\n@@ -2 +2 @@ a line above\n-a removed line\n \n-another\n" + public
	got, _ := ByFiles(t.Context(), root, s, Request{Texts: []string{diff}, Folder: root})
	if want := strings.Repeat(Marker+"\n", 6) + public; strings.Join(got, "") != want {
		t.Errorf("got %q", got)
	}
}

// countdown is a context that ends after it has been looked at so many times.
type countdown struct {
	context.Context
	left atomic.Int32
}

func (c *countdown) Err() error {
	if c.left.Add(-1) < 0 {
		return context.DeadlineExceeded
	}
	return nil
}

func TestWhereverAReadingIsCutOffALikelyNoteIsWithheld(t *testing.T) {
	root, s := setUp(t, notes, "Journal/**")
	for command, text := range map[string]string{"cat */*": "saw the doctor", "cat 'Salary review.md'": "我的工资是秘密"} {
		for looks, whole := int32(0), false; !whole; looks++ {
			ctx := &countdown{Context: t.Context()}
			ctx.left.Store(looks)
			var texts []string
			texts, whole = ByFiles(ctx, root, s, Request{Texts: []string{text, ""}, Command: command})
			if got := strings.Join(texts, ""); got != Marker && (whole || got != Unchecked) || whole && looks == 0 {
				t.Fatalf("%s, cut off after %d: got %q, whole %v", command, looks, got, whole)
			}
		}
	}
}
