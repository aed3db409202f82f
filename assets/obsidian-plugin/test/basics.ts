// The parts of Obsidian's API that know nothing of the workspace.

export type Listener = (...args: unknown[]) => unknown;

export class Events {
	private readonly listeners = new Set<{ name: string; listener: Listener }>();

	on(name: string, listener: Listener): () => void {
		const entry = { name, listener };
		this.listeners.add(entry);
		return () => this.listeners.delete(entry);
	}

	trigger(name: string, ...args: unknown[]): void {
		[...this.listeners].filter((entry) => entry.name === name).forEach(({ listener }) => listener(...args));
	}
}

export class Component {
	private readonly cleanups: (() => void)[] = [];

	onload(): void {}
	onunload(): void {}

	// First come, first undone: a plugin's tabs close while its connection is still open.
	unload(): void {
		this.cleanups.splice(0).forEach((cleanup) => cleanup());
		this.onunload();
	}

	register(cleanup: () => void): void {
		this.cleanups.push(cleanup);
	}

	registerEvent(off: () => void): void {
		this.register(off);
	}

	registerDomEvent(target: EventTarget, type: string, listener: EventListener): void {
		target.addEventListener(type, listener);
		this.register(() => target.removeEventListener(type, listener));
	}

	addChild(child: Component): void {
		this.register(() => child.unload());
		child.onload();
	}
}

export class Scope {
	private readonly keys = new Map<string, (event: KeyboardEvent) => unknown>();

	register(modifiers: string[], key: string, listener: (event: KeyboardEvent) => unknown): void {
		this.keys.set([...[...modifiers].sort(), key].join("+"), listener);
	}

	handle(event: KeyboardEvent): void {
		const name = [event.altKey && "Alt", event.ctrlKey && "Mod", event.shiftKey && "Shift", event.key].filter(Boolean).join("+");
		if (this.keys.get(name)?.(event) !== false) return;
		event.preventDefault();
		event.stopPropagation();
	}
}

export function debounce(action: () => void, ms: number, reset = false): (() => void) & { cancel(): void } {
	let timer = 0;
	const cancel = () => {
		window.clearTimeout(timer);
		timer = 0;
	};
	const call = () => {
		if (reset) cancel();
		timer ||= window.setTimeout(() => {
			cancel();
			action();
		}, ms);
	};
	call.cancel = cancel;
	return call;
}

export const Platform = { isMacOS: false };

export const requireApiVersion = () => false;

export function setTooltip(element: HTMLElement, text: string): void {
	element.setAttribute("aria-label", text);
}

export function setIcon(element: HTMLElement, icon: string): void {
	element.createSpan(`icon icon-${icon}`);
}

export class Notice {
	constructor(message: string | DocumentFragment) {
		document.querySelector(".notice-container")?.createDiv({ cls: "notice", text: message });
	}
}

export class Modal {
	private readonly modalEl = createDiv("modal");
	private readonly titleEl = this.modalEl.createDiv("modal-title");
	readonly contentEl = this.modalEl.createDiv();

	setTitle(title: string): void {
		this.titleEl.setText(title);
	}

	open(): void {
		document.body.append(this.modalEl);
	}

	close(): void {
		this.modalEl.remove();
	}
}

export class Menu {
	private readonly menuEl = document.body.createDiv("menu");

	addItem(build: (item: object) => void): void {
		const element = this.menuEl.createDiv("menu-item");
		const item = {
			setTitle: (title: string) => (element.setText(title), item),
			setIcon: () => item,
			onClick: (listener: () => void) => (element.onclick = () => (this.menuEl.remove(), listener())),
		};
		build(item);
	}
}

export class PluginSettingTab {
	readonly containerEl = createDiv("modal");

	display(): void {}
	hide(): void {}
}

/** Stands for each kind of control in a setting's row. */
class Control {
	constructor(readonly inputEl: HTMLInputElement) {}

	setPlaceholder(text: string): this {
		this.inputEl.placeholder = text;
		return this;
	}

	addOptions(options: Record<string, string>): this {
		Object.entries(options).forEach(([value, text]) => this.inputEl.createEl("option", { text, attr: { value } }));
		return this;
	}

	setValue(value: string | boolean): this {
		if (typeof value === "string") this.inputEl.value = value;
		else this.inputEl.checked = value;
		return this;
	}

	onChange(listener: (value: string | boolean) => void): void {
		this.inputEl.onchange = () => listener(this.inputEl.type === "checkbox" ? this.inputEl.checked : this.inputEl.value);
	}
}

export class Setting {
	private readonly rowEl = createDiv("setting-item");
	private readonly nameEl = this.rowEl.createDiv();
	readonly descEl = this.rowEl.createDiv();

	addToggle = this.adder("input", "checkbox");
	addText = this.adder("input");
	addTextArea = this.adder("textarea");
	addDropdown = this.adder("select");

	constructor(parent: HTMLElement) {
		parent.append(this.rowEl);
	}

	setName(name: string): this {
		this.nameEl.setText((this.rowEl.dataset.name = name));
		return this;
	}

	setDesc(text: string): this {
		this.descEl.setText(text);
		return this;
	}

	private adder(tag: string, type = "text") {
		return (build: (control: Control) => void) => build(new Control(this.rowEl.createEl(tag as "input", { attr: { type } })));
	}
}
