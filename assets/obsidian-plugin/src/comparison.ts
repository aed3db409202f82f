import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import * as merge from "@codemirror/merge";
import { ChangeSet, EditorState, type Extension, Text } from "@codemirror/state";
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
		this.settleChange(this.changeAt(this.editor.state.selection.main.head), verdict);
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
		const { before } = this;
		this.destroy();
		this.build(before, state.doc, state.selection.main.head);
		if (hasFocus) this.focus();
	}

	destroy(): void {
		(this.split ?? this.editor).destroy();
		this.split = null;
	}

	private get before(): Text {
		return this.split?.a.state.doc ?? merge.getOriginalDoc(this.editor.state);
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
			const mergeControls = this.onUpdate ? (verdict: Verdict) => this.control(verdict, (button) => this.changeAt(this.editor.posAtDOM(button))) : false;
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

	private changeAt(at: number): merge.Chunk | undefined {
		return this.changes.find((change) => change.fromB <= at && at <= change.endB);
	}

	// The library has this only for the unified layout, and there ignores the line separator.
	private settleChange(change: merge.Chunk | undefined, verdict: Verdict): void {
		if (!change) return;
		const { state } = this.editor;
		const before = { doc: this.before, from: change.fromA, to: change.toA };
		const after = { doc: state.doc, from: change.fromB, to: change.toB };
		if (verdict === "reject") this.editor.dispatch({ changes: copy(before, after), userEvent: "revert" });
		else if (this.split) this.split.a.dispatch({ changes: copy(after, before) });
		else this.editor.dispatch({ effects: merge.originalDocChangeEffect(state, copy(after, before)) });
	}

	// The split layout has one element for each change, and numbers it.
	private splitControls(): HTMLElement {
		const controls = createDiv("vaultlink-controls");
		const change = () => this.changes[Number(controls.dataset.chunk)];
		controls.addEventListener("mousedown", (event) => event.stopPropagation());
		controls.append(this.control("accept", change), this.control("reject", change));
		return controls;
	}

	private control(verdict: Verdict, change: (button: HTMLElement) => merge.Chunk | undefined): HTMLElement {
		const label = verdict === "accept" ? "Accept this change" : "Reject this change";
		const button = createEl("button", { cls: ["vaultlink-control", `mod-${verdict}`], attr: { "aria-label": label } });
		setIcon(button, verdict === "accept" ? "check" : "x");
		button.addEventListener("click", () => this.settleChange(change(button), verdict));
		return button;
	}
}

/** One side of a change. On the last line it ends one past the text, where the line break would be. */
interface Side {
	doc: Text;
	from: number;
	to: number;
}

function copy(source: Side, target: Side): ChangeSet {
	const { length } = target.doc;
	const lineBreak = source.from < source.to && target.to <= length ? "\n" : "";
	const insert = source.doc.sliceString(source.from, Math.max(source.from, source.to - 1)) + lineBreak;
	return ChangeSet.of({ from: target.from, to: Math.min(length, target.to), insert }, length, "\n");
}
