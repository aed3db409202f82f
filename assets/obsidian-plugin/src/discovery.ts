import { promises as fs } from "fs";
import { homedir, userInfo } from "os";
import { basename, join } from "path";

/** The part of a sidecar's run file that leads to it. */
export interface Address {
	path: string;
	port: number;
	token: string;
}

/** Where a Flatpak sees a folder that it was given through the document portal. */
const portal = /^\/run\/(user\/\d+|flatpak)\/doc\//;

/** Finds the sidecar that serves the vault in a folder. */
export async function findSidecar(folder: string): Promise<Address | undefined> {
	const addresses = (await Promise.all(homes().map(readRunFiles))).flat();
	const real = await fs.realpath(folder);
	const named = addresses.find((address) => address.path === real);
	if (named) return named;
	for (const address of addresses) {
		if (await sameFolder(real, address.path)) return address;
	}
	return undefined;
}

// A sandbox moves HOME, but leaves the user database alone.
function homes(): string[] {
	const folders = [homedir()];
	try {
		folders.push(userInfo().homedir);
	} catch {
		// The user database has no entry for this user.
	}
	return [...new Set(folders)];
}

async function readRunFiles(home: string): Promise<Address[]> {
	const folder = join(home, ".vaultlink", "run");
	const names = await fs.readdir(folder).catch(() => []);
	const files = names.filter((name) => name.endsWith(".json")).map((name) => join(folder, name));
	const read = await Promise.allSettled(files.map(async (file) => JSON.parse(await fs.readFile(file, "utf8")) as Partial<Address> | null));
	return read.flatMap((result) => {
		const { path, port, token } = (result.status === "fulfilled" && result.value) || {};
		return path && port && token ? [{ path, port, token }] : [];
	});
}

// One folder can have two real paths: by case, by Unicode form, through a bind mount or the portal.
async function sameFolder(a: string, b: string): Promise<boolean> {
	try {
		const [x, y] = await Promise.all([fs.stat(a, { bigint: true }), fs.stat(b, { bigint: true })]);
		if (x.ino !== 0n && x.ino === y.ino && x.dev === y.dev) return true;
		// The portal has inodes of its own, but passes on the name and the change time, which no copy keeps.
		return portal.test(a) && basename(a) === basename(b) && x.ctimeNs === y.ctimeNs;
	} catch {
		return false;
	}
}
