package tabs_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"vaultlink/graph/note"
	"vaultlink/sidecar/editor"
	"vaultlink/sidecar/editor/editortest"
	"vaultlink/sidecar/selection"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
	"vaultlink/sidecar/sidecartest/live"
)

type object = map[string]any

var openTabs = []editor.Tab{{Path: "A.md", Dirty: true}, {Path: "Diary.md"}, {Path: "dir/..b.canvas", Active: true}, {Path: "../Outside.md"}}

type bench struct {
	*live.Sidecar
	t      *testing.T
	agent  *live.Agent
	plugin *editortest.Plugin
}

func newBench(t *testing.T) *bench {
	sidecartest.Home(t)
	s := live.Start(t, sidecartest.Vault(t, map[string]string{
		"A.md": "\ufeffone\r\ntwo 😀 fish\r\nred fish\r\n", "dir/..b.canvas": "{}", "Diary.md": "---\nprivate: true\n---\n",
	}))
	return &bench{s, t, s.Agent(t), editortest.Connect(t, s.Client.Status.Port, s.Client.Token)}
}

// call runs a tool, for which the plugin must get a method, and gives the tool's answer.
func (b *bench) call(tool string, arguments any, method string, params, result any) string {
	b.t.Helper()
	answer := make(chan string)
	go func() {
		blocks, err := b.agent.Call(tool, arguments)
		if err != nil {
			blocks = []string{err.Error()}
		}
		answer <- blocks[0]
	}()
	b.plugin.Answer(b.plugin.Next(method, params), result)
	return <-answer
}

func (b *bench) wantJSON(got string, want any) {
	b.t.Helper()
	var decoded any
	err := json.Unmarshal([]byte(got), &decoded)
	if err != nil || fmt.Sprint(decoded) != fmt.Sprint(want) {
		b.t.Errorf("got %s, want %v", got, want)
	}
}

func (b *bench) refusal(tool, path string) string {
	b.t.Helper()
	blocks, err := b.agent.Call(tool, object{"filePath": path})
	if err == nil {
		b.t.Fatalf("%s of %q gave %q", tool, path, blocks)
	}
	return err.Error()
}

func TestTheTabListIsTrueAndLeavesOutPrivateNotes(t *testing.T) {
	b := newBench(t)
	note, canvas := filepath.Join(b.Root, "A.md"), filepath.Join(b.Root, "dir", "..b.canvas")
	b.wantJSON(b.call("getOpenEditors", nil, "tabs", nil, openTabs), object{"tabs": []object{
		{"uri": selection.FileURL(note), "isActive": false, "label": "A.md", "languageId": "markdown", "isDirty": true},
		{"uri": selection.FileURL(canvas), "isActive": true, "label": "..b.canvas", "languageId": "json", "isDirty": false},
	}})

	var forModel struct{ Text string }
	done := make(chan error)
	go func() { done <- b.Client.Call(t.Context(), "tool", object{"name": "getOpenEditors"}, &forModel) }()
	b.plugin.Answer(b.plugin.Next("tabs", nil), openTabs)
	if err := <-done; err != nil || forModel.Text != note+" (unsaved)\n"+canvas+" (active)" {
		t.Errorf("the model got %q, %v", forModel.Text, err)
	}
}

func TestATabsPathIsSpelledAsOnTheDisk(t *testing.T) {
	b := newBench(t)
	sidecartest.Write(t, b.Root, "Cafe\u0301.md", "")
	got := b.call("getOpenEditors", nil, "tabs", nil, []editor.Tab{{Path: "Caf\u00e9.md"}})
	var listed struct{ Tabs []struct{ URI string } }
	if err := json.Unmarshal([]byte(got), &listed); err != nil || len(listed.Tabs) != 1 {
		t.Fatalf("got %s, %v", got, err)
	}
	name, _ := url.PathUnescape(path.Base(listed.Tabs[0].URI))
	if _, err := os.Stat(filepath.Join(b.Root, name)); err != nil {
		t.Error(err)
	}
}

