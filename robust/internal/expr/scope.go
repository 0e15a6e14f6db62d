package expr

import "github.com/collyheal/collyheal/robust/dom"

// A Scope is where a path starts, and where it must stop: the document, a row,
// or a run of siblings that begins with Node.
type Scope struct{ Node, End dom.Node }

// Holds reports whether n lies in the scope.
func (s Scope) Holds(n dom.Node) bool { return s.Node <= n && n < s.End }

// Scope returns the scope of n's subtree.
func (x *Index) Scope(n dom.Node) Scope { return Scope{n, x.End(n)} }

// Rows returns a scope for each of the nodes: its subtree or, for runs, its siblings up to
// the next of the nodes.
func (x *Index) Rows(starts []dom.Node, runs bool) []Scope {
	rows := make([]Scope, len(starts))
	for i, n := range starts {
		rows[i] = x.Scope(n)
		for next := x.NextSibling(n); runs && next != dom.None; next = x.NextSibling(next) {
			if i+1 < len(starts) && x.Parent(starts[i+1]) == x.Parent(n) {
				rows[i].End = starts[i+1]
				break
			}
			if i+1 < len(starts) && x.Contains(next, starts[i+1]) {
				break
			}
			rows[i].End = x.End(next)
		}
	}
	return rows
}

// Records is [Index.Rows] for rows that may hold others, as a comment holds its replies. Each ends where the next starts.
func (x *Index) Records(starts []dom.Node, runs bool) []Scope {
	rows := x.Rows(starts, runs)
	for i := range rows[:max(0, len(rows)-1)] {
		rows[i].End = min(rows[i].End, max(rows[i+1].Node, rows[i].Node+1))
	}
	return rows
}
