//go:build e2e

package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"vaultlink/sidecar/sidecartest/live"
)

// twoChanges has room between its first and last lines for a fold.
func twoChanges(first, last string) string {
	return "The " + first + " line.\n" + strings.Repeat("\nFiller.\n", 8) + "\nThe " + last + " line.\n"
}

// propose opens a review, and gives a function that checks its reply. No blocks stands for an error.
func (o *obsidian) propose(agent *live.Agent, path, text string) (wantReply func(blocks ...string)) {
	o.t.Helper()
	replied := make(chan []string, 1)
	go func() {
		blocks, _ := agent.Call("openDiff", object{"old_file_path": path, "new_file_path": path, "new_file_contents": text, "tab_name": "tab"})
		replied <- blocks
	}()
	o.expect(".vaultlink-review .vaultlink-path", path)
	return func(want ...string) {
		o.t.Helper()
		if got := <-replied; !slices.Equal(got, want) {
			o.t.Fatalf("the reply is %.300q, want %.300q", got, want)
		}
		o.expectNo(".vaultlink-review")
	}
}

func TestAReviewByKeyboardAndByMouse(t *testing.T) {
	o := newObsidian(t, map[string]string{"A.md": twoChanges("first", "last")})
	agent, proposal := o.agent(), twoChanges("opening", "closing")
	for _, layout := range []string{"unified", "split"} {
		o.w.run("config", "diff-layout", layout)
		must(t, o.w.sidecar(o.root).Call(t.Context(), "reload", nil, nil))

		wantReply := o.propose(agent, "A.md", proposal)
		o.expect(".cm-collapsedLines", "unchanged lines")
		wantAll(t, o.texts(".cm-merge-b .cm-changedText"), "opening|closing")
		wantAll(t, o.eval(`!!document.querySelector(".cm-mergeView")`), fmt.Sprint(layout == "split"))
		o.do("run", "review-focus")
		o.press(kb.ArrowDown, kb.ModifierAlt)
		o.press(kb.Backspace, kb.ModifierAlt, kb.ModifierShift)
		o.expect(".vaultlink-count", "1 change left")
		o.press(kb.Enter, kb.ModifierAlt, kb.ModifierShift)
		o.expect(".vaultlink-count", "No changes left")
		o.do("run", "review-layout")
		o.do("run", "review-folds")
		o.expectNo(".cm-collapsedLines")
		o.typeLine("Hello")
		o.press(kb.Enter, kb.ModifierCtrl, kb.ModifierShift)
		wantReply("FILE_SAVED", "Hello\n"+twoChanges("opening", "last"))

		wantReply = o.propose(agent, "A.md", proposal)
		o.click(".vaultlink-control.mod-reject")
		o.expect(".vaultlink-count", "1 change left")
		o.click(".vaultlink-control.mod-accept")
		o.expect(".vaultlink-count", "No changes left")
		o.click(".vaultlink-accept")
		wantReply("FILE_SAVED", twoChanges("first", "closing"))

		wantReply = o.propose(agent, "A.md", proposal)
		o.do("run", "review-focus")
		o.press(kb.Backspace, kb.ModifierCtrl, kb.ModifierShift)
		wantReply("DIFF_REJECTED")

		wantReply = o.propose(agent, "new/B.md", "Brand new.\n")
		o.do("run", "review-focus")
		o.do("run", "review-accept")
		wantReply("FILE_SAVED", "Brand new.\n")
	}
	wantNone(t, o.texts(".notice"), "edits")
	o.wantNote("A.md", twoChanges("first", "last"))
}

func TestEachParagraphOfAReviewIsAChangeOfItsOwn(t *testing.T) {
	o := newObsidian(t, map[string]string{"A.md": "The old start.\n\nThe old middle.\n\nThe old end.\n"})
	wantReply := o.propose(o.agent(), "A.md", "The new start.\n\nThe new middle.\n\nThe new end.\n")
	o.do("run", "review-focus")
	o.do("run", "review-next")
	o.do("run", "review-reject-change")
	o.do("run", "review-accept")
	wantReply("FILE_SAVED", "The new start.\n\nThe old middle.\n\nThe new end.\n")
}

