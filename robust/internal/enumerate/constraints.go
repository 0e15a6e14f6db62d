package enumerate

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/secret"
)

// A constraint is one thing that a step may ask of a node.
type constraint struct {
	step expr.Step
	// A head sets the step's name, perhaps with a position or an anchor. A step has at most one.
	head   bool
	weaker *constraint // the bare name, for a head that asks more
	order  int
	cost   float64
	sets   []bitset // what it matches in each case
}

// Costs order the search, so they decide what a budget leaves out. Ranking is the model's job.
const (
	plainCost    = 1.0
	anchorCost   = 1.1
	partCost     = 1.4
	positionCost = 1.9
	oddCost      = 2.2
	rootCost     = 0.5
	distanceCost = 0.04
)

// Bounds on what one node contributes.
const (
	maxTokens      = 6
	maxAttrBytes   = 80
	maxLabelBytes  = 60
	maxItemBytes   = 480 // of an odd item whose opening words are looked at
	maxExclusions  = 6
	maxConstraints = 28
)

// constraints returns, for the seed and each ancestor within the scope, what holds of it.
func (s *search) constraints() [][]*constraint {
	first := s.Cases[0]
	var levels [][]*constraint
	sets := map[string][]bitset{}
	for n := s.Seed; n != first.Scope.Node; n = first.Page.Parent(n) {
		g := gatherer{search: s, page: first.Page, node: n, sets: sets}
		if n == s.Seed || g.page.Tag(n) != "html" {
			g.heads()
		}
		if g.page.Kind(n) == dom.Element && (n == s.Seed || !isFrame(g.page.Tag(n))) {
			g.attributes()
			g.shown()
			g.structure(len(levels))
		}
		levels = append(levels, g.found)
	}
	return levels
}

// isFrame tells the elements whose attributes describe the page, not a part of it.
func isFrame(tag string) bool { return tag == "html" || tag == "body" }

// A gatherer collects the constraints that hold of one node: the seed or an ancestor of it.
type gatherer struct {
	*search
	page  *expr.Index
	node  dom.Node
	sets  map[string][]bitset // by the step's XPath, shared among all levels
	found []*constraint
}

// add keeps a constraint unless it fails on some case's targets, as what is peculiar to one example does.
func (g *gatherer) add(step expr.Step, cost float64, weaker *constraint) *constraint {
	c := &constraint{step: step, head: step.Name != "" || step.After.Value != "", weaker: weaker, cost: cost, order: len(g.found)}
	key := expr.Path{Steps: []expr.Step{step}}.String()
	if g.sets[key] == nil {
		for _, v := range g.views {
			g.sets[key] = append(g.sets[key], v.matching(step))
		}
	}
	c.sets = g.sets[key]
	if !c.sets[0].has(g.node - g.Cases[0].Scope.Node) {
		return nil
	}
	for i, v := range g.views {
		if len(v.Targets) > 0 && !v.covered(c.sets[i], g.List) {
			return nil
		}
	}
	g.found = append(g.found, c)
	return c
}

// covered reports whether all targets, or any, are in the set or below a node that is.
func (v *view) covered(set bitset, all bool) bool {
	for _, target := range v.Targets {
		n := target
		for n > v.Scope.Node && !set.has(n-v.Scope.Node) {
			n = v.Page.Parent(n)
		}
		if found := n > v.Scope.Node; found != all {
			return found
		}
	}
	return all
}

// test adds a constraint of one test, and reports whether it was kept.
func (g *gatherer) test(op expr.Op, name, value string, cost float64) bool {
	return g.add(expr.Step{Tests: []expr.Test{{Op: op, Name: name, Value: value}}}, cost, nil) != nil
}

// heads adds the node's tag: bare, with a label and with a position.
func (g *gatherer) heads() {
	name := cmp.Or(g.page.Tag(g.node), expr.TextNode)
	bare := g.add(expr.Step{Name: name}, plainCost, nil)
	g.anchors(name, bare)
	if bare == nil {
		return
	}
	position, last := g.page.Position(g.node)
	if g.Struck && g.node == g.Seed {
		return // the next page has its odd rows elsewhere
	}
	if position == 1 && last && (g.List || isFrame(name)) {
		return // today's only item must not be taken for the first of tomorrow's
	}
	g.add(expr.Step{Name: name, Position: position}, positionCost, bare)
	// The second of two is taken for that, until another example shows that the last is meant.
	isSecondOfTwo := g.Pointed && !g.List && g.lone() && position == 2
	if last && position > 1 && !isSecondOfTwo {
		g.add(expr.Step{Name: name, Position: expr.Last}, positionCost, bare)
	}
	if !g.List && !last && !g.lone() { // as in breadcrumbs, of which the last is the page itself
		g.add(expr.Step{Name: name, Position: expr.NextToLast}, positionCost+partCost/2, bare)
	}
	if g.List && len(g.Cases[0].Targets) > 1 {
		g.add(expr.Step{Name: name, Position: expr.NotFirst}, oddCost, bare)
		g.add(expr.Step{Name: name, Position: expr.NotLast}, oddCost+partCost, bare)
	}
}

