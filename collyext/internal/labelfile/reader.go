package labelfile

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

const (
	// maxExpanded bounds the file with its aliases written out, a node counting as nodeCost bytes.
	maxExpanded = 8 * MaxBytes
	nodeCost    = 32
	// maxDepth bounds records within records, and with them aliases that lead in a circle.
	maxDepth    = 8
	maxWarnings = 10
)

// A reader walks a document within a budget.
type reader struct {
	File   // as far as it has been read
	budget int
	named  map[string]bool // the names in Order
}

// visit takes a node's size from the budget, and returns the node or what it is an alias of.
func (r *reader) visit(n *yaml.Node) (*yaml.Node, error) {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	r.budget -= nodeCost + len(n.Value)
	if r.budget < 0 {
		return nil, at(n, "the file holds too many labels, or its aliases expand to too many")
	}
	if n.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(n.Tag, "!!") {
		return nil, at(n, "%.40q is read as a YAML tag; quote a text that starts with !", n.Tag)
	}
	return n, nil
}

func (r *reader) warn(text string) {
	if len(r.Warnings) < maxWarnings {
		r.Warnings = append(r.Warnings, text)
	}
}

type entry struct{ key, value *yaml.Node }

type entries []entry

// mapping returns a mapping's own entries, and then those that "<<" merges into it.
func (r *reader) mapping(n *yaml.Node, depth int) (entries, error) {
	if depth > maxDepth {
		return nil, at(n, "records or aliases are nested more than %d deep", maxDepth)
	}
	var own, merged entries
	lines := make(map[string]int, len(n.Content)/2)
	for pair := range slices.Chunk(n.Content, 2) {
		key, err := r.visit(pair[0])
		if err != nil {
			return nil, err
		}
		value, err := r.visit(pair[1])
		if err != nil {
			return nil, err
		}
		if key.Kind != yaml.ScalarNode {
			return nil, at(key, "a key must be a plain name")
		}
		if line, seen := lines[key.Value]; seen {
			return nil, at(key, "the key %q is already given on line %d", key.Value, line)
		}
		lines[key.Value] = key.Line
		if key.Tag != "!!merge" {
			own = append(own, entry{key, value})
			continue
		}
		merged, err = r.merge(value, depth)
		if err != nil {
			return nil, err
		}
	}
	for _, e := range merged {
		if _, seen := lines[e.key.Value]; !seen {
			own = append(own, e)
			lines[e.key.Value] = e.key.Line
		}
	}
	return own, nil
}

func (r *reader) merge(value *yaml.Node, depth int) (all entries, err error) {
	for _, n := range oneOrMany(value) {
		if n, err = r.visit(n); err != nil {
			return nil, err
		}
		if n.Kind != yaml.MappingNode {
			return nil, at(n, `"<<" merges mappings only`)
		}
		more, err := r.mapping(n, depth+1)
		if err != nil {
			return nil, err
		}
		all = append(all, more...)
	}
	return all, nil
}

// oneOrMany returns the items of a list, or else the node itself.
func oneOrMany(n *yaml.Node) []*yaml.Node {
	if n.Kind == yaml.SequenceNode {
		return n.Content
	}
	return []*yaml.Node{n}
}

// get returns the value of a key, or nil if it is missing or null.
func (es entries) get(key string) *yaml.Node {
	for _, e := range es {
		if e.key.Value == key && !isNull(e.value) {
			return e.value
		}
	}
	return nil
}

func (es entries) text(key string) (string, error) {
	n := es.get(key)
	if n == nil {
		return "", nil
	}
	if n.Kind != yaml.ScalarNode {
		return "", at(n, "%q must be one text", key)
	}
	return strings.TrimSpace(n.Value), nil
}

func (es entries) only(known ...string) error {
	for _, e := range es {
		if !slices.Contains(known, e.key.Value) {
			return at(e.key, "unknown key %.40q; the keys here are %s", e.key.Value, strings.Join(known, ", "))
		}
	}
	return nil
}

func at(n *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", n.Line, fmt.Sprintf(format, args...))
}
