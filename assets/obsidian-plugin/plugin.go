// Package obsidianplugin embeds the built Obsidian plugin. Its source is in
// src, and `npm run build` makes main.js from it.
package obsidianplugin

import "embed"

// ID names the plugin's folder in a vault, and its entry in community-plugins.json.
const ID = "vaultlink"

// FS holds the plugin's three files, at its root.
//
//go:embed main.js manifest.json styles.css
var FS embed.FS
