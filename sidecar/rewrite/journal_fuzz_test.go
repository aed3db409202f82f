package rewrite

import (
	"crypto/sha256"
	"fmt"
	"os"
	"testing"

	"vaultlink/sidecar/sidecartest"
)

// The checksum is made to fit, or no change would get past it.
func FuzzJournal(f *testing.F) {
	sidecartest.Home(f)
	v := Vault{Root: sidecartest.Vault(f, nil)}
	if err := (&journal{vault: v, steps: plan}).save(); err != nil {
		f.Fatal(err)
	}
	saved, _ := os.ReadFile(v.journalPath())
	for _, current := range []string{"0000000003", "-000000001", "0000000099", "x"} {
		f.Add(current, saved[stepsStart:])
	}
	f.Fuzz(func(t *testing.T, current string, steps []byte) {
		data := fmt.Appendf(nil, "%s%s%s%s", heading, current, sha256.Sum256(steps), steps)
		if err := os.WriteFile(v.journalPath(), data, 0o600); err != nil {
			t.Fatal(err)
		}
		j, err := v.loadJournal()
		if (j == nil) == (err == nil) || j != nil && j.current >= len(j.steps) {
			t.Errorf("got %+v, %v", j, err)
		}
	})
}
