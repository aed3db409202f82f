package rewrite

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vaultlink/sidecar/sidecartest"
)

var (
	before = map[string]string{
		"Grows.md": "top\n[[a]]\nend\n", "Shrinks.md": "\ufeff[[a long name]]\r\n\xff", "Gone.md": "gone",
		"a.md": "moves", "case.md": "case", "Old/x.png": "image",
	}
	plan = []Step{
		Write("Grows.md", before["Grows.md"], "top\n[[New/Deep/b]]\nend\n"),
		Write("Shrinks.md", before["Shrinks.md"], "\ufeff[[b]]\r\n\xff"),
		Remove("Gone.md", "gone"),
		Write("a.md", "moves", "moved"),
		Rename("a.md", "New/Deep/b.md"),
		Rename("case.md", "Case.md"),
		Rename("Old", "Images"),
		Create("New/Made.md", "made", 0),
	}
	after = map[string]string{
		"Grows.md": "top\n[[New/Deep/b]]\nend\n", "Shrinks.md": "\ufeff[[b]]\r\n\xff",
		"New/Deep/b.md": "moved", "Case.md": "case", "Images/x.png": "image", "New/Made.md": "made",
	}
)

func newVault(t *testing.T) Vault {
	sidecartest.Home(t)
	return Vault{Root: sidecartest.Vault(t, before)}
}

func wantFiles(t *testing.T, v Vault, want map[string]string) {
	t.Helper()
	if diff := cmp.Diff(want, sidecartest.Files(t, v.Root)); diff != "" {
		t.Fatal(diff)
	}
}

// failingFrom makes the nth fault point fail, and all after it. Nothing is
// written once that happens, so it also stands for a killed process.
func failingFrom(v Vault, n int) Vault {
	v.fault = func() error {
		if n--; n < 0 {
			return syscall.ENOSPC
		}
		return nil
	}
	return v
}

