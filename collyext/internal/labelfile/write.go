package labelfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/collyheal/collyheal/robust"
)

// Format returns the text to write to a path: JSON if the path is named so, and otherwise YAML.
// That keeps the comments and line ends of a file that was parsed. Aliases are written out.
func (f File) Format(path string) ([]byte, error) {
	root := f.node()
	if strings.EqualFold(filepath.Ext(path), ".json") {
		var compact, out bytes.Buffer
		writeJSON(&compact, root)
		err := json.Indent(&out, append(compact.Bytes(), '\n'), "", "  ")
		return out.Bytes(), err
	}
	document := &yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{root}}
	if f.source != nil {
		carryComments(f.source, document)
	}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(document), encoder.Close())
	if f.crlf {
		return bytes.ReplaceAll(out.Bytes(), []byte("\n"), []byte("\r\n")), err
	}
	return out.Bytes(), err
}

// writeJSON walks the nodes itself, since a map would lose the order of the fields.
func writeJSON(out *bytes.Buffer, n *yaml.Node) {
	brackets := map[yaml.Kind]string{yaml.MappingNode: "{}", yaml.SequenceNode: "[]"}[n.Kind]
	switch {
	case n.Tag == "!!str":
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(n.Value) // a string can always be encoded
	case brackets == "":
		out.WriteString(n.Value)
	default:
		out.WriteByte(brackets[0])
		for i, inner := range n.Content {
			if n.Kind == yaml.MappingNode && i%2 == 1 {
				out.WriteByte(':')
			} else if i > 0 {
				out.WriteByte(',')
			}
			writeJSON(out, inner)
		}
		out.WriteByte(brackets[1])
	}
}

func text(s string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s} }

func mapping(pairs ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Content: pairs}
}

func (f File) node() *yaml.Node {
	examples, needed := &yaml.Node{Kind: yaml.SequenceNode}, 1
	for _, e := range f.Examples {
		if hasPlaces(e.Labels) {
			needed = version
		}
		example := mapping()
		for _, pair := range [][2]string{{"page", e.Page}, {"url", e.URL}} {
			if pair[1] != "" {
				example.Content = append(example.Content, text(pair[0]), text(pair[1]))
			}
		}
		example.Content = append(example.Content, text("fields"), f.labelsNode(e.Labels))
		examples.Content = append(examples.Content, example)
	}
	return mapping(text("version"), &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!int", Value: strconv.Itoa(needed)}, text("examples"), examples)
}

func isPlaced(l robust.Label) bool { return l.At != "" || len(l.Without) > 0 }

func hasPlaces(labels robust.Labels) bool {
	for _, l := range labels {
		if isPlaced(l) || slices.ContainsFunc(l.Rows, hasPlaces) {
			return true
		}
	}
	return false
}

// Sorted returns the names of some labels in the file's order.
func (f File) Sorted(labels robust.Labels) []string {
	place := func(name string) uint { return uint(slices.Index(f.Order, name)) } // -1 wraps, so unknown names come last
	return slices.SortedFunc(maps.Keys(labels), func(a, b string) int { return cmp.Or(cmp.Compare(place(a), place(b)), cmp.Compare(a, b)) })
}

func (f File) labelsNode(labels robust.Labels) *yaml.Node {
	n := mapping()
	for _, name := range f.Sorted(labels) {
		n.Content = append(n.Content, text(name), f.labelNode(labels[name]))
	}
	return n
}

func (f File) labelNode(l robust.Label) *yaml.Node {
	value := f.valueNode(l)
	if !isPlaced(l) || value.Tag == "!!null" {
		return value
	}
	if l.Text != "" {
		placed := mapping(text("text"), value, text("at"), text(l.At))
		placed.Style = yaml.FlowStyle
		return placed
	}
	placed := mapping()
	if l.At != "" {
		placed.Content = append(placed.Content, text("at"), text(l.At))
	}
	if len(l.Without) > 0 {
		placed.Content = append(placed.Content, text("without"), f.valueNode(robust.Label{Items: l.Without}))
	}
	placed.Content = append(placed.Content, text("list"), value)
	return placed
}

func (f File) valueNode(l robust.Label) *yaml.Node {
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for _, item := range l.Items {
		list.Content = append(list.Content, text(item))
	}
	for _, row := range l.Rows {
		list.Content = append(list.Content, f.labelsNode(row))
	}
	switch {
	case l.Text != "":
		return text(l.Text)
	case list.Content == nil:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Value: "null"}
	case l.Partial:
		list.Content = append(list.Content, text("..."))
	}
	return list
}
