package ide

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/gorilla/websocket"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"vaultlink/sidecar/control"
)

// A client past one of these limits is disconnected, so that the loss shows.
const (
	maxQueued = 64 // notifications that it has not read
	maxCalls  = 64 // unanswered calls; the next waits for up to stallTime
	stallTime = 10 * time.Second
)

const malformedReply = `{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"each message must be one JSON-RPC 2.0 object"}}`

var errStalled = errors.New("the client has too many unanswered calls")

// socket is the MCP SDK's transport over one WebSocket.
type socket struct {
	conn     *websocket.Conn
	ctx      context.Context
	cancel   context.CancelFunc
	received func(*jsonrpc.Request)
	handled  func(method string) // a notification has come, or a call's reply is the next to go

	writing sync.Mutex
	queue   chan jsonrpc.Message
	slots   chan struct{} // one for each entry of calls
	calls   sync.Map      // id to method, of the unanswered calls
}

func newSocket(life context.Context, conn *websocket.Conn, received func(*jsonrpc.Request), handled func(string)) *socket {
	conn.SetReadLimit(control.MaxMessage)
	s := &socket{
		conn: conn, received: received, handled: handled,
		queue: make(chan jsonrpc.Message, maxQueued),
		slots: make(chan struct{}, maxCalls),
	}
	s.ctx, s.cancel = context.WithCancel(life)
	context.AfterFunc(s.ctx, func() { conn.Close() })
	go s.drain()
	return s
}

func (s *socket) Connect(context.Context) (mcp.Connection, error) { return s, nil }

func (s *socket) SessionID() string { return "" }

func (s *socket) Close() error {
	s.cancel()
	return nil
}

func (s *socket) Read(context.Context) (jsonrpc.Message, error) {
	message, err := s.next()
	if request, ok := message.(*jsonrpc.Request); ok {
		err = s.note(request)
	}
	if err != nil {
		s.cancel()
		return nil, err
	}
	return message, nil
}

// next gives the next well-formed message, and answers the others itself.
func (s *socket) next() (jsonrpc.Message, error) {
	for {
		_, data, err := s.conn.ReadMessage()
		if err != nil {
			return nil, err
		}
		if message, err := jsonrpc.DecodeMessage(data); err == nil {
			return message, nil
		}
		s.writing.Lock()
		err = s.send([]byte(malformedReply))
		s.writing.Unlock()
		if err != nil {
			return nil, err
		}
	}
}

func (s *socket) note(request *jsonrpc.Request) error {
	s.received(request)
	if !request.IsCall() {
		s.handled(request.Method)
		return nil
	}
	if _, repeated := s.calls.LoadOrStore(request.ID, request.Method); repeated {
		return nil // the SDK drops it
	}
	select {
	case s.slots <- struct{}{}:
		return nil
	case <-s.ctx.Done():
		return s.ctx.Err()
	case <-time.After(stallTime):
		return errStalled
	}
}

func (s *socket) Write(_ context.Context, message jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	// A call is settled before its reply goes, since a client that has the reply may
	// use the id again, or take itself for connected. What that sends waits for the lock.
	if response, ok := message.(*jsonrpc.Response); ok {
		if method, known := s.calls.LoadAndDelete(response.ID); known {
			<-s.slots
			s.handled(method.(string))
		}
	}
	return s.send(data)
}

// send is called with writing held.
func (s *socket) send(data []byte) error {
	_ = s.conn.SetWriteDeadline(time.Now().Add(stallTime)) // it cannot fail
	err := s.conn.WriteMessage(websocket.TextMessage, data)
	if err != nil {
		s.cancel()
	}
	return err
}

func (s *socket) enqueue(message jsonrpc.Message) {
	select {
	case s.queue <- message:
	default:
		s.cancel()
	}
}

func (s *socket) drain() {
	for {
		select {
		case message := <-s.queue:
			_ = s.Write(s.ctx, message) // a failure closes the socket
		case <-s.ctx.Done():
			return
		}
	}
}
