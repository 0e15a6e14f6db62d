// Package translate rewrites a selector that was written for a site's old markup, so that it finds the same elements in the new.
//
// No page is stored, so it works on a sketch of the new markup, and on a copy of that to which the dictionary has given the old
// names back. What the selector finds on the copy is what it should find. Each way in which it gets there is spelt in the
// new markup, ever more exactly, until cascadia finds just those elements on the sketch.
package translate

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/internal/css"
	"github.com/collyheal/collyheal/robust/internal/dictionary"
	"github.com/collyheal/collyheal/robust/internal/outline"
)

// A Translator serves one design, and its dictionary for one older design.
type Translator struct {
	// served is the sketch, and restored its copy. origins leads from the copy's elements to the sketch's,
	// by which the other maps and all sets go.
	served, restored *html.Node
	origins          map[*html.Node]*html.Node
	parts            map[*html.Node]*outline.Part
	edits            map[*html.Node]dictionary.Edit
	entries          dictionary.Dictionary
}

// New returns the translator for an outline. With no dictionary, it leaves every selector as it is.
func New(root *outline.Part, entries dictionary.Dictionary) *Translator {
	t := &Translator{origins: map[*html.Node]*html.Node{}, edits: map[*html.Node]dictionary.Edit{}, entries: entries}
	var elements, twins []*html.Node
	t.served, elements, t.parts = sketchOf(root)
	t.restored, twins, _ = sketchOf(root)
	for i, twin := range twins {
		t.origins[twin] = elements[i]
	}
	edits := dictionary.NewLooseIndex(entries).Edits(t.restored, nil)
	for _, e := range edits {
		t.edits[t.origins[e.Node]] = e
	}
	dictionary.Apply(edits)
	return t
}

// A set is some elements of the sketch.
type set = map[*html.Node]bool

// find returns what a selector finds within some elements of the sketch, on the sketch itself or on its copy.
func (t *Translator) find(document *html.Node, group css.Group, scope set) set {
	found := set{}
	for _, chain := range group {
		for _, n := range cascadia.QueryAll(document, cascadia.MustCompile(loosened(chain).String())) {
			if document == t.restored {
				n = t.origins[n]
			}
			for up := n.Parent; up != nil && !found[n]; up = up.Parent {
				if scope[up] {
					found[n] = true
				}
			}
		}
	}
	return found
}

// meant returns what a selector is to find: what it does on the copy or, if it is written for the new markup, on the sketch.
func (t *Translator) meant(group css.Group, scope set) set {
	if found := t.find(t.restored, group, scope); len(found) > 0 {
		return found
	}
	return t.find(t.served, group, scope)
}

// scopeOf returns the elements that some selectors lead to, each run within what the one before has found.
func (t *Translator) scopeOf(within []css.Group) set {
	scope := set{t.served: true}
	for _, group := range within {
		scope = t.meant(group, scope)
	}
	return scope
}

// Works reports whether a selector finds anything in the new markup as it is.
func (t *Translator) Works(chain css.Chain, within []css.Group) bool {
	return len(t.find(t.served, css.Group{chain}, t.scopeOf(within))) > 0
}

// maxChains is how many selectors, with commas between them, may take the place of one.
const maxChains = 4

var errNoSelector = errors.New("no short selector finds just the same elements in the new markup")

// Translate returns what a selector is in the new markup, or nil if it finds nothing in either.
func (t *Translator) Translate(chain css.Chain, within []css.Group) (best css.Group, err error) {
	scope := t.scopeOf(within)
	meant := t.find(t.restored, css.Group{chain}, scope)
	if len(meant) == 0 {
		if t.Works(chain, within) { // it is written for the new markup
			return css.Group{chain}, nil
		}
		return nil, nil
	}
	var least int
	for _, s := range styles {
		group, err := speller{t, s}.spell(chain, meant)
		if err != nil {
			return nil, err
		}
		found := t.find(t.served, group, scope)
		isExact := maps.Equal(found, meant)
		if group.String() == chain.String() && isExact {
			return group, nil
		}
		findsEnough := isExact || asksForText(chain) && holds(found, meant)
		if !findsEnough || len(group) > maxChains {
			continue
		}
		if cost := costOf(group, isExact); best == nil || cost < least {
			best, least = group, cost
		}
	}
	if best == nil {
		return nil, errNoSelector
	}
	return best, nil
}

// costOf prefers an exact selector, then one with a name, which shows that it is written for the new markup, and then a short one.
func costOf(group css.Group, isExact bool) int {
	cost := len(group)
	if group.Names() == nil {
		cost += maxChains
	}
	if !isExact {
		cost += 2 * maxChains
	}
	return cost
}

// asksForText reports whether a selector goes by a text. A sketch has none, so there
// the selector finds far more than on a page, and a few further elements say little.
func asksForText(chain css.Chain) bool {
	return slices.ContainsFunc(chain, func(c css.Compound) bool {
		return slices.ContainsFunc(c.Tests, func(test string) bool {
			return strings.Contains(test, ":contains") || strings.Contains(test, ":matches")
		})
	})
}

func holds(all, some set) bool {
	for n := range some {
		if !all[n] {
			return false
		}
	}
	return true
}

// Agrees reports whether a new selector finds nothing in the new markup but what an old one is to find.
func (t *Translator) Agrees(old, rewritten css.Group, within []css.Group) bool {
	scope, meant := t.scopeOf(within), set{}
	for _, chain := range old {
		maps.Copy(meant, t.meant(css.Group{chain}, scope))
	}
	return holds(meant, t.find(t.served, slices.DeleteFunc(slices.Clone(rewritten), asksForText), scope))
}
