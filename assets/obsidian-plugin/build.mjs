// Builds main.js. With --check, fails if the committed file differs from a fresh build.

import { readFileSync } from "node:fs";
import process from "node:process";
import { build } from "esbuild";

const check = process.argv.includes("--check");
const outfile = "main.js";
const bundled = ["@codemirror/merge", "style-mod", "diff"];
const licences = bundled.map((name) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8").trim()}`);

// @codemirror/merge joins changes that are one line apart, and has no option for it. In prose
// that line is the gap between paragraphs, and each of those should be a change of its own.
const separateParagraphs = {
	name: "separate-paragraphs",
	setup(bundler) {
		bundler.onLoad({ filter: /@codemirror.merge.dist.index\.js$/ }, ({ path }) => {
			const source = readFileSync(path, "utf8");
			const contents = source.replace("nextA > toA + 1 && nextB > toB + 1", "nextA > toA && nextB > toB");
			if (contents === source) throw new Error("@codemirror/merge now groups changes in another way; update build.mjs");
			return { contents };
		});
	},
};

const { outputFiles } = await build({
	entryPoints: ["src/main.ts"],
	outfile,
	write: !check,
	bundle: true,
	format: "cjs",
	target: "es2022",
	// Obsidian provides these. A second copy of CodeMirror would not work with its editors.
	external: ["obsidian", "@codemirror/commands", "@codemirror/language", "@codemirror/state", "@codemirror/view", "@lezer/*", "fs", "os", "path"],
	banner: { js: "// Built from the TypeScript in vaultlink's assets/obsidian-plugin/src; edit that instead." },
	footer: { js: `/* This file includes:\n\n${licences.join("\n\n").replaceAll("\r", "")}\n*/` },
	plugins: [separateParagraphs],
	minify: true,
});

if (check && outputFiles[0].text !== readFileSync(outfile, "utf8")) {
	process.stderr.write(`${outfile} differs from its source: run \`npm run build\` and commit the result.\n`);
	process.exitCode = 1;
}
