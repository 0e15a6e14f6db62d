package treeedit

import (
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
)

// Another item of a template has parts that this one lacks: a badge, a note, a second link. They
// are made of the same few tags as its other texts, which is why //span seldom outlasts the
// examples. Pairs of one item cannot teach this, so the rates here are chosen by hand.
const (
	// extraChance is that of a text having one more element of its tag nearby, on another item.
	extraChance = 0.15
	// loneExtraChance is shared among the texts of a tag that the page has few of.
	loneExtraChance = 0.7
	// extraKey sets the dice of extras apart from those of a node's events.
	extraKey = 1 << 20
)

// allPurpose are the tags that say nothing of what their text is.
var allPurpose = strings.Fields("span div p a b strong i em small u font h2 h3 h4 h5 h6")

// addExtras gives some texts a nameless element of their tag, at either end of something around them.
func (f *future) addExtras() {
	if !f.dice.beats(otherItem, f.model.extras) {
		return
	}
	for n := range dom.Node(f.page.Len()) {
		tag := f.page.Tag(n)
		if !f.page.facts[n].ownText || !slices.Contains(allPurpose, tag) || !f.stays(n) {
			continue
		}
		chance := max(extraChance, loneExtraChance/float32(f.tagCounts[tag]))
		if f.dice.roll(f.nodes[n].key+extraKey) >= chance || !f.spend(2) {
			continue
		}
		host := f.page.Parent(n)
		for !f.page.isFrame(host) && (!f.page.takesExtras(host) || f.rng.IntN(3) == 0) {
			host = f.page.Parent(host)
		}
		before := dom.None
		if f.rng.IntN(2) == 0 {
			before = host + 1
		}
		extra := f.edits.Insert(tag, host, before, 0)
		f.fill(extra, tag)
	}
}

// fixedChildren are the tags of which HTML says which children they have.
var fixedChildren = strings.Fields("table thead tbody tfoot tr ul ol dl select")

// takesExtras is false for an element that starts with a label, and so holds one property and nothing else.
func (o *outline) takesExtras(n dom.Node) bool {
	if slices.Contains(fixedChildren, o.Tag(n)) {
		return false
	}
	for d := n; d < o.End(n); d++ {
		if text := strings.TrimSpace(o.Data(d)); text != "" {
			return !strings.HasSuffix(text, ":")
		}
	}
	return true
}
