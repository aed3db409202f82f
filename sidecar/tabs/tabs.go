// Package tabs gives agents the tools that list, open and save the files in
// Obsidian's tabs. To them a private file is one that does not exist.
package tabs

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"slices"
	"strings"

	"vaultlink/sidecar/editor"
	"vaultlink/sidecar/selection"
	"vaultlink/sidecar/tools"
	"vaultlink/sidecar/vault"
)

var (
	errNoFile    = errors.New("the vault has no such file that agents may see; check the path")
	errNotShared = errors.New("the user does not share which notes are open; `vaultlink config sharing on` changes that")
)

const fileSchema = `{"type":"object","properties":{"filePath":{"type":"string"}},"required":["filePath"]}`

// Tabs is one vault's open files.
type Tabs struct {
	Vault  *vault.Vault
	Editor *editor.Link
	// Sharing gives the setting of that name.
	Sharing func() bool
}

// Tools gives the editor's tools.
func (t Tabs) Tools() []tools.Tool {
	return []tools.Tool{
		{Name: "getOpenEditors", Description: "List the files that are open in Obsidian.", ReadOnly: true, ForModel: true, Run: t.list},
		{Name: "openFile", Description: "Show a file to the user in Obsidian, optionally with lines or text selected.", Schema: openSchema, ReadOnly: true, ForModel: true, Run: tools.Typed(t.open)},
		{Name: "checkDocumentDirty", Description: "Say whether a note has unsaved edits.", Schema: fileSchema, ReadOnly: true, Run: tools.Typed(t.dirty)},
		{Name: "saveDocument", Description: "Have Obsidian save a note's unsaved edits now.", Schema: fileSchema, Run: tools.Typed(t.save)},
	}
}

type listedTab struct {
	URI        string `json:"uri"`
	IsActive   bool   `json:"isActive"`
	Label      string `json:"label"`
	LanguageID string `json:"languageId"`
	IsDirty    bool   `json:"isDirty"`
}

func (t Tabs) list(context.Context, tools.Call) (tools.Result, error) {
	if !t.Sharing() {
		return tools.Result{}, errNotShared
	}
	open, err := t.openTabs()
	if err != nil {
		return tools.Result{}, err
	}
	listed, lines := []listedTab{}, []string{}
	for _, tab := range open {
		if t.Vault.Private(tab.Path) {
			continue
		}
		abs := t.Vault.Abs(tab.Path)
		listed = append(listed, listedTab{selection.FileURL(abs), tab.Active, path.Base(tab.Path), language(tab.Path), tab.Dirty})
		if tab.Active {
			abs += " (active)"
		}
		if tab.Dirty {
			abs += " (unsaved)"
		}
		lines = append(lines, abs)
	}
	return tools.Result{Value: map[string]any{"tabs": listed}, Text: cmp.Or(strings.Join(lines, "\n"), "No files are open.")}, nil
}

// openTabs gives the tabs that pass the path guard, under the paths that it gives them.
func (t Tabs) openTabs() (inside []editor.Tab, err error) {
	open, err := t.Editor.Tabs()
	for _, tab := range open {
		if rel, err := t.Vault.Rel(tab.Path); err == nil {
			tab.Path = rel
			inside = append(inside, tab)
		}
	}
	return inside, err
}

func language(file string) string {
	switch strings.ToLower(path.Ext(file)) {
	case ".md":
		return "markdown"
	case ".canvas":
		return "json"
	case ".base":
		return "yaml"
	}
	return "plaintext"
}

type fileRequest struct{ FilePath string }

// find gives the vault-relative path of a public file.
func (t Tabs) find(in fileRequest) (string, error) {
	rel, err := t.Vault.Rel(in.FilePath)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(t.Vault.Abs(rel)); err != nil || info.IsDir() || t.Vault.Private(rel) {
		return "", errNoFile
	}
	return rel, nil
}

func (t Tabs) dirty(_ context.Context, _ tools.Call, in fileRequest) (tools.Result, error) {
	rel, err := t.find(in)
	if err != nil {
		return tools.Result{}, err
	}
	open, err := t.openTabs()
	dirty := slices.ContainsFunc(open, func(tab editor.Tab) bool { return tab.Path == rel && tab.Dirty })
	return tools.Result{Value: map[string]any{"success": true, "filePath": t.Vault.Abs(rel), "isDirty": dirty, "isUntitled": false}}, err
}

func (t Tabs) save(ctx context.Context, _ tools.Call, in fileRequest) (tools.Result, error) {
	rel, err := t.find(in)
	if err != nil {
		return tools.Result{}, err
	}
	saved, err := t.Editor.Save(ctx, rel)
	message := "The note had no unsaved edits."
	if saved {
		message = "Obsidian saved the note."
	}
	return tools.Result{Value: map[string]any{"success": true, "filePath": t.Vault.Abs(rel), "saved": saved, "message": message}}, err
}
