package history

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"vaultlink/sidecar/rewrite"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
)

// threeTurns makes turn n change n.md and also.md.
func threeTurns(t *testing.T) *rig {
	r := newRig(t, files{"1.md": "old 1", "2.md": "old 2", "3.md": "old 3"})
	for n := 1; n <= 3; n++ {
		r.prompt("s", fmt.Sprint(n)).bash(func() { r.rm(fmt.Sprint(n, ".md")); r.write("also.md", fmt.Sprint(n)) })
	}
	return r
}

func (r *rig) spoil(name, old, spoiled string) {
	text := sidecartest.Files(r.t, r.store.folder)[name]
	sidecartest.Write(r.t, r.store.folder, name, strings.Replace(text, old, spoiled, 1))
}

func (r *rig) age(id int, by time.Duration) {
	r.must(os.Chtimes(r.store.path(id, stepsFile), time.Time{}, time.Now().Add(-by)))
}

func TestADamagedEntryCostsOnlyItself(t *testing.T) {
	r := threeTurns(t)
	r.spoil("1.jsonl", `{"format"`, "\x00")
	r.spoil("2.jsonl", `"path":"also.md"`, `"pa`)
	r.spoil("3.texts", "old 3", "odd 3")
	sidecartest.Write(t, r.store.folder, "4.jsonl", "")
	r.wantTurns(":  (damaged)", "3: deleted 3.md, edited also.md", "2: deleted 2.md (damaged)", ": deleted 1.md, created also.md (damaged)")
	if _, err := r.Undo(t.Context(), UndoRequest{}); err == nil {
		t.Error("the last turn is damaged, and another was undone in its place")
	}
	r.wantLeft(r.undo(3), files{"3.md": "damaged"})
	if !r.undo(2).Damaged {
		t.Error("the damage is not told")
	}
	r.undo(1, "1.md")
	r.wantFiles(files{"1.md": "old 1", "2.md": "old 2", "also.md": "2"})
}

func TestANewerFormatIsLeftAlone(t *testing.T) {
	r := threeTurns(t)
	r.spoil("3.jsonl", `"format":1`, `"format":2`)
	if _, err := r.Undo(t.Context(), UndoRequest{}); err == nil || !strings.Contains(err.Error(), "newer") {
		t.Errorf("got %v", err)
	}
	r.wantFiles(files{"also.md": "3"})
}

func TestFormatOneIsStillRead(t *testing.T) {
	r := newRig(t, nil)
	sidecartest.Write(t, r.store.folder, "1.texts", "..abc")
	sidecartest.Write(t, r.store.folder, "1.jsonl", `{"format":1,"time":"2027-01-04T10:00:00Z","source":"agent","label":"old"}
{"before":{"path":"A.md","mode":420,"text":{"sha256":"ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad","offset":2,"size":3}},"call":"c"}
{"ended":"c"}`)
	r.undo(0)
	r.wantFiles(files{"A.md": "abc"})
}

func TestHistoryIsBoundedByAgeAndNeverReusesAnID(t *testing.T) {
	r := threeTurns(t)
	const month = 31 * 24 * time.Hour
	r.age(1, month)
	r.age(3, month) // as if the clock had been set back
	r.wantTurns("3: deleted 3.md, edited also.md", "2: deleted 2.md, edited also.md")
	r.store.now = func() time.Time { return time.Now().Add(12 * month) }
	r.wantTurns("3: deleted 3.md, edited also.md", "2: deleted 2.md, edited also.md")
	r.age(2, -12*month) // written while the clock was ahead
	r.wantTurns("2: deleted 2.md, edited also.md")
	r.age(2, month)
	r.wantTurns()
	r.prompt("s", "4").edit("also.md", "4")
	if turn := r.undo(0).Turn; turn != 4 {
		t.Errorf("the next turn is %d", turn)
	}
}

