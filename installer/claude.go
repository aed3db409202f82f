package installer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	claudeplugin "vaultlink/assets/claude-plugin"
	"vaultlink/installer/program"
	"vaultlink/installer/receipt"
	"vaultlink/sidecar/settings"
)

// claudePlugins holds each folder that has the Claude Code plugin. There can be
// several, as CLAUDE_CONFIG_DIR may differ from one shell to the next.
const claudePlugins receipt.Book = "claude"

// ClaudePluginFolder is where a Claude Code with this environment loads the plugin from.
func ClaudePluginFolder() string {
	home, _ := os.UserHomeDir() // settings.Load reports a missing home
	config, _ := filepath.Abs(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude")))
	return filepath.Join(config, "skills", claudeplugin.Name)
}

// CheckClaudePlugin says what is wrong with the plugin in folder.
func CheckClaudePlugin(folder string) error {
	if !isOurClaudePlugin(folder) {
		return fmt.Errorf("it is not installed in %s", folder)
	}
	_, target, err := hookProgram()
	if err != nil {
		return err
	}
	if _, err := os.Stat(target); err != nil || len(staleFiles(folder, target)) > 0 {
		return fmt.Errorf("the one in %s is damaged, or belongs to another version or copy of vaultlink", folder)
	}
	return nil
}

// copyPath is where a temporary binary is kept for the plugin to run.
func copyPath(self string) string { return settings.Dir("bin", "vaultlink"+filepath.Ext(self)) }

// hookProgram gives this binary, and the one that the plugin should name.
func hookProgram() (self, target string, err error) {
	self, err = program.Console()
	if err == nil && program.Temporary(self) {
		return self, copyPath(self), nil
	}
	return self, self, err
}

func staleFiles(folder, target string) map[string][]byte {
	files := claudeplugin.Files(target)
	maps.DeleteFunc(files, func(name string, want []byte) bool {
		have, _ := os.ReadFile(filepath.Join(folder, name))
		return bytes.Equal(have, want)
	})
	return files
}

func isOurClaudePlugin(folder string) bool {
	var manifest struct{ Name string }
	data, _ := os.ReadFile(filepath.Join(folder, ".claude-plugin", "plugin.json"))
	return json.Unmarshal(data, &manifest) == nil && manifest.Name == claudeplugin.Name
}

// claudePluginFolders lists the recorded folders and, if asked, this environment's.
func claudePluginFolders(withHere bool) []string {
	folders := claudePlugins.Paths()
	if here := ClaudePluginFolder(); withHere && !slices.Contains(folders, here) {
		folders = append(folders, here)
	}
	return folders
}

func (j *job) installClaudePlugins(withHere bool) {
	for _, folder := range claudePluginFolders(withHere) {
		if err := j.writeClaudePlugin(folder); err != nil {
			j.try(fmt.Errorf("the vault is enabled, but the Claude Code plugin is not installed: %w", err))
		}
	}
}

func (j *job) writeClaudePlugin(folder string) error {
	if entries, _ := os.ReadDir(folder); len(entries) > 0 && !claudePlugins.Has(folder) && !isOurClaudePlugin(folder) {
		return fmt.Errorf("%s holds something else; rename that folder, and enable the vault again", folder)
	}
	self, target, err := hookProgram()
	if err != nil {
		return err
	}
	if target != self {
		if err := copyProgram(self, target); err != nil {
			return err
		}
		j.say("This binary is temporary, so Claude Code will run a copy of it, %s.", target)
	}
	if err := claudePlugins.Add(folder); err != nil {
		return err
	}
	files := staleFiles(folder, target)
	for name, data := range files {
		if err := receipt.WriteFile(filepath.Join(folder, name), data); err != nil {
			return err
		}
	}
	if len(files) > 0 {
		j.say("Installed the Claude Code plugin in %s; new conversations load it.", folder)
	}
	return nil
}

func copyProgram(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if old, _ := os.ReadFile(to); !bytes.Equal(old, data) {
		settings.RemoveDrafts(to)
		if err := settings.WriteFile(to, data); err != nil {
			return err
		}
	}
	return os.Chmod(to, 0o700)
}

func (j *job) removeClaudePlugins() {
	for _, folder := range claudePluginFolders(isOurClaudePlugin(ClaudePluginFolder())) {
		if err := removeClaudePlugin(folder); err != nil {
			j.try(fmt.Errorf("cannot remove the Claude Code plugin: %w", err))
			continue
		}
		claudePlugins.Drop(folder)
		j.say("Removed the Claude Code plugin from %s.", folder)
	}
}

func removeClaudePlugin(folder string) error {
	var faults []error
	for name := range claudeplugin.Files("") {
		faults = append(faults, receipt.RemoveFile(filepath.Join(folder, name)))
	}
	return errors.Join(faults...)
}
