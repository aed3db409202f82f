// Obsidian's vault, tabs and windows, as far as the plugin uses them.

import type { Extension } from "@codemirror/state";
import { Component, Events, type Listener, type Scope } from "./basics";
import { addDomHelpers } from "./dom";
import { disk, vaultFolder } from "./node";

export class TFile {
	constructor(public path: string) {}
}

export class FileSystemAdapter {
	getBasePath = () => vaultFolder;
}

class Vault extends Events {
	readonly adapter = new FileSystemAdapter();
	private readonly files = new Map<string, TFile>();

	getFileByPath(path: string): TFile {
		const file = this.files.get(path) ?? new TFile(path);
		this.files.set(path, file);
		return file;
	}

	cachedRead(file: TFile): Promise<string> {
		return disk("read", `${vaultFolder}/${file.path}`);
	}

	async modify(file: TFile, text: string): Promise<void> {
		await disk("write", `${vaultFolder}/${file.path}`, text);
		this.trigger("modify", file);
	}
}

export class View extends Component {
	readonly app = app;
	readonly containerEl = createDiv("workspace-leaf-content");
	navigation = false;
	scope?: Scope;

	constructor(readonly leaf: Leaf) {
		super();
	}

	getViewType(): string {
		return "empty";
	}

	getDisplayText(): string {
		return "";
	}

	async setState(_state: object): Promise<void> {}
	async onOpen(): Promise<void> {}
	async onClose(): Promise<void> {}
}

export class ItemView extends View {
	private readonly actionsEl = this.containerEl.createDiv("view-actions");
	readonly contentEl = this.containerEl.createDiv("view-content");

	addAction(icon: string, title: string, listener: () => void): void {
		this.actionsEl.createEl("button", { cls: icon, text: title }).onclick = listener;
	}
}

export class FileView extends ItemView {
	override navigation = true;
	file: TFile | null = null;

	async load(file: TFile, _mode?: string): Promise<void> {
		this.file = file;
	}
}

export class Leaf {
	readonly el = createDiv("workspace-leaf");
	view = new View(this);
	/** What a background tab that has never been shown would load. */
	deferred?: { type: string; state: { file: string } };

	constructor(group: HTMLElement) {
		group.append(this.el);
		this.el.addEventListener("focusin", () => app.workspace.setActiveLeaf(this));
		this.el.addEventListener("mousedown", () => app.workspace.setActiveLeaf(this));
	}

	getViewState(): object {
		return this.deferred ?? { type: this.view.getViewType(), state: { file: (this.view as FileView).file?.path } };
	}

	async setViewState({ type, active, state = {} }: { type: string; active?: boolean; state?: object }): Promise<void> {
		const create = app.viewTypes.get(type);
		if (!create) throw new Error(`no view of type ${type}`);
		if (type !== this.view.getViewType()) {
			this.view = create(this);
			this.deferred = undefined;
			this.el.replaceChildren(this.view.containerEl);
			await this.view.onOpen();
		}
		await this.view.setState(state);
		this.el.dataset.title = this.view.getDisplayText();
		if (active) app.workspace.setActiveLeaf(this);
	}

	async openFile(file: TFile, options: { state?: { mode: string } } = {}): Promise<void> {
		await this.setViewState({ type: "markdown" });
		await (this.view as FileView).load(file, options.state?.mode);
		app.workspace.trigger("file-open");
	}

	async loadIfDeferred(): Promise<void> {}

	detach(): void {
		const { workspace } = app;
		const group = this.el.parentElement;
		workspace.leaves = workspace.leaves.filter((leaf) => leaf !== this);
		this.el.remove();
		if (!group?.firstChild) group?.remove();
		void this.view.onClose();
		this.view.unload();
		if (workspace.active === this) workspace.setActiveLeaf(workspace.leaves.at(-1));
		workspace.trigger("layout-change");
	}
}

class Workspace extends Events {
	readonly containerEl = document.body.createDiv("workspace");
	leaves: Leaf[] = [];
	active?: Leaf;

	constructor() {
		super();
		this.listenForKeys(window);
	}

	onLayoutReady = (listener: Listener) => listener();
	getMostRecentLeaf = () => this.active;
	getLeavesOfType = (type: string) => this.leaves.filter((leaf) => (leaf.deferred?.type ?? leaf.view.getViewType()) === type);
	detachLeavesOfType = (type: string) => this.getLeavesOfType(type).forEach((leaf) => leaf.detach());
	iterateAllLeaves = (listener: Listener) => this.leaves.some((leaf) => listener(leaf));
	getActiveViewOfType = (type: typeof View) => (this.active?.view instanceof type ? this.active.view : null);
	revealLeaf = async (leaf: Leaf) => this.setActiveLeaf(leaf);

	/** A new leaf takes the focus, as it does by Obsidian's default. */
	getLeaf(where: "tab" | "split" | "window"): Leaf {
		const parent = where === "window" ? this.openWindow() : this.containerEl;
		const leaf = new Leaf((where === "tab" && this.active?.el.parentElement) || parent.createDiv("workspace-tabs"));
		this.leaves.push(leaf);
		(document.activeElement as HTMLElement).blur();
		this.setActiveLeaf(leaf);
		return leaf;
	}

	setActiveLeaf(leaf?: Leaf): void {
		if (leaf === this.active) return;
		this.active = leaf;
		for (const tab of leaf?.el.parentElement?.children ?? []) tab.classList.toggle("is-hidden", tab !== leaf?.el);
		this.trigger("active-leaf-change");
	}

	moveLeafToPopout(leaf: Leaf): void {
		this.openWindow().createDiv("workspace-tabs").append(leaf.el);
		leaf.view.containerEl.dispatchEvent(new Event("migrated"));
	}

	private openWindow(): HTMLElement {
		const win = window.open("", "", "popup,width=900,height=600") as typeof window;
		addDomHelpers(win);
		this.listenForKeys(win);
		this.trigger("window-open", { win, doc: win.document });
		return win.document.body.createDiv("workspace");
	}

	private listenForKeys(win: Window): void {
		win.addEventListener("keydown", (event) => this.active?.view.scope?.handle(event), true);
	}
}

export interface Command {
	id: string;
	callback?: () => void;
	checkCallback?: (checking: boolean) => boolean;
}

export type PostProcessor = (block: HTMLElement, context: object) => void;

addDomHelpers(window);

export const app = {
	vault: new Vault(),
	workspace: new Workspace(),
	metadataCache: { resolvedLinks: {} },
	viewTypes: new Map<string, (leaf: Leaf) => View>(),
	commands: new Map<string, Command>(),
	extensions: [] as Extension[],
	postProcessors: [] as PostProcessor[],
};
