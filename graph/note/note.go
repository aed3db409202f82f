// Package note parses one Markdown note or canvas as Obsidian does. It knows
// nothing of other files, and it never fails: any text is a note.
package note
