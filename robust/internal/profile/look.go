package profile

import (
	"math"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/secret"
)

// Bounds on what a look keeps.
const (
	maxOwnWords    = 12
	maxAroundWords = 24
	maxNear        = 12
)

// A shown is one copy in one scope.
type shown struct {
	on    *page.Page
	scope expr.Scope
	page.Copy
}

// look describes the numbered copy.
func (b *builder) look(number int, shape *schema.Shape) schema.Look {
	var look schema.Look
	var firsts []shown // what the copy's best wrapper selects in each scope
	for _, s := range b.sightings {
		for i, r := range s.Copies[number] {
			if len(r.Nodes) == 0 {
				continue
			}
			if !b.many {
				r.Nodes = r.Nodes[:1]
			}
			c := shown{s.Page, s.Scope, s.Page.NewCopy(r.Reader, r.Nodes)}
			c.Texts = s.Texts
			if look.Channel == "" {
				look = describe(c)
			}
			mark(&look, c)
			if i == 0 && c.Channel.InPage() {
				firsts = append(firsts, c)
				if c.on.IsStruck(c.Typical(), c.Reader) {
					look.Traits |= schema.Struck // as a list price is in a sale
				}
				if first, last := c.Ends(); b.many && c.scope.Node == dom.Root && (c.on.Aside(first) || c.on.Aside(last)) {
					look.Traits |= schema.Aside // or the list would be refused on its own example
				}
			}
		}
	}
	if len(firsts) > 0 {
		b.addSetting(&look, firsts, shape)
	}
	return look
}

// describe returns the look of a copy, but for its marks and its setting.
func describe(c shown) schema.Look {
	p, s, n := c.on, c.on.Survey(), c.Typical()
	look := schema.Look{Channel: c.Channel, Tag: s.TellingTag(n), Traits: p.Traits(&c.Copy)}
	if c.Channel == schema.Data {
		look.Words = schema.JoinWords(schema.WordsOf(c.Reader.JSON.Keys), maxOwnWords)
		look.Around = schema.JoinWords(schema.WordsOf(c.Reader.JSON.Type), maxOwnWords)
		return look
	}
	var own, around []schema.Word
	var tags []string
	for at := s.Bottom(n); at >= s.Top(n); at = p.Parent(at) {
		own = appendPublicWords(own, p, at)
	}
	for _, at := range p.Around(n) {
		around = appendPublicWords(around, p, at)
		tags = append(tags, p.Tag(at))
	}
	look.Words = schema.JoinWords(own, maxOwnWords)
	look.Around = schema.JoinWords(around, maxAroundWords)
	look.Path = strings.Join(tags, " ")
	depth, offset := s.Depth(c.Nodes[0])
	from, to := s.PiecesIn(n)
	look.Depth, look.Offset = schema.Round(depth), schema.Round(offset)
	look.Pieces = schema.Round(math.Log1p(float64(to - from)))
	return look
}

// appendPublicWords leaves out those of an element's attributes that may be the visitor's.
func appendPublicWords(words []schema.Word, p *page.Page, n dom.Node) []schema.Word {
	const longestData = 100 // bytes; a longer value gives no words anyway
	var private []schema.Word
	for _, a := range p.Attrs(n) {
		isData := strings.HasPrefix(a.Key, "data-") && len(a.Val) < longestData
		isKey := isData && (secret.IsName(a.Key) || secret.IsOpaque(a.Val))
		mayBeMailbox := a.Key != "class" && strings.Contains(a.Val, "@")
		if isKey || (isData || mayBeMailbox) && p.Private(a.Val) {
			private = schema.AppendWords(private, a.Val)
		}
	}
	return slices.DeleteFunc(schema.AppendNodeWords(words, p.Tree, n), func(w schema.Word) bool { return slices.Contains(private, w) })
}

// mark adds the marks of one more copy.
func mark(look *schema.Look, c shown) {
	p, s := c.on, c.on.Survey()
	if c.Channel == schema.Data {
		add(&look.Places, p.PlaceOf(&c.Copy))
		return
	}
	for _, n := range c.Nodes {
		add(&look.Places, p.Place(n))
	}
	if !c.Channel.InPage() {
		return
	}
	first, last := c.Ends()
	from, _ := s.PiecesIn(first)
	_, to := s.PiecesIn(last)
	add(&look.Home, p.Place(p.Parent(s.Top(first))))
	add(&look.Before, s.Mark(from-1))
	add(&look.After, s.Mark(to))
	if heading := s.Heading(first); heading != "" {
		add(&look.Heading, schema.TextMark(heading))
	}
	if look.Near == nil {
		look.Near = near(p, first, last).With()
	}
}

// near marks the elements closest to the nodes from first to last, working outwards
// until it has enough, but not beyond the page's main part once it has any.
func near(p *page.Page, first, last dom.Node) (marks schema.Marks) {
	s := p.Survey()
	from, to := s.Top(first), p.End(s.Top(last))
	own := p.Place(first)
	add := func(n dom.Node) {
		isOther := p.Kind(n) == dom.Element && !p.Unseen(n) && p.Place(n) != own
		if isOther && len(marks) < maxNear && !slices.Contains(marks, p.Place(n)) {
			marks = append(marks, p.Place(n))
		}
	}
	for up := p.Parent(from); up > dom.Root && len(marks) < maxNear/3; up = p.Parent(up) {
		add(up)
		for d := dom.Node(1); len(marks) < maxNear && (from-d > up || to+d <= p.End(up)); d++ {
			if from-d > up {
				add(from - d)
			}
			if to+d <= p.End(up) {
				add(to + d - 1)
			}
		}
		from, to = up, max(to, p.End(up))
		if p.Tag(up) == "main" || p.Tag(p.Parent(up)) == "body" {
			break
		}
	}
	return marks
}
