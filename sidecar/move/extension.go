package move

import (
	"path"
	"slices"
	"strings"

	"vaultlink/graph"
)

// knownExtensions are those that Obsidian opens, and a few of plain data. What
// else follows a dot may be part of a name, as in "Fig 1.2" or "logo.dark".
var knownExtensions = strings.Fields(`.md .canvas .base .pdf .avif .bmp .gif .jpeg .jpg .png .svg .webp
	.3gp .flac .m4a .mkv .mov .mp3 .mp4 .ogg .ogv .opus .wav .webm .csv .html .json .txt .xml .yaml .yml .zip`)

// withExtension keeps a file the kind that it is, unless it is an attachment and
// the name plainly asks for another.
func withExtension(name, like string) string {
	given, extension := strings.ToLower(path.Ext(name)), path.Ext(like)
	if strings.EqualFold(given, extension) || !graph.HasText(like) && slices.Contains(knownExtensions, given) {
		return name
	}
	return name + extension
}
