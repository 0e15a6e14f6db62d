package enumerate

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/randomtree"
)

var palette = randomtree.Palette{Tags: []string{"a", "b"}, Classes: []string{"x", "y"}}

func noTaboo(string) bool { return false }

// everyStep lists the steps over the palette, with no regard to any page.
func everyStep() (steps []expr.Step) {
	heads := []expr.Step{{}, {Name: "body"}}
	for _, tag := range palette.Tags {
		for _, position := range []int{0, 1, 2, 3, 4, 5, expr.Last} {
			heads = append(heads, expr.Step{Name: tag, Position: position})
		}
	}
	for _, head := range heads {
		for _, tokens := range [][]string{nil, {"x"}, {"y"}, {"x", "y"}} {
			s := head
			for _, token := range tokens {
				s.Tests = append(s.Tests, expr.Test{Op: expr.Token, Name: "class", Value: token})
			}
			steps = append(steps, s)
		}
	}
	return steps
}

func size(s expr.Step) int { return min(1, len(s.Name)) + len(s.Tests) }

// bruteForce returns every wrapper of at most the size, by trying every path.
func bruteForce(goal Goal, limit int) (wrappers []expr.Path) {
	steps := everyStep()
	var grow func(below []expr.Step, used int)
	grow = func(below []expr.Step, used int) {
		for _, s := range steps {
			if used+size(s) > limit || size(s) == 0 && len(below) > 0 {
				continue
			}
			for _, axis := range []expr.Axis{expr.Descendant, expr.Child}[:min(2, 1+len(below))] {
				path := append([]expr.Step{s}, below...)
				if len(below) > 0 {
					path[1].Axis = axis
				}
				if p := (expr.Path{Steps: path}); goal.isMetBy(p) {
					wrappers = append(wrappers, p)
				} else if len(goal.Cases[0].Page.Select(p, goal.Cases[0].Scope)) > 0 {
					grow(path, used+size(s))
				}
			}
		}
	}
	grow(nil, 0)
	return wrappers
}

// minimal reports whether no single constraint of p can go.
func minimal(goal Goal, p expr.Path) bool {
	for i, s := range p.Steps {
		var weaker []expr.Step
		for k := range s.Tests {
			weaker = append(weaker, expr.Step{Axis: s.Axis, Name: s.Name, Position: s.Position, Tests: slices.Delete(slices.Clone(s.Tests), k, k+1)})
		}
		if s.Position != 0 {
			weaker = append(weaker, expr.Step{Axis: s.Axis, Name: s.Name, Tests: s.Tests})
		} else if s.Name != "" {
			weaker = append(weaker, expr.Step{Axis: s.Axis, Tests: s.Tests})
		}
		for _, w := range weaker {
			steps := slices.Clone(p.Steps)
			if steps[i] = w; size(w) == 0 && i < len(steps)-1 {
				steps[i+1].Axis = expr.Descendant
				steps = slices.Delete(steps, i, i+1)
			}
			if goal.isMetBy(expr.Path{Steps: steps}) {
				return false
			}
		}
	}
	return true
}

// canonical orders a path's tests. It returns "" for a path with last() where that is also the first,
// which the search leaves to [1].
func canonical(p expr.Path) string {
	p.Steps = slices.Clone(p.Steps)
	for i := range p.Steps {
		if p.Steps[i].Position == expr.Last {
			return ""
		}
		p.Steps[i].Tests = slices.SortedFunc(slices.Values(p.Steps[i].Tests), func(a, b expr.Test) int { return int(a.Value[0]) - int(b.Value[0]) })
	}
	return p.String()
}

func TestSoundAndComplete(t *testing.T) {
	const limit = 3
	r := rand.New(rand.NewPCG(5, 6))
	total := 0
	for range 25 {
		page := expr.NewIndex(randomtree.New(r, palette, 8))
		target := 2 + dom.Node(r.IntN(page.Len()-2))
		goal := Goal{Seed: target, Taboo: noTaboo, Cases: []Case{{Page: page, Scope: page.Scope(dom.Root), Targets: []dom.Node{target}}}}
		want, got := map[string]bool{}, map[string]bool{}
		for _, p := range bruteForce(goal, limit) {
			if minimal(goal, p) {
				want[canonical(p)] = true
			}
		}
		paths, complete := Minimal(t.Context(), goal, Limits{Size: limit, Tries: 1 << 30, Wrappers: 1 << 30})
		for _, p := range paths {
			if !goal.isMetBy(p) || !p.First && !minimal(goal, p) {
				t.Errorf("%s is no minimal wrapper", p)
			}
			if !p.First && len(want) > 0 {
				got[canonical(p)] = true
			}
		}
		delete(want, "")
		delete(got, "")
		if total += len(want); !complete || !maps.Equal(got, want) {
			t.Fatalf("complete: %v\nfound %q\nwant  %q", complete, slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
		}
	}
	if total < 100 {
		t.Errorf("only %d wrappers were compared", total)
	}
}

func TestEveryNodeHasAWrapperWhateverTheBudget(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	page := expr.NewIndex(randomtree.New(r, randomtree.Palette{Tags: []string{"div"}, Classes: []string{"x"}, Texts: []string{"1"}}, 150))
	for n := dom.Node(2); int(n) < page.Len(); n++ {
		goal := Goal{Seed: n, Taboo: noTaboo, Cases: []Case{{Page: page, Scope: page.Scope(dom.Root), Targets: []dom.Node{n}}}}
		paths, complete := Minimal(t.Context(), goal, Limits{Size: 3, Tries: 1, Wrappers: 1})
		if len(paths) == 0 || !goal.isMetBy(paths[0]) || complete {
			t.Fatalf("node %d: got %v, complete %v", n, paths, complete)
		}
	}
}

// The pages span several words of a bit set, and the scopes start and end anywhere in them.
func TestBitSetsSelectWhatPathsDo(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	selected := 0
	for range 200 {
		page := expr.NewIndex(randomtree.New(r, palette, 300))
		scope := page.Scope(dom.Node(r.IntN(6)))
		if scope.End-scope.Node < 2 {
			continue
		}
		seed := scope.Node + 1 + dom.Node(r.Int32N(int32(scope.End-scope.Node-1)))
		scope.End = seed + 1 + dom.Node(r.Int32N(int32(scope.End-seed)))
		s := newSearch(Goal{Cases: []Case{{Page: page, Scope: scope, Targets: []dom.Node{seed}}}, Seed: seed, Taboo: noTaboo})
		for range 50 {
			st := &state{rooted: r.IntN(4) == 0}
			for level, constraints := range s.levels {
				if level > 0 && r.IntN(2) == 0 {
					continue
				}
				next := step{level: level, direct: r.IntN(2) == 0}
				for _, c := range constraints {
					if next.admits(c) && r.IntN(2) == 0 {
						next.constraints = append(next.constraints, c)
					}
				}
				st.steps = append(st.steps, next)
			}
			v, want := s.views[0], page.Select(s.path(st), scope)
			v.run(st, 0)
			if !slices.Equal(v.at, v.set(want)) {
				t.Fatalf("%s in %v: got the set %x, want the nodes %v", s.path(st), scope, v.at, want)
			}
			selected += len(want)
		}
	}
	if selected < 1000 {
		t.Errorf("the paths selected only %d nodes", selected)
	}
}