func mustRecover(t *testing.T, v Vault) Leftovers {
	t.Helper()
	left, err := v.Recover(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(v.journalPath()); err == nil {
		t.Fatal("the journal is still there")
	}
	return left
}

func TestApply(t *testing.T) {
	v := newVault(t)
	if err := v.Apply(t.Context(), plan); err != nil {
		t.Fatal(err)
	}
	mustRecover(t, v)
	wantFiles(t, v, after)
}

func TestAFaultAtAnyStepIsRolledBackAtOnce(t *testing.T) {
	v := newVault(t)
	for n := 0; ; n++ {
		count := 0
		v.fault = func() error {
			if count++; count == n+1 {
				return syscall.ENOSPC
			}
			return nil
		}
		if err := v.Apply(t.Context(), plan); !errors.Is(err, syscall.ENOSPC) {
			break
		}
		wantFiles(t, v, before)
		if _, err := os.Stat(filepath.Join(v.Root, "New")); err == nil {
			t.Fatalf("fault %d left a folder", n)
		}
	}
	wantFiles(t, v, after)
}

func TestADeathAtAnyStepIsRolledBackEvenByRecoveriesThatDie(t *testing.T) {
	v := newVault(t)
	for n := 0; failingFrom(v, n).Apply(t.Context(), plan) != nil; n++ {
		for m := 0; ; m++ {
			left, err := failingFrom(v, m).Recover(t.Context())
			if len(left.Paths) > 0 {
				t.Fatalf("death %d, then %d: %s", n, m, left)
			}
			if err == nil {
				break
			}
		}
		wantFiles(t, v, before)
	}
	wantFiles(t, v, after)
}

func TestEditsAfterADeathAtAnyStepSurvive(t *testing.T) {
	for n := 0; ; n++ {
		v := newVault(t)
		if failingFrom(v, n).Apply(t.Context(), plan) == nil {
			return
		}
		for path, text := range sidecartest.Files(t, v.Root) {
			sidecartest.Write(t, v.Root, path, text+"\ntyped in "+path)
		}
		typed := sidecartest.Files(t, v.Root)
		_, _ = failingFrom(v, n%7).Recover(t.Context())
		mustRecover(t, v)
		texts := slices.Collect(maps.Values(sidecartest.Files(t, v.Root)))
		all := strings.Join(slices.AppendSeq(texts, maps.Values(sidecartest.Files(t, v.folder()))), "\n")
		for path := range typed {
			if !strings.Contains(strings.Join(texts, "\n"), "typed in "+path) {
				t.Fatalf("death %d lost what was typed in %s", n, path)
			}
		}
		for path, text := range before {
			if !strings.Contains(all, text) {
				t.Fatalf("death %d lost the text of %s", n, path)
			}
		}
	}
}

func TestRecoveryMergesOrNamesAnEditedNote(t *testing.T) {
	for typed, want := range map[string]string{
		"TOP\n[[New/Deep/b]]\nend\n":   "TOP\n[[a]]\nend\n",
		"top\n[[New/Deep/b]] !\nend\n": "top\n[[New/Deep/b]] !\nend\n",
	} {
		v := newVault(t)
		_ = failingFrom(v, 12).Apply(t.Context(), plan)
		sidecartest.Write(t, v.Root, "Grows.md", typed)
		left := mustRecover(t, v)
		if got := sidecartest.Files(t, v.Root)["Grows.md"]; got != want || slices.Contains(left.Paths, "Grows.md") != (typed == want) {
			t.Errorf("got %q and left %v; want %q", got, left.Paths, want)
		}
	}
}

func TestRefusedStepsChangeNothing(t *testing.T) {
	v := newVault(t)
	for step, want := range map[Step]error{
		Write("Gone.md", "stale", "x"):    ErrChanged,
		Write("Missing.md", "", "x"):      ErrChanged,
		Write("Old", "", "x"):             ErrChanged,
		Remove("Gone.md", "stale"):        ErrChanged,
		Rename("Missing.md", "Dir/x.md"):  ErrChanged,
		Rename("a.md", "Gone.md"):         ErrExists,
		Rename("a.md", "Old"):             ErrExists,
		Create("Gone.md", "gone", 0):      ErrExists,
		Create("../x.md", "x", 0):         ErrOutside,
		Rename("a.md", "Old/../../x.md"):  ErrOutside,
		Rename(".", "x"):                  ErrOutside,
		Create(v.Root+"/abs.md", "", 0o1): ErrOutside,
	} {
		if err := v.Apply(t.Context(), []Step{plan[0], step}); !errors.Is(err, want) {
			t.Errorf("%+v: got %v, want %v", step, err, want)
		}
		wantFiles(t, v, before)
	}
}

func TestARenameSparesAFileThatAppearsAtTheLastMoment(t *testing.T) {
	v := newVault(t)
	v.fault = func() error {
		if j, _ := v.loadJournal(); j != nil && j.current == 0 { // the step's check has passed
			sidecartest.Write(t, v.Root, "b.md", "new")
		}
		return nil
	}
	if err := v.Apply(t.Context(), []Step{Rename("a.md", "b.md")}); !errors.Is(err, ErrExists) {
		t.Errorf("got %v", err)
	}
	if got := sidecartest.Files(t, v.Root); got["a.md"] != "moves" || got["b.md"] != "new" {
		t.Errorf("got %q", got)
	}
}

func TestPlansTakeTurns(t *testing.T) {
	v := newVault(t)
	var plans sync.WaitGroup
	want := maps.Clone(before)
	for i := range 6 {
		name := strconv.Itoa(i) + ".md"
		want[name] = "x"
		plans.Go(func() {
			if err := v.Apply(t.Context(), []Step{Create("Shared.md", "x", 0), Rename("Shared.md", name)}); err != nil {
				t.Error(err)
			}
		})
	}
	plans.Wait()
	wantFiles(t, v, want)
}

func TestADamagedJournalIsKeptAndNamed(t *testing.T) {
	v := newVault(t)
	_ = failingFrom(v, 12).Apply(t.Context(), plan)
	data := sidecartest.Files(t, v.folder())["plan"]
	sidecartest.Write(t, v.folder(), "plan", strings.Replace(data, "top", "tap", 1))
	stopped := sidecartest.Files(t, v.Root)
	if err := v.Apply(t.Context(), plan); err == nil || !strings.Contains(err.Error(), v.journalPath()) {
		t.Errorf("got %v", err)
	}
	wantFiles(t, v, stopped)
}
