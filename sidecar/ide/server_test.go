package ide_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"vaultlink/sidecar/control"
	"vaultlink/sidecar/ide"
	"vaultlink/sidecar/sidecartest"
	"vaultlink/sidecar/sidecartest/live"
	"vaultlink/sidecar/tools"
)

type rig struct {
	*ide.Server
	client    *control.Client
	url       string
	blocked   chan struct{}
	cancelled chan struct{}
}

func serve(t testing.TB) *rig { return serveAndTell(t, func() {}) }

func serveAndTell(t testing.TB, changed func()) *rig {
	r := &rig{blocked: make(chan struct{}, 1), cancelled: make(chan struct{}, 1)}
	set := tools.NewSet(slog.New(slog.DiscardHandler), func() error { return nil })
	set.Add(
		tools.Tool{Name: "repeat", Run: tools.Typed(func(_ context.Context, call tools.Call, in struct{ Times int }) (tools.Result, error) {
			return tools.Result{Blocks: []string{strings.Repeat("x", min(in.Times, 1<<20)), fmt.Sprint(call.ByModel, call.Peer.PID() != 0)}}, nil
		})},
		tools.Tool{Name: "block", Run: func(ctx context.Context, _ tools.Call) (tools.Result, error) {
			r.blocked <- struct{}{}
			<-ctx.Done()
			r.cancelled <- struct{}{}
			return tools.Result{}, ctx.Err()
		}},
	)
	r.Server = ide.NewServer(t.Context(), set, ide.Events{Changed: changed, Prompted: func(*ide.Agent) {}})
	server := httptest.NewServer(r.Server)
	t.Cleanup(server.Close)
	r.url = "ws://" + server.Listener.Addr().String()
	r.client = &control.Client{Status: control.Status{Port: server.Listener.Addr().(*net.TCPAddr).Port}}
	return r
}

func (r *rig) dial(t *testing.T, subprotocols ...string) *websocket.Conn {
	t.Helper()
	conn, response, err := (&websocket.Dialer{Subprotocols: subprotocols}).Dial(r.url, nil)
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	t.Cleanup(func() { conn.Close() })
	return conn
}

func wantAlive(t *testing.T, agent *live.Agent) {
	t.Helper()
	if blocks, err := agent.Call("repeat", map[string]any{"times": 2, "extra": true}); err != nil || blocks[0] != "xx" {
		t.Fatalf("got %q, %v", blocks, err)
	}
}

func TestTheSubprotocolIsEchoedOnlyWhenOffered(t *testing.T) {
	r := serve(t)
	if offered, not := r.dial(t, "mcp").Subprotocol(), r.dial(t).Subprotocol(); offered != "mcp" || not != "" {
		t.Errorf("got %q and %q", offered, not)
	}
}

func TestAnAgentIsCountedByTheEndOfItsHandshake(t *testing.T) {
	for _, name := range []string{"claude-code", "opencode"} {
		var counted atomic.Bool
		r := serveAndTell(t, func() {
			time.Sleep(100 * time.Millisecond) // as on a busy machine
			counted.Store(true)
		})
		if live.Connect(t, r.client, name); !counted.Load() {
			t.Errorf("%s could be overtaken by an agent that connects after it", name)
		}
	}
}

func TestAToolKnowsItsCaller(t *testing.T) {
	agent := live.Connect(t, serve(t).client, "claude-code")
	own, _ := agent.Call("repeat", nil)
	models, _ := agent.CallAsModel("repeat", nil)
	if own[1] != "false true" || models[1] != "true true" {
		t.Errorf("got %q and %q", own, models)
	}
}

func TestBadInputOrAPanicGivesAnErrorAndTheConnectionLives(t *testing.T) {
	agent := live.Connect(t, serve(t).client, "claude-code")
	for want, arguments := range map[string]any{
		"must be of type int": map[string]string{"times": "two"},
		"bad arguments":       []int{1},
		"internal error":      map[string]int{"times": -1},
	} {
		if _, err := agent.Call("repeat", arguments); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gave %v", arguments, err)
		}
	}
	if _, err := agent.Call("executeCode", nil); err == nil {
		t.Error("an unknown tool ran")
	}
	for _, malformed := range []string{"", "{", "[]", `{"id":1}`, strings.Repeat("[", 100_000)} {
		agent.Send([]byte(malformed))
		wantAlive(t, agent)
		if !strings.Contains(agent.Received(), "-32700") {
			t.Errorf("%.20q got no error", malformed)
		}
	}
}

