package judge

import (
	"fmt"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// conflict returns why the nodes cannot be a look's counterpart, however like it they are, or "".
func (j *judge) conflict(look *Look, r read.Reader, nodes []dom.Node) string {
	if !look.Channel.inPage() {
		return ""
	}
	first := nodes[0]
	if len(nodes) == 1 && j.nearTraits(first)&^look.Traits&struck != 0 {
		return "it is struck out"
	}
	if look.Traits&lazy == 0 && slices.ContainsFunc(nodes, func(n dom.Node) bool { return j.deferred(n, r) != "" }) {
		return "it is a placeholder"
	}
	if r.Element && (look.Tag == "a" || look.Tag == "img") && !j.holdsTag(first, look.Tag) {
		return "it is another kind of element"
	}
	// A node that its markup names keeps its meaning when its label is reworded.
	if look.Traits&peered == 0 && look.Words != "" && look.Places.has(j.place(first)) {
		return ""
	}
	for _, n := range nodes {
		if look.Column == "" {
			break
		}
		if column := j.column(n); column != "" && !sameLabel(column, look.Column) {
			return fmt.Sprintf("it stands in the column %q", column)
		}
	}
	if look.Label == "" || look.Column != "" && len(nodes) > 1 {
		return ""
	}
	l := j.label(first, r)
	if l.text == "" || sameLabel(l.text, look.Label) {
		return ""
	}
	if look.Places.has(j.place(first)) && (look.Traits&peered != 0 || l.marked) || len(nodes) == 1 && (l.marked && look.Traits&peered != 0 || j.isLink(first, r)) {
		return fmt.Sprintf("it stands under the label %q", l.text)
	}
	return ""
}

// holdsTag reports whether n, its parent or its first child has the tag.
func (p *Page) holdsTag(n dom.Node, tag string) bool {
	return p.Tag(n) == tag || p.Tag(p.Parent(n)) == tag || p.End(n) > n+1 && p.Tag(n+1) == tag
}

// veto returns why a spot cannot be the field, or "".
func (h *Hearing) veto(sp *spot) string {
	profile := &h.layout.Profile
	if !sp.channel.inPage() {
		return ""
	}
	if h.lostItsPrefix(sp) {
		return "it lacks the words that stood before the value"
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
	if h.intact && h.knownOther(sp) && !h.labelMatches(sp) && !h.byHand(sp) {
		return "it is known as another part of the page"
	}
	if h.displaced(sp) && h.anotherItem(sp) {
		return "it belongs to another item"
	}
	return ""
}

// lostItsPrefix reports whether a spot is the whole text of a node from which every wrapper cuts the value.
func (h *Hearing) lostItsPrefix(sp *spot) bool {
	return sp.like.place > 0 && sp.wrappers == nil && sp.reader.Cut == read.Cut{} &&
		!slices.ContainsFunc(h.wrappers, func(w *Wrapper) bool { return w.Reader.Visible() && !read.HasLetter(w.Reader.Prefix) })
}

func (h *Hearing) byHand(sp *spot) bool {
	return slices.ContainsFunc(sp.wrappers, func(i int) bool { return h.wrappers[i].Copy == 0 })
}

// knownOther reports whether the spot's place was on the example pages, and held something else there.
func (h *Hearing) knownOther(sp *spot) bool {
	return sp.channel != Data && sp.like.place == 0 && h.knownPlace(h.survey.places[sp.sample()]) &&
		!slices.ContainsFunc(h.field.Layouts, func(l *Layout) bool {
			return slices.ContainsFunc(l.Profile.Looks, func(look Look) bool { return h.within(sp.sample(), look.Places) })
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

// maxCardNodes is the size of the largest teaser for another item.
const maxCardNodes = 60

// anotherItem reports whether a spot lies beside the page's subject, or in a
// new block that has a heading or a link of its own.
func (h *Hearing) anotherItem(sp *spot) bool {
	s, n := h.survey, sp.nodes[0]
	if s.nodes[n].inherited&^h.layout.Profile.Traits&aside != 0 {
		return true
	}
	if len(sp.nodes) > 1 || !h.intact || h.labelMatches(sp) {
		return false
	}
	block := s.nodes[n].top
	for up := h.Parent(block); up > dom.Root && h.End(up)-up < maxCardNodes && !h.knownPlace(s.places[up]); up = h.Parent(up) {
		block = up
	}
	for d := block; d < h.End(block); d++ {
		if s.nodes[d].inherited&(heading|link) != 0 && h.Kind(d) == dom.Text && s.Of(d) != "" && !h.Contains(n, d) && !h.knownText(textMark(s.Of(d))) {
			return true
		}
	}
	return false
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
