package history

import (
	"context"
	"strings"
	"testing"
	"time"

	"vaultlink/sidecar/rewrite"
	"vaultlink/sidecar/settings"
)

var linked = files{"P.md": "# Risks\n", "Q.md": "q\n", "A.md": "[[P#Risks]] [[Q]]\n"}

func TestABreakIsToldOnceEvenIfTheCommandFailed(t *testing.T) {
	r := newRig(t, linked)
	a := r.prompt("s", "go")
	call := a.begin("Bash", "")
	r.mv("Q.md", "R.md")
	call.send("PostToolUseFailure")
	r.wantReport(call.send("PostToolBatch"), "Q.md moved to R.md", "A.md:1 [[Q]]")
	r.wantReport(a.bash(func() { r.write("R.md", "more") }))
	r.wantReport(a.edit("P.md", "# Dangers\n"), "broke 1 link ", `is now "Dangers"`)
	r.wantTurns("go: edited P.md, moved R.md")
}

func TestABreakMendedInTheSameBatchIsNotTold(t *testing.T) {
	r := newRig(t, linked)
	a := r.prompt("s", "go")
	first := a.begin("Edit", "P.md")
	r.write("P.md", "# Dangers\n")
	r.wantReport(first.send("PostToolUse"))
	r.wantReport(a.edit("A.md", "[[P#Dangers]] [[Q]]\n"))
}

func TestAMoveHidesNoBreak(t *testing.T) {
	r := newRig(t, files{"P.md": "# Risks\n", "Q.md": "q", "H.md": "# See [[Q]]\n", "A.md": "[[P#Risks]] [[H#See Q]]"})
	a := r.prompt("s", "go")
	move := func(plan ...rewrite.Step) { r.must(r.Move(t.Context(), "move", true, plan)) }
	r.wantReport(a.bash(func() {
		r.write("P.md", "# Dangers\n")
		move(rewrite.Write("A.md", "[[P#Risks]] [[H#See Q]]", "[[O#Risks]] [[H#See Q]]"), rewrite.Rename("P.md", "O.md"))
	}), "broke 1 link ", `"Risks" in O.md is now "Dangers"`)
	r.wantReport(a.bash(func() {
		move(rewrite.Write("H.md", "# See [[Q]]\n", "# See [[R]]\n"), rewrite.Rename("Q.md", "R.md"), rewrite.Rename("H.md", "d/H.md"))
	}), "broke 1 link ", "[[H#See Q]]")
}

func TestAMoveHidesNoCaptureOfASubagent(t *testing.T) {
	r := newRig(t, files{"a/I.md": "[[X]] [[Y]]", "b/X.md": "x", "b/Y.md": "y"})
	a := r.prompt("s", "go")
	sub := a.subagent("sub")
	call := sub.begin("Bash", "")
	r.write("a/Y.md", "new y")
	call.send("PostToolUse")
	r.wantReport(a.bash(func() {
		r.write("a/X.md", "new x")
		r.must(r.Move(t.Context(), "", true, []rewrite.Step{rewrite.Write("a/I.md", "[[X]] [[Y]]", "[[U]] [[Y]]"), rewrite.Rename("a/X.md", "a/U.md")}))
		r.must(r.Move(t.Context(), "", true, []rewrite.Step{rewrite.Write("a/I.md", "[[U]] [[Y]]", "[[U]] [[V]]"), rewrite.Rename("a/Y.md", "a/V.md")}))
		sub.send("SubagentStop")
	}), "broke 2 links", "b/X.md now lead to a/U.md", "b/Y.md now lead to a/V.md")
}

