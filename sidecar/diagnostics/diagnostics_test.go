package diagnostics_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vaultlink/sidecar"
	"vaultlink/sidecar/diagnostics"
	"vaultlink/sidecar/history"
	"vaultlink/sidecar/hooks"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
	"vaultlink/sidecar/sidecartest/live"
)

const secret = "---\nprivate: true\n---\n[[Hidden target]] [[A#Plan]]\n"

type rig struct {
	*live.Sidecar
	t     *testing.T
	agent *live.Agent
}

type report struct {
	URI         string
	Diagnostics []struct{ Message, Code string }
}

func start(t *testing.T, files map[string]string) rig {
	sidecartest.Home(t)
	s := live.Start(t, sidecartest.Vault(t, files))
	return rig{s, t, s.Agent(t)}
}

func (r rig) uri(path string) string { return "file://" + filepath.Join(r.Root, path) }

// baseline makes the call that the CLI makes before a write.
func (r rig) baseline(path string) {
	r.t.Helper()
	if blocks, err := r.agent.Call("getDiagnostics", map[string]string{"uri": r.uri(path)}); err != nil || blocks[0] != "[]" {
		r.t.Fatalf("the baseline of %s is %q, %v", path, blocks, err)
	}
}

func (r rig) edit(path, text string) {
	r.t.Helper()
	r.baseline(path)
	sidecartest.Write(r.t, r.Root, path, text)
}

// want makes the call that follows a write. Each wanted finding is its path and code.
func (r rig) want(findings ...string) (messages string) {
	r.t.Helper()
	var reports []report
	r.agent.Ask("getDiagnostics", struct{}{}, &reports)
	var got []string
	for _, file := range reports {
		for _, d := range file.Diagnostics {
			got = append(got, strings.TrimPrefix(file.URI, r.uri("")+string(filepath.Separator))+" "+d.Code)
			messages += d.Message + "\n"
		}
	}
	if fmt.Sprint(got) != fmt.Sprint(findings) {
		r.t.Fatalf("got %q, want %q\n%s", got, findings, messages)
	}
	return messages
}

func (r rig) asModel(arguments map[string]any) (string, error) {
	blocks, err := r.agent.CallAsModel("getDiagnostics", arguments)
	return strings.Join(blocks, ""), err
}

func badLinks(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "[[Gone %d]]\n", i)
	}
	return text.String()
}

func TestAnEditHearsOnlyWhatItBrokeAndOnlyOnce(t *testing.T) {
	for _, watch := range []string{settings.WatchEvents, settings.WatchSweep} {
		const path = "My Nöte 100%25.md"
		r := start(t, map[string]string{path: badLinks(50), "Other.md": "[[Gone]]"})
		r.Configure(t, func(v *settings.Vault) { v.Watch = watch })
		r.edit(path, "A new line\n"+badLinks(50)+"[[Fresh]]\n")
		if messages := r.want(path + " unresolved-link"); !strings.Contains(messages, "Fresh") {
			t.Errorf("got %s", messages)
		}
		r.want()
	}
}

func TestEditsOfOneStepAreJudgedTogether(t *testing.T) {
	r := start(t, map[string]string{"A.md": "", "B.md": "[[Doomed]]", "Doomed.md": ""})
	r.edit("A.md", "[[First]]")
	r.edit("A.md", "[[First]] [[New]]")
	r.edit("New.md", "```")
	r.edit("B.md", "Top\n[[Doomed]]")
	if err := os.Remove(filepath.Join(r.Root, "Doomed.md")); err != nil {
		t.Fatal(err)
	}
	other := r
	other.agent = r.Agent(t)
	other.want()
	r.want("A.md unresolved-link", "New.md unclosed-fence")
}

func TestAWriteThatComesLateOrNever(t *testing.T) {
	r := start(t, map[string]string{"Late.md": "", "Never.md": ""})
	r.baseline("Late.md")
	r.baseline("Never.md")
	r.want()
	sidecartest.Write(t, r.Root, "Late.md", "[[Gone]]")
	r.want("Late.md unresolved-link")
	sidecartest.Write(t, r.Root, "Never.md", "[[Typed by the user]]")
	r.want()
}

func TestPrivateAndForeignFilesAreNotReported(t *testing.T) {
	r := start(t, map[string]string{"Secret.md": secret})
	r.edit("Secret.md", secret+"[[More]]")
	r.edit("../Outside.md", "[[Gone]]")
	r.edit("script.sh", "[[Gone]]")
	r.want()
}

func TestManyNewProblemsAreCapped(t *testing.T) {
	r := start(t, nil)
	r.edit("A.md", badLinks(40))
	var want []string
	for range 15 {
		want = append(want, "A.md unresolved-link")
	}
	if messages := r.want(append(want, "A.md ")...); !strings.Contains(messages, "Left out: 25 more") {
		t.Errorf("got %s", messages)
	}
}

func TestInboundBreaksGoToAgentsWithoutHooks(t *testing.T) {
	r := start(t, map[string]string{"A.md": "# Plan\n# Risks\n", "B.md": "[[A#Plan]] [[A#Risks]] [[A#Long gone]]", "Secret.md": secret})
	r.edit("A.md", "# Aim\n# Risks\n")
	messages := r.want("A.md inbound-link-broken", "A.md inbound-link-broken")
	if !strings.Contains(messages, "B.md:1 [[A#Plan]]") || !strings.Contains(messages, "private") || strings.Contains(messages, "Secret") || strings.Contains(messages, "Long gone") {
		t.Errorf("got %s", messages)
	}
	r.Do(t, hooks.OpEvent, history.Event{Name: "SessionStart", Session: "s", PID: os.Getpid()}, nil)
	r.edit("A.md", "# Aim\n")
	r.want()
}

