package damage

import (
	"cmp"
	"slices"
	"strings"

	"vaultlink/graph"
	"vaultlink/graph/note"
)

type (
	linkPlace struct {
		from  *graph.File
		start int32
	}
	destination struct{ path, subpath string }
	anchor      struct {
		file    *graph.File
		subpath string
	}
)

// A comparison judges links one by one, and gathers the broken ones by cause.
type comparison struct {
	before, after      *graph.View
	movedTo, movedFrom map[string]string

	judged  map[linkPlace]bool
	written map[*graph.File]map[destination]bool // the links of a note before it changed
	anchors map[anchor]bool
	fallen  map[anchor]bool
	broken  map[Cause][]graph.Ref
	private int
}

func newComparison(before, after *graph.View, changes []graph.Change) *comparison {
	c := &comparison{
		before: before, after: after, movedTo: Moves(changes), movedFrom: map[string]string{},
		judged: map[linkPlace]bool{}, written: map[*graph.File]map[destination]bool{}, anchors: map[anchor]bool{}, fallen: map[anchor]bool{},
		broken: map[Cause][]graph.Ref{},
	}
	for from, to := range c.movedTo {
		c.movedFrom[to] = from
	}
	return c
}

func (c *comparison) judge(ref graph.Ref) {
	place := linkPlace{ref.From, ref.Link.Start}
	if c.judged[place] {
		return
	}
	c.judged[place] = true
	path, subpath := ref.From.Note.Target(ref.Link)
	source := c.before.Whole().File(cmp.Or(c.movedFrom[ref.From.Path], ref.From.Path))
	if source != ref.From && !c.held(source, destination{path, subpath}) {
		return
	}
	was := c.before.Whole().Resolve(source.Path, path).File
	if was == nil || was == source {
		return
	}
	now := c.after.Whole().Resolve(ref.From.Path, path).File
	stranded := source.Path != ref.From.Path && c.before.Whole().Resolve(ref.From.Path, path).File != was
	cause, broken := c.explain(ref.From, was, now, subpath, stranded)
	switch {
	case !broken || !c.has(was, subpath):
	case c.after.Private(ref.From) || c.before.Private(source) || c.before.Private(was) || now != nil && c.after.Private(now):
		c.private++
	default:
		c.broken[cause] = append(c.broken[cause], ref)
	}
}

// explain says why a link that led to was no longer does. Stranded says that the
// move of its own note was enough for that.
func (c *comparison) explain(source, was, now *graph.File, subpath string, stranded bool) (cause Cause, broken bool) {
	cause = Cause{Target: was.Path}
	successor := c.after.Whole().File(cmp.Or(c.movedTo[was.Path], was.Path))
	switch {
	case now != nil && now == successor:
		cause = lostSubpath(now, subpath)
		if !c.has(now, subpath) {
			return cause, true
		}
		cause.Kind = Namesake
		return cause, c.fellToNamesake(was, now, subpath)
	case now != nil:
		cause.Kind, cause.New = Redirected, now.Path
		if successor != nil && !c.after.Private(successor) {
			cause.Target = successor.Path
		}
	case successor != nil && successor.Path == was.Path:
		cause = Cause{Kind: Stranded, Target: c.movedFrom[source.Path], New: source.Path}
	case successor != nil && !c.after.Private(successor):
		if cause.Kind, cause.New = Moved, successor.Path; stranded {
			cause.Kind = BothMoved
		}
	}
	return cause, true
}

func lostSubpath(file *graph.File, subpath string) Cause {
	if strings.HasPrefix(subpath, "#^") || strings.HasPrefix(subpath, "#[^") {
		return Cause{Kind: Block, Target: file.Path, Subpath: subpath}
	}
	return Cause{Kind: Heading, Target: file.Path, Subpath: subpath}
}

// held says whether a note, as it was before, had such a link.
func (c *comparison) held(source *graph.File, d destination) bool {
	if source == nil || source.Note == nil {
		return false
	}
	if c.written[source] == nil {
		c.written[source] = map[destination]bool{}
		for _, link := range source.Note.Links {
			path, subpath := source.Note.Target(link)
			c.written[source][destination{path, subpath}] = true
		}
	}
	return c.written[source][d]
}

// has says whether a subpath leads somewhere. Only a Markdown note can lack one.
func (c *comparison) has(file *graph.File, subpath string) bool {
	if subpath == "" || file.Note == nil || !graph.IsMarkdown(file.Path) {
		return true
	}
	found, known := c.anchors[anchor{file, subpath}]
	if !known {
		_, found = file.Note.Find(subpath)
		c.anchors[anchor{file, subpath}] = found
	}
	return found
}

func (c *comparison) fellToNamesake(was, now *graph.File, subpath string) bool {
	if subpath == "" || was.Note == nil || now.Note == nil {
		return false
	}
	fell, known := c.fallen[anchor{now, subpath}]
	if !known {
		fell = leadsToAnotherSection(was.Note, now.Note, subpath)
		c.fallen[anchor{now, subpath}] = fell
	}
	return fell
}

// leadsToAnotherSection says whether a subpath now leads to a section that stood,
// word for word, further down.
func leadsToAnotherSection(was, now *note.Note, subpath string) bool {
	old, matched := was.MatchHeadings(subpath), now.MatchHeadings(subpath)
	if len(old) == 0 || len(matched) == 0 {
		return false
	}
	first, section := old[len(old)-1], now.Section(matched[len(matched)-1]).Of(now.Text)
	for i := first; i < len(was.Headings); i++ {
		if was.Section(i).Of(was.Text) == section {
			return i > first
		}
	}
	return false
}

func (c *comparison) report() Report {
	r := Report{Private: c.private}
	for cause, links := range c.broken {
		slices.SortFunc(links, func(a, b graph.Ref) int {
			return cmp.Or(cmp.Compare(a.From.Path, b.From.Path), cmp.Compare(a.Link.Start, b.Link.Start))
		})
		r.Breaks = append(r.Breaks, Break{cause, links})
	}
	slices.SortFunc(r.Breaks, func(a, b Break) int {
		return cmp.Or(len(b.Links)-len(a.Links), cmp.Compare(a.Target, b.Target), cmp.Compare(a.Subpath, b.Subpath), cmp.Compare(a.New, b.New))
	})
	for i := range r.Breaks[:min(len(r.Breaks), maxBreaks)] {
		b := &r.Breaks[i]
		if was := c.before.Whole().File(cmp.Or(c.movedFrom[b.Target], b.Target)); b.Kind == Heading && was != nil {
			b.New = renamedHeading(was.Note, c.after.Read(b.Target), b.Subpath)
		}
		for _, ref := range b.Links[:min(len(b.Links), maxExamples)] {
			c.after.Quote(ref.From)
		}
	}
	return r
}

// renamedHeading gives the new heading that stands where the subpath's stood,
// counting from either end of the note.
func renamedHeading(was *note.Note, now *graph.File, subpath string) string {
	if was == nil || now == nil || now.Note == nil {
		return ""
	}
	matched := was.MatchHeadings(subpath)
	if len(matched) == 0 {
		return ""
	}
	index, headings := matched[len(matched)-1], now.Note.Headings
	for _, i := range []int{index, index + len(headings) - len(was.Headings)} {
		if i < 0 || i >= len(headings) || headings[i].Level != was.Headings[index].Level {
			continue
		}
		title := headings[i].Title.Of(now.Note.Text)
		if !slices.ContainsFunc(was.Headings, func(h note.Heading) bool { return h.Title.Of(was.Text) == title }) {
			return title
		}
	}
	return ""
}
