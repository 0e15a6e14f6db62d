package translate

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/internal/css"
	"github.com/collyheal/collyheal/robust/internal/dictionary"
)

// A style says how exactly an element is spelt.
type style struct {
	// dropsTags leaves out the tag of an element that has a name.
	dropsTags bool
	// An element whose tag has changed is known to the dictionary by some names. They are added if the
	// selector asks for no name of its own, always with inFull, and never with plain.
	inFull, plain bool
	// inContext adds the ancestors by which the dictionary knows an element.
	inContext bool
	// excludes keeps a bare tag off the elements that have only now got it.
	excludes bool
}

// styles go from the one that is most like what the user wrote.
var styles = []style{
	{}, {dropsTags: true}, {inFull: true}, {excludes: true},
	{inContext: true}, {inFull: true, inContext: true, excludes: true}, {plain: true},
}

type speller struct {
	*Translator
	style
}

// spell returns a selector in the new markup for each way in which one reaches some elements on the copy.
func (s speller) spell(chain css.Chain, meant set) (css.Group, error) {
	reached := s.reached(chain, meant)
	// ways has, for each element that the compounds so far reach, the selectors that lead to it.
	var ways map[*html.Node]map[string]css.Chain
	for i := range chain {
		next := map[*html.Node]map[string]css.Chain{}
		for _, n := range reached[i] {
			steps, err := s.steps(chain, i, s.origins[n])
			if err != nil {
				return nil, err
			}
			next[n] = map[string]css.Chain{}
			if i == 0 {
				next[n][steps.String()] = steps
			}
			for _, from := range related(n, chain[i].Combinator) {
				for _, way := range ways[from] {
					way = slices.Concat(way, steps)
					next[n][way.String()] = way
				}
			}
		}
		ways = next
	}
	all := map[string]css.Chain{}
	for _, some := range ways {
		maps.Copy(all, some)
	}
	return slices.SortedFunc(maps.Values(all), func(a, b css.Chain) int { return cmp.Compare(a.String(), b.String()) }), nil
}

// reached returns, for each compound, the elements of the copy through which the selector gets to those that are meant.
func (s speller) reached(chain css.Chain, meant set) [][]*html.Node {
	reached := make([][]*html.Node, len(chain))
	leadsOn := func(n *html.Node) bool { return meant[s.origins[n]] }
	for i := range slices.Backward(chain) {
		found := cascadia.QueryAll(s.restored, cascadia.MustCompile(loosened(chain[:i+1]).String()))
		reached[i] = slices.DeleteFunc(found, func(n *html.Node) bool { return !leadsOn(n) })
		before := set{}
		for _, n := range reached[i] {
			for _, from := range related(n, chain[i].Combinator) {
				before[from] = true
			}
		}
		leadsOn = func(n *html.Node) bool { return before[n] }
	}
	return reached
}

// related returns the elements from which a combinator may lead to n.
func related(n *html.Node, combinator string) (all []*html.Node) {
	switch combinator {
	case " ":
		return slices.Collect(n.Ancestors())
	case ">":
		return []*html.Node{n.Parent}
	case "+", "~":
		for before := n.PrevSibling; before != nil; before = before.PrevSibling {
			all = append(all, before)
		}
	}
	return all
}

func isSibling(combinator string) bool { return combinator == "+" || combinator == "~" }

