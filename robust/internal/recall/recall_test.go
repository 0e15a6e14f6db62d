package recall_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/recall"
)

func parse(t *testing.T, main string) robust.Page {
	t.Helper()
	tree, err := dom.Parse([]byte("<body><main>"+main+"</main></body>"), "")
	if err != nil {
		t.Fatal(err)
	}
	return robust.Page{Tree: tree, URL: "https://library.test/shelf/1"}
}

func learn(t *testing.T, page robust.Page, labels robust.Labels) *robust.Set {
	t.Helper()
	set, err := robust.Learn(t.Context(), []robust.Example{{Page: page, Labels: labels}}, robust.LearnOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func TestValuesAreRecalledUnlessTheyHaveMovedOn(t *testing.T) {
	set := learn(t, parse(t, `<h1 class="book">Tide Tables</h1><b class="fee">£4</b>`), robust.Labels{"title": {Text: "Tide Tables"}, "fee": {Text: "£4"}})
	for html, want := range map[string][]string{
		"<h2>Tide Tables</h2><p>£4</p>":                      {"fee", "title"},
		"<h2>Tide Tables</h2><p><del>£4</del></p>":           {"title"},
		"<h2>Tide Tables</h2><p><i>£4</i> now <b>£3</b></p>": {"title"},
		"<h2>Another book</h2><p>£4</p>":                     nil,
	} {
		if got := slices.Sorted(maps.Keys(recall.Labels(set, parse(t, html)))); !slices.Equal(got, want) {
			t.Errorf("%s: recalled %v, want %v", html, got, want)
		}
	}
}

// pointAt labels what a selector matches in a scope, and in each match the cells.
func pointAt(tree *dom.Tree, scope dom.Node, selector string, cells ...string) (label robust.Label) {
	for n := scope + 1; n < tree.End(scope); n++ {
		if cascadia.MustCompile(selector).Match(tree.Source(n)) {
			label.Nodes = append(label.Nodes, n)
		}
	}
	for i := 0; len(cells) > 0 && i < len(label.Nodes); i++ {
		row := robust.Labels{}
		for _, cell := range cells {
			row[cell] = pointAt(tree, label.Nodes[i], cell)
		}
		label.Rows = append(label.Rows, row)
	}
	return label
}

// tagsOf sums a label up: the tags of its elements, and the cells of its first row with theirs.
func tagsOf(tree *dom.Tree, l robust.Label) string {
	var words []string
	for _, n := range l.Nodes {
		words = append(words, tree.Tag(n))
	}
	if len(l.Rows) > 0 {
		for _, cell := range slices.Sorted(maps.Keys(l.Rows[0])) {
			words = append(words, cell+"="+tagsOf(tree, l.Rows[0][cell]))
		}
	}
	return strings.Join(words, " ")
}

func TestElementsAreRecalledOnARebuiltPage(t *testing.T) {
	titles := []string{1: "Maps of the Isles", "Songs of the Dales", "Boats of the Wolds", "Inns of the Marches"}
	each := func(format string, count int) (rows string) {
		for n := 1; n <= count; n++ {
			rows += strings.NewReplacer("TITLE", titles[n], "FEE", fmt.Sprint("£", 5+7*n), "NUMBER", fmt.Sprint(n)).Replace(format)
		}
		return rows
	}
	shelf := each(`<div class="row"><img class="cover" src="/c/NUMBER.jpg"><a class="title" href="/b/NUMBER">TITLE</a><b class="fee">FEE</b></div>`, 3) + `<a class="more" href="/shelf/2">More</a>`
	rows := each(`<article><p><samp>FEE</samp></p><a href="/b/NUMBER"><u>TITLE</u></a><img src="/c/NUMBER.jpg"></article>`, 4)
	one := `<div class="book"><h1>Tide Tables</h1><b class="fee">£4</b><i class="by">Harbour Office</i></div>`
	for name, test := range map[string]struct {
		was, selector string
		cells         []string
		now, want     string
	}{
		"a text":                   {one, "h1", nil, `<p>New</p><cite>Tide Tables</cite>`, "cite"},
		"a link":                   {shelf, "a.more", nil, rows + `<nav><a href="/shelf/2"><u>More</u></a></nav>`, "a"},
		"two links with its words": {shelf, "a.more", nil, rows + `<a href="/shelf/2">More</a><a href="/events">More</a>`, ""},
		"a link in other words":    {shelf, "a.more", nil, rows + `<a href="/shelf/2">Onward</a>`, ""},
		"links":                    {shelf, "a.title", nil, rows, "a a a a"},
		"pictures":                 {shelf, "img.cover", nil, `<div><img src="/logo.png"></div>` + rows, "img img img img"},
		"rows":                     {shelf, "div.row", []string{"a.title", "b.fee", "img"}, rows, "article article article article a.title=a b.fee=samp img=img"},
		"rows of other items":      {shelf, "div.row", []string{"a.title", "b.fee"}, `<article><a href="/b/9">Maps</a><samp>£9</samp></article>`, ""},
		"a container":              {one, "div.book", []string{"h1", "b.fee", "i.by"}, `<p>Tide Tables</p><section><q>£4</q><u>Harbour Office</u><kbd>Tide Tables</kbd></section>`, "section b.fee=q h1=kbd i.by=u"},
		"yesterday's number":       {one, "div.book", []string{"h1", "b.fee", "i.by"}, `<section><del>£4</del><q>£3</q><u>Harbour Office</u><kbd>Tide Tables</kbd></section>`, "section h1=kbd i.by=u"},
		"a number alone":           {one, "div.book", []string{"h1", "b.fee", "i.by"}, `<section><q>£4</q><u>Town Press</u><kbd>Maps</kbd></section>`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			was, now := parse(t, test.was), parse(t, test.now)
			set := learn(t, was, robust.Labels{"value": pointAt(was.Tree, dom.Root, test.selector, test.cells...)})
			if got := tagsOf(now.Tree, recall.Labels(set, now)["value"]); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
