package page

import (
	"math"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A Survey holds facts about every node, found in two passes over the page.
type Survey struct {
	*dom.Texts
	// Pieces are the text nodes that are not blank.
	Pieces []dom.Node
	// Numbers numbers the words of the page's markup, and Rarity weighs each number from 0 to 1.
	Numbers map[schema.Word]int32
	Rarity  []float32
	// Prose is the size of the text outside links, controls and asides.
	Prose int

	tree   *dom.Tree
	nodes  []facts
	places map[schema.Mark]Peers
	marks  []schema.Mark   // of the pieces
	texts  schema.Marks    // the same as a set, once asked for
	stems  [][]schema.Mark // of the pieces, once asked for
	words  []int32         // the numbers of every node's words

	headline dom.Node // the first h1 outside links and asides, or else the last
	titles   string   // what the page calls itself in its metadata, folded
	slug     read.TermSet
}

type facts struct {
	top, bottom dom.Node // the outermost and the innermost element with just its text
	piece       int32    // the number of pieces before it
	words       int32    // where its words start
	weight      float32  // the sum of their rarities
	heading     dom.Node // the last one before it
	place       schema.Mark
	inherited   schema.Traits
}

// Peers are the elements that stand in one place.
type Peers struct {
	First dom.Node
	Count int32
}

// Survey returns the page's survey.
func (p *Page) Survey() *Survey {
	if p.survey == nil {
		p.survey = newSurvey(p)
	}
	return p.survey
}

func newSurvey(p *Page) *Survey {
	s := &Survey{
		Texts: p.Texts(), tree: p.Tree, headline: dom.None, slug: read.NewTermSet(Slug(p.URL)),
		nodes: make([]facts, p.Len()+1),
		// These sizes are guesses, which spare most pages any growing.
		Pieces: make([]dom.Node, 0, p.Len()/3), marks: make([]schema.Mark, 0, p.Len()/3),
		Numbers: make(map[schema.Word]int32, 512), words: make([]int32, 0, 2*p.Len()),
		places: make(map[schema.Mark]Peers, p.Len()/4),
	}
	s.nodes[dom.Root].heading = dom.None
	heading := dom.None
	var words []schema.Word
	for n := dom.Node(1); int(n) < p.Len(); n++ {
		f, parent, text := &s.nodes[n], p.Parent(n), s.Of(n)
		*f = facts{top: n, bottom: n, piece: int32(len(s.Pieces)), words: int32(len(s.words)), heading: heading,
			place: p.Place(n), inherited: s.nodes[parent].inherited}
		if text != "" && len(text) == len(s.Of(parent)) && !isFrame(p.Tag(parent)) {
			f.top = s.nodes[parent].top
		}
		if p.Kind(n) == dom.Text {
			s.addPiece(n, text)
			continue
		}
		f.inherited = p.inherit(f.inherited, n)
		words = schema.AppendNodeWords(words[:0], p.Tree, n)
		s.addElement(n, words)
		if read.IsHeading(p.Tag(n)) && text != "" {
			heading = n
		}
	}
	s.nodes[p.Len()] = facts{piece: int32(len(s.Pieces)), words: int32(len(s.words))}
	s.finish()
	return s
}

func (s *Survey) addPiece(n dom.Node, text string) {
	if text == "" {
		return
	}
	s.Pieces = append(s.Pieces, n)
	s.marks = append(s.marks, schema.TextMark(text))
	if s.nodes[n].inherited&(schema.Link|schema.Aside|schema.Control) == 0 {
		s.Prose += len(text)
	}
}

func (s *Survey) addElement(n dom.Node, words []schema.Word) {
	peers := s.places[s.nodes[n].place]
	if peers.Count == 0 {
		peers.First = n
	}
	peers.Count++
	s.places[s.nodes[n].place] = peers
	for _, w := range words {
		number, ok := s.Numbers[w]
		if !ok {
			number = int32(len(s.Rarity))
			s.Numbers[w] = number
			s.Rarity = append(s.Rarity, 0)
		}
		s.words = append(s.words, number)
		s.Rarity[number] += float32(1 / float64(peers.Count)) // a word counts little again in a repeated place
	}
	switch s.tree.Tag(n) {
	case "h1":
		if s.Of(n) != "" && (s.headline == dom.None || s.nodes[s.headline].inherited&(schema.Link|schema.Aside) != 0) {
			s.headline = n
		}
	case "title":
		s.addTitle(s.Of(n))
	case "meta":
		if property, _ := s.tree.Attr(n, "property"); property == "og:title" {
			content, _ := s.tree.Attr(n, "content")
			s.addTitle(content)
		}
	}
}

func (s *Survey) addTitle(text string) {
	const maxBytes = 600 // drawings have titles too, and a page may have thousands
	if len(s.titles) < maxBytes {
		s.titles += strings.ToLower(read.Fold(text)) + "\n"
	}
}

// finish turns the words' counts into rarities, and tells each node the innermost element with its text.
func (s *Survey) finish() {
	s.stems = make([][]schema.Mark, len(s.Pieces))
	for i, count := range s.Rarity {
		s.Rarity[i] = float32(1 / math.Sqrt(float64(count)))
	}
	for n := dom.Node(s.tree.Len() - 1); n > dom.Root; n-- {
		f, parent := &s.nodes[n], s.tree.Parent(n)
		numbers, _ := s.Words(n)
		for _, number := range numbers {
			f.weight += s.Rarity[number]
		}
		switch {
		case f.top == n:
		case s.tree.Kind(n) == dom.Text:
			f.bottom = parent
		default:
			s.nodes[parent].bottom = f.bottom
		}
	}
}

// Top returns the outermost element that has just the text of n.
func (s *Survey) Top(n dom.Node) dom.Node { return s.nodes[n].top }

// Bottom returns the innermost one.
func (s *Survey) Bottom(n dom.Node) dom.Node { return s.nodes[n].bottom }

// Inherited returns the traits that the text of n has from the elements around it.
func (s *Survey) Inherited(n dom.Node) schema.Traits { return s.nodes[s.nodes[n].bottom].inherited }

// Peers returns the elements that stand in the place of n.
func (s *Survey) Peers(n dom.Node) Peers { return s.places[s.nodes[n].place] }

// Marks returns the marks of all the pieces.
func (s *Survey) Marks() schema.Marks {
	if s.texts == nil {
		s.texts = schema.Marks(s.marks).With()
	}
	return s.texts
}

// Words returns the numbers of the words that name n, and the sum of their rarities.
func (s *Survey) Words(n dom.Node) (numbers []int32, weight float32) {
	return s.words[s.nodes[n].words:s.nodes[n+1].words], s.nodes[n].weight
}

// PiecesIn returns the range of the pieces that lie in n.
func (s *Survey) PiecesIn(n dom.Node) (from, to int) {
	return int(s.nodes[n].piece), int(s.nodes[s.tree.End(n)].piece)
}

// Mark returns the mark of a piece, or 0 beyond either end of the page.
func (s *Survey) Mark(piece int) schema.Mark {
	if piece < 0 || piece >= len(s.marks) {
		return 0
	}
	return s.marks[piece]
}

// Heading returns the text of the last heading before n, unless n is part of it.
func (s *Survey) Heading(n dom.Node) string {
	if h := s.nodes[n].heading; h != dom.None && !s.tree.Contains(h, n) {
		return s.Of(h)
	}
	return ""
}

// Depth returns how far down the page's text n stands, and its signed logarithmic distance from the headline.
func (s *Survey) Depth(n dom.Node) (depth, offset float64) {
	piece := float64(s.nodes[n].piece)
	if s.headline != dom.None {
		d := piece - float64(s.nodes[s.headline].piece)
		offset = math.Copysign(math.Log1p(math.Abs(d)), d)
	}
	return piece / float64(max(1, len(s.Pieces))), offset
}

// TellingTag returns the tag that says most among those of the elements with n's text.
func (s *Survey) TellingTag(n dom.Node) string {
	best := s.tree.Tag(s.Bottom(n))
	for at := s.Bottom(n); at >= s.Top(n); at = s.tree.Parent(at) {
		if read.IsHeading(best) || slices.Contains([]string{"li", "p", "td"}, best) {
			break
		}
		if tag := s.tree.Tag(at); tag != "div" && tag != "span" && tag != "" {
			best = tag
		}
	}
	return best
}

func isFrame(tag string) bool { return tag == "" || tag == "html" || tag == "head" || tag == "body" }

// Slug returns the part of an address that names its item: the last of its path, and its query.
func Slug(address string) string {
	address, _, _ = strings.Cut(address, "#")
	path, query, _ := strings.Cut(address, "?")
	path = strings.TrimSuffix(strings.TrimSuffix(path, "/"), ".html")
	return strings.TrimSuffix(path[strings.LastIndexByte(path, '/')+1:]+"?"+query, "?")
}
