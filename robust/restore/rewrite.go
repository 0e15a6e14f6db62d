package restore

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/internal/dictionary"
)

// The program may have been updated for the new markup, in selectors that we cannot see. So an element keeps all that it has,
// and only gains classes and attributes. Tags, ids and levels are put back only for a program that is evidently written for
// the old markup. Either way the selectors that we can see are run before and after, and an edit that harms one is left out.

// A rewriting is what has been made of a page.
type rewriting struct {
	program *program
	// whole is the restoration that was carried out in full, or nil if there were only additions.
	whole *restoration
	// before and after are what each of the program's selectors finds.
	before, after [][]*html.Node
	// isNewer says of each selector whether it was written for the page's own design.
	isNewer []bool
}

// rewrite changes the page, or a copy of it. Twins has the copy's element for each of the page's, and is nil for the page itself.
func (v *visit) rewrite(document *html.Node, twins map[*html.Node]*html.Node) *rewriting {
	done := &rewriting{program: v.program, before: v.program.matches(document)}
	done.after = done.before
	for _, s := range v.program.selectors {
		done.isNewer = append(done.isNewer, s.isNewer(v.own, v.restorations[0].old))
	}
	isMissed := slices.ContainsFunc(done.before, func(nodes []*html.Node) bool { return nodes == nil })
	for i, r := range v.restorations {
		// A program that may have been updated gets everything back only if that helps one of its selectors.
		mustGain := !v.isAsOldAs(r)
		if r.isOutgrown || mustGain && !isMissed {
			continue
		}
		if done.try(document, onTwins(v.withAdditions(r.edits), twins), mustGain) {
			done.whole = &v.restorations[i]
			return done
		}
	}
	done.try(document, onTwins(v.withAdditions(nil), twins), false)
	return done
}

// isAsOldAs reports whether the program is the very one that read an old design, and so cannot have been updated for the new.
// After a slight change that is not enough if the two take turns, or only tags and levels differ: running text varies in those.
func (v *visit) isAsOldAs(r restoration) bool {
	mayBeVariety := r.link.Change == slight && (r.link.Returned || !r.link.inUse().HasName())
	return v.program.build != 0 && r.old.Build == v.program.build && !mayBeVariety
}

// withAdditions returns some edits, and then the additions of all restorations.
// Where two restorations would give the same name, the first decides which elements get it.
func (v *visit) withAdditions(edits []dictionary.Edit) []dictionary.Edit {
	all, given := slices.Clone(edits), map[dictionary.Loss]bool{}
	for _, r := range v.restorations {
		for _, e := range all {
			for _, l := range e.Losses {
				given[l] = true
			}
		}
		for _, e := range r.edits {
			e = e.Additions()
			if e.Losses = slices.DeleteFunc(e.Losses, func(l dictionary.Loss) bool { return given[l] }); len(e.Losses) > 0 {
				all = append(all, e)
			}
		}
	}
	return all
}

// try makes some edits, or those of them that do no harm, and reports whether it has kept them.
// With mustGain, it keeps them only if a selector that found nothing now finds something.
func (w *rewriting) try(document *html.Node, edits []dictionary.Edit, mustGain bool) bool {
	const tries = 2
	for range tries {
		undo := dictionary.Apply(edits)
		w.after = w.program.matches(document)
		selectors, nodes := w.harmed()
		if selectors == nil && (!mustGain || w.hasGained()) {
			return true
		}
		undo()
		w.after = w.before
		if selectors == nil {
			break
		}
		edits = without(edits, selectors, nodes)
	}
	return false
}

// hasGained reports whether a selector that found nothing now finds something.
func (w *rewriting) hasGained() bool {
	for i := range w.before {
		if w.before[i] == nil && w.after[i] != nil {
			return true
		}
	}
	return false
}

func (w *rewriting) stillMisses(text string) bool {
	i := slices.IndexFunc(w.program.selectors, func(s selector) bool { return s.text == text })
	return i >= 0 && w.after[i] == nil
}

