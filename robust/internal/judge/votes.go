package judge

import (
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// maxRivals bounds the values that are taken from a wrapper that now selects many.
const maxRivals = 4

// votes returns what the wrappers select.
func (h *Hearing) votes() (spots []spot) {
	scopes := h.rows
	if scopes == nil {
		scopes = []expr.Scope{h.Scope(dom.Root)}
	}
	single := h.field.single(h.layout)
	for i, w := range h.wrappers {
		var items []read.Item
		for _, scope := range scopes {
			found := w.Run(h.Page.Page, scope)
			if single && (h.rows != nil || w.Reader.JSON != read.Route{}) {
				found = found[:min(len(found), 1)]
			}
			items = append(items, found...)
		}
		if items = h.withoutTotals(items); len(items) == 0 {
			continue
		}
		parts := [][]read.Item{items}
		if single && h.rows == nil {
			parts = slices.Collect(slices.Chunk(items[:min(len(items), maxRivals)], 1))
		}
		for _, part := range parts {
			sp := h.newSpot(w.Reader, read.Nodes(part))
			sp.texts, sp.wrappers, sp.run = read.Texts(part), []int{i}, h.layout.Run
			h.seePast(&sp)
			spots = append(spots, sp)
		}
	}
	if h.field.Kind == Records {
		h.joinOddRows(spots)
	}
	return spots
}

// joinOddRows settles a quarrel of wrappers over a few rows that are styled apart: they are
// taken in, and dropped later if they turn out to lack their cells.
func (h *Hearing) joinOddRows(spots []spot) {
	for i := range spots {
		for _, wider := range spots {
			rows, more := spots[i].nodes, len(wider.nodes)-len(spots[i].nodes)
			parent := h.Parent(rows[0])
			if more > 0 && more <= len(rows) && !slices.ContainsFunc(wider.nodes, func(n dom.Node) bool { return h.Parent(n) != parent || h.Tag(n) != h.Tag(rows[0]) }) &&
				h.Parent(rows[len(rows)-1]) == parent {
				spots[i].nodes, spots[i].texts = wider.nodes, wider.texts
			}
		}
	}
}

// withoutTotals drops the items in a table's footer, unless the field was there.
func (h *Hearing) withoutTotals(items []read.Item) []read.Item {
	return slices.DeleteFunc(items, func(item read.Item) bool {
		n := item.Node
		for climbed := 0; n > dom.Root && h.Tag(n) != "tfoot" && climbed < maxLabelClimb; climbed++ {
			n = h.Parent(n)
		}
		return h.Tag(n) == "tfoot" && !h.field.single(h.layout) &&
			!slices.ContainsFunc(h.layout.Profile.Looks, func(look Look) bool { return look.Places.has(h.place(item.Node)) })
	})
}

// seePast takes the addresses behind a spot's placeholders.
func (h *Hearing) seePast(sp *spot) {
	if sp.reader.Attr != "src" || h.layout.Profile.Traits&lazy != 0 {
		return
	}
	r := sp.reader
	for i, n := range sp.nodes {
		if behind, text := h.readAt(r, n); behind != r && text != "" {
			sp.reader, sp.texts[i] = behind, text
		}
	}
}
