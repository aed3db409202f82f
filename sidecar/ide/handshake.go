package ide

import (
	"context"
	"fmt"
	"net/http"

	"github.com/gorilla/websocket"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"vaultlink/assets"
	"vaultlink/sidecar/control"
)

// Dial opens the IDE socket on a port as Claude Code does.
func Dial(ctx context.Context, port int, token string) (*websocket.Conn, error) {
	dialer := websocket.Dialer{Subprotocols: []string{"mcp"}}
	conn, response, err := dialer.DialContext(ctx, "ws://"+control.Address(port), http.Header{control.TokenHeader: {token}})
	if response != nil {
		response.Body.Close()
		if err != nil {
			err = fmt.Errorf("the server answered %s", response.Status)
		}
	}
	return conn, err
}

// Handshake proves that an agent could connect with this port and token.
func Handshake(ctx context.Context, port int, token string) error {
	conn, err := Dial(ctx, port, token)
	if err != nil {
		return err
	}
	socket := newSocket(ctx, conn, func(*jsonrpc.Request) {}, func(string) {})
	defer socket.Close()
	client := mcp.NewClient(&mcp.Implementation{Name: "vaultlink", Version: assets.Version}, nil)
	session, err := client.Connect(ctx, socket, nil)
	if err != nil {
		return err
	}
	_, err = session.ListTools(ctx, nil)
	return err
}