func TestAnOversizedMessageEndsOnlyItsOwnConnection(t *testing.T) {
	r := serve(t)
	good, bad := live.Connect(t, r.client, "claude-code"), r.dial(t)
	// Only a frame's header, which claims a terabyte: the refusal cannot wait for the rest.
	if _, err := bad.NetConn().Write([]byte{0x81, 0xff, 0, 0, 1, 0, 0, 0, 0, 0, 1, 2, 3, 4}); err != nil {
		t.Fatal(err)
	}
	if _, _, err := bad.ReadMessage(); !websocket.IsCloseError(err, websocket.CloseMessageTooBig) {
		t.Errorf("got %v", err)
	}
	wantAlive(t, good)
}

func TestABlockedCallRunsBesideOthersAndEndsWithItsAgent(t *testing.T) {
	r := serve(t)
	agent := live.Connect(t, r.client, "claude-code")
	go agent.Call("block", nil) //nolint:errcheck // it ends in a hang-up
	<-r.blocked
	wantAlive(t, agent)
	agent.Close()
	<-r.cancelled
	sidecartest.Await(t, "the agent to go", func() bool { return len(r.Agents()) == 0 })
}

func TestManyCallsAtOnceAreAllAnswered(t *testing.T) {
	agent := live.Connect(t, serve(t).client, "claude-code")
	var calls sync.WaitGroup
	for times := range 300 {
		calls.Go(func() {
			if blocks, err := agent.Call("repeat", map[string]int{"times": times}); err != nil || len(blocks[0]) != times {
				t.Errorf("call %d gave %q, %v", times, blocks, err)
			}
		})
	}
	calls.Wait()
}

func TestAClientThatNeverReadsIsDroppedAndHoldsNobodyUp(t *testing.T) {
	r := serve(t)
	deaf := r.dial(t)
	for _, message := range []string{
		`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","clientInfo":{"name":"opencode"}}}`,
		`{"jsonrpc":"2.0","method":"notifications/initialized"}`,
	} {
		if err := deaf.WriteMessage(websocket.TextMessage, []byte(message)); err != nil {
			t.Fatal(err)
		}
	}
	sidecartest.Await(t, "the client", func() bool { return len(r.Agents()) == 1 })
	stuck, good := r.Agents()[0], live.Connect(t, r.client, "claude-code")
	sidecartest.Await(t, "the client to be dropped", func() bool {
		stuck.Notify("selection_changed", strings.Repeat("x", 100_000))
		wantAlive(t, good)
		return len(r.Agents()) == 1
	})
	<-stuck.Done()
}

func FuzzMessage(f *testing.F) {
	f.Add(`{"jsonrpc":"2.0","id":"a","method":"tools/call","params":{"name":"repeat","arguments":{"times":3}}}`)
	f.Add(`{"jsonrpc":"2.0","id":"a","method":"tools/call"}`)
	f.Add(`{"jsonrpc":"2.0","id":"a","method":"initialize","params":{"clientInfo":7}}`)
	f.Add(`{"jsonrpc":"2.0","method":"ide_connected","params":{"pid":"x"}}`)
	f.Add(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":{}}}`)
	f.Add(`{"jsonrpc":"2.0","id":"a","result":{}}`)
	r := serve(f)
	f.Fuzz(func(t *testing.T, message string) {
		if strings.Contains(message, "block") {
			return
		}
		agent := live.Connect(t, r.client, "claude-code")
		agent.Send([]byte(message))
		// The message may have taken the next id, or cancelled it.
		_, _ = agent.Request("ping", nil)
		if _, err := agent.Request("ping", nil); errors.Is(err, live.ErrHungUp) {
			t.Error("the connection ended")
		}
	})
}
