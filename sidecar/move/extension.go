package move

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"vaultlink/graph"
)

// media are the formats that a note can show, which it cannot without the extension.
var media = strings.Fields(`.avif .bmp .gif .heic .jpeg .jpg .png .svg .tif .tiff .webp .pdf
	.3gp .flac .m4a .mkv .mov .mp3 .mp4 .ogg .ogv .opus .wav .webm`)

// withExtension keeps a file the kind that it is, unless it is an attachment and
// the name plainly asks for another. What follows a dot may be part of a name, as
// in "Fig 1.2" or "logo.dark".
func withExtension(name, like string) string {
	given, extension := strings.ToLower(path.Ext(name)), path.Ext(like)
	asks := len(given) <= len(".docx") && strings.ContainsFunc(given, unicode.IsLetter) && !strings.Contains(given, " ")
	if slices.Contains(media, strings.ToLower(extension)) {
		asks = slices.Contains(media, given)
	}
	if strings.EqualFold(given, extension) || asks && !graph.HasText(like) {
		return name
	}
	return name + extension
}
