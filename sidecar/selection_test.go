package sidecar_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vaultlink/graph/note"
	"vaultlink/sidecar"
	"vaultlink/sidecar/editor/editortest"
	"vaultlink/sidecar/selection"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
	"vaultlink/sidecar/sidecartest/live"
)

var planVault = map[string]string{
	"Plan.md":          "# Plan\n\nSee ![[Budget#Costs]]\nand [[Risks]]\nand [[Diary]].\n",
	"Budget.md":        "# Budget\n\nNot embedded.\n\n## Costs\n\nTimber is dear.\n",
	"Risks.md":         "# Risks\n\nThe river floods.\n",
	"Index.md":         "Start at [[Plan]] today.\n",
	"Journal/Diary.md": "---\nprivate: true\n---\nSECRET thoughts on [[Plan]].\n",
}

func start(t *testing.T) *live.Sidecar {
	t.Helper()
	sidecartest.Home(t)
	return live.Start(t, sidecartest.Vault(t, planVault))
}

func selectLines(t *testing.T, s *live.Sidecar, path string, first, last int) (selected sidecar.Selected) {
	t.Helper()
	s.Do(t, "select", sidecar.Passage{Path: path, Lines: selection.Lines{First: first, Last: last}}, &selected)
	return selected
}

type sent struct {
	Success        bool
	Message        string
	Text, FilePath string
	Selection      note.Range
	Context        json.RawMessage
}

func nextSelection(t *testing.T, agent *live.Agent) (got sent) {
	t.Helper()
	if err := json.Unmarshal(agent.Next("selection_changed"), &got); err != nil {
		t.Fatal(err)
	}
	return got
}

// endRepeats takes agents past their first selection, which a timer may repeat,
// so that each later notification follows from what the test does.
func endRepeats(t *testing.T, s *live.Sidecar, agents ...*live.Agent) {
	t.Helper()
	for _, path := range []string{"Budget.md", "Index.md"} {
		selectLines(t, s, path, 0, 0)
		for _, agent := range agents {
			for filepath.Base(nextSelection(t, agent).FilePath) != path {
				continue
			}
		}
	}
}

// replaceNote is atomic, since a note caught empty would be sent so.
func replaceNote(t *testing.T, s *live.Sidecar, path, text string) {
	t.Helper()
	if err := settings.WriteFile(filepath.Join(s.Root, path), []byte(text)); err != nil {
		t.Fatal(err)
	}
}

