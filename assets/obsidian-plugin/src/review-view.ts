import type { ViewUpdate } from "@codemirror/view";
import { debounce, ItemView, type Modifier, Platform, Scope, type ViewStateResult, type WorkspaceLeaf } from "obsidian";
import { Comparison } from "./comparison";
import type { Proposal } from "./protocol";
import { attempt } from "./sidecar";
import { addButton } from "./widgets";

export const reviewType = "vaultlink-review";

/** What a review's tab can ask for. */
export interface Judge {
	accept(text: string): Promise<void>;
	reject(): void;
	/** The tab has gone, by the user's hand or by Obsidian's. */
	closed(): void;
	/** The links that the text would break, as lines. */
	damage(text: string): Promise<string[]>;
}

interface Action {
	id: string;
	name: string;
	hint: string;
	keys: [Modifier[], string];
	run(view: ReviewView): unknown;
}

/** Each is a command, and a key inside the tab. */
export const actions: Action[] = [
	{ id: "accept", name: "Accept all", hint: "accept all", keys: [["Mod", "Shift"], "Enter"], run: (view) => view.accept() },
	{ id: "reject", name: "Reject all", hint: "reject all", keys: [["Mod", "Shift"], "Backspace"], run: (view) => view.reject() },
	{ id: "accept-change", name: "Accept this change", hint: "accept one", keys: [["Alt", "Shift"], "Enter"], run: (view) => view.edit()?.settle("accept") },
	{ id: "reject-change", name: "Reject this change", hint: "reject one", keys: [["Alt", "Shift"], "Backspace"], run: (view) => view.edit()?.settle("reject") },
	{ id: "next", name: "Next change", hint: "next", keys: [["Alt"], "ArrowDown"], run: (view) => view.edit()?.step("next") },
	{ id: "previous", name: "Previous change", hint: "previous", keys: [["Alt"], "ArrowUp"], run: (view) => view.edit()?.step("previous") },
];

/** The tab in which the user judges an agent's edit. It is no file view, so nothing in Obsidian can save it. */
export class ReviewView extends ItemView {
	override navigation = false;
	proposal?: Proposal;
	comparison?: Comparison;
	/** Whether the user has written in the proposal. */
	typed = false;

	private judge?: Judge;
	private fileName?: string;
	private total = 0;
	private readonly barEl = this.contentEl.createDiv("vaultlink-bar");
	private readonly summaryEl = this.barEl.createDiv("vaultlink-title");
	private readonly obstacleEl = this.contentEl.createDiv({ cls: "vaultlink-banner mod-obstacle", attr: { role: "alert" } });
	private readonly damageEl = this.contentEl.createDiv({ cls: "vaultlink-banner mod-damage", attr: { role: "status" } });
	private countEl?: HTMLElement;
	private acceptButton?: HTMLButtonElement;
	private readonly checkLinksSoon = debounce(() => void this.checkLinks(), 400, true);

	constructor(leaf: WorkspaceLeaf) {
		super(leaf);
		this.summaryEl.setText("This tab holds no review."); // as when Obsidian copies or reopens it
		this.scope = new Scope(this.app.scope);
		for (const action of actions) {
			this.scope.register(...action.keys, (event) => {
				// A key still held from the last review must not decide this one.
				if (!event.repeat || action.keys[1].startsWith("Arrow")) attempt(() => action.run(this));
				return false;
			});
		}
	}

	getViewType(): string {
		return reviewType;
	}

	getDisplayText(): string {
		return this.fileName ? `Review: ${this.fileName}` : "Review";
	}

	// Obsidian reads the tab's title after this, and before `show`.
	override async setState(state: { path?: string }, result: ViewStateResult): Promise<void> {
		this.fileName = state.path?.split("/").at(-1);
		await super.setState(state, result);
	}

	override getIcon(): string {
		return "file-diff";
	}

	show(proposal: Proposal, judge: Judge): void {
		this.proposal = proposal;
		this.judge = judge;
		this.contentEl.addClass("vaultlink-review");
		this.drawHeader(proposal);
		const body = this.contentEl.createDiv();
		this.comparison = new Comparison(body, proposal.original, proposal.proposed, proposal.layout, (update) => this.updated(update));
		this.total = this.comparison.changes.length;
		this.drawKeys();
		this.drawCount();
		this.setObstacle(proposal.obstacle);
		this.register(this.containerEl.onWindowMigrated(() => this.comparison?.redraw()));
		void this.checkLinks();
	}

	setObstacle(obstacle: string): void {
		this.obstacleEl.setText(obstacle);
		if (this.acceptButton) this.acceptButton.disabled = obstacle !== "";
	}

	async accept(): Promise<void> {
		if (this.comparison) await this.judge?.accept(this.comparison.text);
	}

	reject(): void {
		this.judge?.reject();
	}

	/** Puts the cursor in the proposal. */
	edit(): Comparison | undefined {
		this.comparison?.focus();
		return this.comparison;
	}

	override async onClose(): Promise<void> {
		this.checkLinksSoon.cancel();
		this.comparison?.destroy();
		this.judge?.closed();
	}

	private updated(update: ViewUpdate): void {
		this.typed ||= update.transactions.some((change) => change.docChanged && !change.isUserEvent("revert"));
		if (update.docChanged) this.checkLinksSoon();
		this.drawCount();
	}

	private async checkLinks(): Promise<void> {
		if (!this.comparison || !this.judge) return;
		const lines = await this.judge.damage(this.comparison.text);
		this.damageEl.empty();
		if (lines.length > 0) this.damageEl.createEl("strong", { text: "This edit breaks links" });
		lines.forEach((text) => this.damageEl.createDiv({ text }));
	}

	private drawHeader({ path, isNew }: Proposal): void {
		this.summaryEl.empty();
		this.summaryEl.createDiv({ cls: "vaultlink-path", text: isNew ? `${path} (new)` : path });
		this.countEl = this.summaryEl.createDiv("vaultlink-count");
		addButton(this.barEl, "Reject all", "vaultlink-reject", () => this.reject());
		this.acceptButton = addButton(this.barEl, "Accept all", "vaultlink-accept mod-cta", () => this.accept());
		this.addAction("columns-2", "Switch between unified and split", () => this.comparison?.toggleLayout());
		this.addAction("unfold-vertical", "Fold or unfold unchanged text", () => this.comparison?.toggleFolds());
	}

	private drawCount(): void {
		const left = this.comparison?.changes.length ?? 0;
		const untouched = left === this.total && !this.typed;
		this.countEl?.setText(`${left || "No"} ${left === 1 ? "change" : "changes"} ${untouched ? "proposed" : "left to decide"}`);
		this.acceptButton?.setText(untouched ? "Accept all" : "Accept as shown");
	}

	private drawKeys(): void {
		const names: Record<string, string> = { ArrowDown: "↓", ArrowUp: "↑", Mod: Platform.isMacOS ? "Cmd" : "Ctrl" };
		const footer = this.contentEl.createDiv("vaultlink-keys");
		for (const { keys, hint } of actions) {
			const item = footer.createSpan();
			item.createEl("kbd", { text: keys.flat().map((key) => names[key] ?? key).join("+") });
			item.appendText(` ${hint}`);
		}
	}
}
