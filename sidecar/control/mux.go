package control

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"reflect"
	"runtime/debug"
	"strings"
)

// Prefix starts the URL path of every op.
const Prefix = "/control/"

// MaxMessage is the size in bytes of the largest message that a sidecar takes.
const MaxMessage = 64 << 20

// Handler answers a request whose arguments are still JSON.
type Handler func(context.Context, json.RawMessage) (any, error)

// Mux holds a sidecar's ops, which serve its commands and the Obsidian plugin.
// All are added before the first is called.
type Mux struct {
	ops map[string]Handler
	log *slog.Logger
}

// NewMux makes a Mux with no ops.
func NewMux(log *slog.Logger) *Mux { return &Mux{map[string]Handler{}, log} }

// Handle adds an op.
func Handle[In, Out any](m *Mux, op string, h func(context.Context, In) (Out, error)) {
	m.ops[op] = func(ctx context.Context, arguments json.RawMessage) (any, error) {
		in, err := Decode[In](arguments)
		if err != nil {
			return nil, err
		}
		return h(ctx, in)
	}
}

// Decode reads a request's arguments, which may be absent.
func Decode[In any](arguments json.RawMessage) (in In, err error) {
	if len(arguments) == 0 {
		return in, nil
	}
	err = json.Unmarshal(arguments, &in)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return in, fmt.Errorf("bad arguments: %s must be of type %s, not %s", mismatch.Field, mismatch.Type.Kind(), mismatch.Value)
	}
	if err != nil {
		return in, fmt.Errorf("bad arguments: %w", err)
	}
	return in, nil
}

// Recover turns a panic into an error, when deferred. Only the stack is
// logged, since the panic's value could quote a note.
func Recover(log *slog.Logger, during string, err *error) {
	if recover() != nil {
		log.Error("panic", "during", during, "stack", string(debug.Stack()))
		*err = fmt.Errorf("%s failed on an internal error; the vault's log has the details", during)
	}
}

// Dispatch runs an op.
func (m *Mux) Dispatch(ctx context.Context, op string, arguments json.RawMessage) (out any, err error) {
	handler, known := m.ops[op]
	if !known {
		return nil, fmt.Errorf("the sidecar does not know %q; restart it, so that the versions match", op)
	}
	defer Recover(m.log, op, &err)
	return handler(ctx, arguments)
}

// Call runs an op in this process, as Client.Call does in another.
func (m *Mux) Call(ctx context.Context, op string, in, out any) error {
	arguments, err := json.Marshal(in)
	if err != nil {
		return err
	}
	answer, err := m.Dispatch(ctx, op, arguments)
	if err != nil || out == nil {
		return err
	}
	// The answer of a check of a large vault takes as long to encode as to find.
	if into := reflect.ValueOf(out).Elem(); into.Type() == reflect.TypeOf(answer) {
		into.Set(reflect.ValueOf(answer))
		return nil
	}
	data, err := json.Marshal(answer)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, out)
}

func (m *Mux) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var arguments []byte
	var err error
	if r.ContentLength <= MaxMessage {
		arguments, err = io.ReadAll(http.MaxBytesReader(w, r.Body, MaxMessage))
	}
	if err != nil || r.ContentLength > MaxMessage {
		http.Error(w, fmt.Sprintf("a request may hold at most %d MB", MaxMessage>>20), http.StatusRequestEntityTooLarge)
		return
	}
	answer, err := m.Dispatch(r.Context(), strings.TrimPrefix(r.URL.Path, Prefix), arguments)
	if err != nil {
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(answer) // fails only if the caller has gone
}
