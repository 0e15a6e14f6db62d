package dictionary

import (
	"fmt"
	"iter"
	"slices"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/css"
)

// maxAncestors is how many a selector may name.
const maxAncestors = 3

// descriptions yields renamings that would give an element a loss back, from the plainest to the most particular.
func (c *Comparison) descriptions(n dom.Node, l Loss) iter.Seq[[]Renaming] {
	return func(yield func([]Renaming) bool) {
		if !yield(c.byOneName(n, l)) {
			return
		}
		chains := c.chainsOf(n)
		for _, chain := range chains {
			if !yield([]Renaming{{Is: chain.String(), Was: l}}) {
				return
			}
		}
		if len(chains) == 0 || c.Extent == Slight {
			return
		}
		// Like siblings differ by their labels and, as the cells of rows, by their positions.
		last := chains[min(1, len(chains)-1)]
		if c.isCell(n) {
			byPosition := fmt.Sprintf("%s:nth-child(%d)", last, positionOf(c.page.Source(n)))
			if !yield([]Renaming{{Is: byPosition, Was: l}}) {
				return
			}
		}
		if label := labelOf(c.page.Source(n)); label != 0 && c.page.HasLabel(n) {
			yield([]Renaming{{Is: last.String(), Label: label, Was: l}})
		}
	}
}

// byOneName describes an element by each of its names. After a redesign one name says too little:
// what only the price has on this page may style anything on the next.
func (c *Comparison) byOneName(n dom.Node, l Loss) (renamings []Renaming) {
	if c.Extent == Redesigned {
		return nil
	}
	for _, name := range c.page.lastingNames(n) {
		switch {
		case l.Name == "":
			renamings = append(renamings, Renaming{Is: css.Describe(c.page.Tag(n), name).String(), Was: l})
		case c.isNew(name):
			renamings = append(renamings, Renaming{Is: css.TestFor(name), Was: l})
		}
	}
	return renamings
}

// chainsOf describes an element by its tag and names, and then with more and more ancestors.
// It leaves out the short chains that have only tags, since those would find too much.
func (c *Comparison) chainsOf(n dom.Node) (chains []css.Chain) {
	const mostNames = 6
	tag, names := c.page.Tag(n), c.page.lastingNames(n)
	chain := css.Chain{css.Describe(tag, names[:min(len(names), mostNames)]...)}
	if chain[0].String() == "*" {
		return nil
	}
	isParticular := len(names) > 0 || tag == "h1" || tag == "body"
	for level := 0; ; level++ {
		isLast := level == maxAncestors || c.page.Tag(n) == "body" || c.page.Parent(n) <= dom.Root
		if isParticular || isLast {
			chains = append(chains, slices.Clone(chain))
		}
		if isLast {
			return chains
		}
		n = c.page.Parent(n)
		names = c.page.lastingNames(n)
		isParticular = isParticular || len(names) > 0
		chain[0].Combinator = ">"
		chain = slices.Insert(chain, 0, css.Describe(c.page.Tag(n), names[:min(len(names), 1)]...))
	}
}

// isCell reports whether an element's parent is one of several like rows.
func (c *Comparison) isCell(n dom.Node) bool {
	const fewestRows = 3
	row := c.match.Found[c.page.Parent(n)].Part
	return row != nil && len(c.match.Nodes[row]) >= fewestRows
}

func positionOf(n *html.Node) (position int) {
	for ; n != nil; n = n.PrevSibling {
		if n.Type == html.ElementNode {
			position++
		}
	}
	return position
}