func TestAnAgentIsToldWhatItsUndoBroke(t *testing.T) {
	r := newRig(t, files{"N.md": "# A\n"})
	r.prompt("s", "one").edit("N.md", "# B\n")
	r.write("I.md", "[[N#B]]")
	r.wantReport(r.prompt("s", "two").bash(func() {
		r.undoAsAgent(1)
	}), "I.md:1 [[N#B]]")

	r.write("I.md", "[[N#A]]")
	r.must(r.Move(t.Context(), "move", false, []rewrite.Step{rewrite.Write("I.md", "[[N#A]]", "[[O#A]]"), rewrite.Rename("N.md", "O.md")}))
	r.wantReport(r.prompt("s", "three").bash(func() {
		r.write("O.md", "# C\n")
		r.undoAsAgent(3)
	}), "I.md:1 [[N#A]]")
}

func TestAnEditBeforeAnUndoHidesNoneOfItsBreaks(t *testing.T) {
	r := newRig(t, files{"A.md": "a\n"})
	r.prompt("s", "one").bash(func() { r.mv("A.md", "B.md") })
	r.write("I.md", "[[B]]")
	r.wantReport(r.prompt("s", "two").bash(func() {
		r.write("B.md", "a\nmore\n")
		r.undoAsAgent(1)
	}), "I.md:1 [[B]]")
}

func TestWhatFollowedAnInterruptedCommandMayBeTheUsers(t *testing.T) {
	r := newRig(t, linked)
	a := r.prompt("s", "go")
	if report := a.bash(func() { r.rm("P.md"); r.wantTurns("go: deleted P.md?") }); strings.Contains(report, mayBeTheUsers) {
		t.Errorf("the command did end, but the report is %q", report)
	}
	a.begin("Bash", "")
	r.rm("Q.md")
	a.base.PromptID = "next"
	r.wantReport(a.send("UserPromptSubmit"), "Q.md is gone", mayBeTheUsers)
}

func TestAReportWaitsForAHookThatCanDeliverIt(t *testing.T) {
	r := newRig(t, linked)
	r.slowReport = time.Hour
	call := r.prompt("s", "go").begin("Bash", "")
	r.rm("Q.md")
	gaveUp, cancel := context.WithCancel(t.Context())
	cancel()
	for _, call.base.Name = range []string{"PostToolUse", "PostToolBatch"} {
		r.Observe(gaveUp, call.base)
	}
	r.vault.Configure(settings.Vault{Paused: true})
	r.wantReport(call.send("PostToolBatch"))
	r.vault.Configure(r.settings.Vault(r.root))
	r.wantReport(call.send("PostToolBatch"), "Q.md is gone")
	r.wantTurns("go: deleted Q.md")
}

func TestAReportTooSlowForAnyHookBecomesACount(t *testing.T) {
	r := newRig(t, linked)
	r.slowReport = -1
	call := r.prompt("s", "go").begin("Bash", "")
	r.rm("Q.md")
	call.send("PostToolUse")
	call.base.Name = "PostToolBatch"
	r.Observe(&impatient{Context: t.Context(), asked: true}, call.base)
	r.wantReport(call.bash(func() { r.rm("P.md") }), "earlier changes broke 1 link", "P.md is gone")
	r.wantReport(call.send("PostToolBatch"))
}

// impatient is the context of a hook that gives up right after it is first asked.
type impatient struct {
	context.Context
	asked bool
}

func (c *impatient) Err() error {
	if c.asked {
		return context.Canceled
	}
	c.asked = true
	return nil
}

func TestAToolThatStartsDuringTheSweepLosesNothing(t *testing.T) {
	r := newRig(t, linked)
	r.settings.Vaults[r.root] = settings.Vault{Watch: settings.WatchSweep}
	r.restart()
	call := r.prompt("s", "go")
	call.base.Name, call.base.Tool = "PreToolUse", "Bash"
	r.rm("Q.md")
	r.Observe(&impatient{Context: t.Context()}, call.base)
	r.rm("P.md")
	r.wantReport(call.finish(), "Q.md is gone", "P.md is gone")
	r.wantTurns("go: deleted P.md, deleted Q.md?")
}

