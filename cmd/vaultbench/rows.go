package main

import (
	"regexp"
	"slices"
)

// A row is one line of the table.
type row struct {
	name     string
	unit     string
	baseline string
	budget   string // on 50,000 notes in events mode, unless it says otherwise
	alone    bool   // taken with no sidecar running
	take     taker
}

type taker func(*bench) (float64, error)

func chosen(only *regexp.Regexp) []row {
	all := slices.Concat(startRows(), socketRows(), processRows(), endRows())
	for i := range all {
		if all[i].unit == "" {
			all[i].unit = "ms"
		}
	}
	return slices.DeleteFunc(all, func(r row) bool { return only != nil && !only.MatchString(r.name) })
}

func startRows() []row {
	return []row{
		{name: "Start to first right backlinks", baseline: rgCount, budget: "4x", alone: true, take: (*bench).timeStart},
		{name: "Memory, settled", unit: "MB", budget: "220 MB; 20 MB on 100 notes", take: (*bench).settledMemory},
		{name: "Memory, peak so far", unit: "MB", take: func(b *bench) (float64, error) { return megabytes(b.sidecar, "VmHWM") }},
		{name: "CPU in 6 idle seconds", budget: "no polling", take: (*bench).idleTime},
	}
}

func socketRows() []row {
	hub := func(b *bench) error { return b.socket.call("getNoteExpanded", object{"path": b.hub}, `"backlinks"`) }
	return []row{
		{name: "Socket: warm backlinks", baseline: marksmanWarm, budget: "0.5x", take: timed(func(b *bench) error { return b.backlinks(0) })},
		{name: "Socket: write to right backlinks", baseline: marksmanEdit, budget: "0.5x", take: (*bench).timeEdit},
		{name: "Socket: `getNoteExpanded`, most linked note", baseline: rgCount, budget: "0.02x", take: timed(hub)},
		{name: "Socket: the same after an edit", baseline: rgCount, take: timed(hub, (*bench).touch)},
		{name: "Socket: `getNoteExpanded`, depth 3", take: timed(func(b *bench) error {
			return b.socket.call("getNoteExpanded", object{"path": b.ordinary, "depth": 3}, `"context"`)
		})},
		{name: "Socket: `getSelectionWithContext`", take: timed(func(b *bench) error {
			return b.socket.call("getSelectionWithContext", object{}, `"context"`)
		}, (*bench).selectNote)},
		{name: "Socket: `searchNotes`, rare word", baseline: rgSearch, budget: "0.5x", take: timed(func(b *bench) error {
			return b.socket.call("searchNotes", object{"query": rareWord}, target)
		})},
		{name: "Socket: `searchNotes`, frequent word", baseline: rgSearch, budget: "0.5x", take: timed(func(b *bench) error {
			return b.socket.call("searchNotes", object{"query": b.word}, ".md")
		})},
		{name: "Socket: one note's diagnostics", budget: "5 ms", take: timed((*bench).diagnoseNote)},
		{name: "Socket: diagnostics after an edit", budget: "20 ms", take: timed(func(b *bench) error {
			return b.socket.call("getDiagnostics", object{}, "unresolved-link")
		}, (*bench).breakLink)},
		{name: "Socket: plan a move, up to 1,000 links", budget: "100 ms", take: timed(func(b *bench) error {
			return b.socket.call("moveNote", object{"from": moved, "to": "Zq Renamed.md", "dryRun": true}, "Zq Renamed")
		})},
		{name: "Socket: plan a heading's new name, the same links", take: timed(func(b *bench) error {
			return b.socket.call("renameHeading", object{"path": moved, "from": "Part", "to": "Zq Piece", "dryRun": true}, "Zq Piece")
		})},
	}
}

func processRows() []row {
	return []row{
		{name: "Stdio: warm backlinks", take: overStdio("getBacklinks", object{"path": target}, anchor)},
		{name: "Stdio: `searchNotes`, rare word", baseline: rgSearch, budget: "0.5x", take: overStdio("searchNotes", object{"query": rareWord}, target)},
		{name: "Hook: outside any vault", baseline: runTrue, budget: "5x", take: hooksOf((*bench).promptOutside)},
		{name: "Hook: a prompt with a link", baseline: runTrue, budget: "10x", take: hooksOf((*bench).prompt)},
		{name: "Hook: notice after a Read", baseline: runTrue, take: hooksOf((*bench).readNotice, (*bench).clearHistory)},
		{name: "Hooks around a command that changes nothing", baseline: runTrue, budget: "20 ms", take: hooksOf(func(b *bench) error {
			return b.shellCommand(func(*bench) error { return nil })
		})},
		{name: "Hooks around a command that changes a note", baseline: runTrue, budget: "20 ms", take: hooksOf(func(b *bench) error {
			return b.shellCommand((*bench).touch)
		}, (*bench).prompt)},
		{name: "History of such a turn", unit: "kB", budget: "the same at any size", take: (*bench).historyGrowth},
		{name: "CLI: `undo --yes` of such a turn", take: timed(runs(edited, "undo", "--yes"), (*bench).turn)},
		{name: "CLI: `changes`", take: timed(runs("", "changes"))},
		{name: "CLI: `status`", budget: "20 ms", take: timed(runs("vault", "status"))},
		{name: "CLI: `launch-line`", budget: "20 ms", take: timed(runs("claude", "launch-line"))},
		{name: "CLI: `context`", take: timed(runs(rareWord, "context", anchor))},
		{name: "CLI: `move --dry-run`", take: timed(runs("Zq Renamed", "move", moved, "Zq Renamed.md", "--dry-run"))},
	}
}

func endRows() []row {
	return []row{
		{name: "Memory, settled after all that", unit: "MB", budget: "220 MB", take: (*bench).settledMemory},
		{name: "No sidecar: `context`", baseline: rgCount, budget: "as the start", alone: true, take: timed(runs(rareWord, "context", anchor))},
		{name: "No sidecar: `graph --json`", baseline: rgCount, alone: true, take: timed(runs(target, "graph", "--json"))},
		{name: "No sidecar: `check`", baseline: rgCount, budget: "twice the start", alone: true, take: timed(runs("[", "check", "--json"))},
		{name: "Memory of the idle tray, with no icon", unit: "MB", budget: "25 MB", alone: true, take: (*bench).trayMemory},
	}
}
