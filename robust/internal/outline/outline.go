// Package outline remembers a site's template as a tree of parts, and finds those parts again
// on a page whose names and tags have changed.
package outline

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A Part is the elements that have one [Key], within the elements of the part above it.
// The topmost is the body. A part never changes once it is built, so goroutines may share it.
type Part struct {
	Key Key `json:"key"`
	Markup

	// Pages counts those that had the part, Count its elements, and Parents the elements that held any.
	Pages   int `json:"pages"`
	Count   int `json:"count"`
	Parents int `json:"parents"`
	// Least and Most are how many one parent held, if it held any.
	Least int `json:"least"`
	Most  int `json:"most"`

	Shape Shape `json:"shape"`
	// Columns has the shape of each element by its position, where every parent held as many.
	Columns []Shape `json:"columns,omitempty"`
	// Before and After count the leaves of the parent that lie before the first element and after the last.
	Before float32 `json:"before,omitempty"`
	After  float32 `json:"after,omitempty"`
	// Seen marks some of the elements' own texts and attributes, and Fixed those that several pages had.
	Seen  schema.Marks `json:"seen,omitempty"`
	Fixed schema.Marks `json:"fixed,omitempty"`
	// Signs marks the words that told a reader what it is, on all its elements (signs.go).
	Signs schema.Marks `json:"signs,omitempty"`

	// Numbered has the ids such as "tab3" that several pages had on one of its elements, each with the mark of
	// that element's first text (numbered.go). Ids that only one page has had wait in unproven, which is not stored.
	Numbered map[string]schema.Mark `json:"numbered,omitempty"`
	unproven map[string]schema.Mark

	// Parts are those within it, by key.
	Parts []*Part `json:"parts,omitempty"`
}

// Bounds on an outline.
const (
	maxParts   = 1500
	maxDepth   = 512 // as deep as the parser goes
	maxTokens  = 48  // of a part
	maxColumns = 24
	// maxWeight is the number of pages after which a part's means stop settling, and follow the site.
	maxWeight = 50
)

// Of returns the outline of one page, or nil if it has no body.
func Of(p *Page) *Part {
	if p.body == dom.None {
		return nil
	}
	return p.part([]dom.Node{p.body}, 0).trimmed()
}

// part sums up some elements that have one key, and all that lies within them.
// The nodes are in document order.
func (p *Page) part(nodes []dom.Node, depth int) *Part {
	rows := p.bySiblings(nodes)
	before, after := p.margins(rows, 1)
	part := &Part{Key: p.key(nodes[0]), Markup: p.markup(nodes[0]),
		Pages: 1, Count: len(nodes), Parents: len(rows), Least: len(nodes),
		Shape: p.shapeOf(nodes), Before: round(before), After: round(after), Signs: p.commonSigns(nodes)}
	for _, row := range rows {
		part.Least = min(part.Least, len(row))
		part.Most = max(part.Most, len(row))
	}
	if part.Least == part.Most && part.Most > 1 && part.Most <= maxColumns {
		part.Columns = p.columnShapes(rows)
	}
	for _, n := range nodes[1:] {
		part.Markup = part.common(p.markup(n))
	}
	part.unproven = p.numberedIDs(nodes)
	part.Seen = firstTokens(p.tokens(nodes...))
	for _, children := range p.childGroups(nodes) {
		if depth < maxDepth {
			part.Parts = append(part.Parts, p.part(children, depth+1))
		}
	}
	slices.SortFunc(part.Parts, byKey)
	return part
}

// columnShapes returns the shape at each position of some rows, which are all of one length.
func (p *Page) columnShapes(rows [][]dom.Node) (shapes []Shape) {
	column := make([]dom.Node, len(rows))
	for i := range rows[0] {
		for r, row := range rows {
			column[r] = row[i]
		}
		shapes = append(shapes, p.shapeOf(column))
	}
	return shapes
}

func byKey(a, b *Part) int { return cmp.Compare(a.Key, b.Key) }

// child returns the part within t that has a key, or nil.
func (t *Part) child(key Key) *Part {
	i, found := slices.BinarySearchFunc(t.Parts, key, func(c *Part, key Key) int { return cmp.Compare(c.Key, key) })
	if !found {
		return nil
	}
	return t.Parts[i]
}

// Merge returns the outline of the pages of both. Either may be nil.
func Merge(a, b *Part) *Part {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return merge(a, b).trimmed()
}

func merge(a, b *Part) *Part {
	share := float32(min(b.Pages, maxWeight)) / float32(min(a.Pages, maxWeight)+min(b.Pages, maxWeight))
	m := &Part{Key: a.Key, Markup: a.common(b.Markup),
		Pages: a.Pages + b.Pages, Count: a.Count + b.Count, Parents: a.Parents + b.Parents,
		Least: min(a.Least, b.Least), Most: max(a.Most, b.Most), Shape: a.Shape.mix(b.Shape, share),
		Before: mix(a.Before, b.Before, share), After: mix(a.After, b.After, share)}
	if len(a.Columns) == len(b.Columns) {
		for i, column := range a.Columns {
			m.Columns = append(m.Columns, column.mix(b.Columns[i], share))
		}
	}
	m.Signs = both(a.Signs, b.Signs)
	m.Numbered = provenIDs(a, b)
	m.Fixed = firstTokens(a.Fixed, b.Fixed, both(b.Seen, a.Seen))
	m.Seen = firstTokens(m.Fixed, b.Seen, a.Seen)
	for _, c := range a.Parts {
		if twin := b.child(c.Key); twin != nil {
			c = merge(c, twin)
		}
		m.Parts = append(m.Parts, c)
	}
	for _, c := range b.Parts {
		if a.child(c.Key) == nil {
			m.Parts = append(m.Parts, c)
		}
	}
	slices.SortFunc(m.Parts, byKey)
	return m
}

// firstTokens returns as many distinct marks of some sets as a part may keep, from the earlier sets first.
func firstTokens(sets ...schema.Marks) schema.Marks {
	kept := map[schema.Mark]bool{}
	for _, m := range slices.Concat(sets...) {
		if len(kept) < maxTokens {
			kept[m] = true
		}
	}
	return slices.Sorted(maps.Keys(kept))
}

// Walk calls visit with t and each part within it, outer before inner. Where visit returns false, it goes no deeper.
func (t *Part) Walk(visit func(part, parent *Part) bool) { t.walk(nil, visit) }

func (t *Part) walk(parent *Part, visit func(part, parent *Part) bool) {
	if visit(t, parent) {
		for _, c := range t.Parts {
			c.walk(t, visit)
		}
	}
}

// trimmed returns the outline within its bound. It gives up the parts that the fewest pages had, and of those
// the ones that stand for the least text, such as the insides of one of many menus.
func (t *Part) trimmed() *Part {
	// No part is worth more than its parent, so that none is kept without it.
	worth := map[*Part]float32{nil: math.MaxFloat32}
	var all []*Part
	t.Walk(func(part, parent *Part) bool {
		own := float32(part.Pages*part.Count) * (1 + part.Shape.bytes()) / float32(1+len(part.Fixed))
		worth[part] = min(worth[parent], own)
		all = append(all, part)
		return true
	})
	if len(all) <= maxParts {
		return t
	}
	slices.SortStableFunc(all, func(a, b *Part) int { return cmp.Compare(worth[b], worth[a]) })
	for _, part := range all[maxParts:] {
		delete(worth, part)
	}
	return t.keeping(worth)
}

// keeping returns a copy of the outline with only the parts that have a worth.
func (t *Part) keeping(worth map[*Part]float32) *Part {
	kept := *t
	kept.Parts = nil
	for _, c := range t.Parts {
		if _, has := worth[c]; has {
			kept.Parts = append(kept.Parts, c.keeping(worth))
		}
	}
	return &kept
}

// Valid reports whether an outline that was read from a file is one that could have been built.
func (t *Part) Valid() bool {
	depths := map[*Part]int{}
	valid := t != nil
	t.Walk(func(part, parent *Part) bool {
		depths[part] = depths[parent] + 1
		inBounds := len(depths) <= maxParts && depths[part] <= maxDepth+1
		valid = valid && inBounds && part.isWellFormed()
		return valid
	})
	return valid
}

func (t *Part) isWellFormed() bool {
	isSorted := !slices.Contains(t.Parts, nil) && slices.IsSortedFunc(t.Parts, byKey)
	return isSorted && isTag(t.Tag) && min(t.Pages, t.Count, t.Parents, t.Least) > 0
}

// required reports whether every element of the parent has had the part.
func (t *Part) required(parent *Part) bool { return t.Parents >= parent.Count }

// perPage returns the mean number of its elements on a page.
func (t *Part) perPage() float32 { return float32(t.Count) / float32(t.Pages) }

// size returns the mean size of its text on a page.
func (t *Part) size() float32 { return t.Shape.bytes() * float32(t.Count) / float32(t.Pages) }

// Usual reports whether nearly every page that had the parent has had the part.
func (t *Part) Usual(parent *Part) bool { return parent == nil || isNearlyAll(t.Pages, parent.Pages) }

func isNearlyAll(some, all int) bool { return 5*some >= 4*all }

// isAllFixed reports whether the part has texts or attributes, and several pages have had each of them.
func (t *Part) isAllFixed() bool { return len(t.Fixed) > 0 && len(t.Fixed) == len(t.Seen) }

// Varies reports whether the part has text of its own that is not the same on every page.
func (t *Part) Varies() bool {
	const marksOfOne = 3 // a text and two attributes
	// Numbers and long texts leave no marks, and are taken to vary.
	unmarked := t.Shape.Means[digitShare] > manyDigits || t.Shape.bytes() > maxTokenBytes
	// Crawling the same pages again makes every mark fixed, but there are then more than one page has.
	manyMarks := len(t.Seen) > min(marksOfOne*t.Count/t.Pages, maxTokens-1)
	differs := unmarked || manyMarks || len(t.Fixed) < len(t.Seen)
	return differs && t.Shape.Means[ownText] > 0.5
}
