package change

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/dom"
)

// ErrInvalid is the cause when a model's answer cannot be applied.
var ErrInvalid = errors.New("invalid edit")

// A future may grow a page by this much, which keeps a faulty model from exhausting the host.
const (
	maxGrowth  = 8
	spareNodes = 10_000
	maxDepth   = 4096
)

// An Outcome is a page after a [Future].
type Outcome struct {
	Tree *dom.Tree
	// Origin gives, for each node of Tree, the node of the page that it is or is a
	// clone of, and [dom.None] for an inserted one.
	Origin []dom.Node
	// Cloned tells the clones from their originals.
	Cloned []bool
}

// Apply checks a future and carries it out, in time linear in the page and the edits.
// Edits within a subtree that was removed are allowed and have no effect; an edit that
// names a removed or deleted node itself is invalid.
func Apply(page *dom.Tree, future Future) (Outcome, error) {
	d := newDraft(page)
	defer d.release()
	for i := range future {
		if err := d.apply(&future[i]); err != nil {
			return Outcome{}, fmt.Errorf("%w: number %d (%s): %w", ErrInvalid, i, future[i].Op, err)
		}
	}
	size := len(d.links)
	d.out = Outcome{Origin: append(make([]dom.Node, 0, size), dom.Root), Cloned: make([]bool, 1, size)}
	b := dom.NewBuilder(size)
	if !d.build(b, dom.Root, 0) {
		return Outcome{}, fmt.Errorf("%w: the page ends up more than %d deep", ErrInvalid, maxDepth)
	}
	d.out.Tree = b.Tree()
	return d.out, nil
}

// A draft is a page being edited: linked nodes that borrow their content from the
// page until an edit changes it.
type draft struct {
	page     *dom.Tree
	links    []link
	contents []content
	renames  renames
	out      Outcome
}

type link struct {
	parent, prev, next, first, last dom.Node
	origin                          dom.Node
	content                         int32 // 1 + index in contents; 0 while unchanged
}

type content struct {
	tag, text string
	attrs     []html.Attribute
}

// drafts keeps the room of spent drafts, since a page has many futures of about one size.
var drafts = sync.Pool{New: func() any { return new(draft) }}

func newDraft(page *dom.Tree) *draft {
	d, _ := drafts.Get().(*draft)
	d.page = page
	d.links = slices.Grow(d.links, page.Len())
	d.copy(dom.Root)
	return d
}

// release empties the draft for another page. No outcome shares what it keeps.
func (d *draft) release() {
	clear(d.contents)
	clear(d.renames.values)
	clear(d.renames.classes)
	*d = draft{links: d.links[:0], contents: d.contents[:0], renames: renames{values: d.renames.values, classes: d.renames.classes}}
	drafts.Put(d)
}

// copy appends an unattached copy of the page's subtree at root.
func (d *draft) copy(root dom.Node) dom.Node {
	shift := dom.Node(len(d.links)) - root
	for n := root; n < d.page.End(root); n++ {
		d.create(n)
		if n != root {
			d.attach(n+shift, d.page.Parent(n)+shift, dom.None)
		}
	}
	return root + shift
}

func (d *draft) create(origin dom.Node) dom.Node {
	const none = dom.None
	d.links = append(d.links, link{parent: none, prev: none, next: none, first: none, last: none, origin: origin})
	return dom.Node(len(d.links) - 1)
}

func (d *draft) apply(e *Edit) error {
	if err := d.check(e); err != nil {
		return err
	}
	switch e.Op {
	case Insert:
		return d.insert(e)
	case Delete:
		for l := &d.links[e.Node]; l.first != dom.None; {
			d.move(l.first, l.parent, e.Node)
		}
		d.detach(e.Node)
	case Remove:
		d.detach(e.Node)
	case Clone:
		d.attach(d.copy(e.Node), e.Parent, e.Before)
	case Move:
		d.move(e.Node, e.Parent, e.Before)
	case Relabel:
		d.own(e.Node).tag = e.Name
	case SetText:
		d.own(e.Node).text = e.Value
	case SetAttr, DropAttr:
		c := d.own(e.Node)
		c.attrs = slices.DeleteFunc(slices.Clone(c.attrs), func(a html.Attribute) bool { return a.Key == e.Name })
		if e.Op == SetAttr {
			c.attrs = append(c.attrs, html.Attribute{Key: e.Name, Val: e.Value})
		}
	case Rename:
		d.renames.add(e.Name, e.Old, e.Value)
	}
	return nil
}

func (d *draft) insert(e *Edit) error {
	n := d.create(dom.None)
	d.contents = append(d.contents, content{tag: e.Name, text: e.Value})
	d.links[n].content = int32(len(d.contents))
	d.attach(n, e.Parent, e.Before)
	for range e.Adopt {
		if d.links[n].prev == dom.None {
			return fmt.Errorf("there are not %d siblings to adopt", e.Adopt)
		}
		d.move(d.links[n].prev, n, d.links[n].first)
	}
	return nil
}

func (d *draft) move(n, parent, before dom.Node) {
	d.detach(n)
	d.attach(n, parent, before)
}

func (d *draft) attach(n, parent, before dom.Node) {
	l, p := &d.links[n], &d.links[parent]
	l.parent = parent
	l.next = before
	if before == dom.None {
		l.prev = p.last
		p.last = n
	} else {
		l.prev = d.links[before].prev
		d.links[before].prev = n
	}
	if l.prev == dom.None {
		p.first = n
	} else {
		d.links[l.prev].next = n
	}
}

func (d *draft) detach(n dom.Node) {
	l := &d.links[n]
	p := &d.links[l.parent]
	if l.prev == dom.None {
		p.first = l.next
	} else {
		d.links[l.prev].next = l.next
	}
	if l.next == dom.None {
		p.last = l.prev
	} else {
		d.links[l.next].prev = l.prev
	}
	l.parent = dom.None
}

func (d *draft) content(n dom.Node) content {
	l := &d.links[n]
	if l.content > 0 {
		return d.contents[l.content-1]
	}
	return content{tag: d.page.Tag(l.origin), text: d.page.Data(l.origin), attrs: d.page.Attrs(l.origin)}
}

// own returns the content of n for changing.
func (d *draft) own(n dom.Node) *content {
	if d.links[n].content == 0 {
		d.contents = append(d.contents, d.content(n))
		d.links[n].content = int32(len(d.contents))
	}
	return &d.contents[d.links[n].content-1]
}

// build writes out the children of parent, and reports whether they were shallow enough.
func (d *draft) build(b *dom.Builder, parent dom.Node, depth int) bool {
	for n := d.links[parent].first; n != dom.None; n = d.links[n].next {
		origin := d.links[n].origin
		d.out.Origin = append(d.out.Origin, origin)
		d.out.Cloned = append(d.out.Cloned, origin != dom.None && origin != n)
		c := d.content(n)
		if c.tag == "" {
			b.Text(c.text)
			continue
		}
		b.Open(c.tag, d.renames.apply(c.attrs))
		if depth == maxDepth || !d.build(b, n, depth+1) {
			return false
		}
		b.Close()
	}
	return true
}
