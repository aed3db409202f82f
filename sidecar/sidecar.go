// Package sidecar is one vault's server. It wires the vault, the agents and the
// editor to the features, which live in the packages below it.
package sidecar

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"vaultlink/graph/expand"
	"vaultlink/sidecar/control"
	"vaultlink/sidecar/editor"
	"vaultlink/sidecar/history"
	"vaultlink/sidecar/ide"
	"vaultlink/sidecar/selection"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/tools"
	"vaultlink/sidecar/vault"
)

// ErrDamagedSettings is all that an agent hears of settings that do not parse.
var ErrDamagedSettings = errors.New("nothing is shared while vaultlink's settings are damaged; `vaultlink status` has the cause")

// Sidecar is the parts that serve one vault.
type Sidecar struct {
	root string
	log  *slog.Logger
	life context.Context
	role

	vault     *vault.Vault
	editor    *editor.Link
	ide       *ide.Server
	selection *selection.Sharer
	history   *history.Recorder
	tools     *tools.Set
	ops       *control.Mux

	// afterChange does the work that follows a change of the vault and can wait.
	afterChange func()
	// changed holds a token while the status may be other than was published.
	changed chan struct{}
	loading sync.Mutex
	loaded  atomic.Pointer[loadedSettings]
	closers []func()
}

// loadedSettings are the last settings that parsed, and why newer ones do not.
type loadedSettings struct {
	settings.Settings
	damage error
}

// A role says what a Sidecar is made for.
type role struct {
	serving bool // it holds the vault's claim and port
	live    bool // it outlasts one question, so it follows the disk
	// transient is for a made-up vault, which cannot be another that has moved.
	transient bool
}

// load gives the settings that bear on the vault at root.
func (as role) load(root string) (settings.Settings, error) {
	stored, err := settings.Load()
	if as.transient {
		maps.DeleteFunc(stored.Vaults, func(other string, _ settings.Vault) bool { return other != root })
	}
	return stored, err
}

func newSidecar(ctx context.Context, root string, log *slog.Logger, as role) (*Sidecar, error) {
	stored, err := as.load(root)
	if err != nil {
		return nil, err
	}
	life, end := context.WithCancel(ctx)
	s := &Sidecar{
		root: root, log: log, life: life, role: as,
		ops: control.NewMux(log), changed: make(chan struct{}, 1), afterChange: func() {},
	}
	s.tools = tools.NewSet(log, s.sharing)
	s.loaded.Store(&loadedSettings{Settings: stored})
	wired := make(chan struct{}) // the vault starts work before the other parts exist
	defer close(wired)
	s.vault = vault.Open(vault.Config{Root: root, Settings: stored.Vault(root), Live: as.live, Log: log, OnChange: func() {
		<-wired
		s.selection.Refresh()
		s.statusChanged()
		s.afterChange()
	}})
	s.onClose(s.vault.Close)
	addSelection(s)
	addEditor(s)
	addGraph(s)
	addSearch(s)
	addDiagnostics(s)
	addHistory(s)
	addMoves(s)
	addHooks(s)
	addObsidian(s)
	addSettings(s)
	addModelTools(s)
	addUsage(s)
	s.ide = ide.NewServer(life, s.tools, ide.Events{Prompted: s.selection.Prompted, Changed: func() {
		s.selection.Wake()
		s.statusChanged()
	}})
	s.onClose(end)
	return s, nil
}

// onClose has close called when the sidecar ends, the last added first.
func (s *Sidecar) onClose(closer func()) { s.closers = append(s.closers, closer) }

func (s *Sidecar) close() {
	for _, closer := range slices.Backward(s.closers) {
		closer()
	}
}

func (s *Sidecar) settings() settings.Settings { return s.loaded.Load().Settings }

func (s *Sidecar) expandOptions() expand.Options {
	return expand.Options{Root: s.root, Caps: expand.Caps(s.settings().Caps)}
}

// reload applies the stored settings. Damaged ones pause the vault, since the
// user may have been adding a private glob.
func (s *Sidecar) reload() {
	s.loading.Lock()
	defer s.loading.Unlock()
	stored, damage := s.load(s.root)
	if damage != nil {
		stored = s.settings()
	}
	s.loaded.Store(&loadedSettings{stored, damage})
	ours := stored.Vault(s.root)
	ours.Paused = ours.Paused || damage != nil
	s.vault.Configure(ours)
	s.selection.Reconsider()
	s.statusChanged()
}

// sharing says why nothing may go to an agent, if that is so.
func (s *Sidecar) sharing() error {
	if s.loaded.Load().damage != nil {
		return ErrDamagedSettings
	}
	return s.vault.Paused()
}

func (s *Sidecar) statusChanged() {
	select {
	case s.changed <- struct{}{}:
	default:
	}
}
