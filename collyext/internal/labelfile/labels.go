package labelfile

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/collyheal/collyheal/robust"
)

// labels reads the fields of a page or the cells of a record.
func (r *reader) labels(n *yaml.Node, depth int) (robust.Labels, error) {
	entries, err := r.mapping(n, depth)
	if err != nil {
		return nil, err
	}
	labels := make(robust.Labels, len(entries))
	for _, e := range entries {
		if strings.TrimSpace(e.key.Value) == "" {
			return nil, at(e.key, "a field needs a name")
		}
		r.noteComment(e.key)
		if !r.named[e.key.Value] {
			r.named[e.key.Value] = true
			r.Order = append(r.Order, e.key.Value)
		}
		if labels[e.key.Value], err = r.label(e.key.Value, e.value, depth); err != nil {
			return nil, err
		}
	}
	return labels, nil
}

func (r *reader) label(field string, n *yaml.Node, depth int) (robust.Label, error) {
	switch n.Kind {
	case yaml.SequenceNode:
		return r.list(field, n, depth)
	case yaml.MappingNode:
		return r.placed(field, n, depth)
	}
	r.noteComment(n)
	if isBlank(n) {
		return robust.Label{}, nil
	}
	return robust.Label{Text: n.Value}, nil
}

// placed reads a label that says where it stands, or which rows are not among its own.
func (r *reader) placed(field string, n *yaml.Node, depth int) (label robust.Label, err error) {
	entries, err := r.mapping(n, depth)
	if err != nil {
		return label, err
	}
	text, list := entries.get("text"), entries.get("list")
	if text == nil && list == nil && entries.get("at") == nil {
		return label, at(n, `field %q: a label is a text, null or a list; start each record with "- ", and quote a text that has braces`, field)
	}
	if err := entries.only("text", "list", "at", "without"); err != nil {
		return label, fmt.Errorf(`%w; start each record with "- ", and quote a text that has a comma`, err)
	}
	switch {
	case list == nil && text != nil && text.Kind == yaml.ScalarNode:
		label, err = r.label(field, text, depth)
	case text == nil && list != nil && list.Kind == yaml.SequenceNode:
		label, err = r.list(field, list, depth)
	default:
		err = at(n, `field %q: a label with a place has either one "text" or a "list"`, field)
	}
	if err != nil {
		return label, err
	}
	if label.At, err = entries.text("at"); err != nil {
		return label, err
	}
	if struck := entries.get("without"); struck != nil {
		label.Without, err = r.struckRows(field, struck, label)
	}
	return label, err
}

// struckRows reads one XPath, or a list of them.
func (r *reader) struckRows(field string, n *yaml.Node, of robust.Label) (xpaths []string, err error) {
	if of.Rows == nil {
		return nil, at(n, `field %q: "without" is for a list of records`, field)
	}
	for _, item := range oneOrMany(n) {
		if item, err = r.visit(item); err != nil {
			return nil, err
		}
		if item.Kind != yaml.ScalarNode || isBlank(item) {
			return nil, at(item, `field %q: "without" has an XPath for each row; quote one that has brackets`, field)
		}
		xpaths = append(xpaths, strings.TrimSpace(item.Value))
	}
	return xpaths, nil
}

func (r *reader) list(field string, list *yaml.Node, depth int) (label robust.Label, err error) {
	for _, n := range list.Content {
		if n, err = r.visit(n); err != nil {
			return label, err
		}
		switch {
		case n.Kind == yaml.MappingNode && len(n.Content) > 0:
			row, err := r.labels(n, depth+1)
			if err != nil {
				return label, err
			}
			label.Rows = append(label.Rows, row)
		case n.Kind == yaml.SequenceNode:
			return label, at(n, "field %q: a list cannot hold a bare list; make it a record's cell, or quote a text that has brackets", field)
		case isBlank(n):
			return label, at(n, "field %q: an item of the list is empty", field)
		case n.Value == "..." || n.Value == "…": // editors turn the one into the other
			label.Partial = true
		default:
			r.noteComment(n)
			label.Items = append(label.Items, n.Value)
		}
		if label.Items != nil && label.Rows != nil {
			return label, at(n, `field %q: the list mixes texts and records; quote a text that has ": " in it`, field)
		}
	}
	if label.Partial && label.Items == nil && label.Rows == nil {
		return label, at(list, `field %q: "..." needs at least one item beside it`, field)
	}
	return label, nil
}

// noteComment warns of a label such as #ff0000 or "Room #5", of which YAML makes a comment.
func (r *reader) noteComment(n *yaml.Node) {
	c := n.LineComment
	looksLikeText := len(c) > 1 && c[1] != ' ' && c[1] != '#'
	if looksLikeText && n.Style == 0 {
		r.warn(at(n, "%.40q is read as a comment; if it is part of the label, quote the label", c).Error())
	}
}

func isBlank(n *yaml.Node) bool { return isNull(n) || strings.TrimSpace(n.Value) == "" }

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }
