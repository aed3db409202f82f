// Package tools holds what an agent can call. Each tool is written once, and
// served on the IDE socket as JSON and over stdio as compact text.
package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"vaultlink/sidecar/control"
)

// Tool is one thing that an agent can call.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Schema is the JSON Schema of the arguments; empty if there are none.
	Schema   string `json:"schema"`
	ReadOnly bool   `json:"readOnly"`
	// ForModel tools are also served over stdio, where the model sees them.
	ForModel bool `json:"-"`
	Run      Func `json:"-"`
}

// Func does a tool's work.
type Func = func(context.Context, Call) (Result, error)

// Peer is one agent's connection to the IDE socket. Peers are comparable.
type Peer interface {
	// Done is closed when the connection has ended.
	Done() <-chan struct{}
	// PID is the agent's process id, or 0 if it has not told us.
	PID() int
}

// Call is one use of a tool.
type Call struct {
	Args json.RawMessage
	// Peer is nil over stdio.
	Peer Peer
	// ByModel tells the model's own calls from those that its CLI makes.
	ByModel bool
}

// Result is a tool's answer.
type Result struct {
	// Value goes to the IDE socket, as JSON.
	Value any
	// Text goes to stdio, and to the socket if there is no Value.
	Text string
	// Blocks, if set, go to the socket in place of either.
	Blocks []string
}

// ForSocket gives the text blocks of the reply on the IDE socket.
func (r Result) ForSocket() ([]string, error) {
	if r.Blocks != nil {
		return r.Blocks, nil
	}
	if r.Value == nil {
		return []string{r.Text}, nil
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(r.Value)
	return []string{strings.TrimSuffix(text.String(), "\n")}, err
}

// Typed decodes a tool's arguments. Extra ones pass, since agents add their own.
func Typed[In any](run func(context.Context, Call, In) (Result, error)) Func {
	return func(ctx context.Context, call Call) (Result, error) {
		in, err := control.Decode[In](call.Args)
		if err != nil {
			return Result{}, err
		}
		return run(ctx, call, in)
	}
}

// Set is a sidecar's tools. All are added before the first is called.
type Set struct {
	tools []Tool
	log   *slog.Logger
	guard func() error
}

// NewSet makes a Set with no tools. While guard gives an error, the set refuses
// every tool but those that close a review, which tell the agent nothing.
func NewSet(log *slog.Logger, guard func() error) *Set { return &Set{log: log, guard: guard} }

// Add adds tools.
func (s *Set) Add(tools ...Tool) { s.tools = append(s.tools, tools...) }

// All lists the tools of the IDE socket.
func (s *Set) All() []Tool { return s.tools }

// ForModel lists the tools that are served over stdio.
func (s *Set) ForModel() []Tool {
	return slices.DeleteFunc(slices.Clone(s.tools), func(t Tool) bool { return !t.ForModel })
}

// Run calls a tool. A panic in it comes back as an error.
func (s *Set) Run(ctx context.Context, name string, call Call) (result Result, err error) {
	i := slices.IndexFunc(s.tools, func(t Tool) bool { return t.Name == name })
	if i < 0 || call.Peer == nil && !s.tools[i].ForModel {
		return Result{}, fmt.Errorf("there is no tool %q", name)
	}
	if err := s.guard(); err != nil && name != "close_tab" && name != "closeAllDiffTabs" {
		return Result{}, err
	}
	defer control.Recover(s.log, name, &err)
	return s.tools[i].Run(ctx, call)
}
