package review

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"vaultlink/graph/damage"
	"vaultlink/sidecar/editor"
	"vaultlink/sidecar/tools"
	"vaultlink/sidecar/vault"
)

const (
	// lookEvery is how soon a tab shows that its note has changed. Accepting looks again.
	lookEvery   = 200 * time.Millisecond
	maxWarnings = 5
)

// A rejected change would hand a private note's text to the agent.
var errPrivate = errors.New("that file is private, so it is not reviewed in Obsidian")

// An outcome is the reply to openDiff.
type outcome struct {
	blocks []string
	err    error
}

type review struct {
	id, tab  string
	agent    tools.Peer
	note     *original
	proposed string

	once    sync.Once
	ended   chan struct{}
	outcome outcome
}

// end settles the reply, and says whether this call was the one that did.
func (r *review) end(with outcome) (first bool) {
	r.once.Do(func() {
		r.outcome, first = with, true
		close(r.ended)
	})
	return first
}

type diffRequest struct {
	tabName
	OldPath  string  `json:"old_file_path"`
	NewPath  string  `json:"new_file_path"`
	Contents *string `json:"new_file_contents"`
}

// proposal is what a tab is opened with.
type proposal struct {
	ID       string `json:"id"`
	Path     string `json:"path"`
	IsNew    bool   `json:"isNew"`
	Original string `json:"original"`
	Proposed string `json:"proposed"`
	Layout   string `json:"layout"`
	Obstacle string `json:"obstacle"`
}

func (d *Desk) openDiff(ctx context.Context, call tools.Call, in diffRequest) (tools.Result, error) {
	if in.Contents == nil {
		return tools.Result{}, errors.New("bad arguments: new_file_contents is missing")
	}
	note, err := d.readOriginal(in)
	if err != nil {
		return tools.Result{}, err
	}
	r := &review{tab: in.Name, agent: call.Peer, note: note, proposed: *in.Contents, ended: make(chan struct{})}
	if err := d.add(r); err != nil {
		return tools.Result{}, err
	}
	defer d.remove(r)

	ctx, closeTab := context.WithCancel(ctx)
	defer closeTab()
	obstacle := note.obstacle(false)
	go d.show(ctx, r, obstacle)
	d.attend(r, obstacle)
	return tools.Result{Blocks: r.outcome.blocks}, r.outcome.err
}

func (d *Desk) readOriginal(in diffRequest) (*original, error) {
	path, err := d.vault.Rel(cmp.Or(in.NewPath, in.OldPath))
	if err != nil {
		return nil, err
	}
	if old, err := d.vault.Rel(in.OldPath); in.OldPath != "" && (err != nil || old != path) {
		return nil, errors.New("a review is of one file; give old_file_path and new_file_path the same value")
	}
	switch {
	case !d.editor.Connected():
		return nil, editor.ErrClosed
	case d.vault.Private(path):
		return nil, errPrivate
	case len(*in.Contents) > maxText:
		return nil, errTooLarge
	}
	return readOriginal(d.vault, path)
}

// show keeps the tab open until ctx ends. Only a rejection comes back this way.
func (d *Desk) show(ctx context.Context, r *review, obstacle string) {
	var answer struct{ Rejected bool }
	err := d.editor.Call(ctx, "review", proposal{
		ID: r.id, Path: r.note.path, IsNew: !r.note.exists, Layout: d.layout(), Obstacle: obstacle,
		Original: asEdited(r.note.text), Proposed: asEdited(r.proposed),
	}, &answer)
	if err == nil && answer.Rejected {
		r.end(rejected())
	} else {
		r.end(outcome{err: cmp.Or(err, errWithdrawn)})
	}
}

// attend waits for the end of a review, and meanwhile tells its tab whether it can be accepted.
func (d *Desk) attend(r *review, told string) {
	tick := time.NewTicker(lookEvery)
	defer tick.Stop()
	for {
		select {
		case <-r.ended:
			return
		case <-r.agent.Done():
			r.end(outcome{err: errWithdrawn})
		case <-tick.C:
			if err := d.vault.Paused(); err != nil {
				r.end(outcome{err: err})
			} else if obstacle := r.note.obstacle(false); obstacle != told {
				told = obstacle
				d.editor.Notify("review-obstacle", map[string]string{"id": r.id, "obstacle": obstacle})
			}
		}
	}
}

// accept ends a review with the tab's text. If the note has changed, it refuses
// and the tab stays, with the user's edits in it.
func (d *Desk) accept(_ context.Context, in shown) (struct{}, error) {
	r, err := d.find(in)
	if err != nil {
		return struct{}{}, err
	}
	select {
	case <-r.agent.Done(): // its tab can hear of that before attend does
		return struct{}{}, errEnded
	default:
	}
	if err = d.vault.Paused(); err == nil && d.vault.Private(r.note.path) {
		err = errPrivate
	}
	if err != nil {
		r.end(outcome{err: err})
		return struct{}{}, err
	}
	if obstacle := r.note.obstacle(true); obstacle != "" {
		return struct{}{}, errors.New(obstacle)
	}
	if !r.end(accepted(r.note.text, r.proposed, *in.Text)) {
		return struct{}{}, errEnded
	}
	return struct{}{}, nil
}

// damage says which links the tab's text would break. Only the user reads it,
// so it names private notes too.
func (d *Desk) damage(ctx context.Context, in shown) ([]string, error) {
	r, err := d.find(in)
	if err != nil {
		return nil, err
	}
	view, err := d.vault.Disk(ctx, vault.Recent)
	if err != nil {
		return nil, err
	}
	return damage.IfWritten(view.Whole().Public(), r.note.path, *in.Text).Warnings(maxWarnings), nil
}