func TestTheModelGetsEverythingInPages(t *testing.T) {
	r := start(t, map[string]string{"A.md": "# A\n# A\n" + badLinks(120), "sub/Z z.md": "```", "Clean.md": "", "Secret.md": secret})
	var reports []report
	text, err := r.asModel(nil)
	if err != nil || json.Unmarshal([]byte(text), &reports) != nil || len(reports) != 2 {
		t.Fatalf("got %s, %v", text, err)
	}
	if last := reports[1].Diagnostics[99].Message; reports[0].URI != r.uri("sub/Z z.md") || !strings.HasPrefix(last, "Left out: 22 of 122") {
		t.Errorf("got %s", text)
	}
	var page sidecar.Text
	r.Do(t, "tool", map[string]any{"name": "getDiagnostics", "arguments": map[string]int{"offset": 121}}, &page)
	if want := "Problems: 1 Error, 120 Warning, 1 Hint.\n" + filepath.Join(r.Root, "A.md") + ":2:1: Hint: An earlier"; !strings.HasPrefix(page.Text, want) {
		t.Errorf("got %q, want %q", page.Text, want)
	}
}

func TestTheModelNamesANoteInAnyWay(t *testing.T) {
	r := start(t, map[string]string{"sub/Z z.md": "```", "Clean.md": "", "Secret.md": secret, "Other.md": "[[Gone]]"})
	for _, uri := range []string{r.uri("sub/Z z.md"), r.uri("sub/Z%20z.md"), "sub/Z z.md", filepath.Join(r.Root, "sub", "Z z.md")} {
		quoted, _ := json.Marshal(uri)
		want := `[{"uri":` + string(quoted) + `,"diagnostics":[{"message":"This code`
		tail := `"severity":"Error","range":{"start":{"line":0,"character":0},"end":{"line":0,"character":3}},"source":"vaultlink","code":"unclosed-fence"}]}]`
		if got, err := r.asModel(map[string]any{"uri": uri}); !strings.HasPrefix(got, want) || !strings.HasSuffix(got, tail) {
			t.Errorf("%s gives %s, %v", uri, got, err)
		}
	}
	if got, err := r.asModel(map[string]any{"uri": "sub"}); !strings.Contains(got, "unclosed-fence") || strings.Contains(got, "Gone") {
		t.Errorf("a folder gives %s, %v", got, err)
	}
	if got, err := r.asModel(map[string]any{"uri": "Clean.md"}); got != `[{"uri":"Clean.md","diagnostics":[]}]` {
		t.Errorf("a clean note gives %s, %v", got, err)
	}
	_, private := r.asModel(map[string]any{"uri": "Secret.md"})
	_, missing := r.asModel(map[string]any{"uri": "Missing.md"})
	_, outside := r.asModel(map[string]any{"uri": r.uri("../Outside.md")})
	if private == nil || outside == nil || fmt.Sprint(missing) != private.Error() {
		t.Errorf("private: %v; missing: %v; outside: %v", private, missing, outside)
	}
}

func TestNoVaultIsTooLargeToScan(t *testing.T) {
	files := map[string]string{"z.md": "[[Gone]]"}
	for i := range 5100 {
		files[fmt.Sprintf("%d.md", i)] = ""
	}
	if got, err := start(t, files).asModel(nil); !strings.Contains(got, "z.md") {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestGroupsAndPausingApplyAtOnce(t *testing.T) {
	r := start(t, map[string]string{"A.md": "# Plan", "B.md": "[[A#Plan]]"})
	if err := settings.Update(func(s *settings.Settings) error { s.Diagnostics.Links = false; return nil }); err != nil {
		t.Fatal(err)
	}
	r.Do(t, "reload", nil, nil)
	r.edit("A.md", "[[Gone]]\n```")
	r.want("A.md unclosed-fence")

	r.Configure(t, func(v *settings.Vault) { v.Paused = true })
	var problems []diagnostics.Problem
	r.Do(t, "check", diagnostics.Request{}, &problems)
	_, toModel := r.asModel(nil)
	toShell := r.Client.Call(t.Context(), "check", diagnostics.Request{ForAgent: true}, nil)
	if len(problems) != 2 || toModel == nil || toShell == nil {
		t.Errorf("while paused, the user gets %v, the model %v and its shell %v", problems, toModel, toShell)
	}
}

func TestPathsAreSpelledAsOnTheDisk(t *testing.T) {
	const path, twin = "Cafe\u0301.md", "e\u0301/Twin.md"
	r := start(t, map[string]string{path: "[[#Gone]] [[Twin]]", twin: "", "a/Twin.md": ""})
	said, err := r.asModel(map[string]any{"uri": path})
	if err != nil {
		t.Fatal(err)
	}
	var problems []diagnostics.Problem
	r.Do(t, "check", diagnostics.Request{}, &problems)
	for _, got := range []string{said, fmt.Sprint(problems)} {
		if !strings.Contains(got, path+" has no heading") || !strings.Contains(got, twin) || strings.Contains(got, "\u00e9") {
			t.Errorf("got %+q", got)
		}
	}
}
