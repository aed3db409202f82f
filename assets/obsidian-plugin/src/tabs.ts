import { type App, FileView, MarkdownView, type Workspace, type WorkspaceLeaf } from "obsidian";
import type { Buffers } from "./buffers";
import type { Opening, Position, Tab } from "./protocol";
import type { SelectionTracker } from "./selection";
import type { Sidecar } from "./sidecar";

// A background tab is not loaded, so only its type tells a file's tab from a side panel about that file.
const fileTypes = new Set(["markdown", "canvas", "bases", "pdf", "image", "audio", "video"]);

/** Answers the sidecar's questions about the open files. */
export function serveTabs(app: App, sidecar: Sidecar, buffers: Buffers, selection: SelectionTracker): void {
	sidecar.handle("tabs", async (): Promise<Tab[]> => {
		await selection.flush();
		const paths = new Set(fileLeaves(app.workspace).map(({ path }) => path));
		return [...paths].map((path) => ({ path, active: path === selection.current.path, dirty: buffers.isUnsaved(path) }));
	});
	sidecar.handle("save", async ({ path }: { path: string }) => ({ saved: await buffers.save(path) }));
	sidecar.handle("open", (opening: Opening) => open(app, opening));
	sidecar.handle("obsidian-links", () => app.metadataCache.resolvedLinks);
}

function fileLeaves(workspace: Workspace): { leaf: WorkspaceLeaf; path: string }[] {
	const found: { leaf: WorkspaceLeaf; path: string }[] = [];
	workspace.iterateAllLeaves((leaf) => {
		const { type, state } = leaf.getViewState();
		const showsFile = fileTypes.has(type) || (leaf.view instanceof FileView && leaf.view.navigation);
		if (showsFile && typeof state?.file === "string") found.push({ leaf, path: state.file });
	});
	return found;
}

async function open({ workspace, vault }: App, { path, front, reading, range }: Opening): Promise<void> {
	const file = vault.getFileByPath(path);
	if (!file) throw new Error("Obsidian does not list that file; if it is new, try again in a moment");
	const before = workspace.getMostRecentLeaf();
	const leaf = fileLeaves(workspace).find((tab) => tab.path === path)?.leaf ?? workspace.getLeaf("tab");
	const mode = reading ? "preview" : range && "source";
	// Obsidian highlights this line, which shows even when the editor has no focus.
	await leaf.openFile(file, { active: false, state: mode && { mode }, eState: range && { line: range.start.line } });
	workspace.setActiveLeaf(front ? leaf : (before ?? leaf), { focus: false });
	if (!range || reading) return;
	await leaf.loadIfDeferred();
	if (leaf.view instanceof MarkdownView) {
		// If the user is typing here, their next key would replace all that is selected.
		leaf.view.editor.blur();
		const at = ({ line, character }: Position) => ({ line, ch: character });
		leaf.view.editor.setSelection(at(range.start), at(range.end));
		leaf.view.editor.scrollIntoView({ from: at(range.start), to: at(range.end) }, true);
	}
}
