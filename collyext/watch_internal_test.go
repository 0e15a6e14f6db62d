package collyext

import (
	"strings"
	"testing"

	"github.com/gocolly/colly/v2"
	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/dom"
)

func TestAPageThatCollyDidNotDecodeKeepsItsNodes(t *testing.T) {
	for _, body := range []string{"\ufeff<p>a", "<meta charset=latin1><p>caf\xe9", "<meta charset=iso-2022-jp><p>\x1b$BF|\x1b(B"} {
		document, err := html.Parse(strings.NewReader(body))
		if err != nil {
			t.Fatal(err)
		}
		page, err := asParsed(&colly.Response{Body: []byte(body)}, document, 0)
		if err != nil || page.Tree.Source(dom.Root) != document {
			t.Errorf("%q was parsed again, or not read: %v", body, err)
		}
	}
}