func TestTurnsOfAnotherProcessAreNumberedAroundAndGoneOnWith(t *testing.T) {
	r := threeTurns(t)
	other := storeOf(r.root)
	for _, prompt := range []string{"4", "5"} {
		made := step{After: &version{Path: prompt + ".png"}}
		r.must(other.add(&turn{header: header{Source: ByAgent, Label: prompt, Session: "s", Prompt: prompt}}, entry{Steps: []step{made}}))
	}
	r.prompt("s", "6").edit("also.md", "6")
	r.prompt("s", "4").edit("4.md", "4")
	r.wantTurns("6: edited also.md", "5: created 5.png", "4: created 4.md, created 4.png",
		"3: deleted 3.md, edited also.md", "2: deleted 2.md, edited also.md", "1: deleted 1.md, created also.md")
}

func TestATurnGoesOnAfterTheHistoryIsDeleted(t *testing.T) {
	r := newRig(t, files{"A.md": "0"})
	a := r.prompt("s", "go")
	a.edit("A.md", "1")
	a.edit("A.md", "2")
	r.must(os.RemoveAll(r.store.folder))
	r.prompt("other", "takes its number").edit("B.md", "b")
	a.edit("A.md", "1")
	r.wantTurns("go: edited A.md", "takes its number: created B.md")
	r.undo(0)
	r.wantFiles(files{"A.md": "2", "B.md": "b"})
}

func TestHistoryIsBoundedBySizeAndGrowsWithWhatChanged(t *testing.T) {
	r := newRig(t, files{"Untouched.md": strings.Repeat("u", 500_000), "A.md": ""})
	r.settings.HistoryMB = 1
	r.prompt("s", "small").edit("A.md", "a")
	if size := len(fmt.Sprint(sidecartest.Files(t, r.store.folder))); size > 1000 {
		t.Errorf("a small turn takes %d bytes", size)
	}
	r.prompt("s", "large").edit("B.md", strings.Repeat("b", 600_000))
	r.wantTurns("large: created B.md", "small: edited A.md")
	r.prompt("s", "huge").edit("B.md", strings.Repeat("c", 600_000))
	r.wantTurns("huge: edited B.md")
}

func TestWhatCannotBeWrittenIsKeptUntilItCan(t *testing.T) {
	r := newRig(t, linked)
	a := r.prompt("s", "go")
	a.edit("P.md", "# Risks\nmore")
	texts := r.store.path(1, textsFile)
	r.must(os.Rename(texts, texts+".away"))
	r.must(os.Mkdir(texts, 0o700))
	r.wantReport(a.bash(func() { r.rm("Q.md") }), "Q.md is gone")
	if _, err := r.Undo(t.Context(), UndoRequest{}); err == nil || !strings.Contains(err.Error(), "make room") {
		t.Errorf("got %v", err)
	}
	r.must(os.Remove(texts))
	r.must(os.Rename(texts+".away", texts))
	r.undo(0)
	r.wantFiles(linked)
}

// The journal is put back as a kill would leave it, with or without the turn's record.
func TestAKilledMoveStandsOnlyIfItWasRecorded(t *testing.T) {
	for _, recorded := range []bool{true, false} {
		r := newRig(t, files{"A.md": "a"})
		plan, folder := []rewrite.Step{rewrite.Rename("A.md", "B.md")}, settings.Dir("journal", settings.VaultID(r.root))
		var journal []byte
		r.must(r.disk(func(id string) {
			journal, _ = os.ReadFile(filepath.Join(folder, "plan"))
			r.recordPlan(t.Context(), &turn{header: header{Source: ByMove, Label: "move"}}, plan, id)
		}).Apply(t.Context(), plan))
		sidecartest.Write(t, folder, "plan", string(journal))
		if !recorded {
			sidecartest.Write(t, r.store.folder, "1.jsonl", "")
		}
		_, err := r.Recover(t.Context())
		if r.must(err); recorded {
			r.wantFiles(files{"B.md": "a"})
			r.wantTurns("move: moved B.md")
		} else {
			r.wantFiles(files{"A.md": "a"})
			r.wantTurns()
		}
	}
}
