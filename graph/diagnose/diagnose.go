// Package diagnose finds what is wrong in a note, and says how to mend it.
package diagnose

import (
	"cmp"
	"slices"
	"sync"

	"vaultlink/graph"
	"vaultlink/graph/expand"
	"vaultlink/graph/note"
	"vaultlink/graph/parallel"
)

// Severity is how much a problem matters, in the words of the IDE protocol.
type Severity string

// The severities.
const (
	Error   Severity = "Error"
	Warning Severity = "Warning"
	Info    Severity = "Info"
	Hint    Severity = "Hint"
)

// Severities lists them, the gravest first.
func Severities() []Severity { return []Severity{Error, Warning, Info, Hint} }

// Code is a kind of problem.
type Code string

// The codes.
const (
	UnresolvedLink    Code = "unresolved-link"
	UncheckedLink     Code = "unchecked-link"
	AmbiguousLink     Code = "ambiguous-link"
	TableLinkPipe     Code = "table-link-pipe"
	InboundLinkBroken Code = "inbound-link-broken"
	UnresolvedHeading Code = "unresolved-heading"
	UnresolvedBlock   Code = "unresolved-block"
	InvalidYAML       Code = "frontmatter-yaml"
	DuplicateKey      Code = "frontmatter-duplicate-key"
	UnquotedLink      Code = "frontmatter-unquoted-link"
	UnclosedFence     Code = "unclosed-fence"
	HeadingSkip       Code = "heading-skip"
	DuplicateHeading  Code = "duplicate-heading"
)

// Severity is the same for every problem of a kind.
func (c Code) Severity() Severity {
	switch c {
	case InvalidYAML, UnclosedFence:
		return Error
	case UncheckedLink, AmbiguousLink, HeadingSkip:
		return Info
	case DuplicateHeading:
		return Hint
	}
	return Warning
}

// Groups switches each group of codes.
type Groups struct{ Links, Subpaths, Frontmatter, Structure bool }

// A Finding is a problem that is not yet put into words. The words can cost a
// search of the vault, and most findings are only counted or compared.
type Finding struct {
	File *graph.File
	Code Code
	Span note.Span

	// subject tells the problem from others of its kind, wherever it moves to.
	subject string
	message func() string
}

// A Diagnostic is a finding in words.
type Diagnostic struct {
	Path    string // as the disk spells it
	Range   note.Range
	Code    Code
	Message string
}

// Options say how to check.
type Options struct {
	Groups Groups
	// Names is the vault's index of names, which checkers share.
	Names *Names
	// WithPrivate has links to private notes checked too, for the user's eyes.
	// Even so, no message suggests a private note or any part of one.
	WithPrivate bool
}

// A Checker checks notes of one view. It is not safe for concurrent use.
type Checker struct {
	options Options
	shared  *graph.View // what may be suggested
	checked *graph.View // what links are checked against

	anchors sync.Map // *note.Note to its anchorSet
	nearest map[string]name
	effort  int // what is left for suggestions
}

// NewChecker makes a Checker for one question.
func NewChecker(v *graph.View, o Options) *Checker {
	c := &Checker{options: o, shared: v, checked: v, nearest: map[string]name{}, effort: maxEffort}
	if o.WithPrivate {
		c.checked = v.Whole().Public()
	}
	return c
}

// Check finds the problems of a note or canvas, in the order of its text.
func (c *Checker) Check(file *graph.File) []Finding {
	if file.Note == nil || c.checked.Private(file) {
		return nil
	}
	found := &findings{file: file}
	groups := c.options.Groups
	c.checkLinks(found)
	if graph.IsMarkdown(file.Path) {
		if groups.Links {
			checkTables(found)
		}
		if groups.Frontmatter {
			checkFrontmatter(found)
		}
		if groups.Structure {
			checkFences(found)
			checkHeadings(found)
		}
	}
	list := withoutTemplateCode(file.Note, found.list)
	slices.SortStableFunc(list, func(a, b Finding) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return list
}

// Under finds the problems of every file in and below a folder.
func (c *Checker) Under(folder string) []Finding {
	files := slices.Collect(c.checked.Whole().Under(folder))
	found := make([][]Finding, len(files))
	// Check only resolves links, which records nothing in the view.
	parallel.For(len(files), func(i int) { found[i] = c.Check(files[i]) })
	return slices.Concat(found...)
}

// Explain puts findings into words.
func Explain(found []Finding) []Diagnostic {
	diagnostics := make([]Diagnostic, len(found))
	var lines *note.Mapper
	for i, f := range found {
		if i == 0 || f.File != found[i-1].File {
			lines = note.NewMapper(f.File.Note.Text)
		}
		diagnostics[i] = Diagnostic{f.File.DiskPath(), lines.Range(f.Span), f.Code, f.message()}
	}
	return diagnostics
}

// findings collects the problems of one file.
type findings struct {
	file *graph.File
	list []Finding
}

func (f *findings) add(code Code, span note.Span, subject string, message func() string) {
	f.list = append(f.list, Finding{f.file, code, span, subject, message})
}

// shown is a user's text as a message may hold it.
func shown(text string) string { return expand.Inline(text, 200) }
