package editor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"
)

const (
	maxMessage    = 64 << 20
	maxQueued     = 1024 // a plugin this far behind has stopped reading
	maxRequests   = 64
	closeReplaced = 4000 // tells the plugin not to reconnect at once, or two would take turns for ever
)

// A message with a method and an id is a request, with only a method a notification,
// and with only an id an answer. Each side numbers its own requests, from 1.
type message[Payload any] struct {
	ID     int64   `json:"id,omitzero"`
	Method string  `json:"method,omitzero"`
	Params Payload `json:"params,omitzero"`
	Result Payload `json:"result,omitzero"`
	Error  string  `json:"error,omitzero"`
}

type (
	incoming = message[json.RawMessage]
	outgoing = message[any]
)

type connection struct {
	socket   *websocket.Conn
	version  string
	ctx      context.Context
	cancel   context.CancelFunc
	queue    chan outgoing
	requests chan struct{} // one for each request being served
	lastID   atomic.Int64
	waiting  sync.Map // id to chan incoming
}

func newConnection(socket *websocket.Conn, version string) *connection {
	socket.SetReadLimit(maxMessage)
	c := &connection{
		socket:   socket,
		version:  version,
		queue:    make(chan outgoing, maxQueued),
		requests: make(chan struct{}, maxRequests),
	}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	return c
}

func (c *connection) close() {
	c.cancel()
	c.socket.Close()
}

func (c *connection) replace() {
	reason := websocket.FormatCloseMessage(closeReplaced, "another Obsidian took over")
	_ = c.socket.WriteControl(websocket.CloseMessage, reason, time.Now().Add(time.Second)) // it may be gone already
	c.close()
}

// serve reads until the socket ends or carries something that is not a message.
func (c *connection) serve(events Events) {
	defer c.close()
	go c.write()
	for {
		var m incoming
		if c.socket.ReadJSON(&m) != nil {
			return
		}
		switch {
		case m.Method == "":
			if answer, ok := c.waiting.LoadAndDelete(m.ID); ok {
				answer.(chan incoming) <- m
			}
		case m.ID == 0:
			report(events, m)
		default:
			c.startRequest(events, m)
		}
	}
}

func (c *connection) write() {
	defer c.close()
	for {
		select {
		case m := <-c.queue:
			if c.socket.WriteJSON(m) != nil {
				return
			}
		case <-c.ctx.Done():
			return
		}
	}
}

func (c *connection) send(m outgoing) {
	select {
	case c.queue <- m:
	default:
		c.close()
	}
}

// report passes a fact on. One that is unknown or malformed is dropped.
func report(events Events, m incoming) {
	switch m.Method {
	case "selected":
		var selection Selection
		if json.Unmarshal(m.Params, &selection) == nil {
			events.Selected(selection)
		}
	case "buffer":
		var buffer struct {
			Path, Text string
			Unsaved    bool
		}
		if json.Unmarshal(m.Params, &buffer) == nil {
			events.Buffer(buffer.Path, buffer.Text, buffer.Unsaved)
		}
	}
}

func (c *connection) startRequest(events Events, m incoming) {
	select {
	case c.requests <- struct{}{}:
		go func() {
			defer func() { <-c.requests }()
			c.send(c.answer(events, m))
		}()
	default:
		c.send(outgoing{ID: m.ID, Error: fmt.Sprintf("%d requests are already running; try again when they end", maxRequests)})
	}
}

func (c *connection) answer(events Events, m incoming) (reply outgoing) {
	defer func() {
		if recover() != nil {
			reply = outgoing{ID: m.ID, Error: fmt.Sprintf("%s failed inside vaultlink; please report this", m.Method)}
		}
	}()
	result, err := events.Request(c.ctx, m.Method, m.Params)
	if err != nil {
		return outgoing{ID: m.ID, Error: err.Error()}
	}
	return outgoing{ID: m.ID, Result: result}
}

func (c *connection) call(ctx context.Context, method string, params, result any) error {
	id, answer := c.lastID.Add(1), make(chan incoming, 1)
	c.waiting.Store(id, answer)
	defer c.waiting.Delete(id)
	c.send(outgoing{ID: id, Method: method, Params: params})
	select {
	case m := <-answer:
		if m.Error != "" {
			return errors.New(m.Error)
		}
		if result == nil || m.Result == nil {
			return nil
		}
		return json.Unmarshal(m.Result, result)
	case <-ctx.Done():
		c.send(outgoing{Method: "cancel", Params: id})
		return context.Cause(ctx)
	case <-c.ctx.Done():
		return ErrClosed
	}
}
