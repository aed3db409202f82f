package control_test

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http/httptest"
	"strings"
	"testing"

	"vaultlink/sidecar/control"
	"vaultlink/sidecar/sidecartest"
)

func TestOnlyAHeldClaimCountsAsRunning(t *testing.T) {
	sidecartest.Home(t)
	claim, err := control.ClaimVault("/v")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := control.ClaimVault("/v"); !errors.Is(err, control.ErrHeld) {
		t.Errorf("a second claim gave %v", err)
	}
	if err := claim.Publish(control.Status{Path: "/v", Port: 7}, "secret"); err != nil {
		t.Fatal(err)
	}
	if client, err := control.Find("/v"); err != nil || client.Token != "secret" || len(control.Running()) != 1 {
		t.Errorf("found %+v, %v", client, err)
	}
	claim.Release()
	// What a killed sidecar leaves: the run file, and no lock.
	if err := claim.Publish(control.Status{Path: "/v", Port: 7}, "secret"); err != nil {
		t.Fatal(err)
	}
	if _, err := control.Find("/v"); !errors.Is(err, control.ErrNotRunning) || len(control.Running()) != 0 {
		t.Errorf("a dead sidecar gave %v", err)
	}
}

func TestAnOpAnswersAlikeHereAndOverHTTP(t *testing.T) {
	var log bytes.Buffer
	mux := control.NewMux(slog.New(slog.NewTextHandler(&log, nil)))
	control.Handle(mux, "half", func(_ context.Context, in struct{ N int }) (int, error) {
		if in.N < 0 {
			panic("a note's text")
		}
		if in.N%2 == 1 {
			return 0, errors.New("it is odd")
		}
		return in.N / 2, nil
	})
	server := httptest.NewServer(mux)
	client := &control.Client{Status: control.Status{Port: server.Listener.Addr().(*net.TCPAddr).Port}}
	for _, call := range []func(context.Context, string, any, any) error{mux.Call, client.Call} {
		var half int
		if err := call(t.Context(), "half", map[string]int{"n": 8}, &half); err != nil || half != 4 {
			t.Errorf("got %d, %v", half, err)
		}
		for n, want := range map[any]string{3: "it is odd", -1: "internal error", "x": "N must be of type int"} {
			if err := call(t.Context(), "half", map[string]any{"n": n}, nil); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%v gave %v, want %q", n, err, want)
			}
		}
		if err := call(t.Context(), "third", nil, nil); err == nil || !strings.Contains(err.Error(), "restart") {
			t.Errorf("an unknown op gave %v", err)
		}
	}
	server.Close()
	if err := client.Call(t.Context(), "half", nil, nil); !errors.Is(err, control.ErrNotRunning) {
		t.Errorf("a closed port gave %v", err)
	}
	if text := log.String(); !strings.Contains(text, "control_test.go") || strings.Contains(text, "a note's text") {
		t.Errorf("the log should hold the stack and not the value:\n%s", text)
	}
}