// steps spells chain[i] for one element of the sketch, after the new levels above it that the selector must pass through.
func (s speller) steps(chain css.Chain, i int, n *html.Node) (css.Chain, error) {
	old := chain[i]
	own, context, err := s.compound(old, n)
	if err != nil {
		return nil, err
	}
	// The levels that hold only this element have taken its place among its siblings.
	steps, outer := css.Chain{own}, 0
	for up := n.Parent; s.asWrapper(up) != nil; up = up.Parent {
		if outer == len(steps)-1 && holdsOne(s.parts[up]) {
			outer++
		}
		steps[0].Combinator = ">"
		steps = slices.Insert(steps, 0, lastCompound(s.asWrapper(up)))
	}
	last := len(steps) - 1
	positions := slices.DeleteFunc(slices.Clone(old.Tests), func(test string) bool { return !isPosition(test) })
	if outer > 0 {
		steps[last].Tests = slices.DeleteFunc(steps[last].Tests, isPosition)
		steps[last-outer].Tests = slices.Concat(steps[last-outer].Tests, positions)
	}
	leadsToSibling := i+1 < len(chain) && isSibling(chain[i+1].Combinator)
	switch {
	case old.Combinator == ">":
	case isSibling(old.Combinator) || leadsToSibling || len(positions) > 0:
		steps = steps[last-outer:]
	default:
		steps = steps[last:]
	}
	if leadsToSibling && outer > 0 {
		holder := len(steps) - 1 - outer
		steps[holder].Tests = append(slices.Clip(steps[holder].Tests), ":has("+steps[len(steps)-1].String()+")")
		steps = steps[:holder+1]
	}
	standsAnywhere := len(steps) == 1 && (old.Combinator == "" || old.Combinator == " ")
	if s.inContext && standsAnywhere && len(context) > 0 {
		steps[0].Combinator = ">"
		steps = slices.Concat(context, steps)
	}
	steps[0].Combinator = old.Combinator
	return steps, nil
}

// asWrapper returns the entry by which an element is a new level, or nil.
func (s speller) asWrapper(n *html.Node) *dictionary.Entry {
	return s.edits[n].Is(dictionary.Loss{Wrapper: true})
}

func isPosition(test string) bool {
	name, _ := css.Pseudo(test)
	return strings.HasSuffix(name, "-child")
}

var errByLabel = errors.New("only its label tells it from its siblings in the new markup")

// compound spells an old compound for an element of the sketch. It also returns
// the ancestors by which the dictionary knows the element, if any.
func (s speller) compound(old css.Compound, n *html.Node) (c css.Compound, context css.Chain, err error) {
	var entries []*dictionary.Entry
	var others []string
	for _, test := range old.Tests {
		switch entry := s.entryFor(test, n); {
		case entry != nil:
			entries = append(entries, entry)
			c.Tests = append(c.Tests, lastCompound(entry).Tests...)
		case isAboutName(test):
			c.Tests = append(c.Tests, test)
		default:
			spelt, err := s.otherTest(test, n)
			if err != nil {
				return c, nil, err
			}
			others = append(others, spelt)
		}
	}
	isNamed := len(c.Tests) > 0
	retagged := s.edits[n].Is(dictionary.Loss{Tag: old.Tag})
	if retagged != nil && !s.plain && (!isNamed || s.inFull) {
		entries = append(entries, retagged)
		c.Tests = append(c.Tests, lastCompound(retagged).Tests...)
	}
	dropsTag := s.dropsTags && isNamed
	if old.Tag != "" && !dropsTag {
		c.Tag = css.Describe(n.Data).Tag
	}
	if s.excludes && len(c.Tests) == 0 {
		c.Tests = s.exclusions(old.Tag, n.Data)
	}
	for _, entry := range entries {
		if entry.Label != 0 {
			return c, nil, errByLabel
		}
		if chain := chainOf(entry); len(chain) > len(context)+1 {
			context = chain[:len(chain)-1]
		}
		if len(lastCompound(entry).Tests) == 0 {
			c.Tag = css.Describe(n.Data).Tag
		}
	}
	c.Tests = withoutRepeats(append(c.Tests, others...))
	return c, context, nil
}

// entryFor returns the entry that has given an element the name that a test asks for, or nil if the element has that by itself.
func (s speller) entryFor(test string, n *html.Node) *dictionary.Entry {
	if !isAboutName(test) {
		return nil
	}
	matcher := cascadia.MustCompile(test)
	if matcher.Match(n) {
		return nil
	}
	var first *dictionary.Entry
	for _, l := range s.edits[n].Losses {
		key, value, _ := strings.Cut(l.Name, "=")
		if key != css.AttributeOf(test) {
			continue
		}
		first = cmp.Or(first, s.edits[n].Is(l))
		if matcher.Match(&html.Node{Type: html.ElementNode, Attr: []html.Attribute{{Key: key, Val: value}}}) {
			return s.edits[n].Is(l)
		}
	}
	return first
}

