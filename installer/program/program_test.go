package program

import (
	"path/filepath"
	"strings"
	"testing"

	"vaultlink/sidecar/sidecartest"
)

func runAs(t *testing.T, path string) {
	self := Self
	Self = func() (string, error) { return path, nil }
	t.Cleanup(func() { Self = self })
}

func TestEitherWindowsProgramFindsTheOther(t *testing.T) {
	folder := t.TempDir()
	console, tray := filepath.Join(folder, consoleName), filepath.Join(folder, trayName)
	want := func(self, wantConsole, wantTray string) {
		t.Helper()
		runAs(t, self)
		gotConsole, _ := Console()
		if gotTray, _ := Tray(); gotConsole != wantConsole || gotTray != wantTray {
			t.Errorf("%s gives %s and %s", self, gotConsole, gotTray)
		}
	}
	sidecartest.Write(t, folder, consoleName, "")
	want(console, console, console) // as after `go install`
	sidecartest.Write(t, folder, trayName, "")
	want(console, console, tray)
	want(tray, console, tray)
}

func TestATemporaryBinaryIsNotLasting(t *testing.T) {
	for path, lasting := range map[string]bool{
		"/tmp/go-build123/b001/exe/vaultlink":                           false,
		"/cache/ab/" + strings.Repeat("ab", 32) + "-d/vaultlink":        false,
		"/private/T/AppTranslocation/1/d/vaultlink.app/MacOS/vaultlink": false,
		"/home/me/go/bin/vaultlink":                                     true,
		"/opt/my apps-d/vaultlink":                                      true,
	} {
		runAs(t, path)
		if _, err := Lasting(); (err == nil) != lasting {
			t.Errorf("%s: %v", path, err)
		}
	}
}
