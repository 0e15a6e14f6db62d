package candidate

import (
	"cmp"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/setting"
)

// This file makes what a wrapper selects into what a reader sees. It never takes away what the examples' values had too.

// Run returns what one of a variant's wrappers reads in a scope.
func (q *Query) Run(v *schema.Variant, w *schema.Wrapper, scope expr.Scope) []read.Item {
	return q.Legible(v, w.Reader, w.Run(q.Page.Page, scope))
}

// Legible returns what a reader sees of the items that r has read.
func (q *Query) Legible(v *schema.Variant, r read.Reader, items []read.Item) []read.Item {
	if q.Field.Kind == schema.Elements || r.JSON != (read.Route{}) {
		return items
	}
	p, was := q.Page, &v.Profile
	items = slices.DeleteFunc(items, func(item read.Item) bool {
		return p.Ancestor(item.Node, p.IsStandIn) != dom.None && !was.Stood(p.Place(item.Node))
	})
	for i, item := range items {
		items[i].Text = cmp.Or(q.seenText(was, r, item.Node), item.Text)
	}
	if len(items) < 2 || q.Field.Single(v) {
		return items
	}
	items = q.withoutStrays(was, r, items)
	if c := p.CopyOf(r, items); q.isDoubled(&c) {
		return items[:len(items)/2]
	}
	return items
}

// seenText returns the address behind a picture's placeholder, or a text without its hidden parts. It is "" where r reads just that.
func (q *Query) seenText(was *schema.Profile, r read.Reader, n dom.Node) string {
	const largest = 64 // nodes of a value that is searched for parts
	p := q.Page
	if deferred := p.Deferred(n, r); deferred != "" && was.Traits&schema.Lazy == 0 {
		r.Attr = deferred
		return r.Text(p.Page, n)
	}
	if !r.Visible() || r.Element || r.Own || p.End(n)-n > largest {
		return ""
	}
	var unseen []dom.Node
	for d := n + 1; d < p.End(n); d++ {
		isHidden := p.Unread(d) && (was.Plain || q.IsNew(d) && !q.IsNew(n))
		isShadow := was.Unshadowed && p.Tag(d) == "template"
		if isHidden || isShadow {
			unseen = append(unseen, d)
			d = p.End(d) - 1
		}
	}
	if unseen == nil {
		return ""
	}
	return r.Finish(p.Page, p.TextWithout(n, unseen))
}

// withoutStrays drops the items of a list that the markup sets apart, as none of the examples' were.
// Those are the items in an aside, in a table's footer or in a table within the table; new headings;
// and links that repeat the same words and lead to a new folder, such as "Add to cart".
func (q *Query) withoutStrays(was *schema.Profile, r read.Reader, items []read.Item) []read.Item {
	p := q.Page
	mayBeAside := !q.InRows() && !was.Ever(schema.Aside) && p.Aside(items[0].Node) != p.Aside(items[len(items)-1].Node)
	folders, controls := was.MainLook().Setting[schema.Target], map[string]int{}
	leadsElsewhere := func(item read.Item) bool { return folders.Of > 0 && folders.Times(setting.Folder(p, item.Node)) == 0 }
	for _, item := range items {
		if leadsElsewhere(item) {
			controls[p.Short(item.Node)]++
		}
	}
	enclosing := func(n dom.Node, tag string) dom.Node {
		return p.Ancestor(n, func(up dom.Node) bool { return p.Tag(up) == tag })
	}
	tableOf := func(n dom.Node) dom.Node { return enclosing(p.Parent(n), "table") }
	outer := tableOf(items[0].Node)
	isInInnerTable := func(n dom.Node) bool {
		return p.Tag(n) == "tr" && outer != dom.None && p.Contains(outer, n) && tableOf(n) != outer
	}
	kept := slices.DeleteFunc(slices.Clone(items), func(item read.Item) bool {
		n := item.Node
		inFooter := enclosing(n, "tfoot") != dom.None && !was.Stood(p.Place(n))
		opensWithHeading := !r.Element && p.End(n) > n+1 && read.IsHeading(p.Tag(n+1))
		isHeading := opensWithHeading && q.IsNew(n+1) && !q.IsNew(n) && p.Text(n+1) == item.Text
		isControl := leadsElsewhere(item) && controls[p.Short(n)] > 1
		return inFooter || isInInnerTable(n) || isHeading || isControl || mayBeAside && p.Aside(n)
	})
	if len(kept) == 0 {
		return items
	}
	return kept
}

// isDoubled reports whether a list is two copies of one, such as for phones and for desks, and the examples were not labelled so.
func (q *Query) isDoubled(c *page.Copy) bool {
	p, half := q.Page, len(c.Nodes)/2
	if half < 2 || len(c.Nodes)%2 != 0 || q.Field.Kind == schema.Elements {
		return false
	}
	if p.Parent(c.Nodes[half-1]) == p.Parent(c.Nodes[half]) || p.TextOf(c, 0) == p.TextOf(c, 1) {
		return false
	}
	for i := range half {
		if !read.Same(p.TextOf(c, i), p.TextOf(c, half+i)) {
			return false
		}
	}
	repeats := func(seen schema.Seen) bool {
		items := seen.AllItems()
		return len(items) > 1 && slices.Contains(items[1:], items[0])
	}
	return q.Field.Kind == schema.Records || !slices.ContainsFunc(q.Field.Profile().Seen, repeats)
}
