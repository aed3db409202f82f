package icons

import (
	"bytes"
	"image/png"
	"math"
	"testing"
)

func TestEachIconStandsOutOnLightAndDarkPanels(t *testing.T) {
	for _, state := range []State{Off, Ready, Connected, Paused, Fault} {
		if !bytes.HasPrefix(state.ICO(), []byte{0, 0, 1, 0}) {
			t.Errorf("%s has no ICO", state)
		}
		picture, err := png.Decode(bytes.NewReader(state.PNG()))
		if err != nil {
			t.Fatalf("%s: %v", state, err)
		}
		r, g, b, _ := picture.At(10, 10).RGBA()
		tile := 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b)
		const light, dark, least = 0.9, 0.02, 3 // luminances, and WCAG's contrast for graphics
		if contrast := min((light+0.05)/(tile+0.05), (tile+0.05)/(dark+0.05)); contrast < least {
			t.Errorf("%s has a contrast of %.1f", state, contrast)
		}
	}
}

func linear(channel uint32) float64 { return math.Pow((float64(channel)/0xffff+0.055)/1.055, 2.4) }