func TestAReviewTakesNoKeystrokesAndYieldsToTheUsersEdits(t *testing.T) {
	o := newObsidian(t, map[string]string{"A.md": "# Plan\n", "B.md": "[[A#Plan]]\n"})
	o.do("open", "A.md")
	o.click(".cm-line") // gives the window the focus
	o.do("select", "Plan")
	wantReply := o.propose(o.agent(), "A.md", "# Scheme\n")
	o.expect(`[data-title="Review: A.md"] .mod-damage`, "B.md:1 [[A#Plan]]")

	o.typeLine("X")
	o.press(kb.Enter, kb.ModifierCtrl, kb.ModifierShift)
	o.expect(".mod-obstacle", "edits of yours")
	wantAll(t, o.eval("user.note().getViewData()"), "# X\n\n")
	o.until(`document.querySelector(".vaultlink-accept").disabled`)
	o.eval("user.note().save()")
	o.expect(".mod-obstacle", "has changed")
	o.do("run", "review-focus")
	o.press(kb.Enter, kb.ModifierCtrl, kb.ModifierShift)
	o.expect(".notice", "has changed")

	must(t, os.WriteFile(filepath.Join(o.root, "A.md"), []byte("# Plan\n"), 0o644))
	o.until(`!document.querySelector(".vaultlink-accept").disabled`)
	o.typeLine("# Plan")
	o.expectNo(".mod-damage > *")
	o.click(".vaultlink-accept")
	wantReply("FILE_SAVED", "# Plan\n# Scheme\n")
}

func TestOnlyAReviewClosedByHandIsARejection(t *testing.T) {
	o := newObsidian(t, map[string]string{"A.md": "old\n"})
	agent := o.agent()
	wantReply := o.propose(agent, "A.md", "new\n")
	o.eval(`user.app.workspace.detachLeavesOfType("vaultlink-review")`)
	wantReply("DIFF_REJECTED")

	wantReply = o.propose(agent, "A.md", "new\n")
	o.do("run", "review-focus")
	o.press("my ")
	agent.Close()
	wantReply()
	o.click(".notice button")
	o.until(`navigator.clipboard.readText().then((text) => text === "my new\n")`)

	agent = o.agent()
	wantReply = o.propose(agent, "A.md", "new\n")
	o.eval(`user.app.workspace.trigger("quit")`)
	wantReply()

	o.expect(".vaultlink-status", "1 agent")
	wantReply = o.propose(agent, "A.md", "new\n")
	o.do("disablePlugin")
	wantReply()
}

func TestRejectingAReviewOffersWhatTheUserTypedInIt(t *testing.T) {
	o := newObsidian(t, map[string]string{"A.md": "old\n"})
	wantReply := o.propose(o.agent(), "A.md", "new\n")
	o.do("run", "review-focus")
	o.press("my ")
	o.press(kb.Backspace, kb.ModifierCtrl, kb.ModifierShift)
	wantReply("DIFF_REJECTED")
	o.click(".notice button")
	o.until(`navigator.clipboard.readText().then((text) => text === "my new\n")`)
}

func TestAReopenedReviewTabSaysThatItIsEmpty(t *testing.T) {
	o := newObsidian(t, nil)
	o.eval(`user.app.workspace.getLeaf("tab").setViewState({type: "vaultlink-review"})`)
	o.expect(".vaultlink-title", "holds no review")
}

func TestAReviewMovesToAPopOut(t *testing.T) {
	o := newObsidian(t, map[string]string{"A.md": twoChanges("first", "last")})
	wantReply := o.propose(o.agent(), "A.md", twoChanges("opening", "closing"))
	o.do("run", "review-focus")
	o.do("run", "review-reject-change")
	o.eval("user.app.workspace.moveLeafToPopout(user.app.workspace.active)")
	// CodeMirror's own styles must have followed it.
	o.until(`getComputedStyle(user.app.workspace.active.el.querySelector(".cm-scroller")).display === "flex"`)
	o.do("run", "review-accept")
	wantReply("FILE_SAVED", twoChanges("first", "closing"))
}

