import { Component, Notice } from "obsidian";
import { findSidecar } from "./discovery";
import type { Status } from "./protocol";

const retryMs = 1000;
const closeReplaced = 4000;

export const notConnected = "Vaultlink is not serving this vault. Enable the vault in the tray, or run `vaultlink serve` on it.";

interface Message {
	id?: number;
	method?: string;
	params?: unknown;
	result?: unknown;
	error?: string;
}

/** Serves one of the sidecar's methods. `ended` fires when the sidecar no longer wants the answer. */
type Handler<Params> = (params: Params, ended: AbortSignal) => unknown;

/** The connection to this vault's sidecar. It keeps trying for as long as it is loaded. */
export class Sidecar extends Component {
	/** Null while there is no connection. */
	status: Status | null = null;

	private socket: WebSocket | null = null;
	private wanted = false;
	private replaced = false;
	private timer = 0;
	private lastId = 0;
	private readonly waiting = new Map<number, (answer: Message) => void>();
	private readonly serving = new Map<number, AbortController>();
	private readonly handlers = new Map<string, Handler<never>>();
	private readonly connectListeners: (() => void)[] = [];
	private readonly statusListeners: (() => void)[] = [];

	constructor(
		private readonly folder: string,
		private readonly version: string,
	) {
		super();
		this.handle("cancel", (id: number) => this.serving.get(id)?.abort());
		this.handle("status", (status: Status) => this.setStatus(status));
	}

	override onload(): void {
		this.wanted = true;
		// Of two Obsidians on one vault, the one that the user turns to gets the sidecar.
		this.registerDomEvent(window, "focus", () => (this.replaced = false));
		void this.keepConnected();
	}

	override onunload(): void {
		this.wanted = false;
		window.clearTimeout(this.timer);
		this.disconnect();
	}

	get connected(): boolean {
		return this.socket?.readyState === WebSocket.OPEN;
	}

	handle<Params>(method: string, handler: Handler<Params>): void {
		this.handlers.set(method, handler);
	}

	onConnect(listener: () => void): void {
		this.connectListeners.push(listener);
	}

	onStatus(listener: () => void): void {
		this.statusListeners.push(listener);
	}

	notify(method: string, params: unknown): void {
		this.send({ method, params });
	}

	/** Runs one of the sidecar's ops. */
	request<Result>(method: string, params: object = {}): Promise<Result> {
		return new Promise((resolve, reject) => {
			if (!this.connected) throw new Error(notConnected);
			const id = ++this.lastId;
			this.waiting.set(id, (answer) => (answer.error ? reject(new Error(answer.error)) : resolve(answer.result as Result)));
			this.send({ id, method, params });
		});
	}

	/** Ends all that is under way, unanswered. */
	disconnect(): void {
		if (!this.socket) return;
		this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
		this.socket.close();
		this.socket = null;
		this.serving.forEach((request) => request.abort());
		this.serving.clear();
		this.waiting.forEach((settle) => settle({ error: notConnected }));
		this.waiting.clear();
		this.setStatus(null);
	}

	private async keepConnected(): Promise<void> {
		if (!this.socket && !this.replaced) await this.connect().catch(() => undefined); // the next round tries again
		if (this.wanted) this.timer = window.setTimeout(() => void this.keepConnected(), retryMs);
	}

	private async connect(): Promise<void> {
		const address = await findSidecar(this.folder);
		if (!address || !this.wanted) return;
		// A browser's WebSocket takes no headers, so the token travels as a subprotocol.
		const url = `ws://127.0.0.1:${Number(address.port)}/editor?version=${this.version}`;
		this.socket = new WebSocket(url, ["vaultlink", `token.${address.token}`]);
		this.socket.onopen = () => this.connectListeners.forEach((listener) => listener());
		this.socket.onmessage = (event: MessageEvent<string>) => this.receive(JSON.parse(event.data) as Message);
		this.socket.onclose = (event) => {
			this.replaced = event.code === closeReplaced;
			this.disconnect();
		};
	}

	private setStatus(status: Status | null): void {
		if (JSON.stringify(status) === JSON.stringify(this.status)) return;
		this.status = status;
		this.statusListeners.forEach((listener) => listener());
	}

	private send(message: Message): void {
		if (this.connected) this.socket?.send(JSON.stringify(message));
	}

	private receive(message: Message): void {
		if (message.method) {
			void this.serve(message.method, message);
		} else if (message.id) {
			this.waiting.get(message.id)?.(message);
			this.waiting.delete(message.id);
		}
	}

	private async serve(method: string, { id, params }: Message): Promise<void> {
		const request = new AbortController();
		if (id) this.serving.set(id, request);
		const answer: Message = { id };
		try {
			const handler = this.handlers.get(method);
			if (!handler) throw new Error(`the Obsidian plugin does not know "${method}"; restart Obsidian, so that the versions match`);
			answer.result = await handler(params as never, request.signal);
		} catch (error) {
			answer.error = describe(error);
		}
		// After a reconnection, the same id names another request.
		if (!id || this.serving.get(id) !== request) return;
		this.serving.delete(id);
		this.send(answer);
	}
}

/** An error as a sentence. Go's errors start in lower case. */
export function describe(error: unknown): string {
	const text = error instanceof Error ? error.message : String(error);
	return text.charAt(0).toUpperCase() + text.slice(1) || "Unknown error";
}

/** Runs what the user asked for, and tells them if it fails. */
export function attempt(action: () => unknown): void {
	(async () => await action())().catch((error) => new Notice(describe(error)));
}
