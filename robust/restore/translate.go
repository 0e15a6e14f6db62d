package restore

import (
	"errors"
	"fmt"
	"slices"

	"github.com/collyheal/collyheal/robust/internal/css"
	"github.com/collyheal/collyheal/robust/internal/translate"
)

// A Translator rewrites selectors for the markup that a site has now, so that they work without restoring. It is for one goroutine.
type Translator struct {
	// current has the designs that the site serves, and former those that it has left.
	current []servedDesign
	former  []*translate.Translator
	// attributes has the new name of each one that has moved.
	attributes map[string]string
}

// A servedDesign has a translator for each of its predecessors or, if it has none, one that changes nothing.
type servedDesign struct {
	*design
	predecessors []*design
	translators  []*translate.Translator
}

// NewTranslator returns a translator for a program that reads the pages of some templates, or nil if none of them has seen a change.
func NewTranslator(templates ...*Template) *Translator {
	tr := &Translator{attributes: map[string]string{}}
	for _, t := range templates {
		ds := t.designs.Load().own()
		for _, d := range ds {
			tr.add(ds, d)
		}
	}
	if !slices.ContainsFunc(tr.current, func(d servedDesign) bool { return d.predecessors != nil }) {
		return nil
	}
	return tr
}

func (tr *Translator) add(ds designs, d *design) {
	successors := ds.successors(d)
	if successors != nil && !slices.ContainsFunc(successors, func(l *link) bool { return l.Returned }) {
		tr.former = append(tr.former, translate.New(d.Outline, nil))
		return
	}
	served := servedDesign{design: d}
	for _, l := range ds.predecessors(d) {
		served.predecessors = append(served.predecessors, ds.find(l.From))
		served.translators = append(served.translators, translate.New(d.Outline, l.inUse()))
		for _, e := range l.inUse() {
			if e.Was.Attribute != "" {
				tr.attributes[e.Was.Attribute] = e.Was.From
			}
		}
	}
	if served.translators == nil {
		served.translators = append(served.translators, translate.New(d.Outline, nil))
	}
	tr.current = append(tr.current, served)
}

// Attribute returns the attribute to which some elements have moved the value of another, or "".
func (tr *Translator) Attribute(key string) string { return tr.attributes[key] }

// Translate returns a selector that finds what a CSS selector used to. It returns the same text if that still does, or never did.
// Within are the selectors that lead to the element in which it is run, outermost first, as far as they are known.
// Where the site serves two designs at once, the result finds the elements of both.
func (tr *Translator) Translate(selector string, within ...string) (string, error) {
	group, err := css.Parse(selector)
	if err != nil {
		return "", fmt.Errorf("it cannot be read: %w", err)
	}
	var scopes []css.Group
	for _, text := range within {
		if scope, err := css.Parse(text); err == nil {
			scopes = append(scopes, scope)
		}
	}
	var all css.Group
	for _, chain := range group {
		translated, err := tr.translate(chain, scopes)
		if err != nil {
			return "", err
		}
		for _, one := range translated {
			if !slices.ContainsFunc(all, func(other css.Chain) bool { return other.String() == one.String() }) {
				all = append(all, one)
			}
		}
	}
	if all.String() == group.String() {
		return selector, nil
	}
	for _, d := range tr.current {
		if !slices.ContainsFunc(d.translators, func(t *translate.Translator) bool { return t.Agrees(group, all, scopes) }) {
			return "", fmt.Errorf("%q would find other elements on another kind of page", all.String())
		}
	}
	return all.String(), nil
}

var errGone = errors.New("nothing in the new markup is known to have taken its place")

func (tr *Translator) translate(chain css.Chain, scopes []css.Group) (all css.Group, err error) {
	for _, d := range tr.current {
		translated, err := d.translate(chain, scopes)
		if err != nil {
			return nil, err
		}
		all = append(all, translated...)
	}
	switch {
	case all != nil:
		return all, nil
	case slices.ContainsFunc(tr.former, func(t *translate.Translator) bool { return t.Works(chain, scopes) }):
		return nil, errGone
	}
	return css.Group{chain}, nil
}

// translate returns nil for a selector that finds nothing in the design. One that is already written for it stays as it is.
func (d servedDesign) translate(chain css.Chain, scopes []css.Group) (unchanged css.Group, err error) {
	asked := selector{names: css.Group{chain}.Names()}
	for _, scope := range scopes {
		asked.names = append(asked.names, scope.Names()...)
	}
	for i, t := range d.translators {
		if d.predecessors != nil && asked.isNewer(d.design, d.predecessors[i]) && t.Works(chain, scopes) {
			unchanged = css.Group{chain}
			continue
		}
		translated, err := t.Translate(chain, scopes)
		switch {
		case err != nil || translated != nil && translated.String() != chain.String():
			return translated, err
		case translated != nil:
			unchanged = translated
		}
	}
	return unchanged, nil
}

// Coincide reports whether two selectors may have found one element in one design. If they never have,
// and find one now, they are a program's two ways of reading it.
func (t *Template) Coincide(a, b string) bool {
	namesA, namesB := lastNames(a), lastNames(b)
	return namesA == nil || namesB == nil || slices.ContainsFunc(t.designs.Load().own(), func(d *design) bool {
		return slices.ContainsFunc(d.parts().all, func(part namedPart) bool {
			has := func(name string) bool { return slices.Contains(part.names, name) }
			return slices.ContainsFunc(namesA, has) && slices.ContainsFunc(namesB, has)
		})
	})
}

// lastNames returns the names that a selector asks of the very elements that it finds.
func lastNames(selector string) (names []string) {
	group, _ := css.Parse(selector) // one that cannot be taken apart has none
	for _, chain := range group {
		names = append(names, chain[len(chain)-1].Names()...)
	}
	return names
}
