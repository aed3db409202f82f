// Loads the built plugin as Obsidian would, and gives the Go tests in cmd/e2e a `user` to act as.

import * as commands from "@codemirror/commands";
import * as language from "@codemirror/language";
import * as state from "@codemirror/state";
import * as view from "@codemirror/view";
import * as highlight from "@lezer/highlight";
import * as basics from "./basics";
import * as markdown from "./markdown";
import { nodeModules, RelayedSocket, sentSizes } from "./node";
import * as workspace from "./workspace";

const { app } = workspace;
let settingsTab: basics.PluginSettingTab | undefined;
let plugin: Plugin | undefined;

class Plugin extends basics.Component {
	readonly app = app;

	constructor(readonly manifest: unknown) {
		super();
	}

	addCommand = (command: workspace.Command) => app.commands.set(command.id, command);
	addSettingTab = (tab: basics.PluginSettingTab) => (settingsTab = tab);
	addStatusBarItem = () => document.body.createDiv("status-bar").createDiv("status-bar-item");
	registerEditorExtension = (extension: state.Extension) => app.extensions.push(extension);
	registerMarkdownPostProcessor = (process: workspace.PostProcessor) => app.postProcessors.push(process);

	registerView(type: string, create: (leaf: workspace.Leaf) => workspace.View): void {
		app.viewTypes.set(type, create);
		this.register(() => app.workspace.detachLeavesOfType(type));
	}
}

const modules: Record<string, unknown> = {
	...nodeModules,
	obsidian: { ...basics, ...workspace, ...markdown, Plugin },
	"@codemirror/commands": commands,
	"@codemirror/language": language,
	"@codemirror/state": state,
	"@codemirror/view": view,
	"@lezer/highlight": highlight,
};

const module = { exports: {} as { default: typeof Plugin } };

function note(): markdown.MarkdownView {
	const found = app.workspace.active?.view;
	if (found instanceof markdown.MarkdownView) return found;
	throw new Error("no note is active");
}

function selectIn(editor: view.EditorView, text: string): void {
	const anchor = editor.state.sliceDoc().indexOf(text);
	if (anchor < 0) throw new Error(`the editor lacks ${text}`);
	editor.focus();
	editor.dispatch({ selection: { anchor, head: anchor + text.length } });
}

/** Gives the place in reading view where a text starts or ends. */
function rendered(text: string, end: boolean): [Node, number] {
	const node = [...note().previewMode.containerEl.querySelectorAll("p")].find((p) => p.textContent.includes(text))?.firstChild;
	if (!node?.textContent) throw new Error(`reading view lacks ${text}`);
	return [node, node.textContent.indexOf(text) + (end ? text.length : 0)];
}

const user = {
	app,
	sentSizes,
	note,
	async enablePlugin() {
		plugin = new module.exports.default(await (await window.fetch("manifest.json")).json());
		plugin.onload();
	},
	moveVault: (folder: string) => (app.vault.adapter.getBasePath = () => folder),
	disablePlugin: () => plugin?.unload(),
	open: (path: string, mode = "source", where: "tab" | "window" = "tab") => app.workspace.getLeaf(where).openFile(app.vault.getFileByPath(path), { state: { mode } }),
	/** Adds a tab that was restored and never shown, or a side panel that is about a file. */
	restoreTab(type: string, file: string) {
		const before = app.workspace.active;
		app.workspace.getLeaf("tab").deferred = { type, state: { file } };
		app.workspace.setActiveLeaf(before);
	},
	focusTerminal: () => app.workspace.getLeaf("split").el.createEl("textarea").focus(),
	select: (text: string) => selectIn(note().editor.cm, text),
	selectIn(selector: string, text: string) {
		const editor = view.EditorView.findFromDOM(document.querySelector(selector) as HTMLElement);
		if (editor) selectIn(editor, text);
	},
	selectRendered: (from: string, to: string) => note().containerEl.doc.getSelection()?.setBaseAndExtent(...rendered(from, false), ...rendered(to, true)),
	run(id: string) {
		const command = app.commands.get(id);
		if (command?.callback) command.callback();
		else if (!command?.checkCallback?.(false)) throw new Error(`the command ${id} is not available`);
	},
	editorMenu: () => app.workspace.trigger("editor-menu", new basics.Menu(), note().editor, note()),
	fileMenu: (path: string) => app.workspace.trigger("file-menu", new basics.Menu(), app.vault.getFileByPath(path)),
	openSettings() {
		document.body.append(settingsTab?.containerEl ?? "");
		settingsTab?.display();
	},
	hideSettings: () => settingsTab?.hide(),
};

app.viewTypes.set("markdown", (leaf) => new markdown.MarkdownView(leaf));
document.body.createDiv("notice-container");
Object.defineProperties(window, {
	user: { value: user },
	module: { value: module },
	WebSocket: { value: RelayedSocket },
	require: {
		value(name: string) {
			if (name in modules) return modules[name];
			throw new Error(`Obsidian does not provide ${name}`);
		},
	},
});
