// Package sidecartest gives tests a scratch home and small vaults on disk.
package sidecartest

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

// Patience is how long a test waits for something that must happen.
const Patience = 60 * time.Second

// Home points the process at an empty home folder, clears the variables that
// lead to other folders of the user's, and returns the folder.
func Home(t testing.TB) string {
	t.Helper()
	home := tempDir(t)
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("APPDATA", filepath.Join(home, "AppData", "Roaming"))
	for _, name := range []string{
		"CLAUDE_CONFIG_DIR", "CLAUDE_PROJECT_DIR", "CLAUDE_CODE_SSE_PORT", "CLAUDE_PID", "CLAUDECODE",
		"VCODER_HOME", "VCODER_CONFIG_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "DBUS_SESSION_BUS_ADDRESS",
	} {
		t.Setenv(name, "") // has it restored afterwards
		if err := os.Unsetenv(name); err != nil {
			t.Fatal(err)
		}
	}
	return home
}

// Vault makes a vault of the files, and returns its real path.
func Vault(t testing.TB, files map[string]string) string {
	t.Helper()
	root := filepath.Join(tempDir(t), "vault")
	Write(t, root, ".obsidian/app.json", "{}")
	for path, text := range files {
		Write(t, root, path, text)
	}
	return root
}

// Write writes a file under root, making its folders.
func Write(t testing.TB, root, path, text string) {
	t.Helper()
	path = filepath.Join(root, filepath.FromSlash(path))
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// Await waits until the condition holds, and fails the test if it never does.
func Await(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// tempDir is t.TempDir without its failure when the folder cannot be removed:
// Windows keeps one until its last watcher has closed, and Wine at times longer.
func tempDir(t testing.TB) string {
	t.Helper()
	folder, err := os.MkdirTemp("", "vaultlink-test-")
	if err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		for try := 0; try < 100 && os.RemoveAll(folder) != nil; try++ {
			time.Sleep(10 * time.Millisecond)
		}
	})
	return folder
}