// harmed returns the selectors that have lost an element, or gained one that the program reads already, and those elements.
func (w *rewriting) harmed() (selectors []string, nodes map[*html.Node]bool) {
	nodes = map[*html.Node]bool{}
	readByNewer := map[*html.Node]bool{}
	for i, found := range w.before {
		for _, n := range found {
			if w.isNewer[i] {
				readByNewer[outermost(n)] = true
			}
		}
	}
	for i, s := range w.program.selectors {
		had, has := setOf(w.before[i]), setOf(w.after[i])
		read := map[*html.Node]bool{}
		var harmed []*html.Node
		for _, n := range w.before[i] {
			read[outermost(n)] = true
			if !has[n] {
				harmed = append(harmed, n)
			}
		}
		for _, n := range w.after[i] {
			if !had[n] && (read[outermost(n)] || readByNewer[outermost(n)]) {
				harmed = append(harmed, n)
			}
		}
		for _, n := range harmed {
			nodes[n] = true
		}
		if harmed != nil {
			selectors = append(selectors, s.text)
		}
	}
	return selectors, nodes
}

func setOf(nodes []*html.Node) map[*html.Node]bool {
	set := make(map[*html.Node]bool, len(nodes))
	for _, n := range nodes {
		set[n] = true
	}
	return set
}

// outermost returns the highest element that holds n and nothing else, and so is the same thing to a reader.
func outermost(n *html.Node) *html.Node {
	isBlank := func(c *html.Node) bool {
		return c.Type == html.CommentNode || c.Type == html.TextNode && strings.TrimSpace(c.Data) == ""
	}
	for ; n.Parent != nil; n = n.Parent {
		for c := range n.Parent.ChildNodes() {
			if c != n && !isBlank(c) {
				return n
			}
		}
	}
	return n
}

// without leaves out the edits of some elements, and the names that some selectors mention.
func without(edits []dictionary.Edit, selectors []string, nodes map[*html.Node]bool) (rest []dictionary.Edit) {
	mentioned := strings.Join(selectors, " ")
	for _, e := range edits {
		e.Losses = slices.DeleteFunc(slices.Clone(e.Losses), func(l dictionary.Loss) bool {
			_, value, _ := strings.Cut(l.Name, "=")
			return nodes[e.Node] || value != "" && strings.Contains(mentioned, value)
		})
		rest = append(rest, e)
	}
	return rest
}

// restoredCopy is [Report.Copy]. It copies the page as it is now, which may lack elements that it had.
func (v *visit) restoredCopy(wanted func(document *html.Node) bool) (*html.Node, map[*html.Node]*html.Node) {
	document, origins, twins := clone(v.document)
	if wanted == nil {
		v.rewrite(document, twins)
		return document, origins
	}
	for _, r := range v.restorations {
		undo := dictionary.Apply(onTwins(v.withAdditions(r.edits), twins))
		if wanted(document) {
			return document, origins
		}
		undo()
	}
	return nil, nil
}

// clone returns a copy of a tree, the origin of each of its elements, and the reverse.
func clone(root *html.Node) (twin *html.Node, origins, twins map[*html.Node]*html.Node) {
	origins, twins = map[*html.Node]*html.Node{}, map[*html.Node]*html.Node{}
	var copyOf func(n *html.Node) *html.Node
	copyOf = func(n *html.Node) *html.Node {
		twin := &html.Node{Type: n.Type, DataAtom: n.DataAtom, Data: n.Data, Namespace: n.Namespace, Attr: slices.Clone(n.Attr)}
		if n.Type != html.TextNode {
			origins[twin], twins[n] = n, twin
		}
		for c := range n.ChildNodes() {
			twin.AppendChild(copyOf(c))
		}
		return twin
	}
	return copyOf(root), origins, twins
}

func onTwins(edits []dictionary.Edit, twins map[*html.Node]*html.Node) (moved []dictionary.Edit) {
	if twins == nil {
		return edits
	}
	for _, e := range edits {
		if e.Node = twins[e.Node]; e.Node != nil {
			moved = append(moved, e)
		}
	}
	return moved
}
