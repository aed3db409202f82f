import { attempt } from "./sidecar";

export function addButton(parent: Node, text: string, cls: string, action: () => unknown): HTMLButtonElement {
	const button = parent.createEl("button", { text, cls });
	button.addEventListener("click", () => attempt(action));
	return button;
}
