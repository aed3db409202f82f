import { type App, debounce, ItemView, Modal, Notice, type Plugin, type WorkspaceLeaf } from "obsidian";
import { asEdited } from "./buffers";
import { Comparison } from "./comparison";
import type { Change, Outcome, Result, Turn } from "./protocol";
import type { SelectionTracker } from "./selection";
import { attempt, describe, type Sidecar } from "./sidecar";
import { addButton } from "./widgets";

const changesType = "vaultlink-changes";
const pageSize = 50;

/** Adds the Changes view, and the ways to open it. */
export function addChanges(plugin: Plugin, sidecar: Sidecar, selection: SelectionTracker): void {
	const { workspace } = plugin.app;
	const refresh = () => {
		for (const { view } of workspace.getLeavesOfType(changesType)) {
			if (view instanceof ChangesView) void view.refresh();
		}
	};
	const open = async () => {
		const leaf = workspace.getLeavesOfType(changesType)[0] ?? workspace.getLeaf("tab");
		await leaf.setViewState({ type: changesType, active: true });
		await workspace.revealLeaf(leaf);
		refresh();
	};
	plugin.registerView(changesType, (leaf) => new ChangesView(leaf, sidecar, selection));
	plugin.addCommand({ id: "changes", name: "Show recent changes", callback: () => attempt(open) });
	sidecar.handle("open-changes", open);
	sidecar.onStatus(refresh);
}

/** Lists the agents' turns with their diffs, and reverts them. */
class ChangesView extends ItemView {
	override navigation = false;

	private drawn = "";
	private limit = pageSize;
	private comparisons: Comparison[] = [];
	private readonly unfolded = new Set<string>();

	constructor(
		leaf: WorkspaceLeaf,
		private readonly sidecar: Sidecar,
		private readonly selection: SelectionTracker,
	) {
		super(leaf);
	}

	getViewType(): string {
		return changesType;
	}

	getDisplayText(): string {
		return "Recent changes";
	}

	override getIcon(): string {
		return "history";
	}

	override async onOpen(): Promise<void> {
		this.contentEl.addClass("vaultlink-changes");
		this.addAction("refresh-cw", "Refresh", () => void this.refresh());
		// The sidecar records a change when its tool call ends, a little after the file changes.
		const soon = debounce(() => void this.refresh(), 1000, true);
		const { vault, workspace } = this.app;
		const events = [vault.on("create", soon), vault.on("modify", soon), vault.on("delete", soon), vault.on("rename", soon), workspace.on("active-leaf-change", soon)];
		events.forEach((event) => this.registerEvent(event));
		this.registerDomEvent(window, "focus", soon);
		this.register(() => soon.cancel());
		void this.refresh();
	}

	override async onClose(): Promise<void> {
		this.clear();
	}

	async refresh(): Promise<void> {
		const turns = (await this.sidecar.request<Turn[] | null>("changes").catch(describe)) ?? [];
		const state = JSON.stringify([turns, this.limit]);
		if (state === this.drawn) return;
		this.drawn = state;
		this.clear();
		if (typeof turns === "string" || turns.length === 0) {
			this.contentEl.createDiv({ cls: "pane-empty", text: typeof turns === "string" ? turns : "No agent has changed this vault lately." });
			return;
		}
		turns.slice(0, this.limit).forEach((turn) => this.drawTurn(turn));
		if (turns.length <= this.limit) return;
		addButton(this.contentEl, "Show older turns", "", () => {
			this.limit += pageSize;
			return this.refresh();
		});
	}

	private clear(): void {
		this.comparisons.forEach((comparison) => comparison.destroy());
		this.comparisons = [];
		this.contentEl.empty();
	}

	private drawTurn(turn: Turn): void {
		const card = this.contentEl.createDiv("vaultlink-turn");
		const bar = card.createDiv("vaultlink-bar");
		const title = bar.createDiv("vaultlink-title");
		title.createDiv({ cls: "vaultlink-path", text: turn.label || `Turn ${turn.id}` });
		const facts = [`Turn ${turn.id}`, new Date(turn.time).toLocaleString(), turn.damaged && "part of its record is damaged"];
		title.createDiv({ cls: "vaultlink-count", text: facts.filter(Boolean).join(" · ") });
		addButton(bar, "Revert turn", "vaultlink-revert-turn", () => this.revert(turn));
		turn.files?.forEach((change) => this.drawChange(card, turn, change));
	}

	private drawChange(card: HTMLElement, turn: Turn, change: Change): void {
		const key = `${turn.id}/${change.path}`;
		const details = card.createEl("details");
		const summary = details.createEl("summary", { text: change.path });
		const facts = [change.from ? `moved from ${change.from}` : change.kind, change.uncertain && "perhaps not by the agent"];
		summary.createSpan({ cls: "vaultlink-count", text: facts.filter(Boolean).join(", ") });
		let body: HTMLElement | undefined;
		details.addEventListener("toggle", () => {
			this.unfolded[details.open ? "add" : "delete"](key);
			if (body) return;
			const diffEl = (body = details.createDiv());
			addButton(details, "Revert this file", "vaultlink-revert-file", () => this.revert(turn, [change.path]));
			attempt(() => this.drawDiff(diffEl, turn, change));
		});
		details.open = this.unfolded.has(key);
	}

	private async drawDiff(parent: HTMLElement, turn: Turn, { path, noText }: Change): Promise<void> {
		if (noText) return parent.setText("The content of this file is not kept.");
		const { before, after } = await this.sidecar.request<{ before: string; after: string }>("change-diff", { turn: turn.id, path });
		if (parent.isConnected) this.comparisons.push(new Comparison(parent, asEdited(before), asEdited(after), "unified"));
	}

	private async revert({ id }: Turn, paths?: string[]): Promise<void> {
		const undo = async (dryRun: boolean) => {
			await this.selection.flush(); // undo keeps what the user has typed
			return this.sidecar.request<Outcome>("undo", { turn: id, paths, dryRun });
		};
		askToRevert(this.app, await undo(true), async () => {
			const { undone, left } = await undo(false);
			const report = createFragment();
			list(report, "Reverted", undone);
			list(report, "Left as it is", left);
			new Notice(report, left?.length ? 0 : undefined);
			await this.refresh();
		});
	}
}

function askToRevert(app: App, { undone, left }: Outcome, revert: () => unknown): void {
	const modal = new Modal(app);
	modal.setTitle(undone?.length ? "Revert these changes?" : "Nothing can be reverted");
	list(modal.contentEl, "To revert", undone);
	list(modal.contentEl, "To leave as it is", left);
	const buttons = modal.contentEl.createDiv("modal-button-container");
	addButton(buttons, "Cancel", "", () => modal.close());
	if (undone?.length) {
		addButton(buttons, "Revert", "mod-warning", () => {
			modal.close();
			return revert();
		});
	}
	modal.open();
}

function list(parent: Node, title: string, results: Result[] | null): void {
	if (!results?.length) return;
	parent.createEl("strong", { text: title });
	const items = parent.createEl("ul");
	results.forEach(({ path, detail }) => items.createEl("li", { text: `${path}: ${detail}` }));
}
