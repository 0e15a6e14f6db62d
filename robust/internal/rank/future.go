package rank

import (
	"slices"

	"github.com/collyheal/collyheal/robust/change"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// A future is a changed page that knows where its nodes came from.
type future struct {
	change.Outcome
	page, past *read.Page
	now        []dom.Node // for each node of the past, or None
	clones     []int32    // how many nodes descend from each node of the past, itself included
}

func newFuture(past *read.Page, out change.Outcome) *future {
	f := &future{Outcome: out, page: read.NewPage(out.Tree, past.URL), past: past,
		now: slices.Repeat([]dom.Node{dom.None}, past.Len()), clones: make([]int32, past.Len())}
	for n, origin := range out.Origin {
		if origin == dom.None {
			continue
		}
		f.clones[origin]++
		if !out.Cloned[n] {
			f.now[origin] = dom.Node(n)
		}
	}
	return f
}

// judge notes how each candidate fares in one of the contest's cases. index is the case's, and number the future's.
// Over several cases, the worst outcome counts.
func (f *future) judge(contest *Contest, index, number int) {
	was := contest.Cases[index].Scope
	if f.now[was.Node] == dom.None {
		return
	}
	scope := f.page.Scope(f.now[was.Node])
	for n := f.past.NextSibling(was.Node); was.Holds(n); n = f.past.NextSibling(n) {
		if f.now[n] != dom.None {
			scope.End = max(scope.End, f.page.End(f.now[n]))
		}
	}
	removed := !slices.ContainsFunc(contest.Candidates, func(c *Candidate) bool {
		return slices.ContainsFunc(c.items[index], func(item read.Item) bool { return f.survives(item.Node) })
	})
	for _, c := range contest.Candidates {
		if c.dropped {
			continue
		}
		o := f.outcome(c, c.items[index], scope, contest.List)
		if o == empty && removed { // the change has taken the value away
			o = right
		}
		c.outcomes[number] = max(c.outcomes[number], o)
	}
}

// survives reports whether n or its content is still there.
func (f *future) survives(n dom.Node) bool {
	return slices.ContainsFunc(f.now[n:f.past.End(n)], func(m dom.Node) bool { return m != dom.None })
}

// outcome compares what a candidate selects now with the items that it read before the change.
func (f *future) outcome(c *Candidate, before []read.Item, scope expr.Scope, list bool) outcome {
	nodes := f.page.Select(c.Path, scope)
	if c.Reader.JSON != (read.Route{}) {
		return f.jsonOutcome(c.Reader, nodes, before, list)
	}
	hits := 0
	readsWhole := c.Reader == read.Reader{} || c.Reader.Element
	for _, n := range nodes {
		_, wasTarget := slices.BinarySearchFunc(before, f.Origin[n], func(item read.Item, origin dom.Node) int { return int(item.Node - origin) })
		isHit := wasTarget && (list || !f.Cloned[n])
		switch {
		case (!readsWhole || !isHit) && c.Reader.Text(f.page, n) == "": // the reader passes it over
		case isHit:
			hits++
		case hits > 0 && !list:
			return empty // a value that is no longer alone is caught by the checks at crawl time
		default:
			return wrong
		}
	}
	switch {
	case hits == 0:
		return empty
	case list && hits < f.expected(before, scope):
		return wrong
	}
	return right
}

// expected counts a list's items after the change: clones of them are items too.
func (f *future) expected(before []read.Item, scope expr.Scope) (count int) {
	for _, item := range before {
		if scope.Node == dom.Root {
			count += int(f.clones[item.Node])
		} else if scope.Holds(f.now[item.Node]) {
			count++
		}
	}
	return count
}

func (f *future) jsonOutcome(r read.Reader, nodes []dom.Node, before []read.Item, list bool) outcome {
	if len(before) == 0 {
		return empty
	}
	unchanged := func(n dom.Node) bool {
		origin := f.Origin[n]
		if origin == dom.None || f.Cloned[n] {
			return false
		}
		return f.page.End(n) > n+1 && f.past.End(origin) > origin+1 && f.page.Data(n+1) == f.past.Data(origin+1)
	}
	// Scripts that are as they were need not be read again.
	if slices.Contains(nodes, f.now[before[0].Node]) && !slices.ContainsFunc(nodes, func(n dom.Node) bool { return !unchanged(n) }) {
		return right
	}
	after := r.Read(f.page, nodes)
	switch {
	case len(after) == 0:
		return empty
	case after[0].Text == before[0].Text && (!list || len(after) == len(before)):
		return right
	}
	return wrong
}