func TestASaveByDeleteAndRenameIsOneEdit(t *testing.T) {
	for _, tool := range []string{"Bash", "Write"} {
		r := newRig(t, linked)
		call := r.prompt("s", "go").begin(tool, "Q.md")
		r.write("Q.md.tmp", "new\n")
		r.rm("Q.md")
		r.prompt("other", "look").begin("Edit", "A.md") // a checkpoint in the middle
		r.mv("Q.md.tmp", "Q.md")
		r.wantReport(call.finish())
		r.wantTurns("go: edited Q.md")
		r.wantLeft(r.undo(0), nil)
		r.wantFiles(linked)
	}
}

func TestOnlyARunningToolOwnsChanges(t *testing.T) {
	r := newRig(t, linked)
	a := r.prompt("s", "go")
	r.write("Before.md", "the user's")
	waiting := a.begin("Agent", "")
	r.write("During.md", "the user's")
	call := a.begin("Edit", "P.md")
	r.write("P.md", "# Risks\nmore\n")
	r.rm("Q.md")
	r.wantReport(call.finish() + waiting.finish())
	r.write("After.md", "the user's")
	a.bash(func() { r.write("A.md", linked["A.md"]) }) // only its time changes
	call = a.begin("mcp__notes__create", "")
	r.write("Made.md", "made")
	call.finish()
	r.wantTurns("go: created Made.md, edited P.md")
}

func TestOverlappingSessionsKeepTheirOwnChanges(t *testing.T) {
	r := newRig(t, linked)
	shell, edit := r.prompt("s1", "one").begin("Bash", ""), r.prompt("s2", "two").begin("Edit", "P.md")
	r.rm("Q.md")
	r.write("P.md", "# Dangers\n")
	r.wantReport(shell.finish(), "broke 1 link ", "Q.md is gone")
	r.wantReport(edit.finish(), "broke 1 link ", "Dangers")

	slow := r.prompt("s1", "slow").begin("Bash", "")
	r.write("Early.md", "slow's")
	r.prompt("s2", "quick").bash(func() { r.write("Middle.md", "quick's") })
	r.write("Late.md", "slow's too")
	slow.finish()
	r.wantTurns("quick: created Middle.md", "slow: created Early.md, created Late.md", "two: edited P.md", "one: deleted Q.md")
}

func TestARefusedOrFailedEditOwnsNothing(t *testing.T) {
	r := newRig(t, linked)
	r.prompt("s1", "refused").begin("Edit", "P.md")
	r.write("P.md", "the user's")
	failing := r.prompt("s2", "failed").begin("Edit", "Q.md")
	r.write("Q.md", "the user's")
	failing.send("PostToolUseFailure")
	r.prompt("s2", "shell").bash(func() { r.write("P.md", "the shell's") })
	r.wantTurns("shell: edited P.md")
	r.prompt("s1", "next")
	r.undo(0)
	r.wantFiles(files{"P.md": "the user's", "Q.md": "the user's", "A.md": linked["A.md"]})
}

func TestASubagentIsToldAndOutlivesStop(t *testing.T) {
	r := newRig(t, linked)
	a := r.prompt("s", "go")
	call := a.subagent("sub").begin("Bash", "")
	a.send("Stop")
	next := r.prompt("s", "next")
	r.rm("Q.md")
	call.send("PostToolUse")
	r.wantReport(next.send("PostToolBatch"))
	r.wantReport(call.send("PostToolBatch"), "Q.md is gone")

	call = call.begin("Bash", "")
	r.rm("P.md")
	call.send("SubagentStop")
	r.wantReport(next.send("PostToolBatch"), "P.md is gone")
	r.wantTurns("go: deleted P.md?, deleted Q.md")
}

