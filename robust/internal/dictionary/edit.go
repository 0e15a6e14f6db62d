package dictionary

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/collyheal/collyheal/robust/internal/outline"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// An Edit is what one element has lost.
type Edit struct {
	Node    *html.Node
	Losses  []Loss
	entries []*Entry // that say so
	// The element as the site has served it.
	tag   string
	attrs []html.Attribute
	// keepsTag says that an entry has confirmed that tag.
	keepsTag bool
}

// Is returns the entry by which the element has a loss, or nil.
func (e Edit) Is(l Loss) *Entry {
	if i := slices.IndexFunc(e.entries, func(entry *Entry) bool { return entry.Was == l }); i >= 0 {
		return e.entries[i]
	}
	return nil
}

// Markup returns the element's tag and names as the site has served them.
func (e Edit) Markup() outline.Markup { return outline.MarkupOf(e.tag, e.attrs) }

// Has reports whether the element has a name, or gets it back.
func (e Edit) Has(name string) bool {
	return slices.Contains(e.Losses, Loss{Name: name}) || outline.HasName(e.attrs, name)
}

// IsLike reports whether two elements have the same classes, and have lost the same.
func (e Edit) IsLike(other Edit) bool {
	return slices.Equal(e.Losses, other.Losses) && valueOf(e.attrs, "class") == valueOf(other.attrs, "class")
}

// add takes in an entry's loss, unless it does not suit the element or an earlier one contradicts it.
func (e *Edit) add(entry *Entry) {
	switch l := entry.Was; {
	case l.Tag == e.Node.Data:
		e.keepsTag = true
	case l.Tag != "" && (e.keepsTag || !outline.MaySwap(l.Tag, e.Node.Data)):
	case l.Attribute != "" && !hasMoved(e.Node, l):
	case slices.ContainsFunc(e.Losses, l.contradicts):
	default:
		e.Losses = append(e.Losses, l)
		e.entries = append(e.entries, entry)
	}
}

// contradicts reports whether an element cannot be given both. It has one tag, and one value for any attribute but its class.
func (l Loss) contradicts(other Loss) bool {
	key := attributeOf(l.Name)
	switch {
	case l == other, l.Wrapper, other.Wrapper:
		return true
	case l.Tag != "":
		return other.Tag != ""
	case l.Attribute != "":
		return other.Attribute == l.Attribute
	}
	return key != "class" && strings.HasPrefix(other.Name, key+"=")
}

// hasMoved reports whether an element has a value in the new attribute, and none of its own in the old one.
func hasMoved(n *html.Node, l Loss) bool {
	left := valueOf(n.Attr, l.Attribute)
	return valueOf(n.Attr, l.From) != "" && (isBlank(left) || schema.TextMark(left) == l.Placeholder)
}

// isBlank reports whether an attribute has no value. A "data:" address is a placeholder, and counts as none.
func isBlank(value string) bool { return value == "" || strings.HasPrefix(value, "data:") }

func valueOf(attrs []html.Attribute, key string) string {
	for _, a := range attrs {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

// Additions returns the edit without the losses that take the place of something. The element then
// keeps all that it has, and a selector for the new markup goes on finding it.
func (e Edit) Additions() Edit {
	e.Losses = slices.DeleteFunc(slices.Clone(e.Losses), func(l Loss) bool {
		key := attributeOf(l.Name)
		replacesName := key != "" && key != "class" && valueOf(e.attrs, key) != ""
		return l.Wrapper || l.Tag != "" || replacesName
	})
	return e
}

// Apply gives the elements back what they have lost. It returns a function that takes all that away again.
func Apply(edits []Edit) (undo func()) {
	var steps []func()
	for _, e := range edits {
		n, before := e.Node, *e.Node
		n.Attr = slices.Clone(n.Attr)
		steps = append(steps, func() { n.Data, n.DataAtom, n.Attr = before.Data, before.DataAtom, before.Attr })
		for _, l := range e.Losses {
			switch {
			case l.Wrapper && n.Parent != nil:
				steps = append(steps, unwrap(n))
			case l.Tag != "":
				n.Data, n.DataAtom = l.Tag, atom.Lookup([]byte(l.Tag))
			case l.Attribute != "":
				set(n, l.Attribute, valueOf(n.Attr, l.From))
			case l.Name != "":
				giveName(n, l.Name)
			}
		}
	}
	return func() {
		for _, step := range slices.Backward(steps) {
			step()
		}
	}
}

// giveName puts a class after the others, where it disturbs neither [class^=…] nor a program that reads the first.
func giveName(n *html.Node, name string) {
	key, value, _ := strings.Cut(name, "=")
	if classes := valueOf(n.Attr, key); key == "class" && classes != "" {
		value = classes + " " + value
	}
	if !outline.HasName(n.Attr, name) {
		set(n, key, value)
	}
}

func set(n *html.Node, key, value string) {
	if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key }); i >= 0 {
		n.Attr[i].Val = value
	} else {
		n.Attr = append(n.Attr, html.Attribute{Key: key, Val: value})
	}
}

func unwrap(w *html.Node) (undo func()) {
	parent, next, children := w.Parent, w.NextSibling, slices.Collect(w.ChildNodes())
	parent.RemoveChild(w)
	for _, c := range children {
		w.RemoveChild(c)
		parent.InsertBefore(c, next)
	}
	return func() {
		for _, c := range children {
			parent.RemoveChild(c)
			w.AppendChild(c)
		}
		parent.InsertBefore(w, next)
	}
}
