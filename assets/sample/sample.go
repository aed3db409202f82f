// Package sample holds the small vault that the demo serves.
package sample

import (
	"embed"
	"io/fs"
)

// The passage that the demo selects. Lines count from 1.
const (
	Note      = "Projects/Drip irrigation.md"
	FirstLine = 14
	LastLine  = 17
)

//go:embed all:vault
var embedded embed.FS

// FS is the vault's root.
var FS fs.FS = vaultRoot{}

// vaultRoot does what fs.Sub does, with no work at start-up.
type vaultRoot struct{}

func (vaultRoot) Open(name string) (fs.File, error) {
	root, err := fs.Sub(embedded, "vault")
	if err != nil {
		return nil, err
	}
	return root.Open(name)
}
