// Package editortest plays the Obsidian plugin, as a test scripts it.
package editortest

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"

	"github.com/gorilla/websocket"

	"vaultlink/assets"
	"vaultlink/sidecar/sidecartest"
)

// Message is a request, a notification or an answer, in either direction.
type Message struct {
	ID     int64           `json:"id,omitzero"`
	Method string          `json:"method,omitzero"`
	Params json.RawMessage `json:"params,omitzero"`
	Result json.RawMessage `json:"result,omitzero"`
	Error  string          `json:"error,omitzero"`
}

// Plugin is one connection. Only the test's own goroutine may use it.
type Plugin struct {
	t      testing.TB
	socket *websocket.Conn
	lastID int64

	mu     sync.Mutex
	unread []Message
	ended  error
}

// Connect dials a sidecar as Obsidian does, and returns once it is being served.
func Connect(t testing.TB, port int, token string) *Plugin {
	t.Helper()
	dialer := websocket.Dialer{Subprotocols: []string{"vaultlink", "token." + token}}
	url := fmt.Sprintf("ws://127.0.0.1:%d/editor?version=%s", port, assets.Version)
	socket, response, err := dialer.Dial(url, http.Header{"Origin": {"app://obsidian.md"}})
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	p := &Plugin{t: t, socket: socket}
	t.Cleanup(p.Close)
	go p.read()
	p.Sync()
	return p
}

func (p *Plugin) read() {
	for {
		var m Message
		err := p.socket.ReadJSON(&m)
		p.mu.Lock()
		p.unread, p.ended = append(p.unread, m), err
		p.mu.Unlock()
		if err != nil {
			return
		}
	}
}

// Close drops the connection, as a crash of Obsidian would.
func (p *Plugin) Close() { p.socket.Close() }

// Ended waits for the sidecar to close the connection, and gives the cause.
func (p *Plugin) Ended() (cause error) {
	p.t.Helper()
	sidecartest.Await(p.t, "the plugin's connection to end", func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		cause = p.ended
		return cause != nil
	})
	return cause
}

// Send sends any value as JSON.
func (p *Plugin) Send(message any) {
	p.t.Helper()
	if err := p.socket.WriteJSON(message); err != nil {
		p.t.Fatal(err)
	}
}

// Notify reports a fact, and waits until the sidecar has taken it in.
func (p *Plugin) Notify(method string, params any) {
	p.t.Helper()
	p.Send(map[string]any{"method": method, "params": params})
	p.Sync()
}

// Sync waits until the sidecar has taken in all that was sent.
func (p *Plugin) Sync() {
	p.t.Helper()
	_ = p.Request("status", nil, nil) // any answer will do
}

// Request runs an op, and decodes its answer into result, which may be nil.
func (p *Plugin) Request(method string, params, result any) error {
	p.t.Helper()
	p.lastID++
	p.Send(map[string]any{"id": p.lastID, "method": method, "params": params})
	answer := p.take("the answer to "+method, func(m Message) bool { return m.Method == "" && m.ID == p.lastID })
	if answer.Error != "" {
		return errors.New(answer.Error)
	}
	p.decode(answer.Result, result)
	return nil
}

// Next waits for a method, decodes its params into a value that may be nil, and gives its id.
func (p *Plugin) Next(method string, params any) int64 {
	p.t.Helper()
	m := p.take(method, func(m Message) bool { return m.Method == method })
	p.decode(m.Params, params)
	return m.ID
}

// Answer answers the request with that id.
func (p *Plugin) Answer(id int64, result any) {
	p.t.Helper()
	p.Send(map[string]any{"id": id, "result": result})
}

func (p *Plugin) take(what string, wanted func(Message) bool) (m Message) {
	p.t.Helper()
	sidecartest.Await(p.t, "the plugin to get "+what, func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		i := slices.IndexFunc(p.unread, wanted)
		if i >= 0 {
			m = p.unread[i]
			p.unread = slices.Delete(p.unread, i, i+1)
		}
		return i >= 0
	})
	return m
}

func (p *Plugin) decode(data json.RawMessage, into any) {
	p.t.Helper()
	if into == nil || data == nil {
		return
	}
	if err := json.Unmarshal(data, into); err != nil {
		p.t.Fatal(err)
	}
}
