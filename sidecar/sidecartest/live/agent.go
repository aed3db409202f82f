package live

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"vaultlink/sidecar/control"
	"vaultlink/sidecar/ide"
	"vaultlink/sidecar/sidecartest"
)

// ErrHungUp is the error of a call whose connection ended first.
var ErrHungUp = errors.New("the connection ended")

// Agent is a scripted agent on the IDE socket. Its calls may overlap.
type Agent struct {
	t     testing.TB
	conn  *websocket.Conn
	ended chan struct{}

	writing sync.Mutex

	mu       sync.Mutex
	lastID   int
	waiting  map[string]chan message
	unread   []message
	received []byte
}

type message struct {
	ID     json.RawMessage
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *struct{ Message string }
}

// Agent connects with Claude Code's handshake.
func (s *Sidecar) Agent(t testing.TB) *Agent {
	t.Helper()
	return Connect(t, s.Client, "claude-code")
}

// Connect connects to any sidecar with the handshake of the named client.
func Connect(t testing.TB, client *control.Client, name string) *Agent {
	t.Helper()
	conn, err := ide.Dial(t.Context(), client.Status.Port, client.Token)
	if err != nil {
		t.Fatal(err)
	}
	a := &Agent{t: t, conn: conn, ended: make(chan struct{}), waiting: map[string]chan message{}}
	t.Cleanup(a.Close)
	go a.read()
	_, err = a.Request("initialize", map[string]any{
		"protocolVersion": "2025-11-25", "capabilities": map[string]any{}, "clientInfo": map[string]string{"name": name, "version": "1"},
	})
	a.Notify("notifications/initialized", nil)
	if err == nil && name != "opencode" {
		a.Notify("ide_connected", map[string]int{"pid": os.Getpid()})
		_, err = a.Request("tools/list", nil)
	}
	if err == nil {
		_, err = a.Request("ping", nil) // by its answer the sidecar counts us
	}
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// Close hangs up.
func (a *Agent) Close() {
	a.conn.Close()
	<-a.ended
}

// Ended is closed when the connection has ended.
func (a *Agent) Ended() <-chan struct{} { return a.ended }

func (a *Agent) read() {
	defer close(a.ended)
	for {
		_, data, err := a.conn.ReadMessage()
		var m message
		if err != nil || json.Unmarshal(data, &m) != nil {
			return
		}
		a.mu.Lock()
		a.received = append(a.received, data...)
		if m.Method != "" {
			a.unread = append(a.unread, m)
		} else if answer := a.waiting[string(m.ID)]; answer != nil {
			delete(a.waiting, string(m.ID))
			answer <- m
		}
		a.mu.Unlock()
	}
}

// Send writes a message as it is.
func (a *Agent) Send(data []byte) {
	a.writing.Lock()
	defer a.writing.Unlock()
	_ = a.conn.WriteMessage(websocket.TextMessage, data) // the reader notices the end
}

func (a *Agent) send(fields map[string]any, params any) {
	if fields["jsonrpc"] = "2.0"; params != nil {
		fields["params"] = params
	}
	data, _ := json.Marshal(fields)
	a.Send(data)
}

// Notify sends a notification.
func (a *Agent) Notify(method string, params any) { a.send(map[string]any{"method": method}, params) }

// Request sends a request, and waits for its result.
func (a *Agent) Request(method string, params any) (json.RawMessage, error) {
	answer := make(chan message, 1)
	a.mu.Lock()
	id := a.lastID // the CLI starts at 0 too
	a.lastID++
	a.waiting[strconv.Itoa(id)] = answer
	a.mu.Unlock()
	a.send(map[string]any{"id": id, "method": method}, params)
	select {
	case m := <-answer:
		if m.Error != nil {
			return nil, errors.New(m.Error.Message)
		}
		return m.Result, nil
	case <-a.ended:
		return nil, ErrHungUp
	case <-time.After(sidecartest.Patience):
		return nil, errors.New("no answer to " + method)
	}
}

// Call calls a tool as the CLI does by itself. An error reply is an error.
func (a *Agent) Call(tool string, arguments any) ([]string, error) {
	return a.call(map[string]any{"name": tool, "arguments": arguments})
}

// CallAsModel calls a tool as the CLI does for its model.
func (a *Agent) CallAsModel(tool string, arguments any) ([]string, error) {
	return a.call(map[string]any{"name": tool, "arguments": arguments, "_meta": map[string]string{"claudecode/toolUseId": "toolu_1"}})
}

// Ask calls a tool that must succeed, and decodes its JSON into out.
func (a *Agent) Ask(tool string, arguments, out any) {
	a.t.Helper()
	blocks, err := a.Call(tool, arguments)
	if err == nil {
		err = json.Unmarshal([]byte(blocks[0]), out)
	}
	if err != nil {
		a.t.Fatalf("%s: %v", tool, err)
	}
}

func (a *Agent) call(params map[string]any) (blocks []string, err error) {
	var result struct {
		Content []struct{ Text string }
		IsError bool
	}
	data, err := a.Request("tools/call", params)
	if err == nil {
		err = json.Unmarshal(data, &result)
	}
	for _, block := range result.Content {
		blocks = append(blocks, block.Text)
	}
	if result.IsError {
		return nil, errors.New(blocks[0])
	}
	return blocks, err
}

// Next waits for the oldest unread notification of a method, and gives its params.
func (a *Agent) Next(method string) (params json.RawMessage) {
	a.t.Helper()
	sidecartest.Await(a.t, method, func() bool {
		a.mu.Lock()
		defer a.mu.Unlock()
		i := slices.IndexFunc(a.unread, func(m message) bool { return m.Method == method })
		if i >= 0 {
			params = a.unread[i].Params
			a.unread = slices.Delete(a.unread, i, i+1)
		}
		return i >= 0
	})
	return params
}

// Received gives every byte that has come since the last call, and forgets it.
func (a *Agent) Received() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	received := string(a.received)
	a.received = nil
	return received
}
