package restore

import (
	"regexp"
	"slices"
	"sync"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

// This file reads the program's selectors as signs of which pages it was written for.

var cssName = regexp.MustCompile(`[.#][\w-]+`)

// isAnotherKind reports whether the program may be written for a page that no design knows: a selector finds a class or
// an id on it. It surely is if no design has that name. A selector such as "h1" matches on a block page too, so that
// counts only while the first design is too young to be trusted.
func (v *visit) isAnotherKind(selectors []string, designs []*design) (maybe, surely bool) {
	if !slices.ContainsFunc(selectors, cssName.MatchString) {
		return designs[len(designs)-1].index.Root.Pages < trustedPages, false
	}
	for _, selector := range selectors {
		names := cssName.FindAllString(selector, -1)
		if group, err := cascadia.ParseGroup(selector); names != nil && err == nil && cascadia.Query(v.document, group) != nil {
			maybe = true
			surely = surely || slices.ContainsFunc(names, func(name string) bool { return !anyHas(designs, name) })
		}
	}
	return maybe, surely
}

// anyHas reports whether a design has a name such as ".price".
func anyHas(designs []*design, name string) bool {
	name = map[byte]string{'.': "class=", '#': "id="}[name[0]] + name[1:]
	return slices.ContainsFunc(designs, func(d *design) bool { return d.bearers[name] > 0 })
}

const trustedPages = 3

// compile leaves out the selectors that are invalid or that any page has. It does no work until it is asked.
func compile(selectors []string) func() []cascadia.SelectorGroup {
	return sync.OnceValue(func() (matchers []cascadia.SelectorGroup) {
		blank := &html.Node{Type: html.DocumentNode}
		top := &html.Node{Type: html.ElementNode, Data: "html"}
		blank.AppendChild(top)
		for _, tag := range []string{"head", "title", "body"} {
			top.AppendChild(&html.Node{Type: html.ElementNode, Data: tag})
		}
		for _, selector := range selectors {
			if group, err := cascadia.ParseGroup(selector); err == nil && cascadia.Query(blank, group) == nil {
				matchers = append(matchers, group)
			}
		}
		return matchers
	})
}

// matching returns, for each selector, whether it finds anything.
func (v *visit) matching(document *html.Node) []bool {
	var found []bool
	for _, m := range v.selectors() {
		found = append(found, cascadia.Query(document, m) != nil)
	}
	return found
}

// selects reports whether the program finds an element as it is, and a further tag in it could do harm: it would
// come between a box and its children, or be found a second time by a selector such as "h2, h3".
func (v *visit) selects(n *html.Node, isBox bool) bool {
	return slices.ContainsFunc(v.selectors(), func(group cascadia.SelectorGroup) bool { return (isBox || len(group) > 1) && group.Match(n) })
}