func TestNoTabIsListedWithSharingOff(t *testing.T) {
	b := newBench(t)
	b.Configure(t, func(v *settings.Vault) { v.Sharing = false })
	if got := b.refusal("getOpenEditors", ""); !strings.Contains(got, "does not share") {
		t.Error(got)
	}
}

func TestDirtyAndSave(t *testing.T) {
	b := newBench(t)
	for path, dirty := range map[string]bool{"A.md": true, "dir/..b.canvas": false} {
		abs := filepath.Join(b.Root, path)
		b.wantJSON(b.call("checkDocumentDirty", object{"filePath": abs}, "tabs", nil, openTabs),
			object{"success": true, "filePath": abs, "isDirty": dirty, "isUntitled": false})
		var asked struct{ Path string }
		got := b.call("saveDocument", object{"filePath": path}, "save", &asked, object{"saved": dirty})
		if asked.Path != path || !strings.Contains(got, fmt.Sprintf(`"saved":%t`, dirty)) {
			t.Errorf("saving %s asked for %s and gave %s", path, asked.Path, got)
		}
	}
}

func TestOpenFileGoesToTheLinesOrText(t *testing.T) {
	b := newBench(t)
	check := func(arguments object, wantRange, wantSaid string) {
		t.Helper()
		var asked struct {
			Front, Reading bool
			Range          *note.Range
		}
		arguments["filePath"] = "A.md"
		said := b.call("openFile", arguments, "open", &asked, nil)
		if fmt.Sprint(asked.Range) != wantRange || said != "Opened "+filepath.Join(b.Root, "A.md")+wantSaid ||
			asked.Front == (arguments["makeFrontmost"] == false) || asked.Reading != (arguments["preview"] == true) {
			t.Errorf("%v asked for %+v and said %q", arguments, asked, said)
		}
	}
	check(object{"makeFrontmost": false, "preview": true}, "<nil>", ".")
	check(object{"startLine": 1}, "&{{0 0} {0 3}}", " at line 1.")
	check(object{"startLine": 2, "endLine": 99}, "&{{1 0} {2 8}}", " at line 2.")
	check(object{"startText": "fish"}, "&{{1 7} {1 11}}", " at line 2.")
	check(object{"startText": "fish", "startLine": 3}, "&{{2 4} {2 8}}", " at line 3.")
	check(object{"startText": "one\ntwo", "endText": "red"}, "&{{0 0} {2 3}}", " at line 1.")
	check(object{"startText": "two", "selectToEndOfLine": true}, "&{{1 0} {1 11}}", " at line 2.")
	check(object{"startText": "whale"}, "<nil>", ", but startText is not in it.")
	check(object{"startText": "red", "endText": "one"}, "<nil>", ", but endText does not follow startText in it.")
	check(object{"startLine": 9}, "<nil>", ", but there is no line 9; the note's last is 3.")
	b.plugin.Notify("buffer", object{"path": "A.md", "text": "\n\n\nwhale", "unsaved": true})
	check(object{"startText": "whale"}, "&{{3 0} {3 5}}", " at line 4.")
}

func TestAPrivateNoteLooksMissingAndNoPathLeavesTheVault(t *testing.T) {
	b := newBench(t)
	for _, tool := range []string{"openFile", "checkDocumentDirty", "saveDocument"} {
		if private, missing := b.refusal(tool, "Diary.md"), b.refusal(tool, "Missing.md"); private != missing {
			t.Errorf("%s tells %q from %q", tool, private, missing)
		}
		for _, path := range []string{"../A.md", filepath.Join(b.Root+"2", "A.md")} {
			if got := b.refusal(tool, path); !strings.Contains(got, "outside the vault") {
				t.Errorf("%s of %s: %s", tool, path, got)
			}
		}
	}
}

func TestEachToolSaysThatObsidianIsClosed(t *testing.T) {
	b := newBench(t)
	b.plugin.Close()
	sidecartest.Await(t, "the editor to go", func() bool { return !b.Status(t).Editor })
	for _, tool := range []string{"getOpenEditors", "openFile", "checkDocumentDirty", "saveDocument"} {
		if got := b.refusal(tool, "A.md"); got != editor.ErrClosed.Error() {
			t.Errorf("%s: %s", tool, got)
		}
	}
}