func TestAnInterruptedCommandIsUncertain(t *testing.T) {
	r := newRig(t, linked)
	a := r.prompt("s", "go")
	a.edit("P.md", "top\n\n# Risks\n")
	a.begin("Bash", "")
	r.rm("Q.md")
	r.write("P.md", "top\n\n# Risks\nend\n")
	r.wantTurns("go: edited P.md?, deleted Q.md?")
	a.base.PromptID = "next"
	r.wantReport(a.send("UserPromptSubmit"), "Q.md is gone")
	r.write("A.md", "the user's")
	r.wantTurns("go: edited P.md?, deleted Q.md?")

	r.wantLeft(r.undo(1), files{"P.md": "name the file", "Q.md": "name the file"})
	r.wantFiles(files{"P.md": "# Risks\nend\n", "A.md": "the user's"})
	r.wantLeft(r.undo(1, "Q.md", "P.md"), nil)
	r.wantFiles(files{"P.md": "# Risks\n", "Q.md": "q\n", "A.md": "the user's"})
}

func TestAPromptInMidTurnInterruptsNothing(t *testing.T) {
	r := newRig(t, linked)
	a := r.prompt("s", "go")
	call := a.begin("Bash", "")
	a.base.Prompt = "and hurry"
	a.send("UserPromptSubmit")
	r.rm("Q.md")
	call.finish()
	r.wantTurns("go: deleted Q.md")
}

func TestACommandOfADeadAgentExpires(t *testing.T) {
	r := newRig(t, linked)
	r.prompt("s", "go").begin("Bash", "")
	r.running[0].started = time.Now().Add(-2 * toolLifetime)
	r.wantTurns()
	r.rm("Q.md")
	r.wantTurns()
}

func TestATurnGoesOnAfterARestart(t *testing.T) {
	r := newRig(t, linked)
	a := r.prompt("s", "go")
	a.edit("N.md", "new")
	call := a.begin("Bash", "")
	r.rm("P.md")
	r.restart()
	r.rm("Q.md")
	r.wantReport(call.finish(), "Q.md is gone")
	a.edit("A.md", "edited")
	r.wantTurns("go: edited A.md, created N.md, deleted P.md, deleted Q.md?")
}

func TestWhatTheUserTypedDuringACommandIsKept(t *testing.T) {
	const start, typed, both = "a\n\nb\n", "a typed\n\nb\n", "a typed\n\nB\n"
	for name, during := range map[string]func(r *rig){
		"saved, then changed": func(r *rig) { r.typeText("N.md", typed); r.save("N.md"); r.write("N.md", both) },
		"changed, then saved": func(r *rig) { r.write("N.md", "a\n\nB\n"); r.typeText("N.md", both); r.save("N.md") },
		"changed before the save was heard of": func(r *rig) {
			r.typeText("N.md", typed)
			r.write("N.md", both)
			r.vault.ClearUnsaved("N.md")
			r.Saved("N.md")
		},
		"still unsaved": func(r *rig) { r.write("N.md", "a\n\nB\n"); r.typeText("N.md", both) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, files{"N.md": start, "Early.md": "e", "Moved.md": "m"})
			r.typeText("Early.md", "typed before")
			r.prompt("s", "go").bash(func() {
				during(r)
				r.save("Early.md")
				r.write("Untitled.md", "")
				r.typeText("Untitled.md", "new")
				r.save("Untitled.md")
				r.typeText("Moved.md", "m typed")
				r.save("Moved.md")
				r.mv("Moved.md", "There.md")
			})
			r.wantTurns("go: edited N.md, moved There.md")
			r.wantLeft(r.undo(0), nil)
			r.wantFiles(files{"N.md": typed, "Early.md": "typed before", "Untitled.md": "new", "Moved.md": "m typed"})
		})
	}
}

func TestHooked(t *testing.T) {
	r := newRig(t, nil)
	a := r.prompt("s", "go")
	if !r.Hooked(7) || r.Hooked(8) {
		t.Error("the wrong agent is hooked")
	}
	if a.send("SessionEnd"); r.Hooked(7) || len(r.turns) > 0 {
		t.Error("an ended session is remembered")
	}
}
