package control

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"vaultlink/sidecar/settings"
)

// TokenHeader carries the token, from agents and from our own commands.
const TokenHeader = "X-Claude-Code-Ide-Authorization"

// ErrNotRunning says that no sidecar serves the vault.
var ErrNotRunning = errors.New("no sidecar is serving this vault; tick it in the tray, or run `vaultlink serve`")

// Client calls one running sidecar.
type Client struct {
	Status Status
	Token  string
}

// Find gives the sidecar of the vault at root, or ErrNotRunning.
func Find(root string) (*Client, error) { return read(runPath(root, ".json")) }

// Running lists the sidecars that are alive.
func Running() []*Client {
	var clients []*Client
	entries, _ := os.ReadDir(RunDir())
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		if client, err := read(filepath.Join(RunDir(), entry.Name())); err == nil {
			clients = append(clients, client)
		}
	}
	return clients
}

func read(path string) (*Client, error) {
	var run runFile
	data, err := settings.ReadFile(path)
	if err != nil || json.Unmarshal(data, &run) != nil || !Served(run.Path) {
		return nil, ErrNotRunning
	}
	return &Client{run.Status, run.Token}, nil
}

// Call runs an op, and decodes its answer into out unless that is nil. The error
// is ErrNotRunning only if the op surely did not run.
func (c *Client) Call(ctx context.Context, op string, in, out any) error {
	body, err := json.Marshal(in)
	if err != nil {
		return err
	}
	url := "http://" + Address(c.Status.Port) + Prefix + op
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set(TokenHeader, c.Token)
	// A bare transport takes no proxy from the environment and follows no redirect.
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if isDialError(err) && ctx.Err() == nil {
		return ErrNotRunning
	}
	if err != nil {
		return fmt.Errorf("the sidecar did not answer: %w", err)
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode == http.StatusUnauthorized: // restarted since Find
		return ErrNotRunning
	case response.StatusCode != http.StatusOK:
		message, _ := io.ReadAll(io.LimitReader(response.Body, 1<<16))
		return errors.New(strings.TrimSpace(string(message)))
	case out == nil:
		return nil
	}
	return json.NewDecoder(response.Body).Decode(out)
}

func isDialError(err error) bool {
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && failure.Op == "dial"
}
