// Live Preview edits a table cell in an editor of its own, whose whole document is the cell.

import { EditorView } from "@codemirror/view";

/** Finds a cell editor's selection in the note, as offsets. It is null for any other editor. */
export function cellSelection(editor: EditorView): { from: number; to: number } | null {
	const cell = editor.dom.closest<HTMLTableCellElement>("td, th");
	const row = cell?.closest("tr");
	const table = row?.closest(".cm-table-widget");
	const hostDom = table?.closest<HTMLElement>(".cm-editor");
	const host = hostDom && EditorView.findFromDOM(hostDom);
	if (!cell || !row || !table || !host) return null;

	const note = host.state.doc;
	const header = note.lineAt(host.posAtDOM(table)).number;
	const line = note.line(Math.min(note.lines, row.rowIndex ? header + 1 + row.rowIndex : header));
	const source = cellsOf(line.text)[cell.cellIndex] ?? { at: line.length, text: "" };
	const start = line.from + source.at;
	const { from, to } = editor.state.selection.main;
	if (asSource(editor.state.sliceDoc()).trim() !== source.text) {
		return { from: start, to: from === to ? start : start + source.text.length };
	}
	const offset = (end: number) => start + Math.min(source.text.length, asSource(editor.state.sliceDoc(0, end)).trimStart().length);
	return { from: offset(from), to: offset(to) };
}

function cellsOf(row: string): { at: number; text: string }[] {
	const first = /^\s*\|?/.exec(row)?.[0].length ?? 0;
	return [...row.slice(first).matchAll(/(\s*)((?:\\\||[^|])*)\|?/g)].map((match) => ({
		at: first + match.index + (match[1] ?? "").length,
		text: (match[2] ?? "").trimEnd(),
	}));
}

function asSource(text: string): string {
	return text.replace(/\\?\|/g, "\\|").replace(/\n/g, "<br>");
}
