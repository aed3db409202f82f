//go:build e2e

package e2e

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

type object = map[string]any

// A toolCall is one scripted reply of the model.
type toolCall struct {
	id, name string
	input    object
}

func callTool(name string, input object) toolCall {
	return toolCall{"toolu_" + rand.Text(), name, input}
}

func callBash(command string) toolCall { return callTool("Bash", object{"command": command}) }

func callRead(path string) toolCall { return callTool("Read", object{"file_path": path}) }

func callWrite(path, text string) toolCall {
	return callTool("Write", object{"file_path": path, "content": text})
}

// callEdit must follow a callRead of the file, as the CLI demands.
func callEdit(path, before, after string) toolCall {
	return callTool("Edit", object{"file_path": path, "old_string": before, "new_string": after})
}

// A turn is what the model does about one prompt: its tool calls, one to a
// request, and then a closing word.
type turn struct {
	prompt  string
	calls   []toolCall
	closing string

	mu       sync.Mutex
	requests []request
}

// seen gives the requests so far. Request 0 has the prompt, and request n the
// result of the nth call.
func (t *turn) seen() []request {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.requests)
}

func (t *turn) ended() bool { return len(t.seen()) > len(t.calls) }

func (t *turn) reply(r request) object {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.requests = append(t.requests, r)
	if n := len(t.requests); n <= len(t.calls) {
		call := t.calls[n-1]
		return object{"type": "tool_use", "id": call.id, "name": call.name, "input": call.input}
	}
	return object{"type": "text", "text": t.closing}
}

// A model is a mock of the Messages API.
type model struct {
	url string

	mu    sync.Mutex
	turns []*turn
}

func newModel(t testing.TB) *model {
	m := &model{}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

// script plans the answer to a prompt. A subagent's prompt is scripted likewise.
func (m *model) script(prompt string, calls ...toolCall) *turn {
	m.mu.Lock()
	defer m.mu.Unlock()
	t := &turn{prompt: prompt, calls: calls, closing: fmt.Sprintf("Turn %d is over.", len(m.turns)+1)}
	m.turns = append(m.turns, t)
	return t
}

// reply answers for the latest open turn whose prompt the request holds. One
// that offers no tools is the CLI's own business, such as making a title.
func (m *model) reply(r request) object {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, t := range slices.Backward(m.turns) {
		if len(r.Tools) > 0 && !t.ended() && strings.Contains(r.history(), t.prompt) {
			return t.reply(r)
		}
	}
	return object{"type": "text", "text": "Noted."}
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	asked := request{raw: string(body)}
	w.Header().Set("Content-Type", "application/json")
	if !strings.HasSuffix(r.URL.Path, "/messages") || json.Unmarshal(body, &asked) != nil {
		fmt.Fprint(w, `{"input_tokens":1}`)
		return
	}
	block, stop := m.reply(asked), "end_turn"
	if block["type"] == "tool_use" {
		stop = "tool_use"
	}
	message := object{
		"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "model": asked.Model,
		"content": []object{block}, "stop_reason": stop, "usage": object{"input_tokens": 1, "output_tokens": 1},
	}
	if asked.Stream {
		stream(w, message, block)
	} else {
		_ = json.NewEncoder(w).Encode(message)
	}
}

// stream sends a message of one block as server-sent events.
func stream(w http.ResponseWriter, message, block object) {
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(event string, data object) {
		data["type"] = event
		encoded, _ := json.Marshal(data)
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event, encoded)
	}
	delta := object{"type": "text_delta", "text": block["text"]}
	if block["type"] == "tool_use" {
		input, _ := json.Marshal(block["input"])
		delta, block["input"] = object{"type": "input_json_delta", "partial_json": string(input)}, object{}
	} else {
		block["text"] = ""
	}
	end := object{"delta": object{"stop_reason": message["stop_reason"]}, "usage": message["usage"]}
	message["content"], message["stop_reason"] = []object{}, nil
	send("message_start", object{"message": message})
	send("content_block_start", object{"index": 0, "content_block": block})
	send("content_block_delta", object{"index": 0, "delta": delta})
	send("content_block_stop", object{"index": 0})
	send("message_delta", end)
	send("message_stop", object{})
}
