package locate

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
)

func TestNoAddressIsRuledOutThatResolvesToTheLabel(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	page := read.NewPage(dom.NewBuilder(1).Tree(), "https://shop.test/tea/green")
	pieces := []string{"/a", "../", "b", "Big cup", "7", ".jpg", "?x=", "|", "[1]", "é", " "}
	for range 5000 {
		var value strings.Builder
		for range 1 + r.IntN(5) {
			value.WriteString(pieces[r.IntN(len(pieces))])
		}
		address := page.Resolve(strings.TrimSpace(value.String()))
		if address != "" && !mayBe(value.String(), label{text: read.Fold(address)}, true) {
			t.Fatalf("%q is ruled out, but resolves to %q", value.String(), address)
		}
	}
}
