import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import * as merge from "@codemirror/merge";
import { EditorState, type Extension, Text } from "@codemirror/state";
import { EditorView, keymap, type ViewUpdate } from "@codemirror/view";
import { setIcon } from "obsidian";
import type { Layout } from "./protocol";
import { diffProse } from "./words";

export type Verdict = "accept" | "reject";

const diffConfig = { override: diffProse };

// With any other separator, CodeMirror would turn a stray carriage return into a line break.
const prose = [EditorState.lineSeparator.of("\n"), EditorView.lineWrapping];
const locked = [EditorState.readOnly.of(true), EditorView.editable.of(false)];

/**
 * Two texts with their differences marked. Accepting a change copies it to the old text and
 * rejecting it copies the old text back, so the new text is always what would be written.
 */
export class Comparison {
	private editor!: EditorView;
	private split: merge.MergeView | null = null;
	private folded = true;

	/** With no `onUpdate`, it is only for reading. */
	constructor(
		private readonly parent: HTMLElement,
		before: string,
		after: string,
		public layout: Layout,
		private readonly onUpdate?: (update: ViewUpdate) => void,
	) {
		parent.addClass("vaultlink-comparison");
		this.build(Text.of(before.split("\n")), Text.of(after.split("\n")), 0);
	}

	get text(): string {
		return this.editor.state.sliceDoc();
	}

	/** The changes that are neither accepted nor rejected. */
	get changes(): readonly merge.Chunk[] {
		return merge.getChunks(this.editor.state)?.chunks ?? [];
	}

	focus(): void {
		this.editor.focus();
	}

	step(direction: "next" | "previous"): void {
		(direction === "next" ? merge.goToNextChunk : merge.goToPreviousChunk)(this.editor);
	}

	/** Settles the change at the cursor, and moves to the one after it. */
	settle(verdict: Verdict): void {
		const change = this.changeAtCursor(this.editor.state);
		if (change) this.settleChange(change, verdict);
		const next = this.changes.find(({ fromB }) => fromB >= this.editor.state.selection.main.head) ?? this.changes[0];
		if (next) this.editor.dispatch({ selection: { anchor: next.fromB }, scrollIntoView: true });
	}

	toggleLayout(): void {
		this.layout = this.layout === "split" ? "unified" : "split";
		this.redraw();
	}

	toggleFolds(): void {
		this.folded = !this.folded;
		this.redraw();
	}

	/** Builds the editors anew from their texts; they belong to one layout and one window. */
	redraw(): void {
		const { state, hasFocus } = this.editor;
		const before = this.split?.a.state.doc ?? merge.getOriginalDoc(state);
		this.destroy();
		this.build(before, state.doc, state.selection.main.head);
		if (hasFocus) this.focus();
	}

	destroy(): void {
		(this.split ?? this.editor).destroy();
		this.split = null;
	}

	private build(before: Text, doc: Text, cursor: number): void {
		const place = { parent: this.parent, root: this.parent.doc };
		const shared = { diffConfig, collapseUnchanged: this.folded ? { margin: 2, minSize: 4 } : undefined };
		const extensions = [prose, this.onUpdate ? this.editing(this.onUpdate) : locked];
		this.parent.toggleClass("is-split", this.layout === "split");
		if (this.layout === "split") {
			const controls = this.onUpdate && { revertControls: "a-to-b" as const, renderRevertControl: () => this.splitControls() };
			this.split = new merge.MergeView({ ...place, ...shared, ...controls, a: { doc: before, extensions: [prose, locked] }, b: { doc, extensions } });
			this.editor = this.split.b;
		} else {
			const mergeControls = this.onUpdate ? control : false;
			const unified = merge.unifiedMergeView({ ...shared, original: before, mergeControls, syntaxHighlightDeletions: false });
			this.editor = new EditorView({ ...place, doc, extensions: [extensions, unified] });
		}
		this.editor.dispatch({ selection: { anchor: cursor || (this.changes[0]?.fromB ?? 0) } });
	}

	private editing(onUpdate: (update: ViewUpdate) => void): Extension {
		return [
			history(),
			keymap.of([...defaultKeymap, ...historyKeymap]),
			EditorView.contentAttributes.of({ "aria-description": "The proposed text", spellcheck: "true" }),
			EditorView.updateListener.of(onUpdate),
		];
	}

	private changeAtCursor(state: EditorState): merge.Chunk | undefined {
		const at = state.selection.main.head;
		return this.changes.find((change) => change.fromB <= at && at <= change.endB);
	}

	private settleChange(change: merge.Chunk, verdict: Verdict): void {
		if (!this.split) {
			(verdict === "accept" ? merge.acceptChunk : merge.rejectChunk)(this.editor, change.fromB);
			return;
		}
		const a = { editor: this.split.a, from: change.fromA, to: change.toA };
		const b = { editor: this.split.b, from: change.fromB, to: change.toB };
		const [source, target] = verdict === "accept" ? [b, a] : [a, b];
		// A change on the last line ends one past the text, where its line break would be.
		const length = target.editor.state.doc.length;
		const lineBreak = source.from < source.to && target.to <= length ? "\n" : "";
		const insert = source.editor.state.sliceDoc(source.from, Math.max(source.from, source.to - 1)) + lineBreak;
		target.editor.dispatch({ changes: { from: target.from, to: Math.min(length, target.to), insert }, userEvent: "revert" });
	}

	// The split view offers one control for each change, and numbers it.
	private splitControls(): HTMLElement {
		const controls = createDiv("vaultlink-controls");
		controls.addEventListener("mousedown", (event) => event.stopPropagation());
		for (const verdict of ["accept", "reject"] as const) {
			const settle = () => {
				const change = this.changes[Number(controls.dataset.chunk)];
				if (change) this.settleChange(change, verdict);
			};
			controls.append(control(verdict, settle));
		}
		return controls;
	}
}

function control(verdict: Verdict, action: (event: MouseEvent) => void): HTMLElement {
	const label = verdict === "accept" ? "Accept this change" : "Reject this change";
	const button = createEl("button", { cls: ["vaultlink-control", `mod-${verdict}`], attr: { "aria-label": label } });
	setIcon(button, verdict === "accept" ? "check" : "x");
	button.addEventListener("click", action);
	return button;
}
