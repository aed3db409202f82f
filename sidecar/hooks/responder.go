package hooks

import (
	"context"
	"regexp"
	"strings"
	"sync"

	"vaultlink/graph"
	"vaultlink/graph/expand"
	"vaultlink/graph/note"
	"vaultlink/sidecar/history"
	"vaultlink/sidecar/screen"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/vault"
)

// maxContext is the most that the CLI passes on from one hook, in UTF-16 units.
const maxContext = 10_000

// A Responder answers the hooks of one vault's conversations.
type Responder struct {
	Vault    *vault.Vault
	Settings func() settings.Settings
	Options  func() expand.Options
	// Observe takes every event, and gives the damage report that is due.
	Observe func(context.Context, history.Event) string

	readers readers
	index   screen.Index
}

// Event is the op OpEvent.
func (r *Responder) Event(ctx context.Context, e Event) (answer Answer, err error) {
	report := r.Observe(ctx, e.Event)
	var added string
	switch {
	case e.Name == sessionStart && e.Source != "resume":
		r.readers.forget(e.Session)
	case e.Name == promptSubmit:
		r.readers.beginTurn(e.Session, e.PromptID)
		if e.Expand {
			added = r.expand(ctx, typed(e.Prompt), maxContext-note.Units(paragraphs(report, " ")))
		}
	case e.Name == afterTool && e.Read != "" && r.Settings().ReadNotices:
		added = r.notice(ctx, e)
	}
	if r.Vault.Paused() == nil {
		answer.Context = paragraphs(report, added)
	}
	return answer, nil
}

// Screen is the op OpScreen. It acts while the vault is paused too.
func (r *Responder) Screen(ctx context.Context, request screen.Request) ([]string, error) {
	view, err := r.Vault.Disk(ctx, vault.Recent)
	if err != nil {
		return nil, err
	}
	return r.index.Screen(r.Options().Root, view.Whole(), r.Vault.Rules(), request), nil
}

func (r *Responder) expand(ctx context.Context, typed string, room int) string {
	options := r.Options()
	options.Caps.Total = min(options.Caps.Total, room)
	return r.ask(ctx, func(view *graph.View) string { return expand.Prompt(view, typed, options) })
}

func (r *Responder) notice(ctx context.Context, e Event) string {
	path, err := r.Vault.Rel(e.Read)
	if err != nil {
		return ""
	}
	reader, read := r.readers.find(e.Session, e.AgentID), version{}
	notice := r.ask(ctx, func(view *graph.View) string {
		file := view.Read(path)
		if file == nil || file.Note == nil {
			return ""
		}
		if read = versionOf(file); reader.knows(read) {
			return ""
		}
		return expand.Notice(view, file.Path, noticeLimit, r.Options())
	})
	if notice == "" || ctx.Err() != nil || !reader.admit(read, note.Units(notice)) {
		return ""
	}
	return notice
}

// ask gives "" in place of an error, which a hook has no one to tell.
func (r *Responder) ask(ctx context.Context, question func(*graph.View) string) (text string) {
	if err := r.Vault.Ask(ctx, vault.Recent, func(view *graph.View) error {
		text = question(view)
		return nil
	}); err != nil {
		return ""
	}
	return text
}

// notTyped matches a long paste, and a message that the CLI submits for a
// subagent or another program, in a tag such as <task-notification>. That runs
// to the end, since its writer could close the tag.
var notTyped = sync.OnceValue(func() *regexp.Regexp {
	const tags = `[a-z-]+-notification|(?:agent|cross-session|non-user|teammate)-message|channel`
	return regexp.MustCompile(`(?ms)<pasted_content\b.*?</pasted_content[^>]*>|^\s*<(?:` + tags + `)[\s>].*`)
})

// typed gives the part of a prompt that the user typed.
func typed(prompt string) string {
	if !strings.Contains(prompt, "<") {
		return prompt
	}
	return notTyped().ReplaceAllString(prompt, "\n")
}
