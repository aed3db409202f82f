package tray

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"vaultlink/installer/autostart"
	"vaultlink/tray/host"
	"vaultlink/tray/menu"
	"vaultlink/tray/overview"
	"vaultlink/tray/supervisor"
)

// rewriteTime is how long a file may look damaged because another program has
// emptied it, and has not yet written it again.
const rewriteTime = 300 * time.Millisecond

// view computes the menu whenever its sources change, and acts on clicks.
type view struct {
	*tray
	changed changes
	alarms  alarms
	awaited sync.Map // the vaults of foreground sidecars

	mu            sync.Mutex
	message, line string // see menu.State
}

func newView(t *tray) *view { return &view{tray: t, alarms: alarms{}} }

// first starts watching, and gives the first menu.
func (v *view) first(ctx context.Context) menu.Menu {
	v.changed = v.watch(ctx, append(overview.Sources(), autostart.Sources()...)...)
	return v.look(ctx)
}

// follow draws each later menu, until ctx ends.
func (v *view) follow(ctx context.Context, draw func(menu.Menu)) {
	for awaitChange(ctx, v.changed) {
		draw(v.look(ctx))
	}
}

func (v *view) look(ctx context.Context) menu.Menu {
	all := v.read()
	if len(all.Problems) > 0 {
		time.Sleep(rewriteTime)
		all = v.read()
	}
	for _, alarm := range v.alarms.fresh(all, time.Now()) {
		go v.notify(alarm.vault, alarm.text)
	}
	for _, vault := range all.Vaults {
		if vault.PID != 0 && !vault.Enabled {
			go v.awaitEnd(ctx, vault.Path)
		}
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	return menu.Build(menu.State{Overview: all, StartAtLogin: autostart.Enabled(), Message: v.message, Line: v.line, Demo: v.Only != ""})
}

func (v *view) read() overview.Overview {
	all, err := overview.Read()
	if v.Only != "" {
		return overview.Overview{Vaults: slices.DeleteFunc(all.Vaults, func(vault overview.Vault) bool { return vault.Path != v.Only })}
	}
	if err != nil {
		all.Problems = append(all.Problems, err.Error())
	}
	return all
}

// awaitEnd notices the death of a sidecar that nothing will restart, which
// changes no file.
func (v *view) awaitEnd(ctx context.Context, root string) {
	if _, already := v.awaited.LoadOrStore(root, true); !already {
		supervisor.AwaitVault(ctx, root)
		v.awaited.Delete(root)
		v.changed.poke()
	}
}

// setMessage puts text in the menu, where it stays until the next click.
func (v *view) setMessage(message, line string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.message, v.line = message, line
	v.changed.poke()
}

// notify tells the desktop, the terminal and the log. The vault may be "".
func (v *view) notify(vault, text string) {
	title, text := "vaultlink", overview.OneLine(text)
	if vault != "" {
		title += ": " + overview.OneLine(vault)
	}
	v.say(strings.TrimPrefix(title+": "+text, "vaultlink: "))
	if err := host.Notify(title, text); err != nil {
		v.log.Warn("cannot notify", "error", err)
	}
}
