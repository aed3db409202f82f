package hooks

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"vaultlink/sidecar/hooks/incoming"
	"vaultlink/sidecar/tools"
)

// TimeLimit leaves a hook process time to start and end within a second.
const TimeLimit = 850 * time.Millisecond

// A Hook is the hook process's way to the sidecar's code.
type Hook struct {
	// Do runs an op, on an index of this process's own if no sidecar is running.
	Do func(ctx context.Context, root, op string, in, out any) error
	// Tools lists the model's tools.
	Tools func(root string) ([]tools.Tool, error)
}

// A call is one run of the hook.
type call struct {
	Hook
	*incoming.Call
}

// Run answers one event, or stays silent. It stops waiting for sidecars and
// screening when ctx ends; a refusal needs neither.
func (h Hook) Run(ctx context.Context, in *incoming.Call, stdout io.Writer) {
	if in == nil {
		return
	}
	c := &call{h, in}
	if c.Damaged {
		c.Settings = cautiousSettings(c.Folder)
	}
	out := c.answer(ctx)
	if said := out.Specific; said.Context != "" || said.Decision != "" || said.ToolResponse != nil {
		out.Specific.Name = c.Name
	} else if out.ToUser == "" {
		return
	}
	encoder := json.NewEncoder(stdout)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(out) // fails only if the CLI has gone
}

func (c *call) answer(ctx context.Context) (out output) {
	if reason := c.refusal(); reason != "" {
		return output{Specific: specific{Decision: "deny", Reason: reason}}
	}
	roots := Vaults(c.Settings, c.Folder)
	if len(roots) == 0 {
		return out
	}
	// Side by side, so that a stuck sidecar does not use up the screen's time.
	var told []func() string
	for i, root := range roots {
		told = append(told, inBackground(ctx, func() string { return c.tell(ctx, root, i == 0) }))
	}
	switch c.Name {
	case beforeTool:
		out.Specific.Decision, out.Specific.Reason = c.permission(ctx, roots)
	case afterTool:
		out.Specific.ToolResponse, out.ToUser = c.screen(ctx, roots)
	}
	for i, wait := range told {
		out.Specific.Context = paragraphs(out.Specific.Context, wait())
		if ctx.Err() != nil {
			markLate(roots[i])
		}
	}
	return out
}

// tell passes the event to a vault's sidecar, and gives its words for the model.
// Only the first vault expands a prompt, since the tools are that vault's too.
func (c *call) tell(ctx context.Context, root string, first bool) string {
	if stuck(ctx, root) {
		return ""
	}
	pid, _ := strconv.Atoi(os.Getenv("CLAUDE_PID"))
	event := c.event(pid)
	event.Expand = first && strings.Contains(c.Prompt, "[[") && !c.Settings.Vault(root).Paused
	do := askSidecar
	if event.Expand {
		do = c.Do // nothing else is worth an index of our own
	}
	var answer Answer
	if err := do(ctx, root, OpEvent, event, &answer); err != nil {
		return ""
	}
	return answer.Context
}

// inBackground starts work, and gives a function that waits for its value. The
// value is zero if ctx ends first, or on a panic, whose exit code of 2 the CLI
// would take as an order to block.
func inBackground[T any](ctx context.Context, work func() T) (wait func() T) {
	done := make(chan T, 1)
	go func() {
		defer func() {
			_ = recover()
			close(done)
		}()
		done <- work()
	}()
	return func() (value T) {
		select {
		case value = <-done:
		case <-ctx.Done():
			if len(done) > 0 {
				value = <-done
			}
		}
		return value
	}
}

func paragraphs(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "\n\n" + second
}
