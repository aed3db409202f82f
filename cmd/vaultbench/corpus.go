package main

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Every vault gets probes: notes whose right answers are known.
const (
	target      = "probe/Zq Target.md"
	targetLink  = "[[Zq Target]]"
	targetLinks = 12
	moved       = "probe/Zq Moved.md"
	movedLinks  = 1000
	anchor      = "probe/Zq Anchor.md"
	anchorText  = "See " + targetLink + " here.\n"
	edited      = "probe/Zq Edited.md"
	rareWord    = "zqneedle"
	minNotes    = 2 * targetLinks
)

// A corpus is a vault on disk.
type corpus struct {
	root     string
	bytes    int
	hub      string // the note whose name is linked most
	ordinary string // a note from the middle
	word     string // a frequent word of that note
}

// A source gives the path and text of each note.
type source func(i int) (path, text string)

func makeCorpus(ctx context.Context, root, from string, notes int) (c *corpus, err error) {
	next := generated(notes)
	if from != "" {
		if next, err = copied(from); err != nil {
			return nil, err
		}
	}
	c = &corpus{root: root}
	linked, named := map[string]int{}, map[string]string{}
	for i := 0; i < notes && err == nil; i++ {
		rel, text := next(i)
		countLinks(text, linked)
		if name := strings.TrimSuffix(path.Base(rel), ".md"); named[name] == "" {
			named[name] = rel
		}
		if i >= notes/2 && c.word == "" && !strings.Contains(text, "%%") { // comments are not searched
			c.ordinary, c.word = rel, frequentWord(text)
		}
		if err = ctx.Err(); err == nil {
			err = c.add(rel, plant(text, i, notes))
		}
	}
	c.hub = named[slices.MaxFunc(slices.Sorted(maps.Keys(named)), func(a, b string) int { return linked[a] - linked[b] })]
	for rel, text := range map[string]string{
		target: "# Target\n\nThe " + rareWord + " is here.\n", moved: "## Part\n\nText.\n",
		anchor: anchorText, edited: "", ".obsidian/app.json": "{}",
	} {
		if err == nil {
			err = c.add(rel, text)
		}
	}
	return c, err
}

// plant spreads links to the probes evenly, each just below any frontmatter.
func plant(text string, i, notes int) string {
	var links string
	if i*targetLinks%notes < targetLinks {
		links = "\nSee " + targetLink + " too.\n\n"
	}
	if i*movedLinks%notes < movedLinks {
		links += "\nSee [[Zq Moved#Part]] too.\n\n"
	}
	body := 0
	if end := strings.Index(text, "\n---\n"); end >= 0 && strings.HasPrefix(text, "---\n") {
		body = end + len("\n---\n")
	}
	return text[:body] + links + text[body:]
}

func (c *corpus) add(rel, text string) error {
	c.bytes += len(text)
	if err := os.MkdirAll(filepath.Dir(c.abs(rel)), 0o755); err != nil {
		return err
	}
	return c.write(rel, text)
}

func (c *corpus) write(rel, text string) error { return os.WriteFile(c.abs(rel), []byte(text), 0o644) }

func (c *corpus) abs(rel string) string { return filepath.Join(c.root, rel) }

func countLinks(text string, linked map[string]int) {
	for _, rest := range strings.Split(text, "[[")[1:] {
		if end := strings.IndexAny(rest, "]|#"); end > 0 {
			linked[strings.Clone(path.Base(rest[:end]))]++
		}
	}
}

func frequentWord(text string) (word string) {
	counts := map[string]int{}
	for _, field := range strings.Fields(text) {
		if len(field) >= 5 && len(field) <= 30 && !strings.ContainsAny(field, "[]()|#:*\"`-=$") {
			if counts[field]++; counts[field] > counts[word] {
				word = field
			}
		}
	}
	return word
}

// copied repeats a vault's notes, each time in a new folder.
func copied(from string) (source, error) {
	var paths, texts []string
	vault := os.DirFS(from)
	err := fs.WalkDir(vault, ".", func(rel string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || path.Ext(rel) != ".md" || strings.Contains("/"+rel, "/.") {
			return err
		}
		text, err := fs.ReadFile(vault, rel)
		paths, texts = append(paths, rel), append(texts, string(text))
		return err
	})
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("%s holds no notes; give a vault's folder", from)
	}
	return func(i int) (string, string) {
		return fmt.Sprintf("Copy %d/%s", i/len(paths), paths[i%len(paths)]), texts[i%len(paths)]
	}, err
}

// generated makes notes of about 2.5 kB with 7 links, whose targets follow a power law.
func generated(notes int) source {
	random := rand.New(rand.NewPCG(1, 1))
	words := strings.Fields("anchor basalt copper delta ember fjord glacier heron indigo juniper kelp lichen marble " +
		"nectar otter prairie quartz raven saffron tundra a the of to and in was with but it for not")
	name := func(i int) string { return fmt.Sprintf("%s %s %d", words[i%20], words[i/20%20], i) }
	forms := []string{"[[%s]]", "[[%s]]", "[[%s]]", "[[%s]]", "[[%s|this]]", "[[%s#Part 1]]", "![[%s#Part 2]]", "[[%s#^lead]]"}
	prose := func(text *strings.Builder) {
		for n := range 55 {
			text.WriteString(words[random.IntN(len(words))])
			if n%14 == 12 {
				text.WriteByte('.')
			}
			text.WriteByte(' ')
		}
	}
	return func(i int) (string, string) {
		var text strings.Builder
		fmt.Fprintf(&text, "---\naliases:\n  - Note %d\ntags: [%s]\nrating: %d\n---\n\n# %s\n\n", i, words[i%20], i%5, name(i))
		prose(&text)
		text.WriteString("^lead\n")
		for part := range 3 {
			fmt.Fprintf(&text, "\n## Part %d\n\n", part)
			prose(&text)
			text.WriteString("\n\n")
			prose(&text)
			text.WriteString("\n\n")
			for range random.IntN(5) + part/2 {
				to := int(math.Pow(random.Float64(), 3.5) * float64(notes))
				fmt.Fprintf(&text, "- Compare "+forms[random.IntN(len(forms))]+" on this.\n", name(to))
			}
		}
		return fmt.Sprintf("Shelf %d/Box %d/%s.md", i/4000, i/200, name(i)), text.String()
	}
}
