package layout

import (
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/outline"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// A Restyling is a changed page as it would be in a layout's markup, which the outline matcher has given back to it.
type Restyling struct {
	Page *page.Page
	View *View
	// Trust is how well the outline explains the page, from 0 to 1.
	Trust float64

	origins []dom.Node // for each node of Page, that of the page itself
}

// leastTrust is the trust from which a restyling is worth building.
const leastTrust = 0.2

// Restyling returns the most trusted one, or nil. It tries the layouts that have an outline and that the page is not of.
func (v *View) Restyling(layouts []*Layout) (best *Restyling) {
	for _, l := range layouts {
		r, tried := v.restylings[l]
		if !tried && l.Outline != nil && !v.fit(l).Known && v.page.Len() <= outline.MaxNodes {
			r = restyle(v.page, l.Outline())
		}
		v.restylings[l] = r
		if r != nil && (best == nil || r.Trust > best.Trust) {
			best = r
		}
	}
	return best
}

func restyle(p *page.Page, index *outline.Index) *Restyling {
	outlined := outline.NewPage(p)
	match := index.Match(outlined)
	trust := trustOf(match)
	if len(index.Parts()) >= fewestAligned {
		if aligned := index.Align(outlined); isRestyled(aligned.Shares()) && trustOf(aligned) > trust {
			match, trust = aligned, trustOf(aligned)
		}
	}
	if trust < leastTrust {
		return nil
	}
	tree, origins := match.Rebuild()
	restored := page.New(read.NewPage(tree, p.URL))
	return &Restyling{Page: restored, View: NewView(restored), Trust: trust, origins: origins}
}

// fewestAligned is how many parts an outline needs to be aligned as a whole. A smaller one aligns with many a rebuilt page.
const fewestAligned = 50

// isRestyled reports whether most of an outline's named parts are in their places, and nearly all of those still have a name.
// Such a page is better aligned as a whole.
func isRestyled(s outline.Shares) bool {
	const most, nearlyAll = 0.7, 0.95
	return s.Named >= most && s.Named >= nearlyAll*(s.Kept+s.Renamed)
}

func trustOf(match *outline.Match) float64 {
	// Any outline covers a small page, so its own texts must be paired surely too.
	shares := match.Shares()
	return float64(shares.Covered * shares.Covered * min(1, 2*max(shares.Own, shares.Named*shares.Named/2)))
}

// Origin returns the node of the page itself that n was made from.
func (r *Restyling) Origin(n dom.Node) dom.Node { return r.origins[n] }

// Node returns the restyled node that was made from n or, if n was only a wrapper, from what follows it.
func (r *Restyling) Node(n dom.Node) dom.Node {
	i, _ := slices.BinarySearch(r.origins, n)
	return dom.Node(i)
}
