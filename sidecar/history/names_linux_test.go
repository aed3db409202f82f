package history

import (
	"os"
	"testing"
)

// Other systems have no such names.
func TestANameThatIsNotUTF8ComesBackTheSame(t *testing.T) {
	before := files{"caf\xe9.md": "deleted", "th\xe9.md": "edited"}
	r := newRig(t, before)
	r.prompt("s", "go").bash(func() { r.rm("caf\xe9.md"); r.write("th\xe9.md", "changed") })
	r.wantLeft(r.undo(0), nil)
	for name, want := range before {
		if text, err := os.ReadFile(r.vault.Abs(name)); string(text) != want {
			t.Errorf("%q holds %q: %v", name, text, err)
		}
	}
}