func TestAReviewOfALongCRLFNoteShowsOnlyItsChanges(t *testing.T) {
	var lines []string
	for i := range 20000 {
		lines = append(lines, fmt.Sprintf("Line %d of a very long note, which has little to say.\n", i))
	}
	o := newObsidian(t, map[string]string{"Long.md": strings.ReplaceAll(strings.Join(lines, ""), "\n", "\r\n")})
	for i := 0; i < len(lines); i += 200 {
		lines[i] = strings.Replace(lines[i], "little", "much", 1)
	}
	proposal := strings.Join(lines, "")
	o.eval(`new PerformanceObserver((list) => window.busy = list.getEntries().map((e) => e.duration)).observe({type: "longtask"})`)
	wantReply := o.propose(o.agent(), "Long.md", proposal)
	o.expect(".vaultlink-count", "100 changes proposed")
	t.Logf("long tasks while opening %d bytes: %s ms", len(proposal), o.eval("window.busy"))
	o.click(".vaultlink-accept")
	wantReply("FILE_SAVED", proposal)
}

// With each change rejected the text must be the note's again, which the sidecar calls a rejection.
func TestSettlingEachChangeOfAReviewGivesOneOfItsTexts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"\n", "\n", "\n\n\n", "word", " ", "😀", "😁", "漢字", "\t", "a\rb"}
	text := func() (s string) {
		for range random.IntN(14) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	o := newObsidian(t, nil)
	agent := o.agent()
	for i := range 40 {
		before, after, verdict := text(), text(), []string{"accept", "reject"}[i%2]
		must(t, os.WriteFile(filepath.Join(o.root, "A.md"), []byte(before), 0o644))
		wantReply := o.propose(agent, "A.md", after)
		o.do("run", "review-focus")
		if i%4 >= 2 {
			o.do("run", "review-layout")
		}
		o.until(`(user.run(%s), document.querySelector(".vaultlink-count").textContent.startsWith("No"))`, "review-"+verdict+"-change")
		o.do("run", "review-accept")
		if verdict == "reject" && before != after {
			wantReply("DIFF_REJECTED")
		} else {
			wantReply("FILE_SAVED", after)
		}
	}
}

// With VAULTLINK_E2E_SCREENSHOTS naming a folder, this also saves pictures there.
func TestAReviewFollowsTheTheme(t *testing.T) {
	before := readFile(t, "testdata/review/before.md")
	o := newObsidian(t, map[string]string{"Garden/Spring plan.md": before, "Garden/Calendar.md": "See [[Spring plan#Watering]].\n"})
	o.act(chromedp.EmulateViewport(1100, 740, chromedp.EmulateScale(1.5)))
	o.propose(o.agent(), "Garden/Spring plan.md", readFile(t, "testdata/review/after.md"))
	o.expect(".mod-damage", "Calendar.md")
	o.do("run", "review-focus")
	marks := map[string]bool{}
	for _, layout := range []string{"unified", "split"} {
		for _, theme := range []string{"light", "dark"} {
			o.eval("document.body.className = %s", "theme-"+theme)
			marks[o.eval(`getComputedStyle(document.querySelector(".cm-changedText")).backgroundColor`)] = true
			if folder := os.Getenv("VAULTLINK_E2E_SCREENSHOTS"); folder != "" {
				picture, err := chromedp.Run(o.page, chromedp.CaptureScreenshot())
				must(t, err)
				must(t, os.WriteFile(filepath.Join(folder, layout+"-"+theme+".png"), picture, 0o644))
			}
		}
		o.do("run", "review-layout")
	}
	if len(marks) != 4 {
		t.Errorf("want a colour for each of added and removed words in each theme, got %v", marks)
	}
}
