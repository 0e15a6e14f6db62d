package align

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/collyheal/collyheal/robust/dom"
)

func pages(t *testing.T, older, newer string) (before, after *Side) {
	t.Helper()
	var trees [2]*dom.Tree
	for i, body := range []string{older, newer} {
		var err error
		if trees[i], err = dom.Parse([]byte("<html>"+body), ""); err != nil {
			t.Fatal(err)
		}
	}
	return Pages(trees[0], trees[1], func(page *dom.Tree, n dom.Node) string {
		name, _ := page.Attr(n, "name")
		return name
	})
}

// changes describes each element that was not simply kept.
func changes(before, after *Side) string {
	var all []string
	for i, s := range []*Side{before, after} {
		for n := range dom.Node(s.Len()) {
			switch fate := s.Fate[n]; {
			case s.Tag(n) == "":
			case fate == Level:
				all = append(all, []string{"delete ", "insert "}[i]+s.Tag(n))
			case fate == Block:
				all = append(all, []string{"remove ", "add "}[i]+s.Tag(n))
			case s == after || fate == Inside:
			case fate != Kept:
				all = append(all, map[Fate]string{Shifted: "shift ", Lifted: "lift "}[fate]+s.Tag(n))
			case s.Tag(n) != after.Tag(s.Match[n]):
				all = append(all, s.Tag(n)+" to "+after.Tag(s.Match[n]))
			}
		}
	}
	return strings.Join(all, ", ")
}

func TestChanges(t *testing.T) {
	for _, c := range []struct{ name, older, newer, want string }{
		{"white space", `<p>a</p><p>b</p>`, "<p>a</p>\n <p>b</p>\n", ""},
		{"new classes", `<div class=a><b class=c>one</b></div>`, `<div class=x><b class=y>one</b></div>`, ""},
		{"new texts", `<ul><li>1<li>2</ul>`, `<ul><li>3<li>4</ul>`, ""},
		{"a tag", `<h1 class=a>Kettle</h1>`, `<h2 class=b>Kettle</h2>`, "h1 to h2"},
		{"a level inside", `<h1>Kettle</h1>`, `<h1><span>Kettle</span></h1>`, "insert span"},
		{"a level of several", `<section class=s><div><p>a<p>b</div></section>`, `<section class=s><p>a<p>b</section>`, "delete div"},
		{"a text cut up", `<ul><li>1 cup flour<li>2 eggs</ul>`, `<ol><li><b>1 cup</b> flour<li>2 eggs</ol>`, "ul to ol, add b"},
		{"an advert", `<p>a</p><div class=ad><a>Buy</a><img></div>`, `<p>a</p><div class=poll><i>Vote</i></div>`, "remove div, add div"},
		{"a row", `<ul><li>a<li>b</ul>`, `<ul><li>c<li>a<li>b</ul>`, "add li"},
		{"a name", `<meta name=a content=1>`, `<meta name=b content=1>`, "remove meta, add meta"},
		{"an order", `<h2>a</h2><p>b</p><p>c</p>`, `<p>b</p><p>c</p><h2>a</h2>`, "shift h2"},
		{"a way out", `<div id=d><h2>a</h2><p>b<p>c</div>`, `<h2>a</h2><div id=d><p>b<p>c</div>`, "lift h2"},
		{"a text in two places", `<nav id=n><a>Tea</a></nav><div id=d><b>Tea</b></div>`,
			`<nav id=n><a>Tea</a></nav><div id=d><i>Tea</i></div>`, "b to i"},
	} {
		if got := changes(pages(t, c.older, c.newer)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestMatchesAreMutualAndKeptOnesInOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	part := func() string {
		return []string{"<div>", "</div>", "<span>", "</span>", fmt.Sprintf("<div id=i%d>", rng.IntN(6)),
			fmt.Sprintf("<b class=c%d>", rng.IntN(6)), "</b>", fmt.Sprintf("<br>t%d", rng.IntN(20))}[rng.IntN(8)]
	}
	for range 300 {
		parts := make([]string, 50)
		for i := range parts {
			parts[i] = part()
		}
		older := strings.Join(parts, "")
		for range rng.IntN(12) {
			parts[rng.IntN(len(parts))] = part()
		}
		before, after := pages(t, older, strings.Join(parts, ""))
		stayed := map[dom.Node][]dom.Node{}
		for u, v := range before.Match {
			if u := dom.Node(u); v != dom.None && u != dom.Root {
				if after.Match[v] != u || after.Fate[v] != before.Fate[u] || before.inverts(u, after, v) {
					t.Fatalf("the match of %d and %d is unsound in %s", u, v, older)
				}
				if before.Fate[u] == Kept {
					stayed[before.scope[u]] = append(stayed[before.scope[u]], v)
				}
			}
		}
		for _, nodes := range stayed {
			if !slices.IsSorted(nodes) {
				t.Fatalf("kept nodes changed their order in %s", older)
			}
		}
		if got := changes(pages(t, older, older)); got != "" {
			t.Fatalf("%s differs from itself: %s", older, got)
		}
	}
}
