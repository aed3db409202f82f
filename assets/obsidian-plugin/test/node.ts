// What Electron gives the plugin. The test's server does the file work, on its scratch folders.

const query = new URLSearchParams(window.location.search);

export const vaultFolder = query.get("vault") ?? "";

export async function disk(op: string, path: string, body?: string): Promise<string> {
	const response = await window.fetch(`/disk/${op}?path=${encodeURIComponent(path)}`, { method: "POST", body });
	if (!response.ok) throw new Error(await response.text());
	return response.text(); // drops a byte order mark, as Obsidian does
}

/** Stands for Flatpak's document portal: the path that follows it is shown on another device. */
const portal = /^\/run\/flatpak\/doc\/\w+/;

export const nodeModules = {
	path: { join: (...parts: string[]) => parts.join("/"), basename: (path: string) => path.split("/").at(-1) },
	// As in a Snap, HOME is not the user's real home.
	os: { homedir: () => `${query.get("home")}/snap/obsidian/current`, userInfo: () => ({ homedir: query.get("home") }) },
	fs: {
		promises: {
			readFile: (path: string) => disk("read", path),
			readdir: async (path: string) => (await disk("list", path)).split("\n"),
			realpath: (path: string) => (portal.test(path) ? Promise.resolve(path) : disk("real", path)),
			async stat(path: string) {
				const [ino, ctimeNs] = (await disk("stat", path.replace(portal, ""))).split(" ").map(BigInt);
				return { dev: portal.test(path) ? 2n : 1n, ino, ctimeNs };
			},
		},
	},
};

/** The length of each message that the plugin has sent. */
export const sentSizes: number[] = [];

/** Goes through the test's relay, which presents Obsidian's Origin. */
export class RelayedSocket extends WebSocket {
	constructor(url: string, protocols: string[]) {
		const { port, pathname, search } = new URL(url);
		super(`ws://${window.location.host}/relay/${port}${pathname}${search}`, protocols);
	}

	override send(data: string): void {
		sentSizes.push(data.length);
		super.send(data);
	}
}
