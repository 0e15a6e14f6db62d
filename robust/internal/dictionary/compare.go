package dictionary

import (
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/outline"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// An Extent says how a page differs from an outline.
type Extent int

// The extents, from the least to the greatest.
const (
	// Slight is the variety of an unchanged site, or a change in one or two places.
	Slight Extent = iota
	// Restyled is the same markup under other names.
	Restyled
	// Redesigned is other markup for the same things.
	Redesigned
	// Unrelated is another kind of page, another site, or a change beyond recognition.
	Unrelated
)

// A Comparison is one page beside one outline.
type Comparison struct {
	Extent Extent
	// Likeness is the share of the outline's own content that the page surely has.
	Likeness float32

	page   *Page
	old    *outline.Index
	match  *outline.Match
	counts Old
}

const (
	// A change is widespread from this share of renamed parts, if those are more than a few.
	manyRenamed = 0.15
	fewRenamed  = 2
	// sameSite is the share of anchors that a page of another site seldom has.
	sameSite = 0.12
	// mostly is the share of parts that a restyling leaves in their places, and gives as many names as they had.
	mostly = 0.75
	// A restyling also leaves at least inPlace of the named parts to be found, and leastCovered of the page's texts in a part.
	inPlace      = 0.5
	leastCovered = 0.6
	// halfKept is the share of its old names below which a page has surely changed.
	halfKept = 0.5
	// An odd page of an unchanged site keeps oddPageKept of the constant names, and the site's frame alone frameKept.
	oddPageKept = 0.7
	frameKept   = 0.25
)

// Old is what the counts of the old pages say of a new one.
type Old struct {
	// Seen has the marks of their censuses.
	Seen schema.Marks
	// Kept is the share of the constant marks that the page has, and Holds says that this is usual for an unchanged page.
	Kept  float64
	Holds bool
	// IsKnown says that one of them had the page's address.
	IsKnown bool
}

// keepsMost reports whether the page has as many of the constant names as an odd page of an unchanged site does.
func (o Old) keepsMost() bool { return o.Kept >= oddPageKept && !o.IsKnown }

// Compare pairs a page with the outline of some old ones.
func Compare(p *Page, old *outline.Index, counts Old) *Comparison {
	p.index()
	c := &Comparison{page: p, old: old, counts: counts}
	if !counts.Holds && !counts.keepsMost() && c.alignAsRestyled() {
		c.Extent = Restyled
		return c
	}
	c.match = old.Match(p.Page)
	shares := c.match.Shares()
	isSameItem := false
	if shares.Kept+shares.Renamed < mostly && !counts.Holds {
		if counts.IsKnown {
			isSameItem = c.match.FindKnown()
		}
		c.match.FindScattered()
		shares = c.match.Shares()
	}
	c.match.FindLikes()
	c.Likeness = shares.Own
	renamed, _ := c.countRenamed()
	switch {
	case counts.Holds:
		c.Extent = Slight
	case isSameItem && counts.Kept < halfKept: // so it is no other kind of page
		c.Extent = Redesigned
	case !fits(shares):
		c.Extent = Unrelated
	case counts.keepsMost(), !isWidespread(shares, renamed) && counts.Kept >= halfKept:
		c.Extent = Slight
	case renamed == 0 || c.keepsOnlyItsFrame():
		c.Extent = Unrelated
	default:
		c.Extent = Redesigned
	}
	return c
}

// alignAsRestyled reports whether the page is the old markup under other names, and then keeps the pairs.
func (c *Comparison) alignAsRestyled() bool {
	c.match = c.old.Align(c.page.Page)
	shares := c.match.Shares()
	c.Likeness = shares.Own
	renamed, withAsManyNames := c.countRenamed()
	isInPlace := shares.Kept+shares.Renamed >= inPlace && shares.Covered >= leastCovered
	isNameForName := float64(withAsManyNames) >= mostly*float64(renamed)
	if !isInPlace || !isNameForName || !isWidespread(shares, renamed) {
		return false
	}
	return fits(shares) && !c.keepsOnlyItsFrame() && !c.hasMergedParts()
}

// hasMergedParts reports whether a single value has become several, under other labels. One name then serves what had several.
func (c *Comparison) hasMergedParts() bool {
	for t, nodes := range c.match.Nodes {
		wasSingle := t.Named() && t.Count == t.Pages
		hasMultiplied := wasSingle && len(nodes) > 1
		if hasMultiplied && c.page.HasLabel(nodes[0]) && labelOf(c.page.Source(nodes[0])) != labelOf(c.page.Source(nodes[1])) {
			return true
		}
	}
	return false
}

func (c *Comparison) keepsOnlyItsFrame() bool {
	return c.counts.Kept >= frameKept && c.match.KeepsOnlyItsFrame()
}

func isWidespread(s outline.Shares, renamed int) bool {
	return (s.Renamed >= manyRenamed || s.Kept < halfKept) && renamed > fewRenamed
}

// fits reports whether a page has enough of the outline to be of its kind. One of the same site needs
// least where the frame has changed too: in an unchanged frame, other content is another kind of page.
func fits(s outline.Shares) bool {
	const hardlyCovered = 0.1
	// The least share of its own content: for a page that may be another site's, and for one that has kept no name.
	const ownOffSite, ownOnSite = 0.5, 0.15
	const ownPerKept = 0.6
	switch {
	case s.Covered < hardlyCovered:
		return false
	case s.Anchors < sameSite:
		return s.Own >= ownOffSite
	}
	return s.Own >= ownOnSite+ownPerKept*min(s.Kept, halfKept)
}

// countRenamed counts the parts that were found with another tag, or without a name that has stopped.
// It also counts those of them that got at least as many new names as they lost.
func (c *Comparison) countRenamed() (renamed, withAsManyNames int) {
	for t, nodes := range c.match.Nodes {
		stopped := c.stoppedNames(t)
		if !c.match.Renamed(t) || len(stopped) == 0 && c.page.Tag(nodes[0]) == t.Tag {
			continue
		}
		renamed++
		if len(c.startedNames(t, nodes[0])) >= len(stopped) {
			withAsManyNames++
		}
	}
	return renamed, withAsManyNames
}

// stoppedNames returns a part's names that are nowhere on the page. It leaves out
// a name such as "id=row5" that only one page has had, since that may have been its item's.
func (c *Comparison) stoppedNames(t *outline.Part) []string {
	return slices.DeleteFunc(t.AllNames(), func(name string) bool {
		return c.page.has(name) || t.Pages == 1 && outline.IsItemsOwn(name)
	})
}

// lostNames returns the stopped names of a part, and the numbered id that one of its elements had.
// Where little has changed it leaves out all numbered names: "tab3" for "tab2" is another item, and no new name.
func (c *Comparison) lostNames(t *outline.Part, n dom.Node) []string {
	names := c.stoppedNames(t)
	if c.Extent == Slight {
		const digits = "0123456789"
		return slices.DeleteFunc(names, func(name string) bool {
			isRenumbered := func(other string) bool { return strings.TrimRight(other, digits) == strings.TrimRight(name, digits) }
			return !slices.Contains(t.LastingNames(), name) || slices.ContainsFunc(c.page.names[n], isRenumbered)
		})
	}
	if id := c.match.NumberedID(t, n); id != "" && !c.page.has(id) && !slices.Contains(names, id) {
		return append(names, id)
	}
	return names
}

// startedNames returns an element's names that neither its part nor any old page had.
func (c *Comparison) startedNames(t *outline.Part, n dom.Node) []string {
	had := t.AllNames()
	return slices.DeleteFunc(slices.Clone(c.page.names[n]), func(name string) bool { return !c.isNew(name) || slices.Contains(had, name) })
}

func (c *Comparison) isNew(name string) bool { return !c.counts.Seen.Has(outline.NameMark(name)) }

// attributeOf returns the attribute that holds a name.
func attributeOf(name string) string {
	key, _, _ := strings.Cut(name, "=")
	return key
}
