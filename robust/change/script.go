package change

import "github.com/collyheal/collyheal/robust/dom"

// A Script writes a [Future] edit by edit and numbers the nodes that it creates.
// Each method records the [Op] of its name; none checks it, which [Apply] does.
type Script struct {
	page  *dom.Tree
	next  dom.Node
	edits Future
}

// NewScript returns an empty script for page.
func NewScript(page *dom.Tree) *Script { return &Script{page: page, next: dom.Node(page.Len())} }

// Future returns the edits so far.
func (s *Script) Future() Future { return s.edits }

// Insert adds an element that adopts the given number of siblings before it, and returns it.
func (s *Script) Insert(tag string, parent, before dom.Node, adopt int) dom.Node {
	return s.create(1, Edit{Op: Insert, Name: tag, Parent: parent, Before: before, Adopt: int32(adopt)})
}

// InsertText adds a text node and returns it.
func (s *Script) InsertText(text string, parent, before dom.Node) dom.Node {
	return s.create(1, Edit{Op: Insert, Value: text, Parent: parent, Before: before})
}

// Clone adds a copy of n and returns it. The copy of n's descendant d is the result plus d-n.
func (s *Script) Clone(n, parent, before dom.Node) dom.Node {
	return s.create(s.page.End(n)-n, Edit{Op: Clone, Node: n, Parent: parent, Before: before})
}

// Delete takes n away and leaves its children.
func (s *Script) Delete(n dom.Node) { s.add(Edit{Op: Delete, Node: n}) }

// Remove takes n away with its children.
func (s *Script) Remove(n dom.Node) { s.add(Edit{Op: Remove, Node: n}) }

// Relabel changes the tag of n.
func (s *Script) Relabel(n dom.Node, tag string) { s.add(Edit{Op: Relabel, Node: n, Name: tag}) }

// Move takes n to another place.
func (s *Script) Move(n, parent, before dom.Node) {
	s.add(Edit{Op: Move, Node: n, Parent: parent, Before: before})
}

// SetText changes the text node n.
func (s *Script) SetText(n dom.Node, text string) { s.add(Edit{Op: SetText, Node: n, Value: text}) }

// SetAttr sets an attribute of n.
func (s *Script) SetAttr(n dom.Node, name, value string) {
	s.add(Edit{Op: SetAttr, Node: n, Name: name, Value: value})
}

// DropAttr takes an attribute from n.
func (s *Script) DropAttr(n dom.Node, name string) { s.add(Edit{Op: DropAttr, Node: n, Name: name}) }

// Rename replaces a class token, or another attribute's value, all over the page.
func (s *Script) Rename(attr, old, value string) {
	s.add(Edit{Op: Rename, Name: attr, Old: old, Value: value})
}

func (s *Script) add(e Edit) { s.edits = append(s.edits, e) }

func (s *Script) create(size dom.Node, e Edit) dom.Node {
	s.add(e)
	s.next += size
	return s.next - size
}
