package page

import (
	"cmp"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// Like scopes make a table, whether they are the rows of a list or whole pages of one layout. Each node gets
// several keys, for the several ways in which it may be like a node of another scope, and each key is a column.

// A Sheet is the scopes that one page adds to a table.
type Sheet struct {
	Page   *Page
	Scopes []expr.Scope
}

// Align returns the columns of a table, each with a group for each sheet.
// If single is set, a column has at most one node in a scope.
func Align(sheets []Sheet, single bool) (columns [][]Group) {
	numbers := map[schema.Hash]int{}
	for i, sheet := range sheets {
		g := sheet.Page.groupCells(sheet.Scopes, single)
		for k, key := range g.keys {
			if _, known := numbers[key]; !known {
				numbers[key] = len(columns)
				columns = append(columns, make([]Group, len(sheets)))
			}
			columns[numbers[key]][i] = g.groups[k]
		}
	}
	return DistinctBy(columns, func(column []Group) (key schema.Hash) {
		for _, g := range column {
			key = key.Mix(g.hash())
		}
		return key
	})
}

type columnsKey struct {
	rows   schema.Hash
	single bool
}

// Columns is [Align] for the rows of one page.
func (p *Page) Columns(rows []expr.Scope, single bool) []Group {
	key := columnsKey{schema.Fresh, single}
	for _, row := range rows {
		key.rows = key.rows.Mix(schema.Hash(row.Node)).Mix(schema.Hash(row.End))
	}
	if _, known := p.columns[key]; !known {
		p.columns[key] = DistinctBy(p.groupCells(rows, single).groups, Group.hash)
	}
	return p.columns[key]
}

func (p *Page) groupCells(scopes []expr.Scope, single bool) *grouper {
	s, g := p.Survey(), &grouper{}
	var keys []schema.Hash
	for _, scope := range scopes {
		for i, way := range p.waysIn(scope) {
			n := scope.Node + dom.Node(i)
			isEmpty := s.Of(n) == "" && len(p.Attrs(n)) == 0
			repeatsParent := p.Kind(n) == dom.Text && s.Top(n) != n
			if isEmpty || repeatsParent || n == dom.Root {
				continue
			}
			keys = append(keys[:0], way.tags, way.tags.Mix(p.Signature(n)))
			if single {
				keys = p.appendCellKeys(keys, n, way, scope)
			}
			if scope.Node == dom.Root {
				keys = p.appendPageKeys(keys, n, way, single)
			}
			for _, key := range keys {
				if !single || !scope.Holds(g.last(key)) {
					g.add(key, n)
				}
			}
		}
	}
	return g
}

// appendCellKeys appends what tells a node from others of its kind: its position, its label and its pattern.
func (p *Page) appendCellKeys(keys []schema.Hash, n dom.Node, way way, scope expr.Scope) []schema.Hash {
	s := p.Survey()
	keys = append(keys, way.positions)
	from, _ := s.PiecesIn(n)
	followsText := s.Top(n) == n && from > 0 && scope.Holds(s.Pieces[from-1])
	if followsText && read.Wordy(s.Of(s.Pieces[from-1])) {
		keys = append(keys, schema.Hash(s.Mark(from-1)))
	}
	if pattern := schema.Pattern(s.Of(n)); pattern != "" {
		keys = append(keys, way.tags.Add(pattern).Add(strings.TrimLeft(s.Of(n), "0123456789.,' ")))
	}
	return keys
}

// appendPageKeys appends keys that go by what is close to a node. The way from the root is not enough
// on a whole page, where many parts have the same tags and wrappers come and go.
func (p *Page) appendPageKeys(keys []schema.Hash, n dom.Node, way way, single bool) []schema.Hash {
	s, own := p.Survey(), p.Signature(n)
	place := schema.Fresh.Mix(schema.Hash(p.Place(n)))
	keys = append(keys, place, place.Add(s.Heading(n)))
	if !single {
		return append(keys, way.parentsNearby.Mix(own))
	}
	from, to := s.PiecesIn(n)
	keys = append(keys, way.nearby, own.Mix(schema.Hash(s.Mark(from-1))), place.Mix(^schema.Hash(s.Mark(to))))
	if link, isLink := p.Attr(n, "href"); isLink {
		folder := link[:strings.LastIndexByte(strings.TrimSuffix(link, "/"), '/')+1]
		keys = append(keys, place.Add(folder))
	}
	return keys
}

// A way hashes the steps from a scope to a node in it.
type way struct {
	// tags goes by their tags, and positions by their tags and positions.
	tags, positions schema.Hash
	// nearby is positions from the nearest element that has a name. parentsNearby is the same for the node's parent.
	nearby, parentsNearby schema.Hash
	// below is where nearby starts for the node's children.
	below schema.Hash
}

// waysIn returns the way to each node of a scope.
func (p *Page) waysIn(scope expr.Scope) []way {
	ways := make([]way, scope.End-scope.Node)
	topElements := 0 // a row that is a run of siblings has several
	for n := scope.Node; n < scope.End; n++ {
		var above way
		position := 0
		if parent := p.Parent(n); scope.Holds(parent) {
			above = ways[parent-scope.Node]
			position, _ = p.Position(n)
			if p.Tag(n) == "td" {
				position = p.cellColumn(n)
			}
		} else if p.Kind(n) == dom.Element {
			position = topElements
			topElements++
		}
		tag, step := schema.Fresh.Add(p.Tag(n)), schema.Hash(position+1)
		w := way{
			tags:          above.tags.Mix(tag),
			positions:     above.positions.Mix(tag).Mix(step),
			nearby:        above.below.Mix(tag).Mix(step),
			parentsNearby: above.nearby,
		}
		w.below = cmp.Or(p.lastingName(n), w.nearby)
		ways[n-scope.Node] = w
	}
	return ways
}

// lastingName hashes an element's id or, if it has a class, its place. It is 0 for an element with neither.
func (p *Page) lastingName(n dom.Node) schema.Hash {
	if id, _ := p.Attr(n, "id"); id != "" && !read.Numbered(id) {
		return schema.Fresh.Add(id)
	}
	if _, named := p.Attr(n, "class"); named {
		return schema.Fresh.Mix(schema.Hash(p.Place(n)))
	}
	return 0
}

// ReadAt reads a node, looking past a placeholder to the address behind it. It also returns the reader that did so.
func (p *Page) ReadAt(r read.Reader, n dom.Node) (read.Reader, string) {
	text := p.Survey().Of(n)
	switch {
	case r.Attr != "":
		if deferred := p.Deferred(n, r); deferred != "" {
			r.Attr = deferred
		}
		if _, has := p.Attr(n, r.Attr); !has || p.Tag(n) == "script" {
			return r, ""
		}
		return r, r.Text(p.Page, n)
	case r.Element:
		return r, p.Describe(n, text)
	case r.Own, r.Seen:
		if own := r.Text(p.Page, n); own != text {
			return r, own
		}
		return r, ""
	}
	return r, r.Finish(p.Page, text)
}

// ReadGroup returns the copy of those of a group's nodes that have a value. It reports false unless most have.
func (p *Page) ReadGroup(r read.Reader, g Group) (Copy, bool) {
	_, first := p.ReadAt(r, g[0])
	_, last := p.ReadAt(r, g[len(g)-1])
	needsElements := r.Element || r.Own
	if first+last == "" || needsElements && p.Kind(g[0]) == dom.Text {
		return Copy{}, false
	}
	c := p.NewCopy(r, g)
	if r == (read.Reader{}) && !slices.ContainsFunc(g, func(n dom.Node) bool { return p.Survey().Of(n) == "" }) {
		return c, true
	}
	c.Nodes = nil
	for _, n := range g {
		if _, text := p.ReadAt(r, n); text != "" {
			c.Nodes = append(c.Nodes, n)
			c.Texts = append(c.Texts, text)
		}
	}
	return c, 2*len(c.Nodes) > len(g)
}
