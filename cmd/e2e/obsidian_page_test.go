//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"vaultlink/sidecar/sidecartest"
	"vaultlink/sidecar/sidecartest/live"
)

// An obsidian is the built plugin in Chromium, on the shim in assets/obsidian-plugin/test,
// with a real sidecar behind it.
type obsidian struct {
	t       *testing.T
	w       *world
	root    string
	sidecar *process
	page    context.Context
}

func newObsidian(t *testing.T, files map[string]string) *obsidian {
	t.Helper()
	o := &obsidian{t: t, w: newWorld(t), root: sidecartest.Vault(t, files)}
	o.sidecar = o.w.serve(o.root)
	o.page = startChromium(o.w)
	o.failOnExceptions()
	o.act(chromedp.Navigate(servePage(o.w, o.root)))
	_, err := chromedp.CallBrowser(o.page, browser.SetPermission, browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: "clipboard-read"}, Setting: browser.PermissionSettingGranted,
	})
	must(t, err)
	o.do("enablePlugin")
	o.expect(".vaultlink-status", "no agent")
	return o
}

func startChromium(w *world) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(need(w.t, "chromium")), chromedp.NoInheritEnv, chromedp.Env(w.env...), chromedp.StartTimeout(patience),
		chromedp.UserDataDir(w.home+"/chromium"), chromedp.WindowSize(1100, 800), chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-domain-reliability", true), chromedp.Flag("no-pings", true))
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	w.t.Cleanup(release)
	page, closePage := chromedp.NewContext(allocator)
	w.t.Cleanup(closePage)
	return page
}

func (o *obsidian) failOnExceptions() {
	var thrown transcript
	messages := chromedp.Console(o.page)
	go func() {
		for message, err := range messages {
			// CodeMirror logs what an extension throws.
			if err == nil && (message.IsException() || message.Type == "error" && message.Source == "") {
				fmt.Fprintln(&thrown, message)
			}
		}
	}()
	o.t.Cleanup(func() {
		if thrown.String() != "" {
			o.t.Errorf("the page threw:\n%s", &thrown)
		}
		if o.t.Failed() {
			o.t.Logf("the page showed:\n%.3000s", o.eval("document.body.innerText"))
		}
	})
}

func (o *obsidian) act(steps ...chromedp.Action[chromedp.Void]) {
	o.t.Helper()
	ctx, cancel := context.WithTimeout(o.page, patience)
	defer cancel()
	must(o.t, chromedp.Do(ctx, steps...))
}

// eval gives the value of a JavaScript expression as text. Each %s in it takes an argument as JSON.
func (o *obsidian) eval(format string, args ...any) string {
	o.t.Helper()
	for i, arg := range args {
		args[i], _ = json.Marshal(arg)
	}
	ctx, cancel := context.WithTimeout(o.page, patience)
	defer cancel()
	text, err := chromedp.Run(ctx, chromedp.Evaluate[string]("Promise.resolve("+fmt.Sprintf(format, args...)+").then(String)", chromedp.EvalAwaitPromise))
	must(o.t, err)
	return text
}

// do calls a method of the page's `user`.
func (o *obsidian) do(method string, args ...string) {
	o.t.Helper()
	o.eval("user[%s](...%s ?? [])", method, args)
}

func (o *obsidian) until(condition string, args ...any) {
	o.t.Helper()
	await(o.t, fmt.Sprint(condition, args), func() bool { return o.eval(condition, append([]any{}, args...)...) == "true" })
}

// texts gives the text of each element that a selector finds, joined by bars.
func (o *obsidian) texts(selector string) string {
	o.t.Helper()
	return o.eval(`[...document.querySelectorAll(%s)].map((e) => e.textContent).join("|")`, selector)
}

func (o *obsidian) expect(selector, part string) {
	o.t.Helper()
	await(o.t, selector+" to show "+part, func() bool { return strings.Contains(o.texts(selector), part) })
}

func (o *obsidian) expectNo(selector string) {
	o.t.Helper()
	o.until("!document.querySelector(%s)", selector)
}

func (o *obsidian) click(selector string) {
	o.t.Helper()
	o.act(chromedp.Click(chromedp.CSS(selector)))
}

func (o *obsidian) press(keys string, modifiers ...chromedp.Modifier) {
	o.t.Helper()
	o.act(chromedp.KeyEvent(keys, chromedp.KeyModifiers(modifiers...)))
}

// typeLine ends with a real Enter. chromedp's own types a second line break after the editor's.
func (o *obsidian) typeLine(text string) {
	o.t.Helper()
	o.press(text)
	_, err := chromedp.Call(o.page, input.DispatchKeyEvent, input.DispatchKeyEventParams{
		Type: "keyDown", Key: "Enter", Code: "Enter", Text: "\r", WindowsVirtualKeyCode: 13,
	})
	must(o.t, err)
}

func (o *obsidian) agent() *live.Agent {
	o.t.Helper()
	return live.Connect(o.t, o.w.sidecar(o.root), "claude-code")
}

func (o *obsidian) wantNote(path, want string) {
	o.t.Helper()
	if got := readFile(o.t, o.root, path); got != want {
		o.t.Errorf("%s holds %.500q, want %.500q", path, got, want)
	}
}
