package dictionary

import (
	"cmp"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/internal/css"
	"github.com/collyheal/collyheal/robust/internal/outline"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// One page on which a new name stands in the place of an old one is, on real sites, mostly another variety of
// page. It is a change only if the old name stays away for longer than it would by chance.

// A Suspect is a part that may have been renamed, on a site that has otherwise not changed.
type Suspect struct {
	// Part names it for a reader.
	Part string `json:"part"`
	// Stopped is the mark that a page's census has if the part is as it was.
	Stopped   schema.Mark `json:"stopped"`
	Renamings Dictionary  `json:"renamings"`
	// Pages have shown the renaming, and Patience is how many must.
	Pages    int `json:"pages"`
	Patience int `json:"patience"`
	// Plain says that every page had the part, and nothing suggests a passing state. One page that used to have it is then enough.
	Plain bool `json:"plain,omitempty"`
}

const (
	// The chance below which a streak of pages without a part is a change. It is lower for what may be a state, since those come in streaks.
	plainChance = 1e-2
	stateChance = 1e-4
	// leastPatience holds however many pages have had a part, since a site has many parts.
	leastPatience = 3
	maxPatience   = 30
	// manyElements that are all renamed on one page are as good as a streak.
	manyElements = 3
)

// Suspects returns the parts that may have been renamed, on a page that differs slightly.
func (c *Comparison) Suspects() (suspects []Suspect) {
	for _, p := range c.pairs(c.wasUsual) {
		cl := c.claimsOf(p)
		if c.match.Renamed(p.part) {
			c.claimWrappers(cl, p)
		}
		b := newBallot(c, cl)
		b.describe()
		if len(b.votes) > 0 {
			suspects = append(suspects, c.suspect(p, b.votes))
		}
	}
	return suspects
}

func (c *Comparison) suspect(p pair, renamings Dictionary) Suspect {
	t, above := p.part, cmp.Or(c.old.Above(p.part), p.part)
	s := Suspect{Part: t.String(), Stopped: t.Key.Within(above.Key), Renamings: renamings}
	isTagOnly, hasPlaceholder := true, false
	for i, e := range renamings {
		renamings[i].Support = max(e.Support, leastSupport)
		isTagOnly = isTagOnly && e.Was.Tag != ""
		hasPlaceholder = hasPlaceholder || e.Was.Placeholder != 0
		switch {
		case e.Was.Name != "":
			s.Stopped = outline.NameMark(e.Was.Name)
		case c.match.Renamed(t) || e.Was.Attribute == "":
		case valueOf(c.page.Attrs(p.nodes[0]), e.Was.Attribute) == "":
			s.Stopped = t.Key.With(e.Was.Attribute)
		default:
			s.Stopped = 0 // the attribute has been left behind, so no census tells
		}
	}
	if c.isInOtherState(t) {
		s.Patience = patience(t.Pages, above.Pages, stateChance)
		return s
	}
	s.Patience = patience(t.Pages, above.Pages, plainChance)
	wasEverywhere := t.Pages >= above.Pages
	s.Plain = wasEverywhere && !hasPlaceholder
	areMany := len(p.nodes) >= manyElements && t.Count >= manyElements*t.Pages
	// A tag that is gone from the whole page is put back only for a selector that needs it, so being wrong costs little.
	isTagGone := isTagOnly && c.page.byTag[t.Tag] == nil
	if wasEverywhere && areMany && (t.Pages >= leastPatience || isTagGone) {
		s.Patience = 1
	}
	return s
}

// patience returns the length of the shortest streak without a part that is less likely than some chance, by Laplace's rule of succession.
func patience(had, of int, chance float64) int {
	streak, likelihood := 0, 1.0
	for streak < leastPatience || likelihood >= chance && streak < maxPatience {
		likelihood *= float64(max(0, of-had)+streak+1) / float64(of+streak+2)
		streak++
	}
	return streak
}

// ShowsOn reports whether a page has the part in its new markup, and not in its old.
func (s Suspect) ShowsOn(document *html.Node, census *outline.Census) bool {
	return !census.Marks.Has(s.Stopped) && len(NewIndex(s.Renamings).Edits(document, nil)) > 0
}

// Is reports whether two are the same suspicion.
func (s Suspect) Is(other Suspect) bool {
	return s.Stopped == other.Stopped && s.Renamings.SaysTheSame(other.Renamings)
}

// Usurpers returns selectors for the elements that stand in a part's place, and say that they are something else or in another state.
func (c *Comparison) Usurpers() (selectors []string) {
	for _, t := range c.old.Parts() {
		if !c.match.Renamed(t) {
			continue
		}
		n := c.match.Nodes[t][0]
		if started := c.startedNames(t, n); len(started) > 0 && (c.match.SaysOtherwise(t) || c.isInOtherState(t)) {
			selectors = append(selectors, css.Describe(c.page.Tag(n), started[0]).String())
		}
	}
	return selectors
}

// isInOtherState reports whether a part has lost some of its names and kept others, as "trend up" does in "trend down".
func (c *Comparison) isInOtherState(t *outline.Part) bool {
	stopped := len(c.stoppedNames(t))
	return stopped > 0 && stopped < len(t.AllNames())
}
