package judge

import (
	"math"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// A Page is a page being judged, by one goroutine. The checks of a primary look at a few
// nodes only; the whole page is surveyed the first time that something fails them.
type Page struct {
	*read.Page
	survey *survey
	tables map[dom.Node]*table
	groups []group
	leaves []spot
}

// NewPage returns p ready to be judged or described.
func NewPage(p *read.Page) *Page { return &Page{Page: p} }

// A survey holds what the hearing needs of every node.
type survey struct {
	*dom.Texts
	nodes  []facts
	places []Mark
	count  map[Mark]placeCount
	// pieces are the text nodes that are not blank, and marks their marks.
	pieces []dom.Node
	marks  []Mark
	// words holds the numbers of every node's words, and weights each number's rarity.
	words   []int32
	numbers map[word]int32
	weights []float32

	headline dom.Node // the first h1
	titles   string   // what the page calls itself in its metadata, folded
	slug     map[string]bool
	prose    int
}

type facts struct {
	// top and bottom are the outermost and innermost elements that have the node's text.
	top, bottom dom.Node
	piece       int32 // the number of pieces before it
	words       int32 // where its words start
	weight      float32
	heading     dom.Node // the last one before it
	signature   hash
	inherited   Traits
}

type placeCount struct {
	first, last dom.Node
	n           int32
}

func (p *Page) surveyed() *survey {
	if p.survey != nil {
		return p.survey
	}
	s := &survey{Texts: p.Texts(), nodes: make([]facts, p.Len()+1), places: make([]Mark, p.Len()),
		count: make(map[Mark]placeCount, p.Len()/4), numbers: make(map[word]int32, 512), words: make([]int32, 0, 2*p.Len()),
		pieces: make([]dom.Node, 0, p.Len()/3), marks: make([]Mark, 0, p.Len()/3), headline: dom.None, slug: termSet(slugOf(p.URL))}
	s.nodes[dom.Root] = facts{signature: signature(p.Page, dom.Root), heading: dom.None}
	heading := dom.None
	var scratch []word
	for n := dom.Node(1); int(n) < p.Len(); n++ {
		f, parent := &s.nodes[n], p.Parent(n)
		*f = facts{top: n, bottom: n, piece: int32(len(s.pieces)), words: int32(len(s.words)), heading: heading,
			signature: signature(p.Page, n), inherited: s.nodes[parent].inherited}
		above := fresh
		if parent != dom.Root {
			above = s.nodes[p.Parent(parent)].signature
		}
		s.places[n] = markPlace(f.signature, s.nodes[parent].signature, above)
		text := s.Of(n)
		if text != "" && len(text) == len(s.Of(parent)) && !isFrame(p.Tag(parent)) {
			f.top = s.nodes[parent].top
		}
		if p.Kind(n) == dom.Text {
			s.addPiece(n, text)
			continue
		}
		f.inherited = p.inherit(f.inherited, n)
		scratch = p.appendNodeWords(scratch[:0], n)
		s.addElement(p, n, scratch)
		if read.IsHeading(p.Tag(n)) && text != "" {
			heading = n
		}
	}
	s.nodes[p.Len()] = facts{piece: int32(len(s.pieces)), words: int32(len(s.words))}
	s.finish(p)
	p.survey = s
	return s
}

func (s *survey) addPiece(n dom.Node, text string) {
	if text == "" {
		return
	}
	s.pieces, s.marks = append(s.pieces, n), append(s.marks, textMark(text))
	if s.nodes[n].inherited&(link|aside|control) == 0 {
		s.prose += len(text)
	}
}

func (s *survey) addElement(p *Page, n dom.Node, words []word) {
	c := s.count[s.places[n]]
	if c.n++; c.n == 1 {
		c.first = n
	}
	c.last = n
	s.count[s.places[n]] = c
	for _, w := range words {
		number, ok := s.numbers[w]
		if !ok {
			number, s.numbers[w] = int32(len(s.weights)), int32(len(s.weights))
			s.weights = append(s.weights, 0)
		}
		s.words = append(s.words, number)
		s.weights[number] += float32(1 / float64(c.n)) // a word counts little again in a repeated place
	}
	switch p.Tag(n) {
	case "h1":
		if s.Of(n) != "" && (s.headline == dom.None || s.nodes[s.headline].inherited&(link|aside) != 0) {
			s.headline = n
		}
	case "title":
		s.addTitle(s.Of(n))
	case "meta":
		if property, _ := p.Attr(n, "property"); property == "og:title" {
			content, _ := p.Attr(n, "content")
			s.addTitle(content)
		}
	}
}

func (s *survey) addTitle(text string) {
	if len(s.titles) < maxTitleBytes { // drawings have titles too, and a page may have thousands
		s.titles += strings.ToLower(read.Fold(text)) + "\n"
	}
}

const maxTitleBytes = 600

// finish turns the words' counts into rarities, and passes each chain's innermost element up.
func (s *survey) finish(p *Page) {
	for i, count := range s.weights {
		s.weights[i] = float32(1 / math.Sqrt(float64(count)))
	}
	for n := dom.Node(p.Len() - 1); n > dom.Root; n-- {
		f, parent := &s.nodes[n], p.Parent(n)
		for _, number := range s.wordsAt(n) {
			f.weight += s.weights[number]
		}
		switch {
		case f.top == n:
		case p.Kind(n) == dom.Text:
			f.bottom = parent
		default:
			s.nodes[parent].bottom = f.bottom
		}
	}
}

func (s *survey) wordsAt(n dom.Node) []int32 { return s.words[s.nodes[n].words:s.nodes[n+1].words] }

// piecesIn returns the range of pieces that lie in n.
func (p *Page) piecesIn(n dom.Node) (from, to int) {
	return int(p.survey.nodes[n].piece), int(p.survey.nodes[p.End(n)].piece)
}

// markAt returns the mark of a piece, or 0 beyond either end of the page.
func (s *survey) markAt(piece int) Mark {
	if piece < 0 || piece >= len(s.marks) {
		return 0
	}
	return s.marks[piece]
}

// depth returns how far down the page's text n stands, and its signed logarithmic distance from the headline.
func (s *survey) depth(n dom.Node) (depth, offset float64) {
	piece := float64(s.nodes[n].piece)
	if s.headline != dom.None {
		d := piece - float64(s.nodes[s.headline].piece)
		offset = math.Copysign(math.Log1p(math.Abs(d)), d)
	}
	return piece / float64(max(1, len(s.pieces))), offset
}

func isFrame(tag string) bool { return tag == "" || tag == "html" || tag == "head" || tag == "body" }

// slugOf returns the part of an address that names its item: the last of its path, and its query.
func slugOf(address string) string {
	address, _, _ = strings.Cut(address, "#")
	path, query, _ := strings.Cut(address, "?")
	path = strings.TrimSuffix(strings.TrimSuffix(path, "/"), ".html")
	return strings.TrimSuffix(path[strings.LastIndexByte(path, '/')+1:]+"?"+query, "?")
}
