package expr

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/andybalholm/cascadia"
	"github.com/antchfx/xpath"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/randomtree"
)

var palette = randomtree.Palette{
	Tags:    []string{"div", "p", "td", "table", "fb:like"},
	Classes: []string{"a", "ab", "b", `it's`, `"'`},
	Texts:   []string{"Key", " Key\n", "Key one", "Key \t one", "\u00a0Key", `a "b" c's`, " "},
}

func randomPath(r *rand.Rand, relative bool) Path {
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	tag := func() string { return pick("div", "p", "td") }
	text := func() string { return pick("Key", "Key one", "\u00a0Key", `a "b" c's`) }
	p := Path{Relative: relative}
	for i, last := 0, r.IntN(2); i <= last; i++ {
		s := Step{Axis: Axis(r.IntN(2)), Name: pick("", tag(), tag(), "fb:like")}
		switch r.IntN(6) {
		case 0:
			s.Position = []int{1, 2, countedPositions + 1, Last, NotFirst, NotLast, NextToLast}[r.IntN(7)]
		case 1:
			s.After = Anchor{tag(), text()}
		}
		if relative && i == 0 && r.IntN(3) == 0 {
			s.Axis, s.After, s.Position = Sibling, Anchor{}, r.IntN(3)
		}
		if i == last && r.IntN(8) == 0 {
			s.Name = TextNode
		}
		for n := r.IntN(5) / 2; n > 0 && s.Name != TextNode; n-- {
			t := Test{Op: Op(r.IntN(len(forms)))}
			switch t.Op {
			case Has, Lacks:
				t.Name = "class"
			case Holds, NoChild:
				t.Name = tag()
			case Labeled, Column, Under:
				t.Name, t.Value = tag(), text()
			case Begins, NotBegins, Says:
				t.Value = text()
			case OneOf:
				t.Value = "div td"
			default:
				t.Name, t.Value = "class", pick(palette.Classes...)
			}
			s.Tests = append(s.Tests, t)
		}
		p.Steps = append(p.Steps, s)
	}
	return p
}

// Every shape that we print must select the same nodes under htmlquery and, as CSS, under cascadia.
func TestAgreesWithOtherEngines(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	selecting := map[Op]int{}
	for range 30 {
		x := NewIndex(randomtree.New(r, palette, 50))
		for range 250 {
			scope, p := x.Scope(dom.Root), randomPath(r, r.IntN(4) == 0)
			switch s := p.Steps[0]; {
			case p.Relative:
				// To XPath, a run ends with its parent.
				if scope.Node = 1 + dom.Node(r.IntN(x.Len()-1)); x.Kind(scope.Node) != dom.Element {
					continue
				}
				scope.End = x.End(x.Parent(scope.Node))
			case len(p.Steps) == 1 && s.Position == 0 && s.After.Value == "" && !p.Anchored() && r.IntN(4) == 0:
				p.First = true
			case r.IntN(8) == 0:
				p.Or = []Path{randomPath(r, false)}
			}
			got := x.Select(p, scope)
			want, _ := Query{foreign: xpath.MustCompile(p.String())}.Select(x, scope)
			if !slices.Equal(got, want) {
				t.Fatalf("%s from node %d: we select %v, htmlquery %v", p, scope.Node, got, want)
			}
			if back, ok := parsePath(p.String()); !ok || !reflect.DeepEqual(back, p) {
				t.Fatalf("%s parses as %#v", p, back)
			}
			if css := p.CSS(); css != "" && !p.Relative {
				checkCSS(t, x, css, got)
			}
			for _, test := range p.Steps[0].Tests {
				selecting[test.Op] += len(got)
			}
		}
	}
	for op, form := range forms {
		if selecting[Op(op)] == 0 {
			t.Errorf("no path with %s selected anything", form)
		}
	}
}

func checkCSS(t *testing.T, x *Index, css string, want []dom.Node) {
	t.Helper()
	selector, err := cascadia.ParseGroup(css)
	if err != nil {
		t.Fatalf("%s: %v", css, err)
	}
	var got []dom.Node
	for _, n := range cascadia.QueryAll(x.Source(dom.Root), selector) {
		got = append(got, x.bySource()[n])
	}
	if !slices.Equal(got, want) {
		t.Fatalf("%s: cascadia selects %v, we %v", css, got, want)
	}
}

func TestForeignXPath(t *testing.T) {
	page, err := dom.Parse([]byte(`<a href="/1">x</a><a href="/2">y</a>`), "")
	if err != nil {
		t.Fatal(err)
	}
	x := NewIndex(page)
	for source, want := range map[string]int{`//a[.="y"]/@href`: 1, `//body/a[string-length(.) > 0]`: 2, `//a[matches(., concat("(", .))]`: 0} {
		q, err := Compile(source)
		if nodes, _ := q.Select(x, x.Scope(dom.Root)); err != nil || !q.Foreign() || len(nodes) != want {
			t.Errorf("%s: selects %v (error %v), want %d nodes", source, nodes, err, want)
		}
	}
	for _, source := range []string{"", "//a[", "//a junk", "//a[1]]/b"} {
		if _, err := Compile(source); err == nil {
			t.Errorf("%q compiles", source)
		}
	}
}

// FuzzRoundTrip checks that whatever parses as ours prints the same, and that any text stays a text.
func FuzzRoundTrip(f *testing.F) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 20 {
		f.Add(randomPath(r, r.IntN(2) == 0).String())
	}
	f.Add(`']|//*['"`)
	x := NewIndex(randomtree.New(r, palette, 30))
	f.Fuzz(func(t *testing.T, source string) {
		if q, err := Compile(source); err == nil && !q.Foreign() {
			if q.Select(x, x.Scope(dom.Root)); q.String() != source {
				t.Fatalf("%q prints as %q", source, q)
			}
		}
		p := Path{Steps: []Step{{Name: "p", Tests: []Test{{Equals, "title", "x" + source}}}}}
		if back, ok := parsePath(p.String()); !ok || !reflect.DeepEqual(back, p) {
			t.Fatalf("%s parses as %#v", p, back)
		}
	})
}

func TestFiltersPassEveryMatch(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	x := NewIndex(randomtree.New(r, palette, 200))
	for range 2000 {
		s := &randomPath(r, false).Steps[0]
		from := dom.Node(r.IntN(x.Len()))
		to := from + dom.Node(r.IntN(x.Len()-int(from)+1))
		passed := slices.Collect(x.passing(s.filter(), from, to))
		for n := range dom.Node(x.Len()) {
			within, passes := from <= n && n < to, slices.Contains(passed, n)
			if passes && !within || !passes && within && x.matches(s, n) {
				t.Fatalf("%+v in [%d, %d): node %d passes: %v", *s, from, to, n, passes)
			}
		}
	}
}
