package change

import (
	"errors"
	"fmt"

	"github.com/collyheal/collyheal/robust/dom"
)

// check reports why e cannot be applied to the draft as it stands.
func (d *draft) check(e *Edit) error {
	switch e.Op {
	case Insert:
		if e.Adopt < 0 || e.Adopt > 0 && e.Name == "" {
			return fmt.Errorf("this node cannot adopt %d siblings", e.Adopt)
		}
		return errors.Join(d.checkPlace(e), d.checkRoom(1))
	case Clone:
		if e.Node <= dom.Root || int(e.Node) >= d.page.Len() {
			return fmt.Errorf("node %d is not in the page", e.Node)
		}
		return errors.Join(d.checkPlace(e), d.checkRoom(d.page.End(e.Node)-e.Node))
	case Delete, Remove:
		return d.checkNode(e.Node)
	case Move:
		return d.checkMove(e)
	case SetText:
		return d.checkKind(e.Node, dom.Text)
	case Relabel, SetAttr, DropAttr:
		if e.Name == "" {
			return errors.New("the name is empty")
		}
		return d.checkKind(e.Node, dom.Element)
	case Rename:
		if e.Name == "" || e.Old == "" {
			return errors.New("the attribute's name or old value is empty")
		}
		return nil
	}
	return fmt.Errorf("there is no edit %d", e.Op)
}

func (d *draft) checkNode(n dom.Node) error {
	switch {
	case n == dom.Root:
		return errors.New("the document node cannot be edited")
	case n < 0 || int(n) >= len(d.links):
		return fmt.Errorf("there is no node %d", n)
	case d.links[n].parent == dom.None:
		return fmt.Errorf("node %d was taken away by an earlier edit", n)
	}
	return nil
}

func (d *draft) checkKind(n dom.Node, want dom.Kind) error {
	if err := d.checkNode(n); err != nil {
		return err
	}
	switch isText := d.content(n).tag == ""; {
	case isText && want == dom.Element:
		return fmt.Errorf("node %d is a text, not an element", n)
	case !isText && want == dom.Text:
		return fmt.Errorf("node %d is an element, not a text", n)
	}
	return nil
}

func (d *draft) checkPlace(e *Edit) error {
	if e.Parent != dom.Root {
		if err := d.checkKind(e.Parent, dom.Element); err != nil {
			return err
		}
	}
	if e.Before != dom.None && (d.checkNode(e.Before) != nil || d.links[e.Before].parent != e.Parent) {
		return fmt.Errorf("node %d is not a child of node %d", e.Before, e.Parent)
	}
	return nil
}

func (d *draft) checkMove(e *Edit) error {
	if err := errors.Join(d.checkNode(e.Node), d.checkPlace(e)); err != nil {
		return err
	}
	if e.Before == e.Node {
		return fmt.Errorf("node %d cannot stand before itself", e.Node)
	}
	for n := e.Parent; n != dom.None; n = d.links[n].parent {
		if n == e.Node {
			return fmt.Errorf("node %d cannot move into itself", e.Node)
		}
	}
	return nil
}

func (d *draft) checkRoom(more dom.Node) error {
	if limit := maxGrowth*d.page.Len() + spareNodes; len(d.links)+int(more) > limit {
		return fmt.Errorf("the page grows past %d nodes", limit)
	}
	return nil
}
