package diagnostics

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"vaultlink/graph/diagnose"
	"vaultlink/graph/note"
)

// fileReport is one file's part of an answer on the IDE socket.
type fileReport struct {
	URI         string  `json:"uri"`
	Diagnostics []entry `json:"diagnostics"`
}

type entry struct {
	Message  string            `json:"message"`
	Severity diagnose.Severity `json:"severity"`
	Range    note.Range        `json:"range"`
	Source   string            `json:"source"`
	Code     diagnose.Code     `json:"code,omitempty"`
}

const source = "vaultlink"

func entryOf(d diagnose.Diagnostic) entry {
	return entry{d.Message, d.Code.Severity(), d.Range, source, d.Code}
}

// remark is an entry that is about the answer, and no problem itself.
func remark(message string) entry {
	return entry{Message: message, Severity: diagnose.Info, Source: source}
}

// scheme starts a URI. Claude Code puts the raw path after it, and ignores a
// reply whose path is encoded.
const scheme = "file://"

// pathOf reads a file URI, raw or encoded, or a plain path.
func pathOf(uri string) string {
	path, isURI := strings.CutPrefix(uri, scheme)
	if !isURI {
		return uri
	}
	if drive := strings.TrimPrefix(path, "/"); filepath.VolumeName(drive) != "" {
		path = drive
	}
	if decoded, err := url.PathUnescape(path); err == nil && decoded != path && !exists(path) && exists(decoded) {
		return decoded
	}
	return path
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
