package assign

import (
	"testing"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
)

func TestAColumnIsBlankIfNoElementShowsAnything(t *testing.T) {
	elements, texts := read.Reader{Element: true}, read.Reader{}
	for name, test := range map[string]struct {
		cells  []string // "" for a page without the element
		reader read.Reader
		want   bool
	}{
		"empty form fields":         {[]string{`<input>`, `<input value="">`}, elements, true},
		"a page without the field":  {[]string{`<input>`, ""}, elements, true},
		"one field with a value":    {[]string{`<input>`, `<input value="7">`}, elements, false},
		"pictures":                  {[]string{`<img src="a.png">`, `<img src="b.png">`}, elements, false},
		"texts that look like tags": {[]string{`<code>&lt;a&gt;</code>`, `<code>&lt;b&gt;</code>`}, texts, false},
	} {
		column := &Column{reader: test.reader}
		for _, cell := range test.cells {
			tree, err := dom.Parse([]byte("<body>"+cell), "")
			if err != nil {
				t.Fatal(err)
			}
			body := dom.Root
			for tree.Tag(body) != "body" {
				body++
			}
			var nodes []dom.Node
			if cell != "" {
				nodes = []dom.Node{body + 1}
			}
			column.cells = append(column.cells, test.reader.Read(read.NewPage(tree, ""), nodes))
		}
		if len(column.filled()) == 0 {
			t.Fatalf("%s: nothing was read", name)
		}
		if got := column.isBlank(); got != test.want {
			t.Errorf("%s: blank is %v, of %v", name, got, column.cells)
		}
	}
}
