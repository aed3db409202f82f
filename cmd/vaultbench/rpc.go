package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"strconv"
	"strings"
)

type object = map[string]any

// An rpc is the least JSON-RPC client, so that little of what is timed is its own.
type rpc struct {
	send    func([]byte) error
	receive func() ([]byte, error)
	lastID  int
}

// A framing is how messages are set apart in a stream.
type framing func(in io.Writer, out io.Reader) *rpc

// overLines frames messages as MCP's stdio does.
func overLines(in io.Writer, out io.Reader) *rpc {
	reader := bufio.NewReader(out)
	return &rpc{
		send: func(data []byte) error {
			_, err := in.Write(append(data, '\n'))
			return err
		},
		receive: func() ([]byte, error) { return reader.ReadBytes('\n') },
	}
}

// overHeaders frames messages as language servers do.
func overHeaders(in io.Writer, out io.Reader) *rpc {
	reader := textproto.NewReader(bufio.NewReader(out))
	return &rpc{
		send: func(data []byte) error {
			_, err := fmt.Fprintf(in, "Content-Length: %d\r\n\r\n%s", len(data), data)
			return err
		},
		receive: func() ([]byte, error) {
			header, err := reader.ReadMIMEHeader()
			if err != nil {
				return nil, err
			}
			length, _ := strconv.Atoi(header.Get("Content-Length"))
			data := make([]byte, length)
			_, err = io.ReadFull(reader.R, data)
			return data, err
		},
	}
}

func (r *rpc) post(message object) error {
	message["jsonrpc"] = "2.0"
	data, _ := json.Marshal(message)
	return r.send(data)
}

func (r *rpc) notify(method string, params object) error {
	return r.post(object{"method": method, "params": params})
}

func (r *rpc) request(method string, params object, result any) error {
	r.lastID++
	err := r.post(object{"id": r.lastID, "method": method, "params": params})
	for err == nil {
		var data []byte
		if data, err = r.receive(); err != nil {
			break
		}
		message := struct {
			ID     json.RawMessage
			Method string
			Result any
			Error  *struct{ Message string }
		}{Result: result}
		switch err = json.Unmarshal(data, &message); {
		case message.Error != nil:
			return errors.New(message.Error.Message)
		case message.Method == "":
			return err
		case message.ID != nil:
			err = r.post(object{"id": message.ID, "result": nil})
		}
	}
	return err
}

func (r *rpc) greet() error {
	client := object{"name": "vaultbench", "version": "1"}
	if err := r.request("initialize", object{"protocolVersion": "2025-11-25", "capabilities": object{}, "clientInfo": client}, nil); err != nil {
		return err
	}
	return r.notify("notifications/initialized", object{})
}

var errWrongAnswer = errors.New("wrong answer")

// call runs an MCP tool, whose answer must hold want.
func (r *rpc) call(tool string, arguments object, want string) error {
	return r.callWith(object{"name": tool, "arguments": arguments}, want)
}

func (r *rpc) callWith(params object, want string) error {
	var result struct {
		Content []struct{ Text string }
		IsError bool
	}
	if err := r.request("tools/call", params, &result); err != nil {
		return err
	}
	if result.IsError || len(result.Content) == 0 {
		return fmt.Errorf("the tool failed: %v", result.Content)
	}
	return expect(result.Content[0].Text, want)
}

func expect(answer, want string) error {
	if !strings.Contains(answer, want) {
		return fmt.Errorf("%w: no %q in %.300q", errWrongAnswer, want, answer)
	}
	return nil
}
