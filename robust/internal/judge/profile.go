package judge

import (
	"math"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// A Sighting is a field in one scope of an example.
type Sighting struct {
	Page *Page
	// Texts is the value, or its items; empty where the field is absent.
	Texts []string
	// Copies holds what each wrapper selects there, by the number of its copy less one.
	Copies [][]Reading
}

// A Reading is what one wrapper selects.
type Reading struct {
	Reader read.Reader
	Nodes  []dom.Node
}

// Bounds on what a profile keeps.
const (
	maxOwnWords    = 12
	maxAroundWords = 24
	aroundLevels   = 5
	maxNear        = 12
	maxMarks       = 64
	seenExamples   = 5
	seenItems      = 8
	seenRunes      = 240
)

// NewProfile describes a field from its sightings, the first of which has a value.
// isValue reports whether a text is the value of some field, and so no label.
func NewProfile(sightings []Sighting, many bool, isValue func(string) bool) Profile {
	var p Profile
	var texts []string
	var counts float64
	p.Optional = slices.ContainsFunc(sightings, func(s Sighting) bool { return len(s.Texts) == 0 })
	sightings = slices.DeleteFunc(slices.Clone(sightings), func(s Sighting) bool { return len(s.Texts) == 0 })
	for _, s := range sightings {
		texts, counts = append(texts, s.Texts...), counts+math.Log(float64(len(s.Texts)))
		p.remember(s)
	}
	p.Shape = shapeOf(texts)
	p.Shape.Count = counts / float64(len(sightings))
	p.Shape.round()
	for _, text := range texts[:min(len(texts), maxMarks)] {
		p.Values = p.Values.with(textMark(text))
	}
	for number := range sightings[0].Copies {
		look := newLook(sightings, number, many, isValue)
		if p.Looks = append(p.Looks, look); number == 0 {
			p.Traits = look.Traits
		}
		p.Traits = p.Traits.join(look.Traits)
	}
	return p
}

func (p *Profile) remember(s Sighting) {
	address := PublicURL(s.Page.URL)
	if len(p.Seen) == seenExamples {
		return
	}
	seen := Seen{URL: address, Clipped: len(s.Texts) > seenItems}
	for _, text := range s.Texts[:min(len(s.Texts), seenItems)] {
		clipped := read.Clip(text, seenRunes)
		seen.Texts, seen.Clipped = append(seen.Texts, clipped), seen.Clipped || clipped != text
	}
	p.Seen = append(p.Seen, seen)
}

// PublicURL returns an address without its user name and password.
func PublicURL(address string) string {
	scheme, rest, ok := strings.Cut(address, "//")
	host, _, _ := strings.Cut(rest, "/")
	if at := strings.LastIndexByte(host, '@'); ok && at >= 0 {
		return scheme + "//" + rest[at+1:]
	}
	return address
}

func newLook(sightings []Sighting, number int, many bool, isValue func(string) bool) Look {
	var look Look
	var labels []label
	isLink := false
	var columns []string
	for i, sighting := range sightings {
		p := sighting.Page
		p.surveyed()
		for j, r := range sighting.Copies[number] {
			if len(r.Nodes) == 0 {
				continue
			}
			if !many {
				r.Nodes = r.Nodes[:1]
			}
			sp := p.newSpot(r.Reader, r.Nodes)
			sp.texts = sighting.Texts
			if i == 0 && j == 0 {
				look, isLink = p.describe(&sp), p.isLink(r.Nodes[0], r.Reader)
			}
			look.mark(p, &sp)
			if j == 0 && sp.channel.inPage() {
				labels, columns = append(labels, p.label(r.Nodes[0], r.Reader)), append(columns, p.column(r.Nodes[0]))
			}
		}
	}
	if len(labels) == 0 {
		return look
	}
	if first := columns[0]; first != spanning && read.Wordy(first) && !slices.ContainsFunc(columns, func(c string) bool { return !sameLabel(first, c) }) {
		look.Column = first
	}
	first := labels[0]
	constant := !slices.ContainsFunc(labels, func(l label) bool { return !sameLabel(first.text, l.text) })
	evident := len(labels) > 1 || isLink && first.marked || read.Wordy(first.text) && (first.marked || first.paired && look.Traits&peered != 0)
	if many { // what stands before a list is seldom its label
		evident = columns[0] == "" && (first.marked || first.heading) && (len(labels) > 1 || !read.HasDigit(first.text))
	}
	if constant && evident && (isLink || len(labels) > 1 || !isValue(first.text)) {
		look.Label = first.text
	}
	return look
}

// describe returns the look of a spot, but for its marks and labels.
func (p *Page) describe(sp *spot) Look {
	s, n := p.survey, sp.sample()
	look := Look{Channel: sp.channel, Tag: p.tellingTag(n), Traits: p.traits(sp)}
	if sp.channel == Data {
		look.Words, look.Around = joinWords(wordsOf(sp.reader.JSON.Keys), maxOwnWords), joinWords(wordsOf(sp.reader.JSON.Type), maxOwnWords)
		return look
	}
	var own, around []word
	top := s.nodes[n].top
	for at := s.nodes[n].bottom; at >= top; at = p.Parent(at) {
		own = p.appendNodeWords(own, at)
	}
	var path []string
	for at := p.Parent(top); len(path) < aroundLevels && at > dom.Root && p.Tag(at) != "body"; at = p.Parent(at) {
		around, path = p.appendNodeWords(around, at), append(path, p.Tag(at))
	}
	look.Words, look.Around, look.Path = joinWords(own, maxOwnWords), joinWords(around, maxAroundWords), strings.Join(path, " ")
	depth, offset := s.depth(sp.nodes[0])
	from, to := p.piecesIn(n)
	look.Depth, look.Offset, look.Pieces = Round(depth), Round(offset), Round(math.Log1p(float64(to-from)))
	return look
}

// tellingTag returns the tag that says most among those of the elements with n's text.
func (p *Page) tellingTag(n dom.Node) string {
	f := &p.survey.nodes[n]
	best := p.Tag(f.bottom)
	for at := f.bottom; at >= f.top; at = p.Parent(at) {
		if tag := p.Tag(at); tag != "div" && tag != "span" && tag != "" && !read.IsHeading(best) && best != "li" && best != "p" && best != "td" {
			best = tag
		}
	}
	return best
}

// mark adds the marks of one more spot.
func (look *Look) mark(p *Page, sp *spot) {
	s := p.survey
	add := func(to *Marks, m Mark) {
		if m != 0 && len(*to) < maxMarks && !to.has(m) {
			*to = to.with(m)
		}
	}
	if sp.channel == Data {
		add(&look.Places, p.placeOf(sp))
		return
	}
	for _, n := range sp.nodes {
		add(&look.Places, s.places[n])
	}
	if !sp.channel.inPage() {
		return
	}
	first, last := sp.nodes[0], sp.nodes[len(sp.nodes)-1]
	add(&look.Home, s.places[p.Parent(s.nodes[first].top)])
	add(&look.Before, s.markAt(int(s.nodes[first].piece)-1))
	add(&look.After, s.markAt(int(s.nodes[p.End(last)].piece)))
	add(&look.Heading, p.headingMark(first))
	if look.Near == nil {
		look.Near = p.near(first, last).with()
	}
}

func (p *Page) headingMark(n dom.Node) Mark {
	h := p.survey.nodes[n].heading
	if h == dom.None || p.Contains(h, n) {
		return 0
	}
	return textMark(p.survey.Of(h))
}

// near marks the elements closest to the nodes from first to last, working outwards
// until it has enough, but not beyond the page's main part once it has any.
func (p *Page) near(first, last dom.Node) (marks Marks) {
	s := p.survey
	from, to := s.nodes[first].top, p.End(s.nodes[last].top)
	own := s.places[first]
	add := func(n dom.Node) {
		if p.Kind(n) == dom.Element && !p.Unseen(n) && s.places[n] != own && len(marks) < maxNear && !slices.Contains(marks, s.places[n]) {
			marks = append(marks, s.places[n])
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
		if from, to = up, max(to, p.End(up)); p.Tag(up) == "main" || p.Tag(p.Parent(up)) == "body" {
			break
		}
	}
	return marks
}
