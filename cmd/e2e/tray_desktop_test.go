//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/godbus/dbus/v5"

	"vaultlink/sidecar/control"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
)

const (
	watcherName = "org.kde.StatusNotifierWatcher"
	noticesName = "org.freedesktop.Notifications"
	// With no service folder, the bus can start nothing that is installed here.
	busConfig = `<busconfig><type>session</type><listen>unix:dir=%s</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`
)

// A desktop is a world with a private session bus, on which it plays the panel
// and the notification server. Its clipboard and its opener write to files.
type desktop struct {
	*world
	daemon *process
	bus    *dbus.Conn

	mu            sync.Mutex
	icon          string // the bus name of the last tray to register
	registrations int
	notices       []string
}

// withoutBus gives the world an address at which no bus listens.
func withoutBus(w *world) *world {
	return w.with("DBUS_SESSION_BUS_ADDRESS=unix:path=" + filepath.Join(w.tmp, "no-bus"))
}

func newDesktop(w *world) *desktop {
	t := w.t
	t.Helper()
	config := filepath.Join(w.tmp, "bus.conf")
	must(t, os.WriteFile(config, fmt.Appendf(nil, busConfig, w.tmp), 0o600))
	d := &desktop{daemon: spawn(t, w.command(need(t, "dbus-daemon"), "--nofork", "--print-address", "--config-file="+config))}
	await(t, "the bus", func() bool { return strings.HasSuffix(d.daemon.stdout.String(), "\n") })
	address := strings.TrimSpace(d.daemon.stdout.String())
	d.world = w.with("DBUS_SESSION_BUS_ADDRESS=" + address)
	var err error
	d.bus, err = dbus.Connect(address)
	must(t, err)
	t.Cleanup(func() { d.bus.Close() })
	must(t, d.bus.ExportMethodTable(map[string]any{"RegisterStatusNotifierItem": d.register}, "/StatusNotifierWatcher", watcherName))
	must(t, d.bus.ExportMethodTable(map[string]any{"Notify": d.notify}, "/org/freedesktop/Notifications", noticesName))
	d.own(noticesName)
	d.own(watcherName)
	fakeProgram(w, "xclip", `cat > "$HOME/clipboard"`)
	fakeProgram(w, "xdg-open", `printf '%s\n' "$1" >> "$HOME/opened"`)
	return d
}

// fakeProgram puts a shell script first on the world's PATH.
func fakeProgram(w *world, name, script string) {
	w.t.Helper()
	path := filepath.Join(filepath.Dir(w.home), "bin", name)
	must(w.t, os.WriteFile(path+".new", []byte("#!/bin/sh\n"+script+"\n"), 0o700))
	must(w.t, os.Rename(path+".new", path)) // it may replace a link to a real agent
}

func (d *desktop) own(name string) {
	_, err := d.bus.RequestName(name, dbus.NameFlagDoNotQueue)
	must(d.t, err)
}

func (d *desktop) stopPanel() {
	_, err := d.bus.ReleaseName(watcherName)
	must(d.t, err)
}

func (d *desktop) register(sender dbus.Sender, _ string) *dbus.Error {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.icon = string(sender)
	d.registrations++
	return nil
}

func (d *desktop) registered() (icon string, times int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.icon, d.registrations
}

func (d *desktop) notify(_ string, _ uint32, _, title, body string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.notices = append(d.notices, title+"\n"+body)
	return 1, nil
}

// notified waits for a notification that holds the text, and gives all that do.
func (d *desktop) notified(text string) (matches []string) {
	d.t.Helper()
	await(d.t, "a notification of "+text, func() bool {
		d.mu.Lock()
		defer d.mu.Unlock()
		matches = slices.DeleteFunc(slices.Clone(d.notices), func(notice string) bool { return !strings.Contains(notice, text) })
		return len(matches) > 0
	})
	return matches
}

// written waits for the fake clipboard or opener to get the text, and gives all it got.
func (d *desktop) written(file, text string) (all string) {
	d.t.Helper()
	await(d.t, text+" in "+file, func() bool {
		data, _ := os.ReadFile(filepath.Join(d.home, file))
		all = string(data)
		return strings.Contains(all, text)
	})
	return all
}