func (g *gatherer) attributes() {
	for _, a := range g.page.Attrs(g.node) {
		switch {
		case !expr.PlainName(a.Key) || a.Key == "style" || strings.HasPrefix(a.Key, "on"):
		case a.Key != "class" && secret.IsName(a.Key), a.Key != "id" && secret.IsOpaque(a.Val):
		case a.Key == "class":
			g.classes(a.Val)
		case a.Key == "href":
			if folder := firstFolder(a.Val); folder != "" && !g.Taboo(folder) {
				g.test(expr.Infix, a.Key, folder, partCost)
			}
			if g.List {
				g.test(expr.Has, a.Key, "", oddCost)
			}
		default:
			g.attribute(a.Key, a.Val)
		}
	}
}

// shown adds what tells a node from a like sibling that is hidden.
func (g *gatherer) shown() {
	for _, next := range []func(dom.Node) dom.Node{g.page.PrevSibling, g.page.NextSibling} {
		for n, steps := next(g.node), 0; n != dom.None && steps < 2*anchorReach; n, steps = next(n), steps+1 {
			if g.page.Tag(n) != g.page.Tag(g.node) {
				continue
			}
			if _, hidden := g.page.Attr(n, "hidden"); hidden {
				g.test(expr.Lacks, "hidden", "", partCost)
				return
			}
			if style, _ := g.page.Attr(n, "style"); strings.Contains(style, "display") && strings.Contains(style, "none") {
				g.test(expr.NoInfix, "style", "none", partCost)
				return
			}
		}
	}
}

func (g *gatherer) classes(value string) {
	kept := 0
	for _, token := range expr.Tokens(value) {
		mayVary := g.Taboo(token) || g.lone() && read.Numbered(token)
		if kept == maxTokens || !printable(token) || mayVary {
			continue
		}
		if g.test(expr.Token, "class", token, plainCost) {
			kept++
		}
		if stem := read.Stem(token); stem != "" {
			g.test(expr.Infix, "class", stem, partCost)
		}
	}
	if kept == 0 && !g.lone() && !g.List && g.node == g.Seed {
		g.states()
	}
}

// states adds the classes of like siblings, for a value that has another of its own on each example:
// of several notices, a class such as "hide" marks those that do not apply.
func (g *gatherer) states() {
	for sibling := range g.page.Children(g.page.Parent(g.node)) {
		for _, token := range expr.Classes(g.page.Tree, sibling) {
			if g.page.Tag(sibling) == g.page.Tag(g.node) && printable(token) && len(g.found) < maxConstraints {
				g.test(expr.NoToken, "class", token, oddCost)
			}
		}
	}
}

// attribute adds a test of an attribute's whole value, of its stem, or only of its presence.
func (g *gatherer) attribute(name, value string) {
	isContent := slices.Contains(contentAttributes, name)
	isAddress := strings.ContainsAny(value, "/?{") && name != "itemtype" && name != "type"
	mayVary := g.lone() && (isContent || isAddress || read.Numbered(value))
	isQuotable := value != "" && len(value) <= maxAttrBytes && printable(value) && !g.Taboo(value)
	stem := read.Stem(value)
	if isQuotable && !mayVary && !slices.Contains(commonAttributes, name) {
		isKept := g.test(expr.Equals, name, value, plainCost)
		if isKept && stem == "" {
			return
		}
	}
	isStemQuotable := stem != "" && printable(stem) && !g.Taboo(stem)
	if isStemQuotable && !isContent {
		g.test(expr.Prefix, name, stem, partCost)
	} else if strings.HasPrefix(name, "data-") && !read.Numbered(name) || name == "datetime" {
		g.test(expr.Has, name, "", oddCost)
	}
}

var (
	// contentAttributes speak of the item rather than of the template.
	contentAttributes = strings.Fields("alt title content value datetime src srcset aria-label placeholder action")
	// commonAttributes have values that examples share by chance.
	commonAttributes = strings.Fields("height sizes tabindex loading decoding dir lang")
)

// lone reports whether there is only one example, in which the template cannot be told from the content.
func (g *gatherer) lone() bool {
	return !slices.ContainsFunc(g.Cases, func(c Case) bool { return c.Page != g.page && len(c.Targets) > 0 })
}

