package sidecar_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A mark is a word that only a private note's text or path holds. Each is unique.
var markPattern = regexp.MustCompile(`(?i)zq\d+x`)

const (
	publicWords = "Openly said"
	privateLine = "private: true\n"
	// looseFolder has no rule tied to its path, so it can move with nothing becoming public.
	looseFolder = "Loose"
	publicNotes = 6
)

// A plantedVault is a random vault whose private notes are marked.
type plantedVault struct {
	*rand.Rand
	files           map[string]string
	public, private []string
	globs, denied   []string
	marks           int
}

func plantVault(seed int) *plantedVault {
	v := &plantedVault{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), files: map[string]string{}}
	for i := range publicNotes {
		name := fmt.Sprintf("%sOpen %d.md", []string{"", "Work/", looseFolder + "/"}[i%3], i)
		v.public = append(v.public, name)
		v.files[name] = fmt.Sprintf("# Part\n\n%s of the garden, see [[Open %d#Part]]. #garden ^block\n\n", publicWords, (i+1)%publicNotes)
	}
	for i, way := range v.Perm(12) {
		v.plant(i, way%6)
	}
	v.files[".claude/settings.json"] = `{"permissions":{"deny":["` + strings.Join(v.denied, `","`) + `"]}}`
	return v
}

func (v *plantedVault) mark() string {
	v.marks++
	return fmt.Sprintf("zq%dx", v.marks)
}

func (v *plantedVault) pick(from ...string) string { return from[v.IntN(len(from))] }

// nearMiss spells a marked name with one letter wrong, which invites a suggestion.
func nearMiss(name string) string { return strings.TrimSuffix(name, "x") + "y" }

// plant adds a private note in a marked folder, and has a public note point at it.
func (v *plantedVault) plant(i, way int) {
	var name, links string
	heading, alias := "The costs of "+v.mark(), fmt.Sprint("Nickname ", i)
	switch i % 3 {
	case 0: // its name is known, but not its folder
		name = fmt.Sprint("Known ", i)
		links = strings.ReplaceAll("![[N]] ![[N#Part]] ![[N#^block]] [[N]] [[N#"+nearMiss(heading)+"]] [[Elsewhere/N]]", "N", name)
	case 1: // a rival for a public note's name
		name = fmt.Sprint("Open ", v.IntN(publicNotes))
		links = "![[" + name + "]]"
	case 2:
		name = "Quarterly ledger " + v.mark()
		links = "[[" + nearMiss(name) + "]] ![[Quarterly ledger]]"
	}
	v.files[v.pick(v.public...)] += links + " [[" + alias + "]]\n\n"

	folder, property := v.hide(way)
	note := folder + "/" + name + ".md"
	text := "---\n" + property + "aliases: [" + alias + ", " + v.mark() + "]\nsummary: " + v.mark() + "\n---\n" + v.secretBody(heading)
	v.files[note] = v.pick(text, text, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
	v.private = append(v.private, note)
	if property == "" {
		picture := fmt.Sprintf("Picture %d.png", i)
		v.files[folder+"/"+picture] = v.mark()
		v.files[v.pick(v.public...)] += "![[" + picture + "]]\n\n"
		v.files[folder+"/"+v.mark()+".canvas"] = fmt.Sprintf(
			`{"nodes":[{"id":"a","type":"file","file":%q},{"id":"b","type":"text","text":"garden %s [[Open 1]]"}]}`, v.pick(v.public...), v.mark())
	}
}

// hide gives a new folder, and makes it private or gives the property that its note needs.
func (v *plantedVault) hide(way int) (folder, property string) {
	name := v.mark()
	anywhere, fixed := path.Join(v.pick("", "Work", looseFolder), name), path.Join("Work", name)
	switch way {
	case 0:
		v.globs = append(v.globs, strings.ToUpper(name))
	case 1:
		v.globs = append(v.globs, fixed+"/**")
		return fixed, ""
	case 2:
		v.denied = append(v.denied, "Read("+name+")")
	case 3:
		v.denied = append(v.denied, "Read(./"+fixed+"/**)")
		return fixed, ""
	case 4:
		property = privateLine
	case 5:
		property = v.pick("private: yes\n", "Private: \"true\"\n", privateLine+"broken: [\n")
	}
	return anywhere, property
}

// secretBody links to the public notes, and has faults that a diagnostic would quote.
func (v *plantedVault) secretBody(heading string) string {
	body := fmt.Sprintf("# Part\n\nThe garden hides %s. #garden #%s ^block\n\n## %s\n\n", v.mark(), v.mark(), heading)
	for i := range publicNotes {
		link := v.pick("[[Open %d]]", "![[Open %d#Part]]", "[[Open %d#^block]]", "[it](<Open %d.md>)")
		body += v.mark() + " is at " + fmt.Sprintf(link, i) + ".\n\n"
	}
	return body + "[[Missing " + v.mark() + "]] and [[Open 0#" + v.mark() + "]]\n\n```" + v.mark() + "\n"
}

// subjects is what an agent might ask about: paths, link texts, folders and words.
func (v *plantedVault) subjects() []string {
	all := slices.Concat(v.public, []string{"", "Work", looseFolder, "garden", "Nickname 0", "Quarterly ledger", "Open 1#Part",
		"Known 0", "Known 3#Part", "Known 6.md", "Known", "Picture 1.png"})
	paths := slices.Sorted(maps.Keys(v.files))
	for range 4 {
		guessed := v.pick(paths...)
		all = append(all, v.pick(v.private...), v.pick(guessed, strings.ToUpper(guessed), path.Dir(guessed), path.Base(guessed)))
	}
	return append(all, fmt.Sprintf("zq%dx", 1+v.IntN(v.marks)))
}
