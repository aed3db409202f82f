import type { Transaction } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { debounce, type EditorPosition, editorInfoField, FileView, MarkdownView, type Plugin, type TAbstractFile } from "obsidian";
import type { Buffers } from "./buffers";
import { cellSelection } from "./cells";
import type { Passage, Position, Selection } from "./protocol";
import { rangeIn, readingSelection, rememberBlock } from "./reading";
import type { Sidecar } from "./sidecar";

/** However fast the user types, the note is read at most once in this time. */
const reportMs = 60;

const top: Position = { line: 0, character: 0 };
const nothing: Passage = { start: top, end: top, text: "" };

/**
 * Follows the user's file and selection. It reads them when they change and never when
 * focus moves, which is how a selection survives the trip to a terminal.
 */
export class SelectionTracker {
	current: Selection = { path: "", ...nothing };
	/** The file view that was last active. */
	view: FileView | null = null;

	private mode = "";
	private focused: EditorView | null = null;
	private moved = false;
	private reported: Selection | null = null;
	private readonly reportSoon = debounce(() => void this.flush(), reportMs);

	constructor(
		private readonly plugin: Plugin,
		private readonly sidecar: Sidecar,
		private readonly buffers: Buffers,
	) {
		const { workspace, vault } = plugin.app;
		plugin.register(() => this.reportSoon.cancel());
		plugin.registerEditorExtension(EditorView.updateListener.of((update) => this.editorUpdated(update)));
		plugin.registerMarkdownPostProcessor(rememberBlock);
		plugin.registerEvent(workspace.on("active-leaf-change", () => this.follow()));
		plugin.registerEvent(workspace.on("file-open", () => this.follow()));
		plugin.registerEvent(workspace.on("layout-change", () => this.follow()));
		plugin.registerEvent(workspace.on("window-open", (popout) => this.watch(popout.doc)));
		const changed = (file: TAbstractFile) => {
			buffers.touchOpen(file);
			this.follow();
		};
		plugin.registerEvent(vault.on("rename", changed));
		plugin.registerEvent(workspace.on("quick-preview", changed)); // a box ticked in reading view passes no editor
		plugin.registerEvent(vault.on("modify", () => this.reportSoon()));
		workspace.onLayoutReady(() => this.start());
		sidecar.onConnect(() => {
			this.reported = null;
			this.reportSoon();
		});
	}

	/** Sends all that is pending: unsaved text first, since the selection's positions refer to it. */
	async flush(): Promise<void> {
		if (!this.sidecar.connected) return;
		await this.buffers.flush();
		if (this.moved) this.read();
		if (this.reported && same(this.reported, this.current)) return;
		this.reported = this.current;
		this.sidecar.notify("selected", this.current);
	}

	private start(): void {
		const { workspace } = this.plugin.app;
		const documents = new Set([workspace.containerEl.doc]);
		workspace.iterateAllLeaves((leaf) => void documents.add(leaf.view.containerEl.doc));
		documents.forEach((doc) => this.watch(doc));
		this.follow();
	}

	private watch(doc: Document): void {
		const inReadingView = (concerns: (view: MarkdownView) => boolean) => {
			if (!(this.view instanceof MarkdownView) || this.view.getMode() !== "preview" || !concerns(this.view)) return;
			this.read(); // at once, for the window's selection does not outlive a click elsewhere
			this.reportSoon();
		};
		this.plugin.registerDomEvent(doc, "selectionchange", () => inReadingView((view) => rangeIn(view) !== null));
		// A click on the selected text removes the window's selection altogether, just after the event.
		this.plugin.registerDomEvent(doc, "click", (event) => {
			doc.win.setTimeout(() => inReadingView((view) => view.previewMode.containerEl.contains(event.targetNode)));
		});
	}

	private editorUpdated(update: ViewUpdate): void {
		const hasFocus = update.view.root.activeElement === update.view.contentDOM;
		if (!update.docChanged && !update.selectionSet && !(update.focusChanged && hasFocus)) return;
		const owner = update.state.field(editorInfoField, false);
		if (update.docChanged && owner instanceof MarkdownView) this.buffers.touch(owner, update.transactions.some(isTyping));
		if (this.mode === "source" && this.view?.containerEl.contains(update.view.dom)) {
			if (hasFocus) this.focused = update.view;
			this.moved = true;
		}
		this.reportSoon();
	}

	private follow(): void {
		const view = this.activeFileView();
		const mode = view instanceof MarkdownView ? view.getMode() : "";
		if (view !== this.view || mode !== this.mode || (view?.file?.path ?? "") !== this.current.path) {
			if (view !== this.view) this.focused = null;
			this.view = view;
			this.mode = mode;
			this.read();
		}
		this.reportSoon();
	}

	// Side panels such as Outline are file views too, but can't be navigated.
	private activeFileView(): FileView | null {
		const { workspace } = this.plugin.app;
		const stillOpen = this.view && workspace.getLeavesOfType(this.view.getViewType()).some((leaf) => leaf.view === this.view);
		const candidates = [workspace.getActiveViewOfType(FileView), stillOpen && this.view, workspace.getMostRecentLeaf()?.view];
		return candidates.find((view): view is FileView => view instanceof FileView && view.navigation && view.file !== null) ?? null;
	}

	private read(): void {
		const view = this.view;
		const path = view?.file?.path ?? "";
		this.moved = false;
		this.current = { path, ...((path && view instanceof MarkdownView && this.passageOf(view)) || nothing) };
	}

	private passageOf(view: MarkdownView): Passage | null {
		if (view.getMode() === "preview") return readingSelection(view);
		const { editor } = view;
		const cell = this.focused && cellSelection(this.focused);
		const from = cell ? editor.offsetToPos(cell.from) : editor.getCursor("from");
		const to = cell ? editor.offsetToPos(cell.to) : editor.getCursor("to");
		return { start: position(from), end: position(to), text: editor.getRange(from, to) };
	}
}

function isTyping(change: Transaction): boolean {
	return ["input", "delete", "move", "undo", "redo"].some((kind) => change.isUserEvent(kind));
}

function position({ line, ch }: EditorPosition): Position {
	return { line, character: ch };
}

function same(a: Selection, b: Selection): boolean {
	const at = (p: Position, q: Position) => p.line === q.line && p.character === q.character;
	return a.path === b.path && at(a.start, b.start) && at(a.end, b.end) && a.text === b.text;
}
