package robust

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/candidate"
	"github.com/collyheal/collyheal/robust/internal/enumerate"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/locate"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/rank"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/score"
)

// The budget of one field's search, shared among its copies.
const (
	fieldTries    = 6000
	fewestTries   = 500
	fieldWrappers = 64
	fewestPaths   = 6
	wrapperSize   = 4
	// rankedRows of each page stand for all the rows of a cell.
	rankedRows = 3
)

// unnamedDoubt breaks the tie between copies that agree by chance, such as an author who is also the publisher.
const unnamedDoubt = 0.06

// bareDoubt is for a path of mere tags and positions. The futures show a site's changes, but not how its pages differ.
const bareDoubt = 0.15

// enumerate returns the wrappers that serve all the instances, or nil if there is none.
func (l *learner) enumerate(ctx context.Context, kind Kind, instances []instance) *layoutDraft {
	copies := l.copies(kind, instances)
	if isPlaced := slices.ContainsFunc(instances, func(in instance) bool { return l.toLocate(in).IsPlaced() }); !isPlaced {
		copies = l.byName(copies, instances[0])
		if !slices.ContainsFunc(instances[1:], func(in instance) bool { return in.label.kind() != "" }) {
			copies = l.byLabel(copies, instances[0])
		}
	}
	layout := &layoutDraft{instances: instances, contest: &rank.Contest{List: kind != Text}, cut: true}
	limits := enumerate.Limits{Size: wrapperSize, Tries: max(fewestTries, fieldTries/max(2, len(copies))),
		Wrappers: max(fewestPaths, fieldWrappers/max(2, len(copies)))}
	var places []locate.Place
	taboo := l.taboo(kind, instances)
	type key struct {
		path   string
		reader read.Reader
	}
	seen := map[key]bool{}
	for _, c := range copies {
		if c.Second && len(layout.contest.Candidates) == 0 {
			return nil
		}
		if !slices.Contains(places, c.Place) {
			places = append(places, c.Place)
		}
		paths, complete := l.paths(ctx, kind, c, instances, taboo, limits)
		for _, path := range paths {
			if k := (key{path.String(), c.Reader}); !seen[k] {
				seen[k], layout.cut = true, layout.cut && !complete && len(path.Steps) > wrapperSize
				next := &rank.Candidate{Path: path, Reader: c.Reader, Copy: slices.Index(places, c.Place), Doubt: c.Doubt, Second: c.Second}
				if !path.Relative && !path.Firm() {
					next.Doubt += bareDoubt
				}
				layout.contest.Candidates = append(layout.contest.Candidates, next)
			}
		}
	}
	if len(layout.contest.Candidates) == 0 {
		return nil
	}
	cases := map[int]int{}
	for _, in := range instances {
		// A row that holds others would meet their cells in every future.
		if in.label.kind() != "" && cases[in.page] < rankedRows && in.page < sampledPages && in.scope.End >= l.pages[in.page].End(in.scope.Node) {
			cases[in.page]++
			layout.contest.Cases = append(layout.contest.Cases, rank.Case{Page: in.page, Scope: in.scope})
		}
	}
	l.tryOnOtherRows(layout)
	return layout
}

// byName doubts the copies that are not named as their field is. If one is, it drops those that the
// page calls something else, such as the developer of a game whose publisher is wanted.
func (l *learner) byName(copies []locate.Copy, in instance) []locate.Copy {
	p := page.New(l.pages[in.page])
	suggests := func(field string, c locate.Copy) bool { return candidate.Suggests(field, p, c.Reader, c.Seed) }
	anyNamed := false
	for i, c := range copies {
		if !suggests(in.field, c) {
			copies[i].Doubt += unnamedDoubt
		} else if c.Reader.Visible() && c.Doubt < unnamedDoubt {
			anyNamed = true
		}
	}
	var dropped []dom.Node
	copies = slices.DeleteFunc(copies, func(c locate.Copy) bool {
		if !anyNamed || in.label.kind() != Text || !c.Reader.Visible() || suggests(in.field, c) {
			return false
		}
		isTheirs := func(other string) bool {
			return l.examples[in.page].Labels[other].Text == in.label.Text && suggests(other, c)
		}
		if p.Label(c.Seed, c.Reader).Bond != page.Marked && !slices.ContainsFunc(l.names, isTheirs) {
			return false
		}
		dropped = append(dropped, c.Seed)
		return true
	})
	for _, c := range copies {
		c.Targets[0] = slices.DeleteFunc(c.Targets[0], func(n dom.Node) bool {
			return n != c.Seed && slices.ContainsFunc(dropped, func(d dom.Node) bool { return p.Contains(d, n) || p.Contains(n, d) })
		})
	}
	return copies
}

