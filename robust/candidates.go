package robust

import (
	"context"
	"regexp"
	"slices"
	"strings"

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
	fieldTries     = 6000
	fewestTries    = 500
	fieldWrappers  = 64
	fewestPaths    = 6
	wrapperSize    = 4
	scriptWrappers = 2 // for a copy in JSON, which is slow to read
	// rankedRows of each page stand for all the rows of a cell.
	rankedRows = 3
)

// unnamedDoubt breaks the tie between copies that agree by chance, such as an author who is also the publisher.
const unnamedDoubt = 0.06

// bareDoubt is for a path of mere tags and positions. The futures show a site's changes, but not how its pages differ.
const bareDoubt = 0.15

// missDoubt is for a cell's wrapper that misses all the unlabelled rows.
const missDoubt = 2

// enumerate returns the wrappers that serve all the instances, or nil if there is none.
func (l *learner) enumerate(ctx context.Context, kind Kind, instances []instance) *layoutDraft {
	copies := l.copies(kind, instances)
	if !slices.ContainsFunc(instances, instance.isPlaced) {
		copies = l.byName(copies, instances[0])
		if !slices.ContainsFunc(instances[1:], instance.hasValue) {
			copies = l.byLabel(copies, instances[0])
		}
	}
	contest := &rank.Contest{List: kind != Text, Cases: l.rankedCases(instances)}
	layout := &layoutDraft{instances: instances, contest: contest, cut: true}
	shares := max(2, len(copies))
	limits := enumerate.Limits{Size: wrapperSize, Tries: max(fewestTries, fieldTries/shares), Wrappers: max(fewestPaths, fieldWrappers/shares)}
	taboo := l.taboo(kind, instances)
	type key struct {
		path   string
		reader read.Reader
	}
	seen := map[key]bool{}
	var places []locate.Place
	for _, c := range copies {
		if c.Second && len(contest.Candidates) == 0 {
			return nil
		}
		if !slices.Contains(places, c.Place) {
			places = append(places, c.Place)
		}
		paths, complete := l.paths(ctx, kind, c, instances, taboo, limits)
		for _, path := range paths {
			k := key{path.String(), c.Reader}
			if seen[k] {
				continue
			}
			seen[k] = true
			layout.cut = layout.cut && !complete && len(path.Steps) > wrapperSize
			next := &rank.Candidate{Path: path, Reader: c.Reader, Copy: slices.Index(places, c.Place), Doubt: c.Doubt, Second: c.Second}
			if !path.Relative && !path.Firm() {
				next.Doubt += bareDoubt
			}
			contest.Candidates = append(contest.Candidates, next)
		}
	}
	if len(contest.Candidates) == 0 {
		return nil
	}
	l.tryOnOtherRows(layout)
	return layout
}

