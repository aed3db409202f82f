package diagnose

import (
	"fmt"
	"path"
	"strings"

	"vaultlink/graph"
	"vaultlink/graph/note"
)

func (c *Checker) checkLinks(found *findings) {
	groups, from := c.options.Groups, found.file
	for _, link := range from.Note.Links {
		target, subpath := from.Note.Target(link)
		to := c.checked.Resolve(from.Path, target)
		switch {
		case to.Withheld, to.Unfollowed, hasPlaceholder(link.Of(from.Note.Text)):
		case to.MaybeUnfollowed && groups.Links:
			found.add(UncheckedLink, link.Span, strings.ToLower(target), func() string {
				return fmt.Sprintf(`No file that is read is named "%s". It may be in a symlinked folder, which the setting linked-folders can add. If not: %s`,
					shown(target), c.linkRemedy(from, link))
			})
		case to.File == nil && groups.Links:
			found.add(UnresolvedLink, link.Span, strings.ToLower(target), func() string {
				return fmt.Sprintf(`No file is named "%s". %s`, shown(target), c.linkRemedy(from, link))
			})
		case to.Ambiguous && groups.Links:
			found.add(AmbiguousLink, link.Span, strings.ToLower(target), func() string { return c.tie(target, to) })
		case to.File != nil && subpath != "" && groups.Subpaths:
			c.checkSubpath(found, link, to.File, subpath)
		}
	}
}

func (c *Checker) tie(target string, to graph.Resolution) string {
	if c.shared.Private(to.File) || c.shared.Private(to.Rival) {
		return fmt.Sprintf(`Several files match "%s" equally well. Write the full path.`, shown(target))
	}
	return fmt.Sprintf(`"%s" may open %s or %s. Write the full path, such as [[%s]].`,
		shown(target), shown(to.File.DiskPath()), shown(to.Rival.DiskPath()), shown(strings.TrimSuffix(to.File.Path, ".md")))
}

// linkRemedy says how to mend a link to a missing file.
func (c *Checker) linkRemedy(from *graph.File, link note.Link) string {
	target, subpath := from.Note.Target(link)
	near := c.nearestName(target)
	switch {
	case near.path == "":
		return "Create it, or change the link."
	case link.Syntax != note.Wiki:
		return "Did you mean " + shown(near.path) + "?"
	}
	dest := shown(c.shortestLink(from, near.path) + subpath)
	switch {
	case !near.isAlias:
		return "Did you mean [[" + dest + "]]?"
	case strings.EqualFold(near.text, target):
		return "That is only an alias; write [[" + dest + "|" + shown(target) + "]]."
	}
	return "Did you mean [[" + dest + "|" + shown(near.text) + "]]?"
}

// shortestLink is a file's bare name if that surely leads to it, else its path.
func (c *Checker) shortestLink(from *graph.File, to string) string {
	full := strings.TrimSuffix(to, ".md")
	if r := c.shared.Resolve(from.Path, path.Base(full)); r.File != nil && r.File.Path == to && !r.Ambiguous {
		return path.Base(full)
	}
	return full
}
