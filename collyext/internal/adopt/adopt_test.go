package adopt

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/heal"
)

var notesKey = heal.Key{Name: "shop", Part: "selectors"}

func storeWith(t *testing.T, document []byte) heal.Store {
	t.Helper()
	store := heal.Memory()
	if err := store.Swap(t.Context(), notesKey, nil, document); err != nil {
		t.Fatal(err)
	}
	return store
}

func use(outer *Selector, field string) *Selector {
	s, _ := outer.Use(queryOf(field))
	return s
}

func TestNotesOfTheFirstFormat(t *testing.T) {
	golden, err := os.ReadFile("testdata/selectors-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	read := NewTree()
	if err := read.LoadNotes(t.Context(), storeWith(t, golden), "shop"); err != nil {
		t.Fatal(err)
	}
	if card := use(&read.Selector, "div.card"); !card.observed.Load() || !use(card, "em").Optional() || use(card, "xpath=.//a/@href").Optional() {
		t.Error("the flags were not read")
	}

	// Two workers each see a part of it.
	store := heal.Memory()
	for field, inner := range map[string]Use{"em": {Empty: true}, "xpath=.//a/@href": {Matched: true}} {
		worker := NewTree()
		card := use(&worker.Selector, "div.card")
		if field != "em" {
			use(card, "em")
		}
		worker.Close(Usage{card: {Matched: true, Shown: true}, use(card, field): &inner}, nil)
		if err := worker.SaveNotes(t.Context(), store, "shop"); err != nil {
			t.Fatal(err)
		}
	}
	written, _ := store.Load(t.Context(), notesKey)
	if diff := cmp.Diff(string(golden), string(written)); diff != "" {
		t.Error(diff)
	}
}

func TestNewerNotesAreLeftAlone(t *testing.T) {
	for _, newer := range []string{`{"format":2}`, `{"format":2,"selectors":"another shape"}`} {
		err := NewTree().SaveNotes(t.Context(), storeWith(t, []byte(newer)), "shop")
		if err == nil || !strings.Contains(err.Error(), "newer") {
			t.Errorf("%s: error = %v", newer, err)
		}
	}
}

func FuzzNotes(f *testing.F) {
	f.Add([]byte(`{"format":1,"selectors":[{"selector":"a[","observed":true,"inner":[{"selector":"xpath=/@"}]}]}`))
	f.Fuzz(func(t *testing.T, document []byte) {
		store := storeWith(t, document)
		if NewTree().SaveNotes(t.Context(), store, "shop") != nil {
			return
		}
		if err := NewTree().LoadNotes(t.Context(), store, "shop"); err != nil {
			t.Errorf("the saved notes do not load: %v", err)
		}
	})
}

func TestLesson(t *testing.T) {
	page, err := dom.Parse([]byte(`<dl><dt>a<i>1</i></dt><dd>b</dd><dt><a href="/c">c</a><a>d</a></dt><dd>e</dd></dl>`), "")
	if err != nil {
		t.Fatal(err)
	}
	tree := NewTree()
	term := use(&tree.Selector, "dt")
	for _, field := range []string{"i", "xpath=a/@href", "xpath=following-sibling::dd[1]", "u", "b["} {
		use(term, field)
	}
	use(&tree.Selector, "xpath=//dd[2]/preceding-sibling::*")

	var describe func(robust.Labels) map[string]any
	describe = func(labels robust.Labels) map[string]any {
		all := map[string]any{}
		for field, label := range labels {
			parts := []any{}
			for _, n := range label.Nodes {
				parts = append(parts, page.Text(n))
			}
			for _, row := range label.Rows {
				parts = append(parts, describe(row))
			}
			all[field] = parts
		}
		return all
	}
	lesson, _ := tree.Lesson(page)
	want := map[string]any{
		"dt": []any{"a1", "cd",
			map[string]any{"i": []any{"1"}, "xpath=a/@href": []any{}},
			map[string]any{"i": []any{}, "xpath=a/@href": []any{"c"}},
		},
		"xpath=//dd[2]/preceding-sibling::*": []any{"a1", "b", "cd"},
	}
	if diff := cmp.Diff(want, describe(lesson)); diff != "" {
		t.Error(diff)
	}
}
