// Package editor is the sidecar's end of the Obsidian plugin's WebSocket. It carries
// the editor's facts in and requests out, and decides nothing about either.
package editor

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"vaultlink/graph/note"
)

// ErrClosed is the error of every call that has no editor to answer it.
var ErrClosed = errors.New("this vault is not open in Obsidian, or its Vaultlink plugin is off; open it there and try again")

// answerTimeout bounds a question that needs no decision from the user.
const answerTimeout = 10 * time.Second

// Selection is what the user has selected. A bare cursor has no Text.
type Selection struct {
	Path  string        `json:"path"` // vault-relative; "" when no note is open
	Start note.Position `json:"start"`
	End   note.Position `json:"end"`
	Text  string        `json:"text"`
}

// Tab is an open file.
type Tab struct {
	Path   string `json:"path"`
	Active bool   `json:"active"`
	Dirty  bool   `json:"dirty"`
}

// Events receives what the plugin sends; all four must be set. The first three are called
// one at a time, in the order of the facts. Each Request has its own goroutine, and starts
// after the facts that were sent before it.
type Events struct {
	Connected func(bool)
	Selected  func(Selection)
	Buffer    func(path, text string, unsaved bool)
	Request   func(ctx context.Context, method string, params json.RawMessage) (any, error)
}

// Link serves one plugin at a time: a new connection replaces the one before it.
type Link struct {
	events  Events
	serving sync.Mutex // held for a connection's life, so that the events of two never mix

	mu      sync.Mutex
	newest  *connection // may still be waiting for its turn
	current *connection
	closed  bool
}

// New returns a link with no editor.
func New(events Events) *Link { return &Link{events: events} }

// ServeHTTP serves a plugin until it leaves. The caller has checked Host, Origin and token.
func (l *Link) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	upgrader := websocket.Upgrader{
		Subprotocols: []string{"vaultlink"},
		CheckOrigin:  func(*http.Request) bool { return true },
	}
	socket, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return // Upgrade has replied.
	}
	c := newConnection(socket, r.URL.Query().Get("version"))
	defer c.close()
	if !l.admit(c) {
		return
	}
	l.serving.Lock()
	defer l.serving.Unlock()
	l.setCurrent(c)
	defer l.setCurrent(nil)
	c.serve(l.events)
}

func (l *Link) admit(c *connection) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return false
	}
	if l.newest != nil {
		go l.newest.replace()
	}
	l.newest = c
	return true
}

func (l *Link) setCurrent(c *connection) {
	l.mu.Lock()
	l.current = c
	l.mu.Unlock()
	l.events.Connected(c != nil)
}

func (l *Link) connection() *connection {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.current
}

// Connected reports whether a plugin is connected.
func (l *Link) Connected() bool { return l.connection() != nil }

// Version is the connected plugin's version, or "".
func (l *Link) Version() string {
	if c := l.connection(); c != nil {
		return c.version
	}
	return ""
}

// Tabs asks for the open files, private ones included.
func (l *Link) Tabs() ([]Tab, error) {
	var tabs []Tab
	err := l.Ask(context.Background(), "tabs", nil, &tabs)
	return tabs, err
}

// Call sends a request and decodes its answer into result, which may be nil.
// It waits as long as ctx allows; when ctx ends first, the plugin is told to give up.
func (l *Link) Call(ctx context.Context, method string, params, result any) error {
	c := l.connection()
	if c == nil {
		return ErrClosed
	}
	return c.call(ctx, method, params, result)
}

// Ask is Call for a request that the plugin answers at once.
func (l *Link) Ask(ctx context.Context, method string, params, result any) error {
	ctx, cancel := context.WithTimeoutCause(ctx, answerTimeout, errors.New("no answer came from Obsidian; try again when it responds"))
	defer cancel()
	return l.Call(ctx, method, params, result)
}

// Save has Obsidian write a note's unsaved text, and says whether there was any.
func (l *Link) Save(ctx context.Context, path string) (saved bool, err error) {
	var answer struct{ Saved bool }
	err = l.Ask(ctx, "save", map[string]string{"path": path}, &answer)
	return answer.Saved, err
}

// Notify sends a message that has no answer, if a plugin is connected. It never blocks.
func (l *Link) Notify(method string, params any) {
	if c := l.connection(); c != nil {
		c.send(outgoing{Method: method, Params: params})
	}
}

// Close drops the plugin and refuses later ones.
func (l *Link) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
	if l.newest != nil {
		l.newest.close()
	}
}
