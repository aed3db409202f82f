//go:build e2e

package e2e

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"vaultlink/sidecar/control"
	"vaultlink/sidecar/editor/editortest"
	"vaultlink/sidecar/sidecartest"
	"vaultlink/sidecar/sidecartest/live"
)

// A badClient misbehaves towards a sidecar. Its connections stay open until its test ends.
type badClient struct {
	*control.Client
	t *testing.T
}

const (
	longNoteCall = `{"name":"getNoteExpanded","arguments":{"path":"Long.md","budget":1000000}}`
	handshake    = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}`
)

var malformed = []string{
	"", "{", "[]", "\xff\x00", `{"id":{},"method":7}`, strings.Repeat("[", 100_000),
}

func (b badClient) socket(path string) *websocket.Conn {
	conn, response, err := websocket.DefaultDialer.Dial("ws://"+control.Address(b.Status.Port)+path, http.Header{control.TokenHeader: {b.Token}})
	must(b.t, err)
	response.Body.Close()
	b.t.Cleanup(func() { conn.Close() })
	must(b.t, conn.NetConn().SetDeadline(time.Now().Add(patience)))
	return conn
}

// post sends an op's request, whose body may be shorter than it claims.
func (b badClient) post(op string, length int, body string) net.Conn {
	address := control.Address(b.Status.Port)
	conn, err := net.Dial("tcp", address)
	must(b.t, err)
	b.t.Cleanup(func() { conn.Close() })
	must(b.t, conn.SetDeadline(time.Now().Add(time.Minute)))
	_, err = fmt.Fprintf(conn, "POST %s%s HTTP/1.1\r\nHost: %s\r\n%s: %s\r\nContent-Length: %d\r\n\r\n%s",
		control.Prefix, op, address, control.TokenHeader, b.Token, length, body)
	must(b.t, err)
	return conn
}

func (b badClient) wantStatus(conn net.Conn, code int, words string) {
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	must(b.t, err)
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	if response.StatusCode != code || !strings.Contains(string(body), words) {
		b.t.Errorf("got %s: %s", response.Status, body)
	}
}

// sendUntilDropped sends numbered requests, and reads nothing.
func (b badClient) sendUntilDropped(conn *websocket.Conn, format string) {
	var err error
	for id := 1; err == nil; id++ {
		err = conn.WriteMessage(websocket.TextMessage, fmt.Appendf(nil, format, id))
		time.Sleep(time.Millisecond)
	}
	if strings.Contains(err.Error(), "timeout") {
		b.t.Error("it was never dropped")
	}
}

func readToEnd(conn *websocket.Conn) (err error) {
	for err == nil {
		_, _, err = conn.ReadMessage()
	}
	return err
}

func (b badClient) sendOversized(path string) {
	conn := b.socket(path)
	go conn.WriteMessage(websocket.TextMessage, bytes.Repeat([]byte(" "), control.MaxMessage+1)) //nolint:errcheck // it is cut off
	if err := readToEnd(conn); !websocket.IsCloseError(err, websocket.CloseMessageTooBig) {
		b.t.Errorf("the socket ended with %v", err)
	}
}

var misbehaviours = []struct {
	name string
	act  func(badClient)
}{
	{"none", func(badClient) { time.Sleep(time.Second) }},
	{"an agent never reads", func(b badClient) {
		conn := b.socket("/")
		must(b.t, conn.WriteMessage(websocket.TextMessage, []byte(handshake)))
		b.sendUntilDropped(conn, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":`+longNoteCall+`}`)
	}},
	{"an editor never reads", func(b badClient) {
		b.sendUntilDropped(b.socket("/editor"), `{"id":%d,"method":"tool","params":`+longNoteCall+`}`)
	}},
	{"commands never read or never finish", func(b badClient) {
		for range 50 {
			b.post("tool", len(longNoteCall), longNoteCall)
			b.post("tool", len(longNoteCall), "{")
		}
	}},
	{"an agent sends malformed messages", func(b badClient) {
		conn := b.socket("/")
		for i := range 100 * len(malformed) {
			must(b.t, conn.WriteMessage(websocket.TextMessage, []byte(malformed[i%len(malformed)])))
			_, reply, err := conn.ReadMessage()
			must(b.t, err)
			wantAll(b.t, string(reply), "one JSON-RPC 2.0 object")
		}
	}},
	{"an editor sends malformed messages", func(b badClient) {
		for i := range 20 * len(malformed) {
			conn := b.socket("/editor")
			_ = conn.WriteMessage(websocket.TextMessage, []byte(malformed[i%len(malformed)])) // it may be cut off
			if err := readToEnd(conn); !websocket.IsUnexpectedCloseError(err) && !errors.Is(err, syscall.ECONNRESET) {
				b.t.Fatalf("the socket ended with %v", err)
			}
		}
		must(b.t, editortest.Connect(b.t, b.Status.Port, b.Token).Request("status", nil, nil))
	}},
	{"commands send malformed messages", func(b badClient) {
		for i := range 20 * len(malformed) {
			body := malformed[i%len(malformed)]
			b.wantStatus(b.post("move", len(body), body), http.StatusUnprocessableEntity, "bad arguments")
		}
	}},
	{"an agent sends too much", func(b badClient) { b.sendOversized("/") }},
	{"an editor sends too much", func(b badClient) { b.sendOversized("/editor") }},
	{"a command announces too much", func(b badClient) {
		b.wantStatus(b.post("tool", control.MaxMessage+1, ""), http.StatusRequestEntityTooLarge, "at most 64 MB")
	}},
	{"a flood of selections", func(b badClient) {
		const flood = 50_000
		plugin, agent := editortest.Connect(b.t, b.Status.Port, b.Token), live.Connect(b.t, b.Client, "opencode")
		for i := range flood {
			plugin.Send(object{"method": "selected", "params": object{"path": "Long.md", "text": "A", "start": object{"line": i % 10_000}}})
		}
		plugin.Notify("selected", object{"path": "A.md"})
		sent := 1
		for ; !bytes.Contains(agent.Next("selection_changed"), []byte("A.md")); sent++ {
			if sent > flood/100 {
				b.t.Fatal("the flood is passed on")
			}
		}
		b.t.Logf("of %d selections, %d reached the agent", flood, sent)
	}},
}

