// Reading view shows rendered text, which has no positions. Only its blocks know their lines.

import type { MarkdownPostProcessorContext, MarkdownView } from "obsidian";
import type { Passage, Position } from "./protocol";

const blocks = new WeakMap<Element, MarkdownPostProcessorContext>();

/** A post-processor that remembers where each rendered block came from. */
export function rememberBlock(block: HTMLElement, context: MarkdownPostProcessorContext): void {
	blocks.set(block, context);
}

/** The window's selection if it lies in the view, else null. */
export function rangeIn(view: MarkdownView): Range | null {
	const container = view.previewMode.containerEl;
	const selection = container.doc.getSelection();
	const range = selection?.rangeCount ? selection.getRangeAt(0) : null;
	return range && container.contains(range.commonAncestorContainer) ? range : null;
}

/** Places selected text exactly if its blocks' source holds it once, and else over those blocks. */
export function readingSelection(view: MarkdownView): Passage | null {
	const range = rangeIn(view);
	const text = range && view.containerEl.doc.getSelection()?.toString().trim();
	if (!range || !text) return null;

	const lines = view.getViewData().split(/\r?\n/);
	const first = linesOf(range.startContainer, view)?.lineStart ?? 0;
	const last = Math.max(first, lastLineOf(range, view) ?? lines.length - 1);
	const source = lines.slice(first, last + 1).join("\n");
	const at = source.indexOf(text);
	const [from, to] = at >= 0 && at === source.lastIndexOf(text) ? [at, at + text.length] : [0, source.length];
	return { text, start: after(first, source.slice(0, from)), end: after(first, source.slice(0, to)) };
}

// A triple click ends the selection at the very start of the next block.
function lastLineOf(range: Range, view: MarkdownView): number | undefined {
	const block = linesOf(range.endContainer, view);
	return block && range.endOffset === 0 && !block.hasTextBefore ? block.lineStart - 1 : block?.lineEnd;
}

// The outermost block is the note's own; those inside it belong to embeds.
function linesOf(node: Node, view: MarkdownView): { lineStart: number; lineEnd: number; hasTextBefore: boolean } | undefined {
	let outermost: HTMLElement | undefined;
	for (let at: Node | null = node; at && at !== view.previewMode.containerEl; at = at.parentNode) {
		if (at.instanceOf(HTMLElement) && blocks.has(at)) outermost = at;
	}
	const section = outermost && blocks.get(outermost)?.getSectionInfo(outermost);
	if (!outermost || !section) return undefined;
	const before = outermost.doc.createRange();
	before.setStart(outermost, 0);
	before.setEnd(node, 0);
	return { lineStart: section.lineStart, lineEnd: section.lineEnd, hasTextBefore: before.toString() !== "" };
}

/** The position that follows a text which starts a line. */
function after(line: number, text: string): Position {
	return { line: line + text.split("\n").length - 1, character: text.length - text.lastIndexOf("\n") - 1 };
}
