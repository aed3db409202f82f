// Package review has the user judge an agent's edit in Obsidian. It never writes
// a note: the agent does, with the text that the user accepted.
//
// Claude Code takes TAB_CLOSED for consent and DIFF_REJECTED for a refusal, so a
// review that ends in any way but the user's verdict or the agent's own
// close_tab gives an error. That leaves the prompt in the terminal standing.
package review

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"

	"vaultlink/sidecar/control"
	"vaultlink/sidecar/editor"
	"vaultlink/sidecar/tools"
	"vaultlink/sidecar/vault"
)

// maxOpen is how many reviews one agent can have open.
const maxOpen = 16

var (
	errWithdrawn = errors.New("the review was closed before the user decided")
	errEnded     = errors.New("this review has already ended")
)

// Desk holds the reviews that are under way in one vault.
type Desk struct {
	vault  *vault.Vault
	editor *editor.Link
	layout func() string

	mu   sync.Mutex
	open map[string]*review // by id
}

// NewDesk makes a Desk with no reviews. layout gives the setting diff-layout.
func NewDesk(v *vault.Vault, link *editor.Link, layout func() string) *Desk {
	return &Desk{vault: v, editor: link, layout: layout, open: map[string]*review{}}
}

// Tools gives the calls that an agent's CLI makes.
func (d *Desk) Tools() []tools.Tool {
	return []tools.Tool{{
		Name:        "openDiff",
		Description: "Show a proposed edit in Obsidian, and wait for the user to accept or reject it.",
		Schema: `{"type":"object","properties":{"old_file_path":{"type":"string"},"new_file_path":{"type":"string"},
			"new_file_contents":{"type":"string"},"tab_name":{"type":"string"}},"required":["old_file_path","new_file_contents"]}`,
		Run: tools.Typed(d.openDiff),
	}, {
		Name:        "close_tab",
		Description: "Close one of this agent's reviews.",
		Schema:      `{"type":"object","properties":{"tab_name":{"type":"string"}},"required":["tab_name"]}`,
		Run:         tools.Typed(d.closeTab),
	}, {
		Name:        "closeAllDiffTabs",
		Description: "Close all of this agent's reviews.",
		Run:         d.closeAll,
	}}
}

// AddOps adds the requests that a review's tab makes.
func (d *Desk) AddOps(ops *control.Mux) {
	control.Handle(ops, "review-accept", d.accept)
	control.Handle(ops, "review-damage", d.damage)
}

type tabName struct {
	Name string `json:"tab_name"`
}

func (d *Desk) closeTab(_ context.Context, call tools.Call, in tabName) (tools.Result, error) {
	d.endAll(outcome{blocks: []string{"TAB_CLOSED"}}, func(r *review) bool { return r.agent == call.Peer && r.tab == in.Name })
	return tools.Result{Text: "TAB_CLOSED"}, nil
}

func (d *Desk) closeAll(_ context.Context, call tools.Call) (tools.Result, error) {
	closed := d.endAll(outcome{err: errWithdrawn}, func(r *review) bool { return r.agent == call.Peer })
	return tools.Result{Text: fmt.Sprintf("CLOSED_%d_DIFF_TABS", closed)}, nil
}

func (d *Desk) endAll(with outcome, chosen func(*review) bool) (ended int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, r := range d.open {
		if chosen(r) && r.end(with) {
			ended++
		}
	}
	return ended
}

// add gives a review an id that only its tab learns.
func (d *Desk) add(r *review) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	others := 0
	for _, other := range d.open {
		if other.agent == r.agent {
			others++
		}
	}
	if others >= maxOpen {
		return fmt.Errorf("%d reviews are already open; close some first", maxOpen)
	}
	r.id = rand.Text()
	d.open[r.id] = r
	return nil
}

func (d *Desk) remove(r *review) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.open, r.id)
}

// shown is the text that a review's tab holds now.
type shown struct {
	ID   string
	Text *string // absent is not empty, which would empty the note
}

func (d *Desk) find(in shown) (*review, error) {
	if in.Text == nil {
		return nil, errors.New("bad arguments: text is missing")
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if r := d.open[in.ID]; r != nil {
		return r, nil
	}
	return nil, errEnded
}
