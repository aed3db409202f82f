package ide

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/gorilla/websocket"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"vaultlink/sidecar/agents"
)

// Agent is one connected CLI.
type Agent struct {
	socket  *socket
	onReady func(*Agent)
	turn    chan struct{} // held by its call that is under way

	mu    sync.Mutex
	kind  agents.Agent
	pid   int
	ready bool
}

func newAgent(life context.Context, conn *websocket.Conn, onReady func(*Agent)) *Agent {
	a := &Agent{onReady: onReady, turn: make(chan struct{}, 1), kind: agents.ForClient("")}
	a.socket = newSocket(life, conn, a.received, a.handled)
	return a
}

// Done is closed when the connection has ended.
func (a *Agent) Done() <-chan struct{} { return a.socket.ctx.Done() }

// PID is the agent's process id, or 0 if it has not told us.
func (a *Agent) PID() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.pid
}

// Kind says which CLI this is.
func (a *Agent) Kind() agents.Agent {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.kind
}

// Notify sends a message that has no answer. It never blocks.
func (a *Agent) Notify(method string, params any) {
	data, _ := json.Marshal(params) // ours are plain data
	a.socket.enqueue(&jsonrpc.Request{Method: method, Params: data})
}

// longestTurn is how long one call holds up the agent's next. A review takes minutes.
const longestTurn = 20 * time.Millisecond

// takeTurn spaces an agent's calls, so that a flood of them leaves the other agents a core.
func (a *Agent) takeTurn() (end func()) {
	a.turn <- struct{}{}
	limit := time.AfterFunc(longestTurn, func() { <-a.turn })
	return func() {
		if limit.Stop() {
			<-a.turn
		}
	}
}

// received learns who the agent is. The SDK drops ide_connected unseen.
func (a *Agent) received(request *jsonrpc.Request) {
	if request.Method != "initialize" && request.Method != "ide_connected" {
		return
	}
	var params struct {
		PID        int
		ClientInfo struct{ Name string }
	}
	_ = json.Unmarshal(request.Params, &params) // without them it is taken for Claude Code
	a.mu.Lock()
	defer a.mu.Unlock()
	if request.Method == "initialize" {
		a.kind = agents.ForClient(params.ClientInfo.Name)
	} else {
		a.pid = params.PID
	}
}

// handled waits for the last step of the handshake, since the CLI loses a
// selection that comes sooner.
func (a *Agent) handled(method string) {
	a.mu.Lock()
	first := !a.ready && method == a.kind.ReadyAfter
	a.ready = a.ready || first
	a.mu.Unlock()
	if first {
		a.onReady(a)
	}
}
