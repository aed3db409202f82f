import { Notice, type Plugin, View, type Workspace, type WorkspaceLeaf } from "obsidian";
import type { Proposal } from "./protocol";
import { actions, ReviewView, reviewType } from "./review-view";
import type { SelectionTracker } from "./selection";
import { attempt, type Sidecar } from "./sidecar";
import { addButton } from "./widgets";

/**
 * Opens a tab for each proposal. A rejection is the answer to the sidecar's request. An acceptance
 * is a request of our own, so that the sidecar can refuse it and leave the tab as it is.
 */
export class Reviews {
	private readonly workspace: Workspace;
	/** For each review under way, why it can't be accepted. */
	private readonly obstacles = new Map<string, string>();

	constructor(
		plugin: Plugin,
		private readonly sidecar: Sidecar,
		private readonly selection: SelectionTracker,
	) {
		this.workspace = plugin.app.workspace;
		plugin.registerView(reviewType, (leaf) => new ReviewView(leaf));
		// Obsidian restores the tabs of reviews that ended when it quit.
		this.workspace.onLayoutReady(() => this.workspace.detachLeavesOfType(reviewType));
		sidecar.handle("review", (proposal: Proposal, ended) => this.review(proposal, ended));
		sidecar.handle("review-obstacle", ({ id, obstacle }: Proposal) => {
			if (this.obstacles.has(id)) this.obstacles.set(id, obstacle);
			this.views().find((view) => view.proposal?.id === id)?.setObstacle(obstacle);
		});
		this.addCommands(plugin);
	}

	private views(): ReviewView[] {
		const views = this.workspace.getLeavesOfType(reviewType).map((leaf) => leaf.view);
		return views.filter((view) => view instanceof ReviewView);
	}

	private async review(proposal: Proposal, ended: AbortSignal): Promise<{ rejected: boolean }> {
		this.obstacles.set(proposal.id, proposal.obstacle);
		const restoreFocus = rememberFocus(this.workspace);
		const leaf = this.workspace.getLeaf(restoreFocus ? "split" : "tab");
		restoreFocus?.();
		try {
			await leaf.setViewState({ type: reviewType, active: false, state: { path: proposal.path } });
			if (!restoreFocus) this.workspace.setActiveLeaf(leaf, { focus: false });
			await leaf.loadIfDeferred();
			return { rejected: await this.verdict(leaf, proposal, ended) };
		} finally {
			this.obstacles.delete(proposal.id);
			if (this.workspace.getLeavesOfType(reviewType).includes(leaf)) leaf.detach();
		}
	}

	/** Resolves when the review is over, to whether the user rejected it. */
	private verdict({ view }: WorkspaceLeaf, proposal: Proposal, ended: AbortSignal): Promise<boolean> {
		if (!(view instanceof ReviewView)) throw new Error("Obsidian could not open the review's tab");
		const { id, path } = proposal;
		let sent = false;
		// Even a rejection must not lose what the user wrote: its key is a slip away from deleting a word.
		const rescue = () => {
			if (view.typed && !sent && view.comparison) offerCopy(path, view.comparison.text);
		};
		const over = new Promise<boolean>((resolve) => {
			if (ended.aborted) return resolve(false);
			ended.addEventListener("abort", () => resolve(false));
			view.show(
				{ ...proposal, obstacle: this.obstacles.get(id) ?? "" },
				{
					accept: async (text) => {
						await this.selection.flush();
						if (sent) return;
						sent = true;
						await this.sidecar.request("review-accept", { id, text }).catch((error: unknown) => {
							sent = false;
							if (ended.aborted) rescue();
							throw error;
						});
					},
					reject: () => resolve(true),
					// Obsidian also closes our tabs as it unloads the plugin. A moment later the
					// connection has gone too, so only a tab closed by hand counts as a rejection.
					closed: () => window.setTimeout(() => resolve(true)),
					damage: async (text) => (await this.sidecar.request<string[] | null>("review-damage", { id, text }).catch(() => null)) ?? [],
				},
			);
		});
		return over.finally(rescue);
	}

	private addCommands(plugin: Plugin): void {
		const add = (id: string, name: string, find: () => ReviewView | null | undefined, run: (view: ReviewView) => unknown) =>
			plugin.addCommand({
				id: `review-${id}`,
				name: `Review: ${name}`,
				checkCallback: (checking) => {
					const view = find();
					if (view && !checking) attempt(() => run(view));
					return Boolean(view);
				},
			});
		const active = () => this.workspace.getActiveViewOfType(ReviewView);
		actions.forEach((action) => add(action.id, action.name, active, (view) => action.run(view)));
		add("layout", "Switch between unified and split", active, (view) => view.comparison?.toggleLayout());
		add("folds", "Fold or unfold unchanged text", active, (view) => view.comparison?.toggleFolds());
		add("focus", "Go to the proposal", () => active() ?? this.views()[0], async (view) => {
			await this.workspace.revealLeaf(view.leaf);
			this.workspace.setActiveLeaf(view.leaf, { focus: true });
			view.edit();
		});
	}
}

/** If the user is working in Obsidian, gives a way back to exactly where they are. */
function rememberFocus(workspace: Workspace): (() => void) | null {
	if (!activeDocument.hasFocus()) return null;
	const leaf = workspace.getActiveViewOfType(View)?.leaf;
	const element = activeDocument.activeElement;
	return () => {
		if (leaf) workspace.setActiveLeaf(leaf, { focus: false });
		if (element?.instanceOf(HTMLElement)) element.focus();
	};
}

function offerCopy(path: string, text: string): void {
	const message = createFragment();
	message.createDiv({ text: `The review of ${path} ended without your edits to it.` });
	addButton(message, "Copy the edited text", "", () => activeWindow.navigator.clipboard.writeText(text));
	new Notice(message, 0);
}
