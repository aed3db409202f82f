// A note's view: real CodeMirror with Live Preview's nested cell editors, and a plain reading view.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { EditorState, type Extension, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap, WidgetType } from "@codemirror/view";
import type { EditorPosition } from "obsidian";
import { app, FileView, type TFile } from "./workspace";

export const editorInfoField = StateField.define<MarkdownView | null>({ create: () => null, update: (owner) => owner });

function extensionsFor(owner: MarkdownView): Extension {
	return [editorInfoField.init(() => owner), history(), keymap.of([...defaultKeymap, ...historyKeymap]), EditorView.lineWrapping, app.extensions];
}

class Table extends WidgetType {
	constructor(
		private readonly source: string,
		private readonly owner: MarkdownView,
	) {
		super();
	}

	override eq(other: Table): boolean {
		return other.source === this.source;
	}

	toDOM(): HTMLElement {
		const widget = createDiv("cm-table-widget");
		const table = widget.createEl("table");
		for (const line of this.source.split("\n").filter((_, i) => i !== 1)) {
			const row = table.createEl("tr");
			for (const cell of line.replaceAll("\\|", "\0").split("|").slice(1, -1)) {
				// Made before it has a parent, and with the note's own extensions and owner.
				const editor = new EditorView({ doc: cell.trim().replaceAll("\0", "|"), extensions: extensionsFor(this.owner) });
				row.createEl("td").append(editor.dom);
			}
		}
		return widget;
	}
}

function tables(owner: MarkdownView): Extension {
	return EditorView.decorations.compute(["doc"], (state) => {
		const found = [...state.sliceDoc(0, 10_000).matchAll(/^\|.*(\n\|.*)+/gm)];
		return Decoration.set(found.map(({ 0: source, index }) => Decoration.replace({ widget: new Table(source, owner), block: true }).range(index, index + source.length)));
	});
}

class Editor {
	constructor(readonly cm: EditorView) {}

	offsetToPos(offset: number): EditorPosition {
		const line = this.cm.state.doc.lineAt(offset);
		return { line: line.number - 1, ch: offset - line.from };
	}

	posToOffset = ({ line, ch }: EditorPosition) => this.cm.state.doc.line(line + 1).from + ch;
	getCursor = (end: "from" | "to") => this.offsetToPos(this.cm.state.selection.main[end]);
	getRange = (from: EditorPosition, to: EditorPosition) => this.cm.state.sliceDoc(this.posToOffset(from), this.posToOffset(to));
	blur = () => this.cm.contentDOM.blur();
	somethingSelected = () => !this.cm.state.selection.main.empty;
	setSelection = (from: EditorPosition, to: EditorPosition) => this.cm.dispatch({ selection: { anchor: this.posToOffset(from), head: this.posToOffset(to) } });
	scrollIntoView = ({ from }: { from: EditorPosition }) => this.cm.dispatch({ effects: EditorView.scrollIntoView(this.posToOffset(from)) });
}

/** It saves only when told to, so that a test decides how long text stays unsaved. */
export class MarkdownView extends FileView {
	readonly previewMode = { containerEl: this.contentEl.createDiv("markdown-reading-view") };
	readonly editor = new Editor(new EditorView({ parent: this.contentEl.createDiv("markdown-source-view"), root: this.leaf.el.doc }));
	private mode = "source";

	override getViewType(): string {
		return "markdown";
	}

	getMode = () => this.mode;
	getViewData = () => this.editor.cm.state.sliceDoc();

	async save(): Promise<void> {
		if (this.file) await app.vault.modify(this.file, this.getViewData());
	}

	override async load(file: TFile, mode = this.mode): Promise<void> {
		if (file !== this.file) {
			const doc = await app.vault.cachedRead(file);
			this.file = file;
			this.editor.cm.setState(EditorState.create({ doc, extensions: [extensionsFor(this), tables(this)] }));
		}
		this.contentEl.dataset.mode = this.mode = mode;
		this.previewMode.containerEl.empty();
		if (mode === "preview") this.render();
		app.workspace.trigger("layout-change");
	}

	private render(): void {
		const text = this.getViewData();
		for (const { 0: source, index } of text.matchAll(/.+(\n.+)*/g)) {
			const block = this.previewMode.containerEl.createDiv();
			block.createEl("p", { text: source.replace(/^#+ |\*\*|\[\[|\]\]/g, "") });
			const section = { text, lineStart: this.editor.offsetToPos(index).line, lineEnd: this.editor.offsetToPos(index + source.length).line };
			app.postProcessors.forEach((process) => process(block, { getSectionInfo: () => section }));
		}
	}
}