// keepAsking asks until stop is called, and then a while longer.
func keepAsking(t *testing.T, agent *live.Agent) (stop func()) {
	stopping, stopped := make(chan struct{}), make(chan struct{})
	var waits stopwatch
	go func() {
		defer close(stopped)
		for more := 100; more > 0; time.Sleep(2 * time.Millisecond) {
			asked := time.Now()
			blocks, err := agent.Call("getBacklinks", object{"path": "Target.md", "limit": 1})
			if waits.since(asked); err != nil || !strings.Contains(blocks[0], `"total":12`) {
				t.Errorf("the good agent got %q, %v", blocks, err)
				return
			}
			select {
			case <-stopping:
				more--
			default:
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
		t.Log("the good agent:", &waits)
	}
}

func TestABadClientHoldsNobodyUpAndLeavesNothing(t *testing.T) {
	w := newWorld(t)
	root := linkedVault(w)
	sidecartest.Write(t, root, "Long.md", strings.Repeat("A line of a long note.\n", 10_000))
	w.serve(root)
	client := w.sidecar(root)
	good := live.Connect(t, client, "claude-code")
	for _, bad := range misbehaviours {
		before := usageOf(t, client)
		t.Run(bad.name, func(t *testing.T) {
			defer keepAsking(t, good)()
			bad.act(badClient{client, t})
			t.Log(usageOf(t, client))
		})
		wantReleased(t, before, client)
	}
	await(t, "the memory to be given back", func() bool { return usageOf(t, client).resident < 64<<10 })
}
