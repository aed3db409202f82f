package history

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"vaultlink/sidecar/sidecartest"
)

// Whatever a turn's record holds, its undo spares the note that it has no checksum of.
func FuzzRecord(f *testing.F) {
	const (
		head = `{"format":1,"time":"2027-01-04T10:00:00Z","source":"agent","label":"x"}` + "\n"
		abc  = `"text":{"sha256":"ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad","offset":2,"size":3}`
	)
	f.Add(head + `{"before":{"path":"A.md","mode":420,` + abc + `},"call":"c"}` + "\n" + `{"ended":"c"}`)
	f.Add(head + `{"after":{"path":"Kept.md",` + abc + `}}` + "\n" + `{"before":{"path":"Kept.md",` + abc + `}}`)
	f.Add(head + `{"before":{"path":"d/B.md","disk":"../B.md"},"after":{"path":"Kept.md","private":true}}`)
	f.Add(head + `{"before":{"path":"Kept.md",` + abc + `},"after":{"path":"Kept.md","text":{"offset":-1,"size":-1}}}`)
	f.Fuzz(func(t *testing.T, record string) {
		r := newRig(t, files{"Kept.md": "kept"})
		sidecartest.Write(t, r.store.folder, "1.texts", "..abc")
		sidecartest.Write(t, r.store.folder, "1.jsonl", record)
		turns, err := r.Changes(t.Context(), ListRequest{})
		r.must(err)
		for _, turn := range turns {
			for _, change := range turn.Files {
				_, _ = r.Diff(t.Context(), DiffRequest{turn.ID, change.Path}) // it may refuse
			}
		}
		_, _ = r.Undo(t.Context(), UndoRequest{}) // and so may this
		beside, _ := filepath.Glob(filepath.Join(filepath.Dir(r.root), "*"))
		if now := sidecartest.Files(t, r.root); !slices.Contains(slices.Collect(maps.Values(now)), "kept") || len(beside) != 1 {
			t.Errorf("the vault is %q, in %q", now, beside)
		}
	})
}
