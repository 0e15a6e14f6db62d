package heal

import (
	"hash/fnv"
	"maps"
	"slices"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/recall"
)

// anywhere reports whether the value, or any cell within it, passes the test.
// It looks at the cells because the status of a [robust.Elements] field does not reflect theirs.
func anywhere(v robust.Value, test func(robust.Value) bool) bool {
	for _, item := range v.Items {
		for _, cell := range item.Fields {
			if anywhere(cell, test) {
				return true
			}
		}
	}
	return test(v)
}

// healed reports whether the value or a cell was found in spite of a change.
func healed(v robust.Value) bool { return anywhere(v, robust.Value.Healed) }

// guessed reports whether the value or a cell was healed with no independent evidence in agreement.
func guessed(v robust.Value) bool {
	return anywhere(v, func(v robust.Value) bool { return v.Healed() && !v.Corroborated })
}

// failed reports whether the value or a cell has failed.
func failed(v robust.Value) bool {
	return anywhere(v, func(v robust.Value) bool { return v.Status == robust.Failed })
}

// wellRead reports whether the value gives no cause for a repair: nothing in it was healed or has failed.
func wellRead(v robust.Value) bool { return !healed(v) && !failed(v) }

func allWellRead(result robust.Result) bool {
	for _, v := range result.Fields {
		if !wellRead(v) {
			return false
		}
	}
	return true
}

func foundLabels(result robust.Result) robust.Labels {
	labels := robust.Labels{}
	for field, v := range result.Fields {
		if v.Status.Found() {
			labels[field] = v.Label()
		}
	}
	return labels
}

func only(labels robust.Labels, fields []string) robust.Labels {
	kept := maps.Clone(labels)
	maps.DeleteFunc(kept, func(field string, _ robust.Label) bool { return !slices.Contains(fields, field) })
	return kept
}

// readsAs reports whether the primary gave the value, and gave what the label says.
func readsAs(v robust.Value, want robust.Label) bool {
	return v.Status == robust.Primary && recall.Covers(v.Label(), want)
}

// mapTexts returns a copy of labels, sharing no memory with them, in which f has replaced each text.
func mapTexts(labels robust.Labels, f func(string) string) robust.Labels {
	mapped := make(robust.Labels, len(labels))
	for field, l := range labels {
		m := robust.Label{Text: f(l.Text), Partial: l.Partial, Nodes: slices.Clone(l.Nodes)}
		for _, item := range l.Items {
			m.Items = append(m.Items, f(item))
		}
		for _, row := range l.Rows {
			m.Rows = append(m.Rows, mapTexts(row, f))
		}
		mapped[field] = m
	}
	return mapped
}

// An identity tells the items of a site apart.
type identity uint64

// identify goes by a page's title, main headings and values. Its address, clock, advertisements and tokens do not
// count: they differ between two visits to the same item. Without any value, all its texts must serve.
func identify(tree *dom.Tree, labels robust.Labels) identity {
	hash := fnv.New64a()
	write := func(text string) { _, _ = hash.Write(append([]byte(text), 0)) }
	for n := range dom.Node(tree.Len()) {
		if tag := tree.Tag(n); tag == "title" || tag == "h1" {
			write(tree.Text(n))
		}
	}
	if len(labels) == 0 {
		write(tree.Text(dom.Root))
	}
	var walk func(robust.Labels)
	walk = func(labels robust.Labels) {
		for _, field := range slices.Sorted(maps.Keys(labels)) {
			l := labels[field]
			write(l.Text)
			for _, item := range l.Items {
				write(item)
			}
			for _, n := range l.Nodes {
				write(tree.Text(n))
				for _, name := range []string{"href", "src"} { // all that tells some links and pictures apart
					value, _ := tree.Attr(n, name)
					write(value)
				}
			}
			if len(l.Nodes) == 0 {
				for _, row := range l.Rows {
					walk(row)
				}
			}
		}
	}
	walk(labels)
	return identity(hash.Sum64())
}

// nodesOf returns the nodes that labels point at.
func nodesOf(labels robust.Labels) map[int]bool {
	nodes := map[int]bool{}
	for _, l := range labels {
		for _, n := range l.Nodes {
			nodes[int(n)] = true
		}
		for _, row := range l.Rows {
			maps.Copy(nodes, nodesOf(row))
		}
	}
	return nodes
}