// byLabel is for a short text on one example, which may stand anywhere by chance.
// If the page labels one copy with the field's name, the others that it shows are dropped.
func (l *learner) byLabel(copies []locate.Copy, in instance) []locate.Copy {
	if in.label.kind() != Text || len(in.label.Text) > score.ShortText {
		return copies
	}
	p := page.New(l.pages[in.page])
	labelled := func(c locate.Copy) bool {
		label := p.Label(c.Seed, c.Reader)
		return c.Reader.Visible() && label.Bond == page.Marked && candidate.Mentions(label.Text, schema.WordsOf(in.field))
	}
	if !slices.ContainsFunc(copies, labelled) {
		return copies
	}
	return slices.DeleteFunc(copies, func(c locate.Copy) bool { return c.Reader.Visible() && !labelled(c) })
}

func (l *learner) toLocate(in instance) locate.Instance {
	texts := in.label.Items
	if in.label.Text != "" {
		texts = []string{in.label.Text}
	}
	return locate.Instance{Page: l.located[in.page], Scope: in.scope, Place: in.place, Texts: texts, Partial: in.label.Partial}
}

func (l *learner) copies(kind Kind, instances []instance) []locate.Copy {
	located := make([]locate.Instance, len(instances))
	rows := locate.Copy{Reader: read.Reader{Element: true}, Targets: make([][]dom.Node, len(instances))}
	for i, in := range instances {
		located[i] = l.toLocate(in)
		if kind == List {
			located[i] = located[i].Narrowed()
		}
		rows.Targets[i] = startsOf(in.table.Rows)
		if len(in.table.Rows) > 0 && in.table.Run != instances[0].table.Run {
			return nil
		}
	}
	switch kind {
	case Text:
		return locate.Values(located, l.landmarks(instances[0]))
	case List:
		return locate.Lists(located)
	}
	rows.Seed = rows.Targets[0][len(rows.Targets[0])/2]
	return []locate.Copy{rows}
}

