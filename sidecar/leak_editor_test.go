package sidecar_test

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gorilla/websocket"

	"vaultlink/graph/note"
	"vaultlink/sidecar/control"
	"vaultlink/sidecar/editor"
	"vaultlink/sidecar/editor/editortest"
	"vaultlink/sidecar/sidecartest"
)

// A scriptedEditor has notes open, and answers by itself. It rejects every review.
type scriptedEditor struct {
	socket  *websocket.Conn
	writing sync.Mutex
	synced  chan struct{}
}

func connectEditor(t *testing.T, client *control.Client, open []string) *scriptedEditor {
	socket, response, err := websocket.DefaultDialer.Dial(
		"ws://"+control.Address(client.Status.Port)+"/editor", http.Header{control.TokenHeader: {client.Token}})
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	t.Cleanup(func() { socket.Close() })
	var tabs []editor.Tab
	for _, path := range open {
		tabs = append(tabs, editor.Tab{Path: path, Active: true, Dirty: true})
	}
	e := &scriptedEditor{socket: socket, synced: make(chan struct{})}
	go e.answer(fields{"tabs": tabs, "review": fields{"rejected": true}})
	return e
}

func (e *scriptedEditor) answer(results fields) {
	defer close(e.synced)
	for {
		var m editortest.Message
		switch err := e.socket.ReadJSON(&m); {
		case err != nil:
			return
		case m.Method == "":
			e.synced <- struct{}{}
		case m.ID != 0:
			e.send(fields{"id": m.ID, "result": results[m.Method]})
		}
	}
}

func (e *scriptedEditor) send(message fields) {
	e.writing.Lock()
	defer e.writing.Unlock()
	_ = e.socket.WriteJSON(message) // the tools then fail, which the test notices
}

// report returns once the sidecar has taken the fact in.
func (e *scriptedEditor) report(method string, params any) {
	e.send(fields{"method": method, "params": params})
	e.send(fields{"id": 1, "method": "status"})
	<-e.synced
}

// The notes that are private by only one of their two texts.
func (p *probe) markedInEditor() string { return p.public[4] }
func (p *probe) markedOnDisk() string {
	return p.private[slices.IndexFunc(p.private, func(path string) bool { return strings.Contains(strings.ToLower(p.files[path]), "private: ") })]
}

func (p *probe) typeSecrets() {
	p.editor.report("buffer", fields{"path": p.markedInEditor(), "unsaved": true, "text": "---\n" + privateLine + "---\n" + p.secretBody("Typed")})
	p.editor.report("buffer", fields{"path": p.markedOnDisk(), "unsaved": true, "text": p.secretBody("Typed")})
}

func (p *probe) selectText(path, text string) {
	p.editor.report("selected", editor.Selection{Path: path, End: note.Position{Line: strings.Count(text, "\n")}, Text: text})
	for _, tool := range []string{"getCurrentSelection", "getLatestSelection", "getSelectionWithContext"} {
		p.call(tool, nil)
	}
}

// awaitSelection waits until a selection in that file, or with "" none, is pushed.
func (p *probe) awaitSelection(path string) {
	for nextSelection(p.t, p.listener).FilePath != path {
		continue
	}
}

func (p *probe) selectEverywhere() {
	for _, path := range slices.Concat(p.private, p.public) {
		if path != p.markedInEditor() {
			p.selectText(path, p.files[path])
			p.selectText(path, "")
		}
		p.op("op mention", "mention", fields{"path": path})
	}
	p.selectText(p.public[0], p.files[p.public[0]])
	p.awaitSelection(p.abs(p.public[0]))
}

// saveAndPublish has the user select a secret, take it out, and make the note public.
func (p *probe) saveAndPublish() {
	path := p.markedInEditor()
	p.selectText(path, p.secretBody("Typed"))
	p.awaitSelection("")
	p.selectText(path, "")
	sidecartest.Write(p.t, p.sidecar.Root, path, p.files[path])
	p.editor.report("buffer", fields{"path": path})
	p.editor.report("buffer", fields{"path": p.markedOnDisk()})
	p.selectText(path, "")
}
