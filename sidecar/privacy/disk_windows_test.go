package privacy

import (
	"path/filepath"
	"strings"
	"testing"

	"vaultlink/sidecar/sidecartest"
)

func TestWindowsSpellings(t *testing.T) {
	sidecartest.Home(t)
	root := sidecartest.Vault(t, map[string]string{"a/n.md": "", "b/n.md": ""})
	sidecartest.Write(t, root, ".claude/settings.json", deny("Read("+root+`\b\**)`))
	note := root + `\a\n.md`
	for _, path := range []string{
		note, strings.ToUpper(note), strings.ToLower(note), filepath.ToSlash(note),
		`\\?\` + note, note + "::$DATA", note + ". ", root + `\b\n.md`,
	} {
		if !File(path, withGlobs(root, "a/n.md")) {
			t.Errorf("%s is not private", path)
		}
	}
}
