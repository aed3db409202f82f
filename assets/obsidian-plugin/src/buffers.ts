import { type App, MarkdownView, type TAbstractFile } from "obsidian";
import type { Sidecar } from "./sidecar";

/** Tells the sidecar of text that the editor holds and the disk does not. */
export class Buffers {
	/** The notes that may differ from the disk, each with the view that changed it. */
	private readonly edited = new Map<string, MarkdownView>();
	/** What the sidecar holds as unsaved. */
	private readonly reported = new Map<string, string>();
	/** The notes that the user has typed in since their last report. */
	private readonly typed = new Set<string>();
	private flushing = Promise.resolve();

	constructor(
		private readonly app: App,
		private readonly sidecar: Sidecar,
	) {
		sidecar.onConnect(() => {
			this.reported.clear();
			this.touchOpen();
		});
	}

	touch(view: MarkdownView, byUser = false): void {
		if (!view.file) return;
		this.edited.set(view.file.path, view);
		if (byUser) this.typed.add(view.file.path);
	}

	/** Has the next flush look at one open file, or at all of them. */
	touchOpen(only?: TAbstractFile): void {
		for (const view of this.views()) {
			if (view.file && (!only || view.file === only) && !this.edited.has(view.file.path)) this.touch(view);
		}
	}

	/** As of the last flush. */
	isUnsaved(path: string): boolean {
		return this.reported.has(path);
	}

	/** Brings the sidecar up to date. Only notes edited since they were last saved cost anything. */
	flush(): Promise<void> {
		const run = async () => {
			for (const [path, view] of [...this.edited]) await this.report(path, view);
		};
		return (this.flushing = this.flushing.then(run, run));
	}

	/** Has Obsidian save a note now, and says whether there was anything to save. */
	async save(path: string): Promise<boolean> {
		await this.flush();
		if (!this.isUnsaved(path)) return false;
		await this.edited.get(path)?.save();
		await this.flush();
		return true;
	}

	private views(): MarkdownView[] {
		const views = this.app.workspace.getLeavesOfType("markdown").map((leaf) => leaf.view);
		return views.filter((view) => view instanceof MarkdownView); // a background tab may not be loaded
	}

	private async report(path: string, view: MarkdownView): Promise<void> {
		const file = view.file;
		const saved = file?.path === path ? await this.app.vault.cachedRead(file).catch(() => null) : null;
		const open = saved !== null && view.file?.path === path && this.views().includes(view);
		const text = open ? view.getViewData() : "";
		const unsaved = open && asEdited(text) !== asEdited(saved);
		// Typing is reported even if a save has overtaken it, or undo would take it for an agent's.
		const typed = this.typed.delete(path) && open;
		if ((unsaved || typed) && this.reported.get(path) !== text) {
			this.sidecar.notify("buffer", { path, text, unsaved: true });
			this.reported.set(path, text);
		}
		if (!unsaved && this.edited.get(path) === view) {
			this.edited.delete(path);
			if (this.reported.delete(path)) this.sidecar.notify("buffer", { path, unsaved: false });
		}
	}
}

/** A file's text as an editor holds it. */
export function asEdited(text: string): string {
	return text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}
