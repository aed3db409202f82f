import { defineConfig, globalIgnores } from "eslint/config";
import obsidianmd from "eslint-plugin-obsidianmd";

export default defineConfig([
	globalIgnores(["main.js"]),
	...obsidianmd.configs.recommended,
	{ languageOptions: { parserOptions: { projectService: { allowDefaultProject: ["*.mjs"] } } } },
	// This file implements the helpers that the rule asks for.
	{ files: ["test/dom.ts"], rules: { "obsidianmd/prefer-create-el": "off" } },
]);
