// Package ide speaks the /ide protocol to agents: MCP over a WebSocket, found
// through a lock file.
package ide

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/gorilla/websocket"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"vaultlink/assets"
	"vaultlink/sidecar/tools"
)

// MaxAgents is how many agents one vault serves at a time.
const MaxAgents = 256

// ErrNoAgent says that nobody is there to send to.
var ErrNoAgent = errors.New("no agent is connected; start one with the vault's launch line")

// Events receives what agents do. Each must be set, and return at once.
type Events struct {
	// Changed follows an agent's becoming ready, or leaving.
	Changed func()
	// Prompted says that the user has sent the agent a prompt.
	Prompted func(*Agent)
}

// Server serves the agents of one vault.
type Server struct {
	life   context.Context
	mcp    *mcp.Server
	events Events

	mu          sync.Mutex
	connections int
	ready       []*Agent // the last active one last
}

type agentKey struct{}

// NewServer serves a set of tools until life ends.
func NewServer(life context.Context, set *tools.Set, events Events) *Server {
	s := &Server{life: life, events: events}
	s.mcp = mcp.NewServer(&mcp.Implementation{Name: "vaultlink", Version: assets.Version}, &mcp.ServerOptions{
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	for _, tool := range set.All() {
		s.mcp.AddTool(tool.Listing(), func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return tools.Reply(s.call(ctx, set, request.Params)), nil
		})
	}
	return s
}

func (s *Server) call(ctx context.Context, set *tools.Set, params *mcp.CallToolParamsRaw) ([]string, error) {
	agent := ctx.Value(agentKey{}).(*Agent)
	// The CLI makes this call once for each prompt, and no other sign of one.
	if params.Name == "closeAllDiffTabs" {
		s.markActive(agent)
		s.events.Prompted(agent)
	}
	byModel := false
	for key := range params.Meta { // Claude Code's prefix is claudecode; vcoder's is not known
		byModel = byModel || strings.HasSuffix(key, "/toolUseId")
	}
	defer agent.takeTurn()()
	result, err := set.Run(ctx, params.Name, tools.Call{Args: params.Arguments, Peer: agent, ByModel: byModel})
	if err != nil {
		return nil, err
	}
	return result.ForSocket()
}

// ServeHTTP serves an agent until it leaves. The caller has checked Host,
// Origin and token.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !s.admit() {
		http.Error(w, "too many agents are connected to this vault; close one", http.StatusServiceUnavailable)
		return
	}
	var agent *Agent
	defer func() { s.remove(agent) }()

	// Claude Code needs "mcp" echoed, and opencode hangs up on it; gorilla
	// echoes only what was offered.
	upgrader := websocket.Upgrader{Subprotocols: []string{"mcp"}}
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return // Upgrade has replied
	}
	agent = newAgent(s.life, conn, s.add)
	defer agent.socket.Close()
	session, err := s.mcp.Connect(context.WithValue(s.life, agentKey{}, agent), agent.socket, nil)
	if err == nil {
		// Closing the socket ends the session and cancels its calls, which
		// closing the session would wait for.
		_ = session.Wait()
	}
}

// Agents lists the agents that are ready for a selection.
func (s *Server) Agents() []*Agent {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.ready)
}

// LastActive gives the agent that last connected or was prompted.
func (s *Server) LastActive() (*Agent, error) {
	agents := s.Agents()
	if len(agents) == 0 {
		return nil, ErrNoAgent
	}
	return agents[len(agents)-1], nil
}

func (s *Server) admit() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.connections == MaxAgents {
		return false
	}
	s.connections++
	return true
}

func (s *Server) add(agent *Agent) {
	s.mu.Lock()
	s.ready = append(s.ready, agent)
	s.mu.Unlock()
	s.events.Changed()
}

func (s *Server) markActive(agent *Agent) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.Index(s.ready, agent); i >= 0 {
		s.ready = append(slices.Delete(s.ready, i, i+1), agent)
	}
}

func (s *Server) remove(agent *Agent) {
	s.mu.Lock()
	s.connections--
	s.ready = slices.DeleteFunc(s.ready, func(a *Agent) bool { return a == agent })
	s.mu.Unlock()
	s.events.Changed()
}