// structure adds what tells a list's items from the odd ones among them.
func (g *gatherer) structure(level int) {
	if !g.List || level > 1 || !slices.ContainsFunc(g.Cases, func(c Case) bool { return len(c.Targets) > 1 }) {
		return
	}
	if tags := g.targetTags(); level == 0 && len(tags) > 1 {
		g.test(expr.OneOf, "", strings.Join(tags, " "), plainCost)
	}
	if _, has := g.page.Attr(g.node, "class"); !has {
		g.test(expr.Lacks, "class", "", oddCost)
	}
	var tests []expr.Test
	note := func(op expr.Op, name, value string) {
		if t := (expr.Test{Op: op, Name: name, Value: value}); expr.PlainName(name) && !slices.Contains(tests, t) {
			tests = append(tests, t)
		}
	}
	for c := range g.page.Children(g.node) {
		note(expr.Holds, g.page.Tag(c), "")
	}
	odd := g.oddOnes(level)
	for _, n := range odd {
		for _, token := range expr.Classes(g.page.Tree, n) {
			if isNumber := g.Struck && read.HasDigit(token); printable(token) && !isNumber {
				note(expr.NoToken, "class", token)
			}
		}
		for c := range g.page.Children(n) {
			note(expr.NoChild, g.page.Tag(c), "")
		}
		opening, _, hasColon := strings.Cut(g.page.Normalized(n, maxItemBytes), ":")
		if hasColon && level == 0 && g.isLabel(opening) {
			g.test(expr.NotBegins, "", opening, oddCost)
		}
	}
	if g.Struck && level == 0 {
		g.againstStruck(odd, note)
	}
	for _, t := range tests {
		if len(odd) > 0 && len(g.found) < maxConstraints {
			g.test(t.Op, t.Name, t.Value, oddCost)
		}
	}
}

// againstStruck notes further tests that some of the rows which were struck out would fail.
func (g *gatherer) againstStruck(odd []dom.Node, note func(op expr.Op, name, value string)) {
	own := g.innerClasses(g.node)
	for _, n := range odd {
		for _, a := range g.page.Attrs(n) {
			note(expr.Lacks, a.Key, "")
		}
		theirs := g.innerClasses(n)
		for _, token := range slices.Concat(theirs, own) {
			if !slices.Contains(own, token) {
				note(expr.NoInner, "class", token)
			} else if !slices.Contains(theirs, token) {
				note(expr.Inner, "class", token)
			}
		}
	}
}

func (g *gatherer) innerClasses(n dom.Node) (tokens []string) {
	for d := n + 1; d < g.page.End(n); d++ {
		tokens = append(tokens, expr.Classes(g.page.Tree, d)...)
	}
	return slices.DeleteFunc(tokens, func(token string) bool { return !printable(token) || read.HasDigit(token) })
}

// oddOnes returns a few nodes that stand like the node, in the list's part of the page, but hold no target.
func (g *gatherer) oddOnes(level int) (odd []dom.Node) {
	p, first := g.page, g.Cases[0]
	within := p.Parent(g.node)
	for !p.Contains(within, first.Targets[0]) || !p.Contains(within, first.Targets[len(first.Targets)-1]) {
		within = p.Parent(within)
	}
	for n := within + 1; n < p.End(within) && len(odd) < maxExclusions; n++ {
		standsAlike := p.Tag(n) == p.Tag(g.node) && p.Tag(p.Parent(n)) == p.Tag(p.Parent(g.node))
		if !standsAlike || level == 0 && has(first.Harmless, n) {
			continue
		}
		if i, _ := slices.BinarySearch(first.Targets, n); i == len(first.Targets) || first.Targets[i] >= p.End(n) {
			odd = append(odd, n)
		}
	}
	return odd
}

func (g *gatherer) targetTags() []string {
	var tags []string
	for _, c := range g.Cases {
		for _, n := range c.Targets {
			if tag := c.Page.Tag(n); expr.PlainName(tag) && !slices.Contains(tags, tag) {
				tags = append(tags, tag)
			}
		}
	}
	slices.Sort(tags)
	return tags
}

// firstFolder returns "/title/" for a link to "https://films.example/title/1".
func firstFolder(link string) string {
	if _, rest, ok := strings.Cut(link, "//"); ok {
		link = rest[max(strings.IndexByte(rest, '/'), 0):]
	}
	parts := strings.SplitN(link, "/", 3)
	isInFolder := len(parts) == 3 && parts[0] == "" && parts[2] != ""
	if !isInFolder || !expr.PlainName(parts[1]) {
		return ""
	}
	return "/" + parts[1] + "/"
}

func printable(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return unicode.IsControl(r) || r == unicode.ReplacementChar })
}
