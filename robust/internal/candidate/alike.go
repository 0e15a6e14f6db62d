package candidate

import (
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
)

const (
	// sameWords is the overlap from which two lists are one.
	sameWords = 0.87
	// sameRows is the share of rows that must pair off, for two sets of rows to be one.
	sameRows = 0.7
)

// Alike reports whether two candidates are the same thing cut differently: a title with and without
// its site's name, two sizes of a picture, a list with and without its headings. Two sets of rows
// are alike if most of them pair off, or if b is a good part of a: the cells will show which of the other rows are records.
func (s *Search) Alike(a, b *Candidate) bool {
	switch {
	case a == b:
		return true
	case s.HasCells():
		aboutAsMany := 4*min(len(a.Items), len(b.Items)) >= 3*max(len(a.Items), len(b.Items))
		isPartOfIt := len(b.Items) <= len(a.Items) && len(a.Items) <= 3*len(b.Items)
		return s.pairedShare(a, b) >= sameRows && (isPartOfIt || aboutAsMany && s.pairedShare(b, a) >= sameRows)
	case s.InRows() && s.Single():
		return s.agreement(a, b) >= sameWords
	case len(a.Items) > 1 || len(b.Items) > 1:
		lacksValue := len(a.Items) != len(b.Items) && s.Profile.Shape.IsNumber()
		aboutAsLong := a.size() < 2*b.size() && b.size() < 2*a.size()
		return !lacksValue && aboutAsLong && a.words().Overlap(b.words()) >= sameWords
	}
	return recut(a.Items[0].Text, b.Items[0].Text)
}

// pairedShare returns the share of b's rows that each lie in a row of a, or hold just one.
func (s *Search) pairedShare(a, b *Candidate) float64 {
	return read.Share(read.Sample(b.Items, 2*triedRows), func(row read.Item) bool {
		i, same := ItemFrom(a.Items, row.Node)
		holds := func(i int) bool { return i < len(a.Items) && s.Page.Contains(row.Node, a.Items[i].Node) }
		holdsOne := holds(i) && !holds(i+1)
		liesInOne := i > 0 && s.Page.Contains(a.Items[i-1].Node, row.Node)
		return same || holdsOne || liesInOne
	})
}

// agreement returns the share of b's cells that a has too, in the same rows.
func (s *Search) agreement(a, b *Candidate) float64 {
	return read.Share(read.Sample(b.Items, 2*triedRows), func(item read.Item) bool {
		row := s.ScopeAround(item.Node)
		i, _ := ItemFrom(a.Items, row.Node)
		hasCell := i < len(a.Items) && row.Holds(a.Items[i].Node)
		return hasCell && (a.Items[i].Text == item.Text || recut(a.Items[i].Text, item.Text))
	})
}

// ItemFrom returns the number of the first item at n or after it, and whether it is at n.
func ItemFrom(items []read.Item, n dom.Node) (int, bool) {
	return slices.BinarySearchFunc(items, n, func(item read.Item, n dom.Node) int { return int(item.Node - n) })
}

// recut reports whether two texts are one picture in two sizes, or one is most of the other.
func recut(x, y string) bool {
	const shortestName, shortestText = 8, 6 // shorter ones agree by chance
	if read.IsAddress(x) {
		return len(pictureName(x)) >= shortestName && pictureName(x) == pictureName(y)
	}
	x, y = strings.ToLower(read.Fold(x)), strings.ToLower(read.Fold(y))
	if len(x) > len(y) {
		x, y = y, x
	}
	isMost := 2*len(x) >= len(y) && strings.Contains(y, x)
	return isMost && len(x) >= shortestText && read.HasLetter(x)
}

// words returns those of a candidate's first items.
func (c *Candidate) words() read.TermSet {
	const enough = 100
	if c.terms == nil {
		c.terms = read.NewTermSet(read.Texts(c.Items[:min(len(c.Items), enough)])...)
	}
	return c.terms
}

func (c *Candidate) size() (bytes int) {
	for _, item := range c.Items {
		bytes += len(item.Text)
	}
	return bytes
}

// pictureName returns a file's name without its type, and without a size such as "-300x200".
func pictureName(address string) string {
	address, _, _ = strings.Cut(address, "?")
	name := address[strings.LastIndexByte(address, '/')+1:]
	name = name[:max(0, strings.LastIndexByte(name, '.'))]
	if i := strings.LastIndexByte(name, '-'); i > 0 && strings.Trim(name[i+1:], "0123456789") == "x" {
		return name[:i]
	}
	return name
}