func wantText(t *testing.T, text string, present []string, absent ...string) {
	t.Helper()
	for _, part := range present {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
	for _, part := range absent {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}

func TestASelectionMadeBeforeConnectingArrivesWithItsGraph(t *testing.T) {
	s := start(t)
	selectLines(t, s, "Plan.md", 3, 5)
	agent := s.Agent(t)
	got := nextSelection(t, agent)
	if !strings.HasPrefix(got.Text, "See ![[Budget#Costs]]\nand [[Risks]]\nand [[Diary]].\n") {
		t.Errorf("the text does not start with the selection:\n%s", got.Text)
	}
	wantText(t, got.Text, []string{"Timber is dear.", "The river floods.", "Start at [[Plan]] today.", "withheld"}, "Not embedded")
	wantText(t, agent.Received(), nil, "SECRET", "Journal")
	want := note.Range{Start: note.Position{Line: 2}, End: note.Position{Line: 4, Character: 14}}
	if got.FilePath != filepath.Join(s.Root, "Plan.md") || got.Selection != want || got.Context == nil {
		t.Errorf("got %+v", got)
	}
}

func TestTheFirstSelectionIsRepeatedForAnAgentThatIsSlowToListen(t *testing.T) {
	s := start(t)
	selectLines(t, s, "Risks.md", 3, 3)
	nextSelection(t, s.Agent(t)) // by now it has settled
	agent := s.Agent(t)
	if first, again := nextSelection(t, agent), nextSelection(t, agent); first.Text == "" || again.Text != first.Text {
		t.Errorf("got %q, then %q", first.Text, again.Text)
	}
}

func TestEachAgentCountsLinesItsOwnWay(t *testing.T) {
	s := start(t)
	selectLines(t, s, "Plan.md", 3, 4)
	for name, first := range map[string]int{"claude-code": 2, "vcoder": 2, "opencode": 3} {
		if got := nextSelection(t, live.Connect(t, s.Client, name)).Selection; got.Start.Line != first || got.End.Line != first+1 {
			t.Errorf("%s got %+v", name, got)
		}
	}
}

func TestANoteAsWindowsSavesItGivesTheSameSelection(t *testing.T) {
	s := start(t)
	agent := s.Agent(t)
	selectLines(t, s, "Plan.md", 1, 5)
	clean := nextSelection(t, agent)
	replaceNote(t, s, "Plan.md", "\ufeff"+strings.ReplaceAll(planVault["Plan.md"], "\n", "\r\n"))
	selectLines(t, s, "Plan.md", 1, 5)
	if got := nextSelection(t, agent); got.Text != clean.Text || got.Selection != clean.Selection {
		t.Errorf("got %+v\nwant %+v", got, clean)
	}
}

func TestABareCursorSendsOnlyThePath(t *testing.T) {
	s := start(t)
	agent := s.Agent(t)
	selectLines(t, s, "Plan.md", 0, 0)
	if got := nextSelection(t, agent); got.Text != "" || got.Context != nil || filepath.Base(got.FilePath) != "Plan.md" {
		t.Errorf("got %+v", got)
	}
	var asked sent
	agent.Ask("getSelectionWithContext", nil, &asked)
	wantText(t, string(asked.Context), []string{"Timber is dear."})
}

func TestAPendingSelectionFollowsItsTargetsButAUsedOneIsNotResent(t *testing.T) {
	s := start(t)
	used, pending := s.Agent(t), s.Agent(t)
	endRepeats(t, s, used, pending)
	selectLines(t, s, "Plan.md", 4, 4)
	nextSelection(t, used)
	nextSelection(t, pending)
	_, _ = used.Call("closeAllDiffTabs", nil)

	replaceNote(t, s, "Risks.md", "The roof leaks.\n")
	pending.Ask("getCurrentSelection", nil, &sent{}) // a sweep runs only for a question
	wantText(t, nextSelection(t, pending).Text, []string{"The roof leaks."})
	selectLines(t, s, "Index.md", 1, 1)
	if got := nextSelection(t, used); filepath.Base(got.FilePath) != "Index.md" {
		t.Errorf("the used selection came again: %s", got.Text)
	}
}

func TestANewRuleTakesBackWhatAnAgentHolds(t *testing.T) {
	s := start(t)
	agents := []*live.Agent{s.Agent(t), live.Connect(t, s.Client, "opencode")}
	endRepeats(t, s, agents...)
	selectLines(t, s, "Plan.md", 4, 4)
	for _, agent := range agents {
		wantText(t, nextSelection(t, agent).Text, []string{"The river floods."})
	}
	sidecartest.Write(t, s.Root, ".claude/settings.json", `{"permissions":{"deny":["Read(./Risks.md)"]}}`)
	for _, agent := range agents {
		wantText(t, nextSelection(t, agent).Text, []string{"[[Risks]]"}, "The river floods.")
	}
	s.Configure(t, func(v *settings.Vault) { v.Private = []string{"Plan.md"} })
	for _, agent := range agents {
		if got := nextSelection(t, agent); got.Text != "" || got.FilePath != "" {
			t.Errorf("got %+v", got)
		}
	}
}

func TestANoteMovedIntoAPrivateFolderIsTakenBack(t *testing.T) {
	s := start(t)
	s.Configure(t, func(v *settings.Vault) { v.Private = []string{"Journal/**"} })
	agent := live.Connect(t, s.Client, "opencode")
	selectLines(t, s, "Plan.md", 4, 4)
	wantText(t, nextSelection(t, agent).Text, []string{"The river floods."})
	if err := os.Rename(filepath.Join(s.Root, "Risks.md"), filepath.Join(s.Root, "Journal", "Risks.md")); err != nil {
		t.Fatal(err)
	}
	agent.Ask("getCurrentSelection", nil, &sent{}) // a sweep runs only for a question
	wantText(t, nextSelection(t, agent).Text, []string{"[[Risks]]"}, "The river floods.")
}

func TestWhatReadingViewShowsOfAnotherNoteIsNotSent(t *testing.T) {
	s := start(t)
	sidecartest.Write(t, s.Root, "Plan.md", "Before it.\n\n![[Diary]]\n")
	agent, plugin := s.Agent(t), editortest.Connect(t, s.Client.Status.Port, s.Client.Token)
	for shown, want := range map[string]string{"it.\nSECRET thoughts": "Before it.\n\n![[Diary]]", "fore": "fore"} {
		plugin.Notify("selected", map[string]any{"path": "Plan.md", "text": shown, "end": note.Position{Line: 2, Character: 10}})
		plugin.Sync()
		var got sent
		if agent.Ask("getCurrentSelection", nil, &got); got.Text != want {
			t.Errorf("%q was sent as %q", shown, got.Text)
		}
	}
	nextSelection(t, agent)
	wantText(t, agent.Received(), nil, "SECRET")
}

func TestAPrivateSelectionClearsTheOneBefore(t *testing.T) {
	s := start(t)
	agent := s.Agent(t)
	endRepeats(t, s, agent)
	selectLines(t, s, "Plan.md", 3, 3)
	nextSelection(t, agent)
	agent.Received()
	if selectLines(t, s, "Journal/Diary.md", 4, 4).Withheld == "" {
		t.Error("select did not say that it is withheld")
	}
	if got := nextSelection(t, agent); got.Text != "" || got.FilePath != "" {
		t.Errorf("got %+v", got)
	}
	for _, tool := range []string{"getCurrentSelection", "getLatestSelection", "getSelectionWithContext"} {
		var got sent
		if agent.Ask(tool, nil, &got); got.Success || got.Message == "" {
			t.Errorf("%s gave %+v", tool, got)
		}
	}
	wantText(t, agent.Received(), nil, "SECRET", "Journal", "Diary")
}

func TestPauseClearsTheSelectionThenSendsNothingAndLasts(t *testing.T) {
	s := start(t)
	agent := s.Agent(t)
	endRepeats(t, s, agent)
	selectLines(t, s, "Plan.md", 3, 3)
	nextSelection(t, agent)
	s.Do(t, "pause", map[string]bool{"paused": true}, nil)
	if got := nextSelection(t, agent); got.Text != "" || got.FilePath != "" {
		t.Errorf("got %+v", got)
	}

	s.Stop()
	s = live.Start(t, s.Root)
	agent = s.Agent(t)
	agent.Received()
	selectLines(t, s, "Risks.md", 3, 3)
	for _, tool := range []string{"getCurrentSelection", "getBacklinks", "getWorkspaceFolders", "searchNotes"} {
		if _, err := agent.Call(tool, map[string]string{"path": "Plan", "query": "river"}); err == nil || !strings.Contains(err.Error(), "paused") {
			t.Errorf("%s gave %v", tool, err)
		}
	}
	if s.Client.Call(t.Context(), "mention", map[string]string{"path": "Risks.md"}, nil) == nil || s.Status(t).State != "paused" {
		t.Error("the pause did not last")
	}
	wantText(t, agent.Received(), nil, "Risks", "river", filepath.Base(filepath.Dir(s.Root)))

	s.Do(t, "pause", map[string]bool{"paused": false}, nil)
	wantText(t, nextSelection(t, agent).Text, []string{"The river floods."})
}

func TestWithSharingOffOnlyAMentionGoesOut(t *testing.T) {
	s := start(t)
	s.Configure(t, func(v *settings.Vault) { v.Sharing = false })
	agent := s.Agent(t)
	selectLines(t, s, "Risks.md", 3, 3)
	var got sent
	if agent.Ask("getCurrentSelection", nil, &got); got.Success {
		t.Errorf("got %+v", got)
	}
	s.Do(t, "mention", map[string]string{"path": "Plan.md"}, nil)
	wantText(t, string(agent.Next("at_mentioned")), []string{"Plan.md"}, "line")
	wantText(t, agent.Received(), nil, "Risks", "river")
}

func TestDamagedSettingsStopTheSharingUntilMended(t *testing.T) {
	s := start(t)
	agent := s.Agent(t)
	good, _ := os.ReadFile(settings.Path())
	sidecartest.Write(t, settings.Dir(), "settings.json", `{"version":1,"vaults":{"x":{"private":["[Taxes"]}}}`)
	sidecartest.Await(t, "the fault", func() bool { return strings.Contains(s.Status(t).Fault, "damaged") })
	if _, err := agent.Call("getBacklinks", map[string]string{"path": "Plan"}); err == nil || strings.Contains(err.Error(), "Taxes") {
		t.Errorf("got %v", err)
	}
	sidecartest.Write(t, settings.Dir(), "settings.json", string(good))
	sidecartest.Await(t, "the mending", func() bool { return s.Status(t).State == "ready" })
	agent.Ask("getBacklinks", map[string]string{"path": "Plan"}, &struct{}{})
}

func TestAMentionGoesToTheLastActiveAgent(t *testing.T) {
	s := start(t)
	passage := map[string]any{"path": "Plan.md", "lineStart": 0, "lineEnd": 4}
	if err := s.Client.Call(t.Context(), "mention", passage, nil); err == nil || !strings.Contains(err.Error(), "no agent") {
		t.Errorf("with no agent: %v", err)
	}
	first, second := s.Agent(t), live.Connect(t, s.Client, "opencode")
	s.Do(t, "mention", passage, nil)
	wantText(t, string(second.Next("at_mentioned")), []string{`"lineStart":1`, `"lineEnd":5`})
	s.Do(t, "mention", map[string]string{"path": "Risks.md"}, nil)
	wantText(t, string(second.Next("at_mentioned")), []string{`"lineStart":1`, `"lineEnd":3`})
	_, _ = first.Call("closeAllDiffTabs", nil)
	s.Do(t, "mention", passage, nil)
	wantText(t, string(first.Next("at_mentioned")), []string{`"lineStart":0`, `"lineEnd":4`})
	if err := s.Client.Call(t.Context(), "mention", map[string]string{"path": "Journal/Diary.md"}, nil); err == nil {
		t.Error("a private note was mentioned")
	}
}

func TestTheLatestSelectionOutlastsDeselecting(t *testing.T) {
	s := start(t)
	agent := s.Agent(t)
	selectLines(t, s, "Risks.md", 3, 3)
	nextSelection(t, agent)
	selectLines(t, s, "Plan.md", 0, 0)
	var current, latest sent
	agent.Ask("getCurrentSelection", nil, &current)
	agent.Ask("getLatestSelection", nil, &latest)
	if current.Text != "" || latest.Text != "The river floods." {
		t.Errorf("the current is %q and the latest %q", current.Text, latest.Text)
	}
}

func TestABadPassageIsRefusedWithItsCause(t *testing.T) {
	s := start(t)
	for want, passage := range map[string]sidecar.Passage{
		"no file":    {Path: "Missing.md"},
		"no line 6":  {Path: "Plan.md", Lines: selection.Lines{First: 6, Last: 9}},
		"no range":   {Path: "Plan.md", Lines: selection.Lines{First: 3, Last: 2}},
		"outside":    {Path: "../vault2/Plan.md"},
		"is private": {Path: "Journal/Diary.md"},
	} {
		if err := s.Client.Call(t.Context(), "context", passage, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v, want %q", passage, err, want)
		}
	}
}
