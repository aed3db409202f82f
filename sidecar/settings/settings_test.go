package settings_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
)

func set(root, name, value string) error {
	key, err := settings.FindKey(name)
	if err != nil {
		return err
	}
	return settings.Update(func(s *settings.Settings) error { return s.Set(root, key, value) })
}

func load(t *testing.T) settings.Settings {
	t.Helper()
	s, err := settings.Load()
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestEverySettingTakesBackWhatItShows(t *testing.T) {
	sidecartest.Home(t)
	root := sidecartest.Vault(t, nil)
	for name, value := range map[string]string{"private": "Journal/**\nPeople, close/**", "sharing": "off", "cap-total": "900", "diff-layout": "split"} {
		if err := set(root, name, value); err != nil {
			t.Fatal(err)
		}
		key, _ := settings.FindKey(name)
		if got := load(t).Get(root, key).Value; got != value {
			t.Errorf("%s is %q, want %q", name, got, value)
		}
	}
	before := load(t).Entries(root)
	for _, entry := range before {
		if err := set(root, entry.Name, entry.Value); err != nil {
			t.Error(err)
		}
	}
	if after := load(t).Entries(root); !slices.EqualFunc(before, after, func(a, b settings.Entry) bool { return a.Value == b.Value }) {
		t.Errorf("the values changed from %v to %v", before, after)
	}
	if info, _ := os.Stat(settings.Path()); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the file's mode is %v", info.Mode())
	}
}

func TestABadValueIsRefusedByName(t *testing.T) {
	sidecartest.Home(t)
	for name, value := range map[string]string{
		"port": "70000", "cap-total": "ten", "sharing": "maybe", "watch": "poll", "private": "[open", "lock-folder": "relative", "colour": "red",
	} {
		if err := set("/vault", name, value); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s = %s gave %v", name, value, err)
		}
	}
	if _, err := os.Stat(settings.Path()); err == nil {
		t.Error("a refused change was stored")
	}
}

func TestADamagedOrNewerFileIsReportedAndKept(t *testing.T) {
	for text, want := range map[string]string{
		``:                   "damaged",
		`{"version":1,"vaul`: "damaged",
		`{}`:                 "no version",
		`{"version":2}`:      "newer",
		`{"version":1,"vaults":{"/v":{"privat":["Journal"]}}}`: "privat",
		`{"version":1,"vaults":{"/v":{"sharing":"no"}}}`:       "damaged",
	} {
		home := sidecartest.Home(t)
		sidecartest.Write(t, home, ".vaultlink/settings.json", text)
		if _, err := settings.Load(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
		if set("/v", "sharing", "on") == nil {
			t.Errorf("%q was updated", text)
		}
		if kept, _ := os.ReadFile(settings.Path()); string(kept) != text {
			t.Errorf("%q became %q", text, kept)
		}
	}
}

func TestAFileSavedByNotepadOpens(t *testing.T) {
	home := sidecartest.Home(t)
	sidecartest.Write(t, home, ".vaultlink/settings.json", "\ufeff{\r\n\"version\": 1,\r\n\"vaults\": {\"/v\": {\"private\": [\"J\"]}}}")
	if got := load(t).Vault("/v"); !slices.Equal(got.Private, []string{"J"}) || !got.Sharing {
		t.Errorf("got %+v", got)
	}
}

func TestWritersAtOnceLoseNothing(t *testing.T) {
	sidecartest.Home(t)
	var writers sync.WaitGroup
	for i := range 12 {
		writers.Go(func() {
			if err := settings.UpdateVault(fmt.Sprint("/v", i), func(v *settings.Vault) { v.Enabled = true }); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if got := len(load(t).Vaults); got != 12 {
		t.Errorf("%d vaults were stored", got)
	}
}

func TestAMovedVaultKeepsItsPrivateGlobs(t *testing.T) {
	sidecartest.Home(t)
	old, other := sidecartest.Vault(t, nil), sidecartest.Vault(t, nil)
	if err := settings.UpdateVault(old, func(v *settings.Vault) { v.Enabled, v.Private = true, []string{"Journal/**"} }); err != nil {
		t.Fatal(err)
	}
	if got := load(t).Vault(other).Private; got != nil {
		t.Errorf("another vault got %q", got)
	}
	moved := filepath.Join(filepath.Dir(old), "renamed")
	if err := os.Rename(old, moved); err != nil {
		t.Fatal(err)
	}
	if got := load(t).Vault(moved); !slices.Equal(got.Private, []string{"Journal/**"}) || got.Enabled {
		t.Errorf("the moved vault got %+v", got)
	}
}

func TestAMovedVaultSharesNoMoreThanBefore(t *testing.T) {
	old, moved := filepath.Join(t.TempDir(), "Work"), filepath.Join(t.TempDir(), "Work")
	renamed := sidecartest.Vault(t, map[string]string{".config/plugins/vaultlink/main.js": ""})
	for _, left := range []settings.Vault{
		{Sharing: true, Paused: true},
		{Sharing: false},
		{Sharing: true, Review: true, LinkedFolders: []string{old}},
	} {
		s := settings.Settings{Vaults: map[string]settings.Vault{old: left}}
		for _, root := range []string{moved, renamed} {
			if got := s.Vault(root); got.Paused != left.Paused || got.Sharing != left.Sharing || got.Review != left.Review || got.LinkedFolders != nil {
				t.Errorf("%+v became %+v at %s", left, got, root)
			}
		}
		if got := s.Vault(moved + "2"); got.Paused || !got.Sharing || got.Review {
			t.Errorf("a vault of another name got %+v from a disabled one", got)
		}
	}
}

func TestLocateFindsTheInnermostVault(t *testing.T) {
	sidecartest.Home(t)
	outer := sidecartest.Vault(t, map[string]string{"a/n.md": "", "inner/.obsidian/app.json": "{}"})
	sidecartest.Write(t, outer+"2", "n.md", "")
	for path, want := range map[string]string{
		filepath.Join(outer, "a", "n.md"):            outer,
		filepath.Join(outer, "inner", "new", "x.md"): filepath.Join(outer, "inner"),
		filepath.Join(outer+"2", "n.md"):             "",
	} {
		if got, _ := load(t).Locate(path); got != want {
			t.Errorf("%s is in %q, want %q", path, got, want)
		}
	}
}

func TestWatchSeesAFileBeMadeAndReplaced(t *testing.T) {
	path := filepath.Join(sidecartest.Home(t), "not", "yet", "file")
	var seen atomic.Value
	err := settings.Watch(t.Context(), func() {
		data, _ := settings.ReadFile(path)
		seen.Store(string(data))
	}, path)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"one", "two", "three"} {
		if err := settings.WriteFile(path, []byte(text)); err != nil {
			t.Fatal(err)
		}
		sidecartest.Await(t, text, func() bool { return seen.Load() == text })
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(`{"version":1,"vaults":{"/v":{"private":["a/**"],"port":20001}}}`)
	f.Add(`{"version":1,"vaults":{"/v":null},"caps":null}`)
	f.Add(`{"version":1,"vaults":null}`)
	home := sidecartest.Home(f)
	f.Fuzz(func(t *testing.T, text string) {
		sidecartest.Write(t, home, ".vaultlink/settings.json", text)
		if _, err := settings.Load(); err != nil {
			return
		}
		// What loads can be stored, and loads again.
		if err := set("/v", "review", "on"); err != nil || !load(t).Vault("/v").Review {
			t.Errorf("the change was lost: %v", err)
		}
	})
}
