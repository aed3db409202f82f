package hooks

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"vaultlink/sidecar/screen"
)

const (
	// headStart is how long the sidecar has before the files are read as well.
	headStart = 200 * time.Millisecond
	// lastMoment is kept free for marking what a cut-off reading has found.
	lastMoment = 50 * time.Millisecond

	partlyScreened = "vaultlink: no sidecar answered in time, so a command's output was withheld or only partly screened for private notes. Start or restart vaultlink."
)

// screen gives the tool's response without private notes, or nil if it has none.
func (c *call) screen(ctx context.Context, roots []string) (response map[string]any, toUser string) {
	fields := slices.DeleteFunc(c.printed(), func(f field) bool { return f.text == "" })
	if len(fields) == 0 {
		return nil, ""
	}
	request := screen.Request{Folder: c.Folder, Command: c.ToolInput.Command}
	for _, f := range fields {
		request.Texts = append(request.Texts, f.text)
	}
	for _, root := range roots {
		texts, whole := c.screenFor(ctx, root, request)
		if texts != nil {
			request.Texts = texts
		}
		if !whole {
			toUser = partlyScreened
		}
	}
	for i, f := range fields {
		if request.Texts[i] != f.text {
			f.set(request.Texts[i])
			response = c.ToolResponse
		}
	}
	return response, toUser
}

// mayPrintPrivate says whether a command whose output passes no hook could show a private note.
func (c *call) mayPrintPrivate(ctx context.Context, roots []string) bool {
	return slices.ContainsFunc(roots, func(root string) bool {
		texts, _ := c.screenFor(ctx, root, screen.Request{Texts: []string{"output"}, Unseen: true})
		return texts != nil
	})
}

// screenFor asks a vault's sidecar, and if that is dead or slow, its files too.
func (c *call) screenFor(ctx context.Context, root string, request screen.Request) (texts []string, whole bool) {
	type verdict struct {
		texts []string
		ok    bool
	}
	reading, stopReading := context.WithCancel(ctx)
	defer stopReading()
	if deadline, ok := ctx.Deadline(); ok {
		defer time.AfterFunc(time.Until(deadline)-lastMoment, stopReading).Stop()
	}
	waiting, stopWaiting := context.WithTimeout(ctx, headStart)
	defer stopWaiting()
	var answered atomic.Bool
	fromSidecar := inBackground(ctx, func() (v verdict) {
		defer stopWaiting()
		if v.ok = askSidecar(ctx, root, OpScreen, request, &v.texts) == nil; v.ok {
			answered.Store(true)
			stopReading()
		}
		return v
	})
	if <-waiting.Done(); reading.Err() == nil {
		// A reading that the answer cut short withholds more than it need.
		if texts, whole = screen.ByFiles(reading, root, c.Settings, request); whole && !answered.Load() {
			return texts, true
		}
	}
	if v := fromSidecar(); v.ok {
		return v.texts, true
	}
	return texts, false
}
