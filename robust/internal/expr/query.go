package expr

import (
	"fmt"
	"slices"

	"github.com/antchfx/htmlquery"
	"github.com/antchfx/xpath"

	"github.com/collyheal/collyheal/robust/dom"
)

// A Query is the XPath of a wrapper: a [Path], or any other that a user wrote,
// which htmlquery runs.
type Query struct {
	Path
	foreign *xpath.Expr
	source  string
}

// Compile reads an XPath.
func Compile(source string) (Query, error) {
	if p, ok := parsePath(source); ok {
		return Query{Path: p}, nil
	}
	foreign, err := xpath.Compile(source)
	if err == nil { // the compiler ignores trailing junk, but not within parentheses
		_, err = xpath.Compile("(" + source + ")")
	}
	if err != nil {
		return Query{}, fmt.Errorf("invalid XPath %q: %w", source, err)
	}
	return Query{foreign: foreign, source: source}, nil
}

// Foreign reports whether the query lies outside the wrapper language.
func (q Query) Foreign() bool { return q.foreign != nil }

func (q Query) String() string {
	if q.Foreign() {
		return q.source
	}
	return q.Path.String()
}

// MarshalText returns the XPath.
func (q Query) MarshalText() ([]byte, error) { return []byte(q.String()), nil }

// UnmarshalText is [Compile].
func (q *Query) UnmarshalText(text []byte) (err error) {
	*q, err = Compile(string(text))
	return err
}

// Select returns the selected nodes in document order. Where a foreign query selects
// attributes, attr is their name and the nodes are their elements.
func (q Query) Select(x *Index, scope Scope) (nodes []dom.Node, attr string) {
	if !q.Foreign() {
		return x.Select(q.Path, scope), ""
	}
	if x.Source(scope.Node) == nil {
		return nil, ""
	}
	defer func() {
		if recover() != nil { // some expressions compile and then panic; they select nothing
			nodes, attr = nil, ""
		}
	}()
	for it := q.foreign.Select(htmlquery.CreateXPathNavigator(x.Source(scope.Node))); it.MoveNext(); {
		at, ok := it.Current().(*htmlquery.NodeNavigator)
		if !ok {
			continue
		}
		if n, known := x.bySource()[at.Current()]; known {
			nodes = append(nodes, n)
		}
		if at.NodeType() == xpath.AttributeNode {
			attr = at.LocalName()
		}
	}
	slices.Sort(nodes)
	return slices.Compact(nodes), attr
}
