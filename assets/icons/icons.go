// Package icons holds the tray's icons. Each is a white mark on a coloured
// tile, so one set suits light and dark panels, and the marks differ in shape
// for those who cannot tell the colours apart.
package icons

import "embed"

//go:generate sh render.sh

//go:embed tray
var files embed.FS

// State is the overall state that an icon stands for.
type State string

// The states, which render.sh draws.
const (
	Off       State = "off"
	Ready     State = "ready"
	Connected State = "connected"
	Paused    State = "paused"
	Fault     State = "fault"
)

// PNG gives the icon for Linux and macOS.
func (s State) PNG() []byte { return s.read(".png") }

// ICO gives the icon for Windows, which refuses a PNG.
func (s State) ICO() []byte { return s.read(".ico") }

func (s State) read(extension string) []byte {
	data, _ := files.ReadFile("tray/" + string(s) + extension) // a test checks that each exists
	return data
}
