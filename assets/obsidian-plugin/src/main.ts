// The plugin reports what happens in the editor, and draws. The sidecar decides and stores everything.

import { FileSystemAdapter, Plugin } from "obsidian";
import { Buffers } from "./buffers";
import { addChanges } from "./changes";
import { addCommands } from "./commands";
import { Reviews } from "./reviews";
import { SelectionTracker } from "./selection";
import { SettingsTab } from "./settings";
import { Sidecar } from "./sidecar";
import { addStatusBar } from "./status";
import { serveTabs } from "./tabs";

export default class Vaultlink extends Plugin {
	override onload(): void {
		const { vault, workspace } = this.app;
		if (!(vault.adapter instanceof FileSystemAdapter)) return;

		const sidecar = new Sidecar(vault.adapter.getBasePath(), this.manifest.version);
		const buffers = new Buffers(this.app, sidecar);
		const selection = new SelectionTracker(this, sidecar, buffers);
		new Reviews(this, sidecar, selection);
		serveTabs(this.app, sidecar, buffers, selection);
		addChanges(this, sidecar, selection);
		addCommands(this, sidecar, selection);
		addStatusBar(this, sidecar);
		this.addSettingTab(new SettingsTab(this, sidecar));

		// Tabs that close because Obsidian quits must not count as rejections.
		this.registerEvent(workspace.on("quit", () => sidecar.disconnect()));
		workspace.onLayoutReady(() => this.addChild(sidecar));
	}
}
