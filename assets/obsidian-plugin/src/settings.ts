import { Notice, type Plugin, PluginSettingTab, requireApiVersion, Setting } from "obsidian";
import type { SettingEntry } from "./protocol";
import { describe, type Sidecar } from "./sidecar";
import { details, summary } from "./status";

interface Row {
	name: string;
	desc: string;
	render: (setting: Setting) => void;
}

/** Edits the sidecar's settings, which the sidecar lists, checks and stores. */
export class SettingsTab extends PluginSettingTab {
	private entries: SettingEntry[] = [];
	/** Stores the text that is being typed. */
	private storeDraft?: () => void;

	constructor(
		plugin: Plugin,
		private readonly sidecar: Sidecar,
	) {
		super(plugin.app, plugin);
		sidecar.onStatus(() => void this.refresh());
	}

	/** Obsidian draws and searches these itself from 1.13 on. */
	override getSettingDefinitions(): Row[] {
		const status: Row = {
			name: "Status",
			desc: "",
			render: (setting) => {
				setting.setName(`Status: ${summary(this.sidecar.status)}`).setDesc(details(this.sidecar.status).join(" "));
				void this.refresh(); // `vaultlink config` may have changed them
			},
		};
		return [status, ...this.entries.map((entry) => this.row(entry))];
	}

	override display(): void {
		this.draw();
	}

	// Escape closes the settings, and the field is never left.
	override hide(): void {
		this.storeDraft?.();
		super.hide();
	}

	private draw(): void {
		this.containerEl.empty();
		for (const row of this.getSettingDefinitions()) row.render(new Setting(this.containerEl).setName(row.name).setDesc(row.desc));
	}

	private async refresh(): Promise<void> {
		const entries = await this.sidecar.request<SettingEntry[]>("settings").catch(() => []);
		const editing = this.containerEl.doc.activeElement?.matches("input, textarea") && this.containerEl.contains(this.containerEl.doc.activeElement);
		if (editing || JSON.stringify(entries) === JSON.stringify(this.entries)) return;
		this.entries = entries;
		if (requireApiVersion("1.13.0")) this.update();
		else this.draw();
	}

	private row(entry: SettingEntry): Row {
		const name = entry.name.charAt(0).toUpperCase() + entry.name.slice(1).replaceAll("-", " ");
		const desc = `${entry.help}. ${entry.perVault ? "For this vault." : "For all vaults."}`;
		const store = async (setting: Setting, value: string) => {
			const fault = await this.sidecar.request("set", { name: entry.name, value }).then(() => "", describe);
			if (!fault) entry.value = value;
			else if (!setting.descEl.isConnected) new Notice(fault);
			setting.setDesc(fault || desc).descEl.toggleClass("mod-warning", fault !== "");
		};
		return { name, desc, render: (setting) => this.addControl(setting, entry, (value) => store(setting, value)) };
	}

	private addControl(setting: Setting, { kind, choices, value }: SettingEntry, store: (value: string) => Promise<void>): void {
		// Text is stored when the user leaves the field: half a port or half a glob must not take effect.
		const field = (input: HTMLInputElement | HTMLTextAreaElement) => {
			const storeDraft = () => {
				this.storeDraft = undefined;
				void store(input.value);
			};
			input.value = value;
			input.addEventListener("input", () => (this.storeDraft = storeDraft));
			input.addEventListener("change", () => this.storeDraft?.());
		};
		if (kind === "switch") {
			setting.addToggle((toggle) => toggle.setValue(value === "on").onChange((on) => store(on ? "on" : "off")));
		} else if (choices) {
			const options = Object.fromEntries(choices.map((choice) => [choice, choice]));
			setting.addDropdown((dropdown) => dropdown.addOptions(options).setValue(value).onChange(store));
		} else if (kind === "list") {
			setting.addTextArea((area) => field(area.setPlaceholder("One on each line").inputEl));
		} else {
			setting.addText((text) => field(text.inputEl));
		}
	}
}