// rankedCases returns the scopes in which wrappers are tried on the futures.
func (l *learner) rankedCases(instances []instance) (cases []rank.Case) {
	counts := map[int]int{} // by page
	for _, in := range instances {
		// A row that holds others would meet their cells in every future.
		holdsRows := in.scope.End < l.pages[in.page].End(in.scope.Node)
		hasRoom := in.page < sampledPages && counts[in.page] < rankedRows
		if in.hasValue() && hasRoom && !holdsRows {
			counts[in.page]++
			cases = append(cases, rank.Case{Page: in.page, Scope: in.scope})
		}
	}
	return cases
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
		isUnnamedText := in.label.kind() == Text && c.Reader.Visible() && !suggests(in.field, c)
		if !anyNamed || !isUnnamedText {
			return false
		}
		isOtherField := func(other string) bool {
			return l.examples[in.page].Labels[other].Text == in.label.Text && suggests(other, c)
		}
		if p.Label(c.Seed, c.Reader).Bond != page.Marked && !slices.ContainsFunc(l.names, isOtherField) {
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

// copies returns the places where all the instances show their labels. Rows have only one.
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
	if in.scope.Node != dom.Root {
		return nil
	}
	for _, label := range l.examples[in.page].Labels {
		if label.Text == in.label.Text {
			continue
		}
		if n, ok := l.located[in.page].Landmark(label.Text); ok {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// taboo returns a test for texts and names that are made of the labelled values, on which no wrapper may rely.
// It is needed only if all instances have the same value: else such a wrapper fails on one of them anyway.
func (l *learner) taboo(kind Kind, instances []instance) func(string) bool {
	const (
		telling = 5  // a shorter value is in many a name by chance
		enough  = 20 // of a list's items
	)
	valuesOf := func(in instance) (values []string) {
		texts := in.label.texts(l.pages[in.page].Tree)
		for _, text := range texts[:min(len(texts), enough)] {
			values = append(values, schema.Plain(text))
		}
		return values
	}
	own := valuesOf(instances[0])
	if slices.ContainsFunc(instances, func(in instance) bool { return in.hasValue() && !slices.Equal(valuesOf(in), own) }) {
		return func(string) bool { return false }
	}
	return func(text string) bool {
		whole, last := schema.Plain(text), schema.Plain(text[strings.LastIndexAny(text, "-_")+1:])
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

// paths returns the wrappers for one copy, and whether the search was complete.
func (l *learner) paths(ctx context.Context, kind Kind, c locate.Copy, instances []instance, taboo func(string) bool, limits enumerate.Limits) ([]expr.Path, bool) {
	first := instances[0]
	p := l.pages[first.page]
	if p.Private(c.Reader.Prefix) || p.Private(c.Reader.Suffix) || p.Private(c.Prefix) {
		return nil, true
	}
	goal := enumerate.Goal{Seed: c.Seed, Prefix: c.Prefix, List: kind != Text, Pointed: first.label.At != "", Struck: first.hasStruckRows}
	goal.Taboo = func(text string) bool { return taboo(text) || p.Private(text) }
	for i, in := range instances {
		next := enumerate.Case{Page: l.pages[in.page].Index, Scope: in.scope, Targets: c.Targets[i]}
		if kind == List || kind == Text && len(next.Targets) == 0 {
			next.Harmless = l.located[in.page].Blanks(in.scope, c.Reader, p.Tag(c.Seed), kind == Text && !c.Reader.URL)
		}
		goal.Cases = append(goal.Cases, next)
	}
	if c.Reader.JSON != (read.Route{}) {
		if l.readsOnlyTargets(read.LinkedData, c, instances) {
			return []expr.Path{read.LinkedData}, true
		}
		if path, ok := byOpening(p, c); ok && l.readsOnlyTargets(path, c, instances) {
			return []expr.Path{path}, true
		}
		limits.Wrappers = scriptWrappers
	}
	if !p.Contains(first.scope.Node, c.Seed) {
		return enumerate.InRun(ctx, goal, limits)
	}
	goal.Firm = first.scope.Node == dom.Root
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
func byOpening(p *read.Page, c locate.Copy) (expr.Path, bool) {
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
		missesAll := len(items) == 0 && len(c.Targets[i]) > 0
		isStray := func(item read.Item) bool { return !slices.Contains(c.Targets[i], item.Node) }
		if in.scope.Node != dom.Root || missesAll || slices.ContainsFunc(items, isStray) {
			return false
		}
	}
	return true
}

// tryOnOtherRows doubts the wrappers of a cell that miss unlabelled rows, or select too much in them.
func (l *learner) tryOnOtherRows(layout *layoutDraft) {
	first := layout.instances[0]
	firstPage := l.pages[first.page]
	for _, c := range layout.contest.Candidates {
		tag := firstPage.Tag(firstPage.Select(c.Path, first.scope)[0])
		wholeCell := c.Reader == read.Reader{} && !slices.ContainsFunc(layout.instances, func(in instance) bool {
			p := l.pages[in.page]
			return slices.ContainsFunc(c.Read(p, in.scope), func(item read.Item) bool { return isPartOfCell(p, item) })
		})
		neighbours := l.neighbours(c, layout.instances)
		var rows, missed float64
		for _, in := range layout.instances {
			p := l.pages[in.page]
			for _, row := range in.others {
				rows++
				switch items := c.Read(p, row); {
				case len(items) > 0 && neighbours[signature(p, items[0].Node)]:
					missed += 2 // a neighbour that has slid into a gap is worse than the gap
				case len(items) == 0, p.Tag(items[0].Node) != tag:
					missed++
				case layout.contest.List:
				case items[0].Text != items[len(items)-1].Text, wholeCell && isPartOfCell(p, items[0]):
					missed++
				}
			}
		}
		c.Doubt += missDoubt * missed / max(1, rows)
	}
}

// neighbours returns the signatures of the elements in the labelled rows that have a class and are unlike what a wrapper reads there.
func (l *learner) neighbours(c *rank.Candidate, instances []instance) map[schema.Hash]bool {
	others := map[schema.Hash]bool{}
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
			delete(others, signature(l.pages[in.page], n))
		}
	}
	return others
}

// isPartOfCell reports whether an item is an element in a table's cell that has bare text beside it.
func isPartOfCell(p *read.Page, item read.Item) bool {
	cell := p.Parent(item.Node)
	return p.Kind(item.Node) == dom.Element && p.Tag(cell) == "td" && p.OwnText(cell) != ""
}

func signature(p *read.Page, n dom.Node) schema.Hash { return schema.Signature(p.Tag(n), p.Attrs(n)) }
