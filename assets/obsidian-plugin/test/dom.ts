// The helpers that Obsidian adds to each window's DOM.

type Options = DomElementInfo | string | undefined;

function make(doc: Document, tag: string, options: Options): HTMLElement {
	const { cls, text, attr } = typeof options === "string" ? ({ cls: options } as DomElementInfo) : (options ?? {});
	const element = doc.createElement(tag);
	element.className = [cls ?? []].flat().join(" ");
	if (text) element.append(text);
	Object.entries(attr ?? {}).forEach(([name, value]) => element.setAttribute(name, String(value)));
	return element;
}

function extend<T extends object>(target: T, members: object & ThisType<T>): void {
	Object.defineProperties(target, Object.getOwnPropertyDescriptors(members));
}

export function addDomHelpers(win: typeof window): void {
	extend(win.Node.prototype, {
		get doc(): Node {
			return this.ownerDocument ?? this;
		},
		get win(): Window | null {
			return this.doc.defaultView;
		},
		instanceOf(type: { name: "Node" }) {
			return [window, this.win as typeof window].some((owner) => Object.prototype.isPrototypeOf.call(owner[type.name].prototype, this));
		},
		createEl(tag: string, options: Options) {
			return this.appendChild(make(this.doc, tag, options));
		},
		createDiv(options: Options) {
			return this.createEl("div", options);
		},
		createSpan(options: Options) {
			return this.createEl("span", options);
		},
		appendText(text: string) {
			this.appendChild(this.doc.createTextNode(text));
		},
		empty() {
			this.textContent = "";
		},
	});
	extend(win.HTMLElement.prototype, {
		setText(text: string) {
			this.textContent = text;
		},
		addClass(...names: string[]) {
			this.classList.add(...names);
		},
		toggleClass(name: string, on: boolean) {
			this.classList.toggle(name, on);
		},
		onWindowMigrated(listener: () => void) {
			this.addEventListener("migrated", listener);
			return () => this.removeEventListener("migrated", listener);
		},
	});
	extend(win.UIEvent.prototype, {
		get targetNode(): EventTarget | null {
			return this.target;
		},
	});
	extend(win, {
		activeWindow: win,
		activeDocument: win.document,
		createEl: (tag: string, options: Options) => make(win.document, tag, options),
		createDiv: (options: Options) => make(win.document, "div", options),
		createFragment: () => win.document.createDocumentFragment(),
	});
}
