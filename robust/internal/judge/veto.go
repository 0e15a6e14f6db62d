package judge

import (
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// allTraits returns the traits that any copy had.
func (p *Profile) allTraits() (t Traits) {
	for i := range p.Looks {
		t |= p.Looks[i].Traits
	}
	return t
}

// veto returns why a spot cannot be the field, or "". Beyond a [Page.conflict], it draws on the whole page.
func (h *Hearing) veto(sp *spot) string {
	profile := &h.layout.Profile
	if h.rows == nil && h.intact && h.knownOther(sp) && !h.labelMatches(sp) && !h.byHand(sp) && (sp.channel.inPage() || sp.wrappers == nil) {
		return "is known as another part of the page"
	}
	if !sp.channel.inPage() {
		return ""
	}
	if h.field.Kind == Records && len(sp.nodes) > 1 && h.Contains(sp.nodes[0], sp.nodes[1]) {
		return "holds other rows"
	}
	if h.lostItsPrefix(sp) {
		return "lacks the words that stood before the value"
	}
	reason := ""
	for i := range profile.Looks {
		if look := &profile.Looks[i]; look.Channel.inPage() {
			if reason = h.conflict(look, sp.reader, sp.nodes); reason == "" {
				break
			}
		}
	}
	if reason != "" || h.rows != nil {
		return reason
	}
	gained := h.survey.nodes[h.survey.nodes[sp.sample()].bottom].inherited &^ profile.allTraits()
	switch {
	case gained&hidden != 0 && len(sp.nodes) == 1 && h.survey.count[h.placeOf(sp)].n > 1:
		return "is a hidden twin"
	case gained&aside != 0 && (h.displaced(sp) || (h.familiar.known >= 0.6 || h.familiar.kept >= 0.6) && !h.labelMatches(sp)):
		return "lies beside the page's subject"
	case h.field.single(h.layout) && profile.allTraits()&peered == 0 && h.inTeaser(sp):
		return "is one of several items' values"
	case h.displaced(sp) && h.anotherItem(sp):
		if slices.Contains(sp.wrappers, 0) { // or it has moved under a heading of its own
			h.objection = "what the primary selects has moved, and may be another item's"
		}
		return "belongs to another item"
	}
	return ""
}

// lostItsPrefix reports whether a spot is the whole text of a node from which every wrapper cuts the value.
func (h *Hearing) lostItsPrefix(sp *spot) bool {
	return sp.channel == Shown && sp.like.place > 0 && sp.wrappers == nil && sp.reader.Cut == read.Cut{} &&
		!slices.ContainsFunc(h.wrappers, func(w *Wrapper) bool { return w.Reader.Visible() && !read.HasLetter(w.Reader.Prefix) })
}

func (h *Hearing) byHand(sp *spot) bool {
	return slices.ContainsFunc(sp.wrappers, func(i int) bool { return h.wrappers[i].Copy == 0 })
}

// knownOther reports whether the spot's place was on the example pages, and held something else there.
func (h *Hearing) knownOther(sp *spot) bool {
	return sp.like.place == 0 && h.knownPlace(h.placeOf(sp)) &&
		!slices.ContainsFunc(h.field.Layouts, func(l *Layout) bool {
			return slices.ContainsFunc(l.Profile.Looks, func(look Look) bool { return h.within(sp, look.Places) })
		})
}

func (h *Hearing) labelMatches(sp *spot) bool {
	return sp.channel.inPage() && slices.ContainsFunc(h.layout.Profile.Looks, func(look Look) bool {
		return look.Label != "" && h.labelled(&look, sp.reader, sp.nodes[0]) || look.Column != "" && sameLabel(look.Column, h.column(sp.sample()))
	})
}

// displaced reports whether the field's container is still there, and the spot is not in it.
func (h *Hearing) displaced(sp *spot) bool {
	if !h.homeStands || !sp.channel.inPage() {
		return false
	}
	for n := h.Parent(sp.nodes[0]); n > dom.Root; n = h.Parent(n) {
		if slices.ContainsFunc(h.layout.Profile.Looks, func(look Look) bool { return look.Home.has(h.survey.places[n]) }) {
			return false
		}
	}
	return true
}

// inTeaser reports whether a spot lies in one of three or more like blocks that each have a link or a heading.
func (h *Hearing) inTeaser(sp *spot) bool {
	s, n := h.survey, sp.nodes[0]
	peers := s.count[s.places[n]]
	if peers.n < 3 || sp.like.place > 0 || s.Of(peers.first) == s.Of(peers.last) {
		return false
	}
	block := s.nodes[n].top
	for up := h.Parent(block); up > dom.Root && h.End(up)-up < maxCardNodes && s.count[s.places[up]].n >= 3; up = h.Parent(up) {
		block = up
	}
	return h.hasTitle(block, n) && !h.labelMatches(sp)
}

// hasTitle reports whether a block has a link or a heading, beside n, that the examples did not have.
func (h *Hearing) hasTitle(block, n dom.Node) bool {
	s := h.survey
	from, to := h.piecesIn(block)
	for i, piece := range s.pieces[from:to] {
		if s.nodes[piece].inherited&(heading|link) != 0 && !h.Contains(n, piece) && !h.knownText(s.marks[from+i]) {
			return true
		}
	}
	return false
}

// maxCardNodes is the size of the largest teaser for another item.
const maxCardNodes = 60

// anotherItem reports whether a spot lies in a new block that has a heading or a link of its own.
func (h *Hearing) anotherItem(sp *spot) bool {
	s, n := h.survey, sp.nodes[0]
	if len(sp.nodes) > 1 || !h.intact || h.labelMatches(sp) {
		return false
	}
	block := s.nodes[n].top
	for up := h.Parent(block); up > dom.Root && h.End(up)-up < maxCardNodes && !h.knownPlace(s.places[up]); up = h.Parent(up) {
		block = up
	}
	return h.hasTitle(block, n)
}

// Superseded reports whether a remembered value, though still on the page, seems to have been
// replaced: it is struck out, or a new text of its kind stands beside it or, like it, before it.
func (k *Knowledge) Superseded(page *read.Page, text string) bool {
	j := &judge{Page: NewPage(page), Knowledge: k}
	s := j.surveyed()
	for n := dom.Node(1); int(n) < j.Len(); n++ {
		if j.Kind(n) != dom.Element || s.nodes[n].bottom != n || len(s.Of(n)) > 2*len(text) || !read.Same(s.Of(n), text) {
			continue
		}
		if s.nodes[n].inherited&struck != 0 || s.count[s.places[n]].first < n && pattern(text) == "" {
			return true
		}
		from, to := j.piecesIn(max(dom.Root, j.Parent(max(dom.Root, j.Parent(s.nodes[n].top)))))
		for i := from; i < to && pattern(text) != ""; i++ {
			if other := s.Of(s.pieces[i]); other != text && pattern(other) == pattern(text) && !templates(k.Templates).knownText(s.marks[i]) {
				return true
			}
		}
	}
	return false
}
