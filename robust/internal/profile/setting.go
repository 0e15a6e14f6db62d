package profile

import (
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/setting"
)

// addSetting notes what stood around most of the copies, which is the site's and not an item's.
func (b *builder) addSetting(look *schema.Look, copies []shown, shape *schema.Shape) {
	var positions, before, after [][]schema.Mark
	var values []setting.Value
	for _, c := range copies {
		first, last := c.Ends()
		fromFirst, fromLast := c.on.Survey().Positions(c.Nodes[0], c.scope)
		positions = append(positions, append(fromFirst, fromLast...))
		before = append(before, b.stems(c, first, page.Before, len(copies)))
		after = append(after, b.stems(c, last, page.After, len(copies)))

		v := setting.Value{Page: c.on, Scope: c.scope, Reader: c.Reader, Items: c.Reader.Read(c.on.Page, c.Nodes)}
		values = append(values, v)
		if b.many {
			look.Peered = look.Peered || len(c.on.InPlaces(schema.Marks{c.on.Place(c.Typical())}, c.scope)) > len(c.Nodes)
		} else {
			look.Peered = look.Peered || len(setting.Peers(v, look)) > 0
		}
	}
	look.Position, look.StemsBefore, look.StemsAfter = common(positions), common(before), common(after)
	look.Column, look.Label = b.column(copies), b.label(copies, look)

	isNumber := shape.IsNumber() && shape.IsShort() || shape.Patterned() && look.Peered
	form := setting.Form{Many: b.many, Number: isNumber, Short: shape.IsShort()}
	look.Setting = setting.Learn(values, look, form, b.isValue)
	for _, text := range []*string{&look.Label, &look.Column} {
		if copies[0].on.Private(*text) {
			*text = ""
		}
	}
}

// stems returns those next to a copy, unless they are another field's value on the only example.
func (b *builder) stems(c shown, n dom.Node, side page.Side, examples int) []schema.Mark {
	if next := c.on.NextText(n, side); examples == 1 && next != dom.None && b.isValue(c.on.Data(next)) {
		return nil
	}
	return c.on.Stems(n, c.Reader, side)
}

// column returns the heading that the copies share.
func (b *builder) column(copies []shown) string {
	first, _ := copies[0].on.ColumnHeading(copies[0].Nodes[0])
	isNumber := read.HasDigit(first.Text) && !read.Wordy(first.Text)
	if first.Text == page.Spanning || isNumber || b.isValue(first.Text) {
		return ""
	}
	for _, c := range copies {
		for i, n := range c.Nodes {
			heading, _ := c.on.ColumnHeading(n)
			if !page.SameLabel(heading.Text, first.Text) && (i == 0 || heading.Text != "") {
				return ""
			}
		}
	}
	return first.Text
}

// label returns the label that the copies share, if it can be trusted to name the value.
func (b *builder) label(copies []shown, look *schema.Look) string {
	c := copies[0]
	l := c.on.Label(c.Nodes[0], c.Reader)
	differs := func(other shown) bool {
		return !page.SameLabel(l.Text, other.on.Label(other.Nodes[0], other.Reader).Text)
	}
	if l.Text == "" || slices.ContainsFunc(copies, differs) {
		return ""
	}
	several := len(copies) > 1
	isOwn := l.Node == c.Nodes[0]
	var trusted bool
	switch {
	case isOwn && c.on.IsLink(l.Node, c.Reader):
		trusted = several || l.Bond == page.Marked || turnsPage(c)
	case !read.HasLetter(l.Text), !several && b.isValue(l.Text):
	case !isOwn && (c.on.Hides(l.Node) || read.HoldsValue(c.on.Tree, l.Node, l.Text)):
	case b.many: // what stands before a list is seldom its label
		heading, _ := c.on.ColumnHeading(c.Nodes[0])
		isHeading := read.IsHeading(c.on.Tag(l.Node)) && l.Bond != page.Apart
		mayVary := !several && read.HasDigit(l.Text)
		trusted = heading.Text == "" && (l.Bond == page.Marked || isHeading) && !mayVary
	case several:
		trusted = l.Bond != page.Apart || look.Peered && standsAmongPeers(c, l.Node)
	default:
		trusted = read.Wordy(l.Text) && (l.Bond == page.Marked || l.Bond == page.Paired && look.Peered)
	}
	if !trusted {
		return ""
	}
	return l.Text
}

// standsAmongPeers reports whether a label lies in the smallest block that holds a copy and one of its peers.
// A text before that block comes before whichever of them is first.
func standsAmongPeers(c shown, label dom.Node) bool {
	own := c.Nodes[0]
	peers := c.on.InPlaces(schema.Marks{c.on.Place(own)}, c.scope)
	block := c.on.Parent(own)
	holdsPeer := func(n dom.Node) bool { return n != own && c.on.Contains(block, n) }
	for block > c.scope.Node && !slices.ContainsFunc(peers, holdsPeer) {
		block = c.on.Parent(block)
	}
	return block < c.scope.Node || c.on.Contains(block, label)
}

// turnsPage reports whether a link leads to its own page's address with another number. Its words then say
// which way it leads, and are the same on every page, as those of a link to an author or a product are not.
func turnsPage(c shown) bool {
	withoutNumbers := strings.NewReplacer("0", "", "1", "", "2", "", "3", "", "4", "", "5", "", "6", "", "7", "", "8", "", "9", "").Replace
	href, _ := c.on.Attr(c.Nodes[0], "href")
	from, to := strings.TrimSuffix(withoutNumbers(c.on.URL), ".html"), withoutNumbers(c.on.Resolve(href))
	const longestAddition = len("/page-.html") + len("?offset=")
	return c.scope.Node == dom.Root && read.HasDigit(href) && strings.HasPrefix(to, from) && len(to)-len(from) <= longestAddition
}
