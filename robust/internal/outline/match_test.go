package outline

import (
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
)

func pageOf(markup string) *Page {
	document, _ := html.Parse(strings.NewReader(markup))
	return NewPage(page.New(read.NewPage(dom.FromHTML(document), "")))
}

func TestAPageWithoutABodyHasNoneOfAnOutline(t *testing.T) {
	index := NewIndex(Of(pageOf(`<h1 class="name">Basil</h1>`)))
	frames := pageOf(`<frameset><frame src="menu.html"></frameset>`)
	for _, match := range []*Match{index.Match(frames), index.Align(frames)} {
		if got := match.Shares(); got != (Shares{}) {
			t.Errorf("got %+v, want no shares", got)
		}
	}
}
