package review

import (
	"errors"
	"io/fs"
	"os"
	"sync"
	"unicode/utf8"

	"vaultlink/sidecar/privacy"
	"vaultlink/sidecar/vault"
)

// maxText is the size in bytes of the largest note or proposal. Even if JSON
// escapes every byte, it fits in one message from the plugin.
const maxText = 8 << 20

var (
	errTooLarge = errors.New("a review takes at most 8 MiB of text; answer in the terminal")
	errNotText  = errors.New("that is no readable file of UTF-8 text, so it is not reviewed in Obsidian")
)

// Why a review can't be accepted.
const (
	hasUnsavedEdits = "This note has edits of yours that the agent has not seen, and accepting would overwrite them. Undo them, or reject and ask again."
	changedOnDisk   = "This note has changed since the agent proposed the edit, and accepting would overwrite that. Reject, and ask again."
)

// An original is a file as it was when its review began.
type original struct {
	vault  *vault.Vault
	path   string
	abs    string
	exists bool
	text   string

	mu      sync.Mutex
	seen    fs.FileInfo // when the file was last compared
	changed bool
}

func readOriginal(v *vault.Vault, path string) (*original, error) {
	o := &original{vault: v, path: path, abs: v.Abs(path)}
	var err error
	o.text, o.exists, err = o.read()
	return o, err
}

func (o *original) read() (text string, exists bool, err error) {
	text, err = privacy.ReadRegular(o.abs, maxText+1)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", false, nil
	case len(text) > maxText:
		return "", true, errTooLarge
	case err != nil || !utf8.ValidString(text):
		return "", true, errNotText
	}
	return text, true, nil
}

// obstacle says why the review can't be accepted now, or gives "". Unless it
// must be sure, it trusts a file whose size and time are the same.
func (o *original) obstacle(sure bool) string {
	if text, unsaved := o.vault.Unsaved(o.path); unsaved && asEdited(text) != asEdited(o.text) {
		return hasUnsavedEdits
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	info, _ := os.Stat(o.abs) // read meets the same error
	if sure || info == nil || o.seen == nil || info.Size() != o.seen.Size() || !info.ModTime().Equal(o.seen.ModTime()) {
		text, exists, err := o.read()
		o.seen, o.changed = info, err != nil || exists != o.exists || text != o.text
	}
	if o.changed {
		return changedOnDisk
	}
	return ""
}
