package main

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vaultlink/sidecar/sidecartest"
	"vaultlink/sidecar/vault"
)

func TestProbesHaveTheirKnownAnswers(t *testing.T) {
	sidecartest.Home(t)
	given := sidecartest.Vault(t, map[string]string{"a.md": "---\nx: y\n---\nwords [[b]]\n```\n", "in/b.md": "", ".trash/c.md": ""})
	for from, hub := range map[string]string{"": "Shelf 0/Box 0/anchor anchor 0.md", given: "Copy 0/in/b.md"} {
		c, err := makeCorpus(t.Context(), filepath.Join(sidecartest.Vault(t, nil), "made"), from, 101)
		if err != nil {
			t.Fatal(err)
		}
		v := vault.Open(vault.Config{Root: c.root})
		defer v.Close()
		view, err := v.Disk(t.Context(), vault.Recent)
		if err != nil {
			t.Fatal(err)
		}
		if toTarget, toMoved := len(view.Backlinks(target)), len(view.Backlinks(moved)); toTarget != targetLinks+1 || toMoved != 101 || c.hub != hub {
			t.Errorf("from %q: %d and %d backlinks, hub %q", from, toTarget, toMoved, c.hub)
		}
		if text, _ := os.ReadFile(c.abs(c.ordinary)); c.word == "" || !strings.Contains(string(text), c.word) {
			t.Errorf("from %q: the word %q is not in %s", from, c.word, c.ordinary)
		}
	}
}

func TestTable(t *testing.T) {
	var out strings.Builder
	rows := []row{{name: "Start", unit: "ms", baseline: runTrue, budget: "4x"}, {name: "Edit", unit: "ms", baseline: marksmanEdit}}
	printTable(&out, []string{"events", "sweep"}, rows, [][]float64{{1234.5, 0.0456}, {2.54, math.NaN()}}, []float64{500, 0})
	want := "| Start | 1234 ms | 0.046 ms | `true`: 500 ms | 2.5x | 4x |\n| Edit | 2.5 ms | failed |  |  |  |\n"
	if !strings.Contains(out.String(), want) {
		t.Errorf("got\n%s", out.String())
	}
}
