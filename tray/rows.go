//go:build !darwin || cgo

package tray

import (
	"context"
	"sync/atomic"

	"fyne.io/systray"

	"vaultlink/tray/menu"
)

// canvas draws menus with the systray library, from one goroutine at a time.
// It hides a row that is no longer wanted, and never removes one: that would
// close an open submenu, and race with a click inside the library.
type canvas struct {
	click func(menu.Item)
	drawn menu.Menu
	rows  []*row
}

// row is a native item. It shows items of one kind for all its life, so a click
// that crosses a redraw cannot land on another action.
type row struct {
	native *systray.MenuItem
	item   atomic.Pointer[menu.Item]
	hidden bool
	rows   []*row
}

func newCanvas(ctx context.Context, v *view) *canvas {
	return &canvas{click: func(item menu.Item) { v.click(ctx, item) }}
}

func (c *canvas) draw(m menu.Menu) {
	if m.Icon != c.drawn.Icon {
		systray.SetIcon(iconFile(m.Icon))
	}
	if m.Tooltip != c.drawn.Tooltip {
		systray.SetTooltip(m.Tooltip)
	}
	c.drawn, c.rows = m, c.drawRows(nil, c.rows, m.Items)
}

// drawRows gives each item the next row of its kind. The library can add a row
// only at the end, so an item that needs one there takes the rest along.
func (c *canvas) drawRows(parent *systray.MenuItem, rows []*row, items []menu.Item) []*row {
	next := 0
	for _, item := range items {
		for ; next < len(rows) && rows[next].item.Load().Kind != item.Kind; next++ {
			rows[next].hide()
		}
		if next == len(rows) {
			rows = append(rows, c.addRow(parent, item))
		}
		r := rows[next]
		r.show(item)
		r.rows = c.drawRows(r.native, r.rows, item.Items)
		next++
	}
	for _, r := range rows[next:] {
		r.hide()
	}
	return rows
}

func (c *canvas) addRow(parent *systray.MenuItem, item menu.Item) *row {
	r, label := &row{}, escapeLabel(item.Label)
	switch checkbox := item.Kind.HasCheckbox(); {
	case parent == nil && checkbox:
		r.native = systray.AddMenuItemCheckbox(label, "", item.Checked)
	case parent == nil:
		r.native = systray.AddMenuItem(label, "")
	case checkbox:
		r.native = parent.AddSubMenuItemCheckbox(label, "", item.Checked)
	default:
		r.native = parent.AddSubMenuItem(label, "")
	}
	r.item.Store(&item)
	// The library drops a click unless a goroutine is waiting for it.
	go func() {
		for range r.native.ClickedCh {
			go c.click(*r.item.Load())
		}
	}()
	return r
}

// show changes only what differs, since each change makes the panel reload the menu.
func (r *row) show(item menu.Item) {
	if old := r.item.Swap(&item); old.Label != item.Label {
		r.native.SetTitle(escapeLabel(item.Label))
	}
	set(r.native.Checked(), item.Checked, r.native.Check, r.native.Uncheck)
	set(r.native.Disabled(), item.Disabled, r.native.Disable, r.native.Enable)
	r.setHidden(false)
}

func (r *row) hide() { r.setHidden(true) }

func (r *row) setHidden(hidden bool) {
	set(r.hidden, hidden, r.native.Hide, r.native.Show)
	r.hidden = hidden
}

func set(is, want bool, on, off func()) {
	switch {
	case want && !is:
		on()
	case is && !want:
		off()
	}
}
