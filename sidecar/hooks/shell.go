package hooks

import (
	"context"
	"maps"
	"os"
	"time"

	"vaultlink/sidecar/screen"
)

const (
	// headStart is how long the sidecar has before the files are read as well.
	headStart = 200 * time.Millisecond
	// lastMoment is kept free for marking what a cut-off reading has found.
	lastMoment = 50 * time.Millisecond
	// maxSaved is the size in bytes of the largest saved output that is screened.
	maxSaved = 2 << 20

	partlyScreened = "vaultlink: no sidecar answered in time, so a command's output was withheld or only partly screened for private notes. Start vaultlink."
)

// screen gives the shell's response without private notes, or nil if it has none.
func (c *call) screen(ctx context.Context, roots []string) (response map[string]any, toUser string) {
	stdout, _ := c.ToolResponse["stdout"].(string)
	stderr, _ := c.ToolResponse["stderr"].(string)
	// The CLI saves long output to a file, and invites the model to read that.
	savedPath, _ := c.ToolResponse["persistedOutputPath"].(string)
	saved := readSaved(savedPath)
	if stdout == "" && stderr == "" && saved == "" {
		return nil, ""
	}
	request, changed := screen.Request{Texts: []string{stdout, stderr, saved}, Folder: c.Folder, Command: c.ToolInput.Command}, false
	for _, root := range roots {
		texts, whole := c.screenFor(ctx, root, request)
		if texts != nil {
			request.Texts, changed = texts, true
		}
		if !whole {
			toUser = partlyScreened
		}
	}
	if !changed {
		return nil, toUser
	}
	if request.Texts[2] != saved {
		_ = os.WriteFile(savedPath, []byte(request.Texts[2]), 0o600) // the response is still worth screening
	}
	response = maps.Clone(c.ToolResponse)
	response["stdout"], response["stderr"] = request.Texts[0], request.Texts[1]
	return response, toUser
}

func readSaved(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxSaved {
		return ""
	}
	data, _ := os.ReadFile(path)
	return string(data)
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
	fromSidecar := inBackground(ctx, func() (v verdict) {
		defer stopWaiting()
		if v.ok = askSidecar(ctx, root, OpScreen, request, &v.texts) == nil; v.ok {
			stopReading()
		}
		return v
	})
	if <-waiting.Done(); reading.Err() == nil {
		if texts, whole = screen.ByFiles(reading, root, c.settings, request); whole {
			return texts, true
		}
	}
	if v := fromSidecar(); v.ok {
		return v.texts, true
	}
	return texts, false
}
