package editor_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"vaultlink/assets"
	"vaultlink/sidecar/editor"
	"vaultlink/sidecar/editor/editortest"
	"vaultlink/sidecar/sidecartest"
)

type object = map[string]any

// A bench is a link whose events are written down.
type bench struct {
	*editor.Link
	t      *testing.T
	port   int
	events chan string
}

func newBench(t *testing.T) *bench {
	b := &bench{t: t, events: make(chan string, 100)}
	b.Link = editor.New(editor.Events{
		Connected: func(on bool) { b.events <- fmt.Sprint("connected ", on) },
		Selected:  func(s editor.Selection) { b.events <- fmt.Sprint("selected ", s) },
		Buffer:    func(path, text string, unsaved bool) { b.events <- fmt.Sprintf("buffer %s %s %t", path, text, unsaved) },
		Request: func(ctx context.Context, method string, params json.RawMessage) (any, error) {
			switch method {
			case "panic":
				panic("a note's text")
			case "hang":
				<-ctx.Done()
			case "fail":
				return nil, errors.New("it failed")
			}
			return params, nil
		},
	})
	server := httptest.NewServer(b)
	t.Cleanup(server.Close)
	t.Cleanup(b.Close)
	b.port = server.Listener.Addr().(*net.TCPAddr).Port
	return b
}

func (b *bench) connect() *editortest.Plugin { return editortest.Connect(b.t, b.port, "any") }

func (b *bench) expect(events ...string) {
	b.t.Helper()
	for _, want := range events {
		sidecartest.Await(b.t, want, func() bool { return len(b.events) > 0 })
		if got := <-b.events; got != want {
			b.t.Fatalf("got the event %q, want %q", got, want)
		}
	}
}

func (b *bench) call(ctx context.Context, result any) <-chan error {
	done := make(chan error, 1)
	go func() { done <- b.Call(ctx, "question", nil, result) }()
	return done
}

func TestFactsArriveInOrderAndBadOnesAreDropped(t *testing.T) {
	b := newBench(t)
	plugin := b.connect()
	plugin.Notify("buffer", object{"path": "A.md", "text": "new", "unsaved": true})
	plugin.Notify("selected", object{"path": 7})
	plugin.Notify("unknown", nil)
	plugin.Answer(99, "to no question")
	plugin.Notify("selected", object{"path": "A.md", "text": "ew", "start": object{"character": 1}, "end": object{"character": 3}})
	if b.Version() != assets.Version {
		t.Errorf("the version is %q", b.Version())
	}
	plugin.Close()
	b.expect("connected true", "buffer A.md new true", "selected {A.md {0 1} {0 3} ew}", "connected false")
}

func TestAFailedRequestLeavesTheConnection(t *testing.T) {
	plugin := newBench(t).connect()
	if err := plugin.Request("panic", nil, nil); err == nil || strings.Contains(err.Error(), "note's text") {
		t.Errorf("a panic gave %v", err)
	}
	if err := plugin.Request("fail", nil, nil); err == nil || err.Error() != "it failed" {
		t.Errorf("a failure gave %v", err)
	}
	var echo string
	if err := plugin.Request("echo", "hello", &echo); err != nil || echo != "hello" {
		t.Errorf("got %q, %v", echo, err)
	}
}

func TestTooManyRequestsAreRefused(t *testing.T) {
	plugin := newBench(t).connect()
	for i := range 100 {
		plugin.Send(object{"id": 1000 + i, "method": "hang"})
	}
	if err := plugin.Request("echo", nil, nil); err == nil || !strings.Contains(err.Error(), "already running") {
		t.Errorf("got %v", err)
	}
}

func TestACallEndsWithItsAnswerItsContextOrTheEditor(t *testing.T) {
	b := newBench(t)
	if err := <-b.call(t.Context(), nil); !errors.Is(err, editor.ErrClosed) {
		t.Errorf("with no editor: %v", err)
	}
	plugin := b.connect()

	var answer int
	done := b.call(t.Context(), &answer)
	plugin.Answer(plugin.Next("question", nil), 42)
	if err := <-done; err != nil || answer != 42 {
		t.Errorf("answered: %d, %v", answer, err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	done = b.call(ctx, nil)
	var asked, cancelled int64 = plugin.Next("question", nil), 0
	cancel()
	plugin.Next("cancel", &cancelled)
	if err := <-done; !errors.Is(err, context.Canceled) || cancelled != asked {
		t.Errorf("cancelled %d of %d: %v", cancelled, asked, err)
	}

	done = b.call(t.Context(), nil)
	plugin.Next("question", nil)
	plugin.Close()
	if err := <-done; !errors.Is(err, editor.ErrClosed) {
		t.Errorf("with the editor lost: %v", err)
	}
}

func TestANewPluginReplacesTheOld(t *testing.T) {
	b := newBench(t)
	old := b.connect()
	b.connect()
	if cause := old.Ended(); !websocket.IsCloseError(cause, 4000) {
		t.Errorf("the old one ended with %v", cause)
	}
	b.expect("connected true", "connected false", "connected true")
}

func TestWhatIsNoMessageEndsTheConnection(t *testing.T) {
	b := newBench(t)
	b.connect().Send([]int{1})
	b.expect("connected true", "connected false")
}

func TestAPluginThatStopsReadingIsDropped(t *testing.T) {
	b := newBench(t)
	socket, response, err := websocket.DefaultDialer.Dial(fmt.Sprintf("ws://127.0.0.1:%d/", b.port), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	defer socket.Close()
	b.expect("connected true")
	load := strings.Repeat("x", 1<<16)
	for range 10000 {
		b.Notify("status", load)
	}
	b.expect("connected false")
}
