package vault

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/text/unicode/norm"

	"vaultlink/sidecar/privacy"
	"vaultlink/sidecar/settings"
)

// rulesLifetime bounds how long a change goes unseen that is in no known rule
// file, such as another vault's globs.
const rulesLifetime = 500 * time.Millisecond

// guard holds the privacy rules last loaded.
type guard struct {
	mu     sync.Mutex
	rules  *privacy.Rules
	first  *privacy.Rules // the earliest of those equal to rules
	layout *layout
	loaded time.Time
	all    settings.Settings // the last that could be read
}

func (g *guard) expire() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.loaded = time.Time{}
}

// rules gives the privacy rules as the disk has them now: the earliest load with
// their effect, whose verdicts are cached, and the latest, which knows the files.
func (v *Vault) rules(s *state) (first, latest *privacy.Rules) {
	g := &v.guard
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.rules != nil && g.layout == s.layout && time.Since(g.loaded) < rulesLifetime && !g.rules.Stale() {
		return g.first, g.rules
	}
	// On a drive that is away the rule files are missing, not deleted.
	if _, err := os.Stat(v.config.Root); g.rules != nil && (err != nil || s.fault != nil) {
		return g.first, g.rules
	}
	var found privacy.Layout
	if s.layout != nil {
		found = s.layout.forPrivacy()
	}
	g.rules, g.layout, g.loaded = privacy.Load(v.config.Root, v.allSettings(), found), s.layout, time.Now()
	if g.first == nil || !g.first.Equal(g.rules) {
		g.first = g.rules
		v.changed.raise()
	}
	return g.first, g.rules
}

// Rules gives the current rules. The pointer changes only when their effect does.
func (v *Vault) Rules() *privacy.Rules {
	first, _ := v.rules(cmp.Or(v.state.Load(), &state{}))
	return first
}

// allSettings has the globs of the vaults around and inside this one too. The
// caller holds guard.mu.
func (v *Vault) allSettings() settings.Settings {
	if all, err := settings.Load(); err == nil {
		v.guard.all = all
	}
	all := v.guard.all
	all.Vaults = map[string]settings.Vault{}
	maps.Copy(all.Vaults, v.guard.all.Vaults)
	all.Vaults[v.config.Root] = *v.settings.Load()
	return all
}

// Private decides for one path from the disk and the editor. It needs no index.
func (v *Vault) Private(rel string) bool {
	if v.unsaved.marked(norm.NFC.String(rel)) {
		return true
	}
	v.guard.mu.Lock()
	all := v.allSettings()
	v.guard.mu.Unlock()
	_, err := os.Stat(v.config.Root)
	return err != nil || privacy.File(v.Abs(rel), all)
}

// A ruleWatch wakes the vault when one of its few fixed files changes, so that
// a new rule is announced without waiting for a question.
type ruleWatch struct {
	paths  []string
	stop   context.CancelFunc
	judged *privacy.Rules
}

func (w *ruleWatch) follow(v *Vault) {
	v.guard.expire()
	rules, latest := v.rules(v.state.Load())
	if view := v.Peek(); view != nil && rules != w.judged {
		w.judged = rules
		for file := range view.Whole().Files() { // so that no question pays for the verdicts
			rules.Private(file)
		}
	}
	paths := latest.Files()
	if runtime.GOOS == "darwin" {
		// A missing folder is awaited in the one above, and kqueue would open each note there.
		paths = slices.DeleteFunc(paths, func(path string) bool {
			_, err := os.Stat(filepath.Dir(path))
			return err != nil
		})
	} else {
		paths = append(paths, filepath.Join(v.config.Root, ".claude")) // has the root itself watched
	}
	if v.state.Load().fault != nil { // the watches went with the drive, and begin anew on its return
		paths = nil
	}
	if slices.Equal(paths, w.paths) {
		return
	}
	if w.stop != nil {
		w.stop()
	}
	var life context.Context
	life, w.stop = context.WithCancel(v.life)
	w.paths = paths
	if err := settings.Watch(life, v.wake.raise, paths...); err != nil {
		v.config.Log.Warn("rule files are read only when a question comes", "cause", err)
	}
	v.wake.raise() // for a change made before the watch began
}
