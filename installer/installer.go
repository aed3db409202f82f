// Package installer puts the two plugins in place, keeps them current, and
// removes all that vaultlink added. Its functions return, as said, sentences for
// the user about what they did, even when they also fail.
package installer

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"vaultlink/installer/autostart"
	"vaultlink/installer/receipt"
	"vaultlink/sidecar/agents"
	"vaultlink/sidecar/settings"
)

// touchedVaults holds the vaults that may contain our plugin.
const touchedVaults receipt.Book = "vaults"

const lockWait = 30 * time.Second

// job is one change to the machine. A step that fails does not stop the others.
type job struct {
	settings settings.Settings // as they were at the start
	said     []string
	faults   []error
}

// say tells the user a thing once, however many steps meet it.
func (j *job) say(format string, arguments ...any) {
	if sentence := fmt.Sprintf(format, arguments...); !slices.Contains(j.said, sentence) {
		j.said = append(j.said, sentence)
	}
}

// try notes a step's error, and says whether there was none.
func (j *job) try(err error) bool {
	if err != nil {
		j.faults = append(j.faults, err)
	}
	return err == nil
}

// perform runs a job, one at a time across processes.
func perform(work func(*job)) (said []string, err error) {
	if _, err := settings.Load(); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(settings.Dir(), 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	lock := flock.New(settings.Dir("install.lock"))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, fmt.Errorf("another vaultlink is installing (%w); try again", err)
	}
	defer lock.Close()
	receipt.Sweep()

	var j job
	if j.settings, err = settings.Load(); err != nil {
		return nil, err
	}
	work(&j)
	return j.said, errors.Join(j.faults...)
}

// Enable has the tray serve the vault at root, a real path, and installs or
// updates both plugins. A vault that cannot take the plugin, such as a read-only
// one, is enabled all the same, and the error says so.
func Enable(root string) (said []string, err error) {
	if !settings.IsFolder(root) {
		return nil, fmt.Errorf("there is no folder %s; reconnect its drive, or enable the vault where it is now", root)
	}
	return perform(func(j *job) {
		// The sidecar, which may start at once, makes the lock folders.
		for _, folder := range agents.LockFolders(j.settings) {
			j.try(receipt.Expect(folder))
		}
		if !j.try(settings.UpdateVault(root, func(v *settings.Vault) { v.Enabled = true })) {
			return
		}
		j.say("Enabled %s.", root)
		if globs := j.settings.Vault(root).Private; len(globs) > 0 {
			j.say("These stay private: %s", strings.Join(globs, ", "))
		}
		j.installObsidianPlugin(root)
		j.installClaudePlugins(true)
	})
}

// Disable undoes Enable, but keeps the vault's other settings and its history.
func Disable(root string) (said []string, err error) {
	return perform(func(j *job) {
		_, known := j.settings.Vaults[root]
		if known && !j.try(settings.UpdateVault(root, func(v *settings.Vault) { v.Enabled, v.EditorSeen = false, false })) {
			return
		}
		j.say("Disabled %s.", root)
		j.removeObsidianPlugin(root)
		if !slices.ContainsFunc(EnabledVaults(j.settings), func(other string) bool { return other != root }) {
			j.removeClaudePlugins()
		}
	})
}

// Mend brings what is installed up to this binary's version and location.
func Mend() error {
	_, err := perform(func(j *job) {
		if autostart.Stale() {
			j.try(autostart.Set(true))
		}
		j.mendPlugins()
	})
	return err
}

func (j *job) mendPlugins() {
	roots := EnabledVaults(j.settings)
	if len(roots) == 0 {
		return
	}
	for _, root := range roots {
		j.mendObsidianPlugin(root)
	}
	// The tray may lack the CLAUDE_CONFIG_DIR of the shell that enabled a vault.
	j.installClaudePlugins(len(claudePlugins.Paths()) == 0)
}

// EnabledVaults lists the roots of the enabled vaults, in order.
func EnabledVaults(s settings.Settings) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.Vaults)), func(root string) bool { return !s.Vaults[root].Enabled })
}
