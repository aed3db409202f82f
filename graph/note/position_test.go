package note

import "testing"

func TestMapper(t *testing.T) {
	const text = bom + "a😀b\r\né\rc\n"
	m := NewMapper(text)
	// Out of order, since each answer is counted from the last.
	for _, c := range []struct {
		offset int
		at     Position
	}{{8, Position{0, 3}}, {4, Position{0, 1}}, {9, Position{0, 4}}, {3, Position{0, 0}}, {13, Position{1, 1}}, {14, Position{2, 0}}, {16, Position{3, 0}}} {
		if at, offset := m.Position(c.offset), m.Offset(c.at); at != c.at || offset != c.offset {
			t.Errorf("%d and %v map to %v and %d", c.offset, c.at, at, offset)
		}
	}
	for at, want := range map[Position]int{{-1, 5}: 3, {0, -1}: 3, {0, 2}: 4, {0, 99}: 9, {99, 0}: len(text)} {
		if got := m.Offset(at); got != want {
			t.Errorf("Offset(%v) = %d, want %d", at, got, want)
		}
	}
	if got, want := m.Range(Span{0, 99}), (Range{End: Position{3, 0}}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestUnitsAndClip(t *testing.T) {
	const text = "é\xff😀b"
	if got := Units(text); got != 5 {
		t.Errorf("Units = %d", got)
	}
	for units, want := range []string{"", "é", "é\xff", "é\xff", "é\xff😀", text, text} {
		if got := Clip(text, units); got != want {
			t.Errorf("Clip(%d) = %q, want %q", units, got, want)
		}
	}
}
