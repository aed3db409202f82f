package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os/exec"
	"time"
)

// hooksOf times the hook processes that work runs, and nothing between them. The
// cost of starting a process drifts within seconds, so `true` is timed in turn,
// and both for longer than other rows.
func hooksOf(work step, before ...step) taker {
	return func(b *bench) (float64, error) {
		program, _ := exec.LookPath("true") // once, so that the search is not timed
		run := func() error { return b.command(program).Run() }
		var trues []time.Duration
		figure, err := medianOf(5, func() (time.Duration, error) {
			// The first run warms the caches, as a loop of nothing but `true` would.
			took, err := timeOf(run, run)
			trues = append(trues, took)
			for _, s := range before {
				err = errors.Join(err, s(b))
			}
			b.inHooks = 0
			err = errors.Join(err, work(b))
			return b.inHooks, err
		})
		b.trueTime = middle(trues)
		return figure, err
	}
}

func (b *bench) hook(folder, name string, event object, want string) error {
	event["hook_event_name"], event["cwd"], event["session_id"] = name, folder, "bench"
	input, _ := json.Marshal(event)
	cmd := b.command(b.binary, "hook")
	cmd.Dir, cmd.Stdin = folder, bytes.NewReader(input)
	began := time.Now()
	err := output(cmd, want)
	b.inHooks += time.Since(began)
	return err
}

func (b *bench) promptOutside() error {
	return b.hook(b.home, "UserPromptSubmit", object{"prompt": "Explain " + targetLink}, "")
}

func (b *bench) prompt() error {
	return b.hook(b.root, "UserPromptSubmit", object{"prompt": "Explain " + targetLink, "prompt_id": b.fresh("")}, rareWord)
}

// clearHistory makes every note one that the model has not read.
func (b *bench) clearHistory() error {
	return errors.Join(b.hook(b.root, "SessionStart", object{"source": "clear"}, ""), b.prompt())
}

func (b *bench) readNotice() error {
	event := object{"tool_name": "Read", "tool_input": object{"file_path": b.abs(anchor)}, "tool_use_id": "read"}
	return b.hook(b.root, "PostToolUse", event, "Zq Target")
}

// shellCommand runs every hook that Claude Code fires around one Bash call.
func (b *bench) shellCommand(effect step) error {
	event := object{"tool_name": "Bash", "tool_use_id": b.fresh(""), "tool_input": object{"command": "make"}}
	err := errors.Join(b.hook(b.root, "PreToolUse", event, ""), effect(b))
	event["tool_response"] = object{"stdout": "done\n", "stderr": ""}
	return errors.Join(err, b.hook(b.root, "PostToolUse", event, ""),
		b.hook(b.root, "PostToolBatch", object{"tool_calls": []object{event}}, ""))
}

func (b *bench) turn() error { return errors.Join(b.prompt(), b.shellCommand((*bench).touch)) }
