package adopt

import (
	"slices"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

// Usurpers are selectors for the elements that have stood in the place of others and said that they are
// something else, as a column "Draws" does in that of "Losses". Wrappers go by looks, and may take them.
type Usurpers []string

// Has reports whether n is one.
func (u Usurpers) Has(n *html.Node) bool {
	return slices.ContainsFunc(u, func(text string) bool {
		selector, err := cascadia.Parse(text)
		return err == nil && selector.Match(n)
	})
}
