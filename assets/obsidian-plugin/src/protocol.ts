// The shapes that the sidecar sends and expects. Their Go twins are in sidecar/.

export interface Position {
	line: number;
	character: number;
}

export interface Span {
	start: Position;
	end: Position;
}

export interface Passage extends Span {
	text: string;
}

export interface Selection extends Passage {
	path: string;
}

export interface Tab {
	path: string;
	active: boolean;
	dirty: boolean;
}

export interface Opening {
	path: string;
	front: boolean;
	reading: boolean;
	range?: Span;
}

export interface Status {
	state: string;
	port: number;
	agents: number;
	fault?: string;
	notices?: string[];
}

export interface SettingEntry {
	name: string;
	help: string;
	perVault: boolean;
	choices?: string[];
	kind: "switch" | "number" | "text" | "list";
	value: string;
}

export type Layout = "unified" | "split";

export interface Proposal {
	id: string;
	path: string;
	isNew: boolean;
	original: string;
	proposed: string;
	layout: Layout;
	/** Why it can't be accepted now, or "". */
	obstacle: string;
}

export interface Turn {
	id: number;
	time: string;
	label: string;
	files: Change[] | null;
	damaged?: boolean;
}

export interface Change {
	path: string;
	from?: string;
	kind: string;
	uncertain?: boolean;
	noText?: boolean;
}

export interface Outcome {
	undone: Result[] | null;
	left: Result[] | null;
}

export interface Result {
	path: string;
	detail: string;
}
