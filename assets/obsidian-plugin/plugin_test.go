package obsidianplugin

import (
	"encoding/json"
	"testing"

	"vaultlink/assets"
)

func TestManifestMatchesTheBinary(t *testing.T) {
	type manifest struct {
		ID, Version, MinAppVersion string
		IsDesktopOnly              bool
	}
	data, err := FS.ReadFile("manifest.json")
	if err != nil {
		t.Fatal(err)
	}
	var got manifest
	if err := json.Unmarshal(data, &got); err != nil {
		t.Fatal(err)
	}
	if want := (manifest{ID, assets.Version, "1.7.2", true}); got != want {
		t.Errorf("the manifest says %+v, want %+v", got, want)
	}
}
