package note

import (
	"fmt"
	"strings"
	"testing"
)

// slowInputs returns notes of about this size that make a careless parser
// quadratic or worse. Each ends in one link.
func slowInputs(size int) map[string]string {
	inputs := map[string]string{}
	for _, unit := range []string{
		"[INFO] x\n", "$5\n", "$a ", "[", "[[a", "[a](", "[a](<", "[a](b \"", "[a](b (", "]", "<a ", "<a b='", "x <!--", "%%a", "x %%", "![a](b)", "http://", "- a\nb\n",
		"> ", "- ", "- a\n", "a\n\n", "a\n=\n", "|a|\n|-|\n", "[^a]: ", "#a ", "\\", "- a ^b\n", "\t\n", "\r",
	} {
		inputs[unit] = strings.Repeat(unit, size/len(unit))
	}
	var nested, backticks strings.Builder
	for i := 0; nested.Len() < size; i++ {
		nested.WriteString(strings.Repeat("  ", i) + "- a\n")
		backticks.WriteString("a" + strings.Repeat("`", 2*i+1))
	}
	inputs["nested list"], inputs["backticks"] = nested.String(), backticks.String()
	inputs["blank lines in a list"] = strings.Repeat("- ", 40) + "a" + strings.Repeat("\n", size/16)
	for name, text := range inputs {
		inputs[name] = text + " #x\n\n[[end]]"
	}
	return inputs
}

func TestSlowInputsKeepTheirLinks(t *testing.T) {
	for name, text := range slowInputs(64 << 10) {
		if got := destinations(Parse(text)); len(got) == 0 || !strings.HasSuffix(got[len(got)-1], "end") {
			t.Errorf("%q gives %.50q", name, got)
		}
	}
}

func TestLinksCountBelowTheDeepestNesting(t *testing.T) {
	var text strings.Builder
	for i := range 200 {
		text.WriteString(strings.Repeat("\t", i) + "- [[a]]\n")
	}
	if got := len(Parse(text.String()).Links); got != 200 {
		t.Errorf("got %d links", got)
	}
}

// The speed in MB/s should not fall as the size grows.
func BenchmarkSlowInputs(b *testing.B) {
	for _, size := range []int{1 << 20, 16 << 20} {
		for name, text := range slowInputs(size) {
			b.Run(fmt.Sprintf("%dMB/%q", size>>20, name), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					Parse(text).Outline()
				}
			})
		}
	}
}
