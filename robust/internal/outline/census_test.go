package outline

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// The census skips the elements that are like one before. The outline looks at each, and so must have the same marks.
func TestTheCensusAgreesWithTheOutline(t *testing.T) {
	markups := []string{"div", `div class="a"`, `div class="a b"`, `span class="b" data-n="1"`, `section id="main"`, `my-box itemprop="c"`, `b class="post-123"`}
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		var draw func(depth int) string
		draw = func(depth int) (markup string) {
			for range random.IntN(depth + 1) {
				start := markups[random.IntN(len(markups))]
				markup += fmt.Sprintf("<%s>text%s</%s>", start, draw(depth-1), strings.Fields(start)[0])
			}
			return markup
		}
		document, _ := html.Parse(strings.NewReader(draw(5)))
		p := NewPage(page.New(read.NewPage(dom.FromHTML(document), "")))
		want := Of(p).MarksOn(0).With(keyOf("body", nil).Within(0))
		if got := CensusOf(p.Source(p.body)).Marks; !slices.Equal(got, want) {
			t.Errorf("seed %d: %d marks, want %d", seed, len(got), len(want))
		}
	}
}
