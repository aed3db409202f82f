import { type App, type Menu, Modal, Notice, type Plugin, TFile } from "obsidian";
import type { SelectionTracker } from "./selection";
import { attempt, notConnected, type Sidecar } from "./sidecar";

/** Adds the commands and menu items, apart from the review's. */
export function addCommands(plugin: Plugin, sidecar: Sidecar, selection: SelectionTracker): void {
	const { workspace } = plugin.app;

	const mention = async (path: string, lines?: { lineStart: number; lineEnd: number }) => {
		await selection.flush();
		new Notice((await sidecar.request<{ text: string }>("mention", { path, ...lines })).text);
	};
	const send = async (what: "selection" | "file") => {
		await selection.flush();
		const { path, start, end, text } = selection.current;
		if (!sidecar.connected) throw new Error(notConnected);
		if (!path) throw new Error("Open a note first.");
		const lineEnd = end.character === 0 && end.line > start.line ? end.line - 1 : end.line;
		await mention(path, what === "selection" && text ? { lineStart: start.line, lineEnd } : undefined);
	};
	const preview = async () => {
		await selection.flush();
		showPreview(plugin.app, (await sidecar.request<{ text: string }>("preview")).text);
	};

	const command = (id: string, name: string, action: () => unknown) => plugin.addCommand({ id, name, callback: () => attempt(action) });
	command("send-selection", "Send selection to the agent", () => send("selection"));
	command("send-file", "Send file to the agent", () => send("file"));
	command("preview", "Preview what the agent gets", preview);
	command("copy-launch-line", "Copy launch line", () => copyLaunchLine(sidecar));
	command("pause", "Pause or resume sharing", () => sidecar.request("pause", { paused: sidecar.status?.state !== "paused" }));
	command("restart", "Restart server", () => sidecar.request("restart"));

	const item = (menu: Menu, title: string, action: () => unknown) =>
		menu.addItem((entry) => entry.setTitle(title).setIcon("at-sign").onClick(() => attempt(action)));
	plugin.registerEvent(
		workspace.on("editor-menu", (menu, editor, owner) => {
			if (editor.somethingSelected() && owner.file === selection.view?.file) item(menu, "Send selection to the agent", () => send("selection"));
		}),
	);
	plugin.registerEvent(
		workspace.on("file-menu", (menu, file) => {
			if (file instanceof TFile) item(menu, "Send file to the agent", () => mention(file.path));
		}),
	);
}

export async function copyLaunchLine(sidecar: Sidecar): Promise<void> {
	const { line } = await sidecar.request<{ line: string }>("launch-line");
	await activeWindow.navigator.clipboard.writeText(line);
	new Notice("Launch line copied. Paste it into a terminal.");
}

function showPreview(app: App, text: string): void {
	const modal = new Modal(app);
	modal.setTitle("What the agent gets with your next prompt");
	modal.contentEl.createEl("pre", { cls: "vaultlink-preview", text: text || "Nothing." });
	modal.open();
}
