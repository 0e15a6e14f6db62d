package change_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/collyheal/collyheal/robust/change"
	"github.com/collyheal/collyheal/robust/dom"
)

// The nodes of the page that every test edits.
const (
	body dom.Node = iota + 3
	list
	first
	firstText
	second
	secondText
)

func page() *dom.Tree {
	tree, err := dom.Parse([]byte(`<ul class="menu wide"><li id="a">Tea</li><li>Jam</li></ul>`), "")
	if err != nil {
		panic(err)
	}
	return tree
}

func outline(t *dom.Tree, parent dom.Node) string {
	var parts []string
	for n := range t.Children(parent) {
		var part strings.Builder
		part.WriteString(t.Tag(n) + t.Data(n))
		for _, a := range t.Attrs(n) {
			fmt.Fprintf(&part, "[%s=%s]", a.Key, a.Val)
		}
		if t.End(n) > n+1 {
			fmt.Fprintf(&part, "(%s)", outline(t, n))
		}
		parts = append(parts, part.String())
	}
	return strings.Join(parts, " ")
}

func ExampleScript() {
	menu := page()
	script := change.NewScript(menu)
	clone := script.Clone(second, list, dom.None)
	script.SetText(clone+secondText-second, "Honey")
	script.Rename("class", "menu", "card")

	after, err := change.Apply(menu, script.Future())
	if err != nil {
		panic(err)
	}
	fmt.Println(outline(after.Tree, body))
	// Output: ul[class=card wide](li[id=a](Tea) li(Jam) li(Honey))
}

func TestEdits(t *testing.T) {
	for want, edit := range map[string]func(*change.Script){
		"div(li[id=a](Tea) li(Jam))": func(s *change.Script) { s.Insert("div", list, dom.None, 2) },
		"li[id=a](Tea) or li(Jam)":   func(s *change.Script) { s.InsertText("or", list, second) },
		"Tea li(Jam)":                func(s *change.Script) { s.Delete(first) },
		"li(Jam)":                    func(s *change.Script) { s.Remove(first) },
		"li(Jam) li[id=a](Tea)":      func(s *change.Script) { s.Move(second, list, first) },
		"p[id=b](Tea) li(Jam)":       func(s *change.Script) { s.Relabel(first, "p"); s.SetAttr(first, "id", "b") },
		"li(Tea) li(Jam)":            func(s *change.Script) { s.DropAttr(first, "id") },
		"li(Tea) li(Jam) li(Tea)":    func(s *change.Script) { s.Clone(first, list, dom.None); s.Rename("id", "a", "") },
	} {
		before := page()
		script := change.NewScript(before)
		edit(script)
		after, err := change.Apply(before, script.Future())
		if err != nil {
			t.Fatalf("%s: %v", want, err)
		}
		if got := outline(after.Tree, list); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		if outline(before, dom.Root) != outline(page(), dom.Root) {
			t.Errorf("%s: the page itself changed", want)
		}
	}
}

func TestNodesKeepTheirIdentity(t *testing.T) {
	script := change.NewScript(page())
	script.Clone(second, list, first)
	script.Insert("hr", list, first, 0)
	after, err := change.Apply(page(), script.Future())
	if err != nil {
		t.Fatal(err)
	}
	if got, want := fmt.Sprint(after.Origin[first:], after.Cloned[first:]), "[7 8 -1 5 6 7 8] [true true false false false false false]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFuturesLeaveNothingToEachOther(t *testing.T) {
	futures := map[string]change.Future{
		"ul[class=card wide](li[id=b](Tea) li(Jam))": {
			{Op: change.Rename, Name: "class", Old: "menu", Value: "card"}, {Op: change.Rename, Name: "id", Old: "a", Value: "b"},
		},
		"ul[class=menu](li[id=a](Tea) li(Honey))": {
			{Op: change.Rename, Name: "class", Old: "wide"}, {Op: change.SetText, Node: secondText, Value: "Honey"},
		},
		"ul[class=menu wide](li[id=a](Tea) li(Jam))": nil,
	}
	trees := map[*dom.Tree]string{}
	for range 5 {
		for want, future := range futures {
			after, err := change.Apply(page(), future)
			if err != nil {
				t.Fatal(err)
			}
			trees[after.Tree] = want
		}
	}
	for tree, want := range trees {
		if got := outline(tree, body); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestInvalidEdits(t *testing.T) {
	for want, edit := range map[string]func(*change.Script){
		"there is no node 99":     func(s *change.Script) { s.Delete(99) },
		"document node":           func(s *change.Script) { s.Remove(dom.Root) },
		"taken away":              func(s *change.Script) { s.Delete(first); s.Relabel(first, "p") },
		"into itself":             func(s *change.Script) { s.Move(list, first, dom.None) },
		"not a child":             func(s *change.Script) { s.Insert("p", body, first, 0) },
		"not 3 siblings to adopt": func(s *change.Script) { s.Insert("p", list, dom.None, 3) },
		"not an element":          func(s *change.Script) { s.SetAttr(firstText, "id", "x") },
		"not a text":              func(s *change.Script) { s.SetText(first, "x") },
		"grows past": func(s *change.Script) {
			for range 5000 {
				s.Clone(list, body, dom.None)
			}
		},
		"deep": func(s *change.Script) {
			for range 5000 {
				s.Insert("div", body, dom.None, 1)
			}
		},
	} {
		script := change.NewScript(page())
		edit(script)
		if _, err := change.Apply(page(), script.Future()); !errors.Is(err, change.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an invalid edit that says %q", err, want)
		}
	}
}

// FuzzApply gives the host any edits at all: it must refuse them or return a well-formed tree.
func FuzzApply(f *testing.F) {
	f.Add([]byte{1, 0, 5, 0, 2, 5, 6, 5, 0, 0, 2, 5, 0, 0, 0})
	f.Add([]byte{6, 8, 6, 7, 0, 4, 5, 0, 0, 0, 10, 0, 0, 0, 1})
	f.Fuzz(func(t *testing.T, data []byte) {
		var future change.Future
		for ; len(data) >= 5; data = data[5:] {
			node := func(b byte) dom.Node { return dom.Node(b%16) - 1 }
			future = append(future, change.Edit{Op: change.Op(data[0] % 12), Node: node(data[1]), Parent: node(data[2]), Before: node(data[3]),
				Adopt: int32(data[4]%4) - 1, Name: []string{"class", "", "p"}[data[4]%3], Old: "menu", Value: "x"})
		}
		after, err := change.Apply(page(), future)
		if err != nil {
			if !errors.Is(err, change.ErrInvalid) {
				t.Fatal(err)
			}
			return
		}
		seen := map[dom.Node]bool{}
		for n := range dom.Node(after.Tree.Len()) {
			if origin := after.Origin[n]; origin != dom.None && !after.Cloned[n] {
				if seen[origin] {
					t.Fatalf("node %d is there twice", origin)
				}
				seen[origin] = true
			}
		}
	})
}
