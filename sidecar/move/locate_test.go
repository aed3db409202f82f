package move_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vaultlink/sidecar"
	"vaultlink/sidecar/move"
	"vaultlink/sidecar/sidecartest"
)

// A reading is what two paths come to in a vault.
type reading struct {
	vault    files
	from, to string
	want     files // nil if the vault stays as it is
	refusal  string
}

func checkReadings(t *testing.T, readings map[string]reading) {
	for name, c := range readings {
		t.Run(name, func(t *testing.T) {
			sidecartest.Home(t)
			root := sidecartest.Vault(t, c.vault)
			err := sidecar.Do(t.Context(), root, "move", move.Request{From: c.from, To: c.to}, nil)
			if (err != nil) != (c.refusal != "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
				t.Errorf("got %v, want %q", err, c.refusal)
			}
			if c.want == nil {
				c.want = c.vault
			}
			if diff := cmp.Diff(c.want, sidecartest.Files(t, root)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAFolderIsToldFromTheNoteOfItsName(t *testing.T) {
	both := files{"Proj.md": "", "Proj/a.md": "", "I.md": "[[Proj/a]] [[Proj]]"}
	afterMv := files{"Proj.md": "", "Work/a.md": "", "I.md": "[[Proj/a]] [[Proj]]"}
	mended := files{"Proj.md": "", "Work/a.md": "", "I.md": "[[Work/a]] [[Proj]]"}
	noteInside := files{"Work/Proj.md": "", "Work/a.md": "", "I.md": mended["I.md"]}
	checkReadings(t, map[string]reading{
		"the folder":             {vault: both, from: "Proj", to: "Work", want: mended},
		"the folder, by a slash": {vault: both, from: "Proj/", to: "Work", want: mended},
		"the note":               {vault: both, from: "Proj.md", to: "Work", want: files{"Work.md": "", "Proj/a.md": "", "I.md": "[[Proj/a]] [[Work]]"}},
		"a slash after a note":   {vault: both, from: "I/", to: "J", refusal: "no file or folder"},
		"either, after a mv":     {vault: afterMv, from: "Proj", to: "Work", refusal: `"Proj.md" for the note, or "Proj/"`},
		"either, after a mv into a folder": {vault: files{"Proj.md": "", "Work/Proj/a.md": "", "I.md": "[[Proj/a]]"},
			from: "Proj", to: "Work/", refusal: "for the note"},
		"the folder, after a mv": {vault: afterMv, from: "Proj/", to: "Work", want: mended},
		"the note, once mended":  {vault: mended, from: "Proj", to: "Work", want: noteInside},
		"the note, after a mv": {vault: files{"Work.md": "", "Work/a.md": "", "I.md": "[[Proj]]"},
			from: "Proj.md", to: "Work", want: files{"Work.md": "", "Work/a.md": "", "I.md": "[[Work]]"}},
	})
}

func TestAMistypedSourceIsNotTakenForTheFolderThatItWasSentInto(t *testing.T) {
	vault := files{"Archive/a.md": "", "I.md": "[[Proj/a]]"}
	checkReadings(t, map[string]reading{
		"mistyped":      {vault: vault, from: "Typo", to: "Archive/", refusal: "no file or folder"},
		"renamed by mv": {vault: vault, from: "Proj/", to: "Archive/", want: files{"Archive/a.md": "", "I.md": "[[Archive/a]]"}},
	})
}

func TestAnAttachmentChangesItsExtensionOnlyToAPlainOne(t *testing.T) {
	vault := files{"i.jpeg": "", "I.md": "![[i.jpeg]]"}
	named := func(name string) files { return files{name: "", "I.md": "![[" + name + "]]"} }
	checkReadings(t, map[string]reading{
		"a number":        {vault: vault, from: "i.jpeg", to: "Fig 1.2", want: named("Fig 1.2.jpeg")},
		"a word":          {vault: vault, from: "i.jpeg", to: "logo.dark", want: named("logo.dark.jpeg")},
		"an extension":    {vault: vault, from: "i.jpeg", to: "i.HEIC", want: named("i.HEIC")},
		"not media":       {vault: files{"i.docx": "", "I.md": "![[i.docx]]"}, from: "i.docx", to: "i.doc", want: named("i.doc")},
		"any, after a mv": {vault: files{"i.bin": "", "I.md": "![[i.dat]]"}, from: "i.dat", to: "i.bin", want: named("i.bin")},
	})
}
