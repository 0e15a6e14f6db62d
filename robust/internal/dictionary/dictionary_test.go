package dictionary

import (
	"strings"
	"testing"

	"golang.org/x/net/html"
)

func swap(is, was string, support int) Entry {
	return Entry{Renaming: Renaming{Is: is, Was: Loss{Name: "class=" + was}}, Support: support, OneToOne: true}
}

func never(string) bool { return false }

func TestLaterVotesCorrectAnEntry(t *testing.T) {
	d := Dictionary{}.With(Dictionary{swap(".a", "price", 90), swap(".b", "name", 90)})
	d = d.With(Dictionary{swap(".a", "price", -20), swap(".c", "price", 80)})
	if used := d.InUse(never); !used.SaysTheSame(Dictionary{swap(".c", "price", 0), swap(".b", "name", 0)}) {
		t.Errorf("in use: %+v", used)
	}
	if used := d.InUse(func(name string) bool { return name == "class=price" }); len(used) != 1 {
		t.Errorf("a name that has not stopped is in use: %+v", used)
	}
}

func TestEditsAreMadeAndTakenBack(t *testing.T) {
	const page = `<html><head></head><body><div class="w"><b class="a" data-to="1" id="new"><img src="own.png" data-src="big.png"/></b><i></i></div></body></html>`
	var d Dictionary
	for _, r := range []Renaming{
		{Is: ".a", Was: Loss{Name: "class=price"}}, {Is: ".a", Was: Loss{Name: "id=old"}}, {Is: ".a", Was: Loss{Name: "id=older"}},
		{Is: "b.a", Was: Loss{Tag: "span"}}, {Is: ".a", Was: Loss{Attribute: "data-from", From: "data-to"}},
		{Is: "div.w", Was: Loss{Wrapper: true}}, {Is: "b > img", Was: Loss{Attribute: "src", From: "data-src"}},
	} {
		d = append(d, Entry{Renaming: r})
	}
	document, _ := html.Parse(strings.NewReader(page))
	want := func(body string) {
		t.Helper()
		var got strings.Builder
		if err := html.Render(&got, document); err != nil || !strings.Contains(got.String(), body) {
			t.Errorf("got %s, want %s", &got, body)
		}
	}
	edits := NewIndex(d).Edits(document, never)
	undo := Apply(edits)
	want(`<body><span class="a price" data-to="1" id="old" data-from="1"><img src="own.png" data-src="big.png"/></span><i></i></body>`)
	undo()
	want(page)
	for i, e := range edits {
		edits[i] = e.Additions()
	}
	Apply(edits)
	want(`<div class="w"><b class="a price" data-to="1" id="new" data-from="1">`)
}

func TestPatienceFollowsWhatIsKnown(t *testing.T) {
	for _, test := range []struct{ had, of, want int }{{1, 1, 13}, {6, 6, 3}, {100, 100, 3}, {10, 12, 4}} {
		if got := patience(test.had, test.of, plainChance); got != test.want {
			t.Errorf("after %d of %d pages: %d, want %d", test.had, test.of, got, test.want)
		}
	}
}