type menuNode struct {
	ID         int32
	Properties map[string]dbus.Variant
	Children   []dbus.Variant
}

// menu gives the visible rows by path, as in "● Work: ready > [x] Enabled".
func (d *desktop) menu() map[string]menuNode {
	icon, _ := d.registered()
	rows := map[string]menuNode{}
	if icon == "" {
		return rows
	}
	var revision uint32
	var root menuNode
	call := d.bus.Object(icon, "/StatusNotifierItem/menu").Call("com.canonical.dbusmenu.GetLayout", 0, 0, -1, []string{})
	if call.Store(&revision, &root) == nil {
		d.collect(rows, "", root)
	}
	return rows
}

func (d *desktop) collect(rows map[string]menuNode, path string, parent menuNode) {
	for _, child := range parent.Children {
		var node menuNode
		must(d.t, dbus.Store([]any{child.Value()}, &node))
		if node.Properties["visible"].Value() == false {
			continue
		}
		label := regexp.MustCompile(`_(.)`).ReplaceAllString(node.Properties["label"].Value().(string), "$1") // as a panel does
		if node.Properties["toggle-type"].Value() == "checkmark" {
			label = map[any]string{int32(0): "[ ] ", int32(1): "[x] "}[node.Properties["toggle-state"].Value()] + label
		}
		rows[path+label] = node
		d.collect(rows, path+label+" > ", node)
	}
}

// shows waits for a row.
func (d *desktop) shows(path string) (node menuNode) {
	d.t.Helper()
	var rows map[string]menuNode
	if !within(sidecartest.Patience, func() bool { rows = d.menu(); node = rows[path]; return node.ID != 0 }) {
		d.t.Fatalf("the menu lacks %q:\n%s", path, strings.Join(slices.Sorted(maps.Keys(rows)), "\n"))
	}
	return node
}

func (d *desktop) click(path string) {
	d.t.Helper()
	await(d.t, path+" to be enabled", func() bool { return d.shows(path).Properties["enabled"].Value() == true })
	icon, _ := d.registered()
	// Quit may leave the bus before it replies.
	d.bus.Object(icon, "/StatusNotifierItem/menu").Call("com.canonical.dbusmenu.Event", 0, d.shows(path).ID, "clicked", dbus.MakeVariant(0), uint32(0))
}

func (d *desktop) pixels() string {
	icon, _ := d.registered()
	value, err := d.bus.Object(icon, "/StatusNotifierItem").GetProperty("org.kde.StatusNotifierItem.IconPixmap")
	must(d.t, err)
	return fmt.Sprint(value.Value())
}

// namedVault makes a vault of one note at a path under the home folder.
func namedVault(w *world, path string) string {
	root := filepath.Join(w.home, path)
	sidecartest.Write(w.t, root, ".obsidian/app.json", "{}")
	sidecartest.Write(w.t, root, "A.md", "text\n")
	return root
}

// listVaults writes Obsidian's list.
func listVaults(w *world, roots ...string) {
	vaults := object{}
	for i, root := range roots {
		vaults[fmt.Sprint(i)] = object{"path": root}
	}
	data, err := json.Marshal(object{"vaults": vaults})
	must(w.t, err)
	must(w.t, settings.WriteFile(filepath.Join(w.home, ".config/obsidian/obsidian.json"), data))
}

// statusOf gives what `status` says of a vault; zero if nothing.
func statusOf(w *world, root string) control.Status {
	w.t.Helper()
	var all struct{ Vaults []control.Status }
	must(w.t, json.Unmarshal([]byte(w.run("status", "--json")), &all))
	for _, vault := range all.Vaults {
		if vault.Path == root {
			return vault
		}
	}
	return control.Status{}
}

// awaitSidecar waits for a ready sidecar other than the one with the old pid.
func awaitSidecar(w *world, root string, old int) (status control.Status) {
	w.t.Helper()
	await(w.t, "a new sidecar", func() bool {
		status = statusOf(w, root)
		return status.State == control.StateReady && status.PID != old
	})
	return status
}