// otherTest spells a test that is not about the element's names.
func (s speller) otherTest(test string, n *html.Node) (string, error) {
	name, argument := css.Pseudo(test)
	switch {
	case name == "not" || name == "has" || name == "haschild":
		inner, err := s.nested(argument)
		return ":" + name + "(" + inner + ")", err
	case strings.HasSuffix(name, "-of-type") && !s.keepsItsType(n):
		return "", fmt.Errorf("%s counts other elements in the new markup", test)
	}
	for _, l := range s.edits[n].Losses {
		if l.Attribute != "" && l.Attribute == css.AttributeOf(test) {
			return strings.Replace(test, l.Attribute, l.From, 1), nil
		}
	}
	return test, nil
}

// keepsItsType reports whether an element shares its tag with the same siblings as it did, and has no level of its own around it.
func (s speller) keepsItsType(n *html.Node) bool {
	if s.asWrapper(n.Parent) != nil && holdsOne(s.parts[n.Parent]) {
		return false
	}
	for sibling := range n.Parent.ChildNodes() {
		if (sibling.Data == n.Data) != (s.oldTag(sibling) == s.oldTag(n)) {
			return false
		}
	}
	return true
}

// oldTag returns the tag that an element had in the old markup, or "" for a new level.
func (s speller) oldTag(n *html.Node) string {
	for _, l := range s.edits[n].Losses {
		if l.Tag != "" || l.Wrapper {
			return l.Tag
		}
	}
	return n.Data
}

// nested spells the selector within a pseudo-class.
func (s speller) nested(selector string) (string, error) {
	group, err := css.Parse(selector)
	if err != nil {
		return "", err
	}
	var all css.Group
	for _, chain := range group {
		translated, err := s.nestedChain(chain)
		if err != nil {
			return "", fmt.Errorf("%s: %w", chain, err)
		}
		if translated == nil {
			translated = css.Group{chain}
		}
		all = append(all, translated...)
	}
	if all.String() == group.String() {
		return selector, nil
	}
	return all.String(), nil
}

func (s speller) nestedChain(chain css.Chain) (css.Group, error) {
	if loosened(chain).String() != "*" || len(chain[0].Tests) != 1 {
		return s.Translate(chain, nil)
	}
	// It says nothing of the element itself, as in ":not(:has(.badge))".
	test, err := s.otherTest(chain[0].Tests[0], s.served.FirstChild)
	return css.Group{{{Tests: []string{test}}}}, err
}

// exclusions returns the tests that keep a tag off the elements that have it only in the new markup.
func (s speller) exclusions(oldTag, tag string) (tests []string) {
	for _, e := range s.entries {
		c := lastCompound(&e)
		wasOther := e.Was.Wrapper || e.Was.Tag != "" && e.Was.Tag != oldTag
		if wasOther && c.Tag == tag && len(c.Tests) > 0 {
			tests = append(tests, ":not("+strings.Join(c.Tests, "")+")")
		}
	}
	const most = 3
	if len(tests) > most {
		return nil
	}
	return tests
}

func chainOf(e *dictionary.Entry) css.Chain {
	group, err := css.Parse(e.Is)
	if err != nil {
		return css.Chain{{}}
	}
	return group[0]
}

func lastCompound(e *dictionary.Entry) css.Compound {
	chain := chainOf(e)
	c := chain[len(chain)-1]
	c.Combinator = ""
	return c
}

func withoutRepeats(tests []string) (distinct []string) {
	for _, test := range tests {
		if !slices.Contains(distinct, test) {
			distinct = append(distinct, test)
		}
	}
	return distinct
}