// landmarks returns where the page shows its other values.
func (l *learner) landmarks(in instance) (nodes []dom.Node) {
	for _, label := range l.examples[in.page].Labels {
		if in.scope.Node != dom.Root || label.Text == in.label.Text {
			continue
		}
		if n, ok := l.located[in.page].Landmark(label.Text); ok {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// taboo returns a test for texts and names that are made of the labelled values. It is
// needed only if the instances have one value: else what is peculiar to one has no recall.
func (l *learner) taboo(kind Kind, instances []instance) func(string) bool {
	const (
		telling = 5  // a shorter value is in many a name by chance
		enough  = 20 // of a list's items
	)
	valuesOf := func(in instance) (values []string) {
		for text := range in.label.texts(l.pages[in.page].Tree) {
			if values = append(values, plain(text)); len(values) == enough {
				break
			}
		}
		return values
	}
	own := valuesOf(instances[0])
	if slices.ContainsFunc(instances, func(in instance) bool { return in.label.kind() != "" && !slices.Equal(valuesOf(in), own) }) {
		return func(string) bool { return false }
	}
	return func(text string) bool {
		whole, last := plain(text), plain(text[strings.LastIndexAny(text, "-_")+1:])
		if whole == "" || kind == Elements && len(whole) <= controlName {
			return false
		}
		return l.values[whole] || slices.ContainsFunc(own, func(value string) bool {
			return len(value) >= telling && strings.Contains(whole, value) || len(value) > 1 && value == last
		})
	}
}

// controlName is the length up to which an element's text may be its lasting name, as in <a class="next">Next</a>.
const controlName = 8

// plain returns a text's letters and digits in lower case, as an id or class would be made of them.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// paths returns the wrappers for one copy, and whether the search was complete.
func (l *learner) paths(ctx context.Context, kind Kind, c locate.Copy, instances []instance, taboo func(string) bool, limits enumerate.Limits) ([]expr.Path, bool) {
	private := l.pages[instances[0].page].Private
	if private(c.Reader.Prefix) || private(c.Reader.Suffix) || private(c.Prefix) {
		return nil, true
	}
	goal := enumerate.Goal{Seed: c.Seed, List: kind != Text, Taboo: func(text string) bool { return taboo(text) || private(text) }, Prefix: c.Prefix}
	goal.Pointed, goal.Struck = instances[0].label.At != "", instances[0].hasStruckRows
	for i, in := range instances {
		next := enumerate.Case{Page: l.pages[in.page].Index, Scope: in.scope, Targets: c.Targets[i]}
		if kind == List || kind == Text && len(next.Targets) == 0 {
			next.Harmless = l.located[in.page].Blanks(in.scope, c.Reader, l.pages[instances[0].page].Tag(c.Seed), kind == Text && !c.Reader.URL)
		}
		goal.Cases = append(goal.Cases, next)
	}
	if c.Reader.JSON != (read.Route{}) {
		if l.readsOnlyTargets(read.LinkedData, c, instances) {
			return []expr.Path{read.LinkedData}, true
		}
		if path, ok := l.byOpening(c, instances[0]); ok && l.readsOnlyTargets(path, c, instances) {
			return []expr.Path{path}, true
		}
		limits.Wrappers = 2
	}
	if first := goal.Cases[0]; !first.Page.Contains(first.Scope.Node, c.Seed) {
		return enumerate.InRun(ctx, goal, limits)
	}
	goal.Firm = instances[0].scope.Node == dom.Root
	paths, complete := enumerate.Minimal(ctx, goal, limits)
	if len(paths) == 0 && goal.Firm {
		goal.Firm = false
		paths, complete = enumerate.Minimal(ctx, goal, limits)
	}
	if len(paths) == 0 && goal.List {
		paths = enumerate.Union(ctx, goal, limits)
	}
	return paths, complete
}

var scriptOpening = regexp.MustCompile(`^(?:(?:var|let|const) )?[(A-Za-z_$.]{6,40}`)

// byOpening returns the path to the scripts that start as the copy's does, for one that has no name.
func (l *learner) byOpening(c locate.Copy, in instance) (expr.Path, bool) {
	p := l.pages[in.page]
	if _, named := p.Attr(c.Seed, "id"); named || c.Reader.Attr != "" {
		return expr.Path{}, false
	}
	opening := scriptOpening.FindString(strings.TrimSpace(p.Data(c.Seed + 1)))
	return expr.Path{Steps: []expr.Step{{Name: "script", Tests: []expr.Test{{Op: expr.Begins, Value: opening}}}}}, opening != ""
}

// readsOnlyTargets reports whether, of all the scripts that a path selects, the first to answer the copy's reader is a target.
func (l *learner) readsOnlyTargets(path expr.Path, c locate.Copy, instances []instance) bool {
	for i, in := range instances {
		p := l.pages[in.page]
		items := c.Reader.Read(p, p.Select(path, in.scope))
		if in.scope.Node != dom.Root || (len(items) > 0) != (len(c.Targets[i]) > 0) ||
			slices.ContainsFunc(items, func(item read.Item) bool { return !slices.Contains(c.Targets[i], item.Node) }) {
			return false
		}
	}
	return true
}

// tryOnOtherRows doubts the wrappers of a cell that miss unlabelled rows, or select too much in them.
func (l *learner) tryOnOtherRows(layout *layoutDraft) {
	first := layout.instances[0]
	for _, c := range layout.contest.Candidates {
		labelled := l.pages[first.page].Select(c.Path, first.scope)[0]
		wholeCell := c.Reader == read.Reader{} && !slices.ContainsFunc(layout.instances, func(in instance) bool {
			p := l.pages[in.page]
			return slices.ContainsFunc(c.Read(p, in.scope), func(item read.Item) bool { return isPartOfCell(p, item) })
		})
		var rows, missed float64
		others := l.otherSignatures(c, layout.instances)
		for _, in := range layout.instances {
			p := l.pages[in.page]
			for _, row := range in.others {
				items := c.Read(p, row)
				if rows++; len(items) > 0 && others[signature(p, items[0].Node)] {
					missed += 2 // a neighbour that has slid into a gap is worse than the gap
				} else if len(items) == 0 || p.Tag(items[0].Node) != l.pages[first.page].Tag(labelled) ||
					!layout.contest.List && (items[0].Text != items[len(items)-1].Text || wholeCell && isPartOfCell(p, items[0])) {
					missed++
				}
			}
		}
		c.Doubt += 2 * missed / max(1, rows)
	}
}

// otherSignatures returns those of the elements in the labelled rows that are named unlike what a wrapper reads there.
func (l *learner) otherSignatures(c *rank.Candidate, instances []instance) map[schema.Hash]bool {
	others, own := map[schema.Hash]bool{}, map[schema.Hash]bool{}
	for _, in := range instances[:min(len(instances), rankedRows)] {
		p := l.pages[in.page]
		for n := in.scope.Node; n < in.scope.End && in.scope.Node != dom.Root; n++ {
			if _, named := p.Attr(n, "class"); named {
				others[signature(p, n)] = true
			}
		}
	}
	for _, in := range instances {
		for _, n := range l.pages[in.page].Select(c.Path, in.scope) {
			own[signature(l.pages[in.page], n)] = true
		}
	}
	maps.DeleteFunc(others, func(signature schema.Hash, _ bool) bool { return own[signature] })
	return others
}

// isPartOfCell reports whether an item is an element in a table's cell that has bare text beside it.
func isPartOfCell(p *read.Page, item read.Item) bool {
	cell := p.Parent(item.Node)
	return p.Kind(item.Node) == dom.Element && p.Tag(cell) == "td" && p.OwnText(cell) != ""
}

func signature(p *read.Page, n dom.Node) schema.Hash { return schema.Signature(p.Tag(n), p.Attrs(n)) }
