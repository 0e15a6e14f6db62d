package judge

import (
	"math"
	"math/bits"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
)

// A likeness says how a spot resembles a look, each aspect from 0 to 1.
type likeness struct {
	total                  float32
	words, around          float32
	tag, path, place       float32
	before, after, heading float32
	// These are of the field's name and its conventions, in the node's words and its ancestors'.
	named, namedAround, namedOther float32
}

func (l *likeness) raise(to *likeness) {
	*l = likeness{
		max(l.total, to.total), max(l.words, to.words), max(l.around, to.around), max(l.tag, to.tag), max(l.path, to.path),
		max(l.place, to.place), max(l.before, to.before), max(l.after, to.after), max(l.heading, to.heading),
		max(l.named, to.named), max(l.namedAround, to.namedAround), max(l.namedOther, to.namedOther),
	}
}

// A wordSet is some of a field's vocabulary, so that comparing two sets of words is an AND.
type wordSet [3]uint64

const vocabularySize = 64 * len(wordSet{})

func (a wordSet) or(b wordSet) wordSet  { return wordSet{a[0] | b[0], a[1] | b[1], a[2] | b[2]} }
func (a wordSet) and(b wordSet) wordSet { return wordSet{a[0] & b[0], a[1] & b[1], a[2] & b[2]} }

// A comparer compares the spots of one page with the looks of one field.
type comparer struct {
	*Page
	bit           map[word]int
	bitOfNumber   []uint8 // for the page's words: 1 + the bit, or 0
	weights       [vocabularySize]float32
	names, others wordSet
	looks         []preparedLook
}

type preparedLook struct {
	*Look
	words, around             wordSet
	wordsWeight, aroundWeight float32
	path                      []string
}

// lostWordWeight is that of a word which the page no longer has, and so no candidate can match.
const lostWordWeight = 0.3

func (p *Page) newComparer(name string, looks []Look) *comparer {
	c := &comparer{Page: p, bit: map[word]int{}, bitOfNumber: make([]uint8, len(p.survey.weights))}
	names, others := namesFor(name, looks)
	c.names, c.others = c.enrol(names), c.enrol(others)
	for i := range looks[:min(len(looks), 64)] {
		look := preparedLook{Look: &looks[i], words: c.enrol(storedWords(looks[i].Words)), path: strings.Fields(looks[i].Path)}
		look.wordsWeight = c.weigh(look.words)
		c.looks = append(c.looks, look)
	}
	for i := range c.looks {
		look := &c.looks[i]
		look.around = look.words.or(c.enrol(storedWords(look.Around)))
		look.aroundWeight = c.weigh(look.around)
	}
	return c
}

// enrol adds words to the vocabulary while there is room.
func (c *comparer) enrol(words []word) wordSet {
	for _, w := range words {
		if _, ok := c.bit[w]; ok || len(c.bit) == vocabularySize {
			continue
		}
		bit := len(c.bit)
		c.bit[w], c.weights[bit] = bit, lostWordWeight
		if number, ok := c.survey.numbers[w]; ok {
			c.bitOfNumber[number], c.weights[bit] = uint8(bit+1), c.survey.weights[number]
		}
	}
	return c.setOf(words)
}

func (c *comparer) setOf(words []word) (set wordSet) {
	for _, w := range words {
		if bit, ok := c.bit[w]; ok {
			set[bit/64] |= 1 << (bit % 64)
		}
	}
	return set
}

func (c *comparer) setAt(n dom.Node) (set wordSet) {
	for _, number := range c.survey.wordsAt(n) {
		if bit := c.bitOfNumber[number]; bit != 0 {
			set[(bit-1)/64] |= 1 << ((bit - 1) % 64)
		}
	}
	return set
}

func (c *comparer) weigh(set wordSet) (sum float32) {
	for i, part := range set {
		for ; part != 0; part &= part - 1 {
			sum += c.weights[i*64+bits.TrailingZeros64(part)]
		}
	}
	return sum
}

// A view is what the comparer needs of a spot.
type view struct {
	words, near, around       wordSet
	wordsWeight, aroundWeight float32
	tag                       string
	path                      [aroundLevels]string
	before, after, heading    Mark
}

func (c *comparer) view(sp *spot) (v view) {
	s, n := c.survey, sp.sample()
	if v.tag = c.tellingTag(n); sp.channel == Data {
		words, kinds := wordsOf(sp.reader.JSON.Keys), wordsOf(sp.reader.JSON.Type)
		v.words = c.setOf(words)
		v.around = v.words.or(c.setOf(kinds))
		v.wordsWeight = c.weigh(v.words) + lostWordWeight*float32(len(words)-c.count(v.words))
		v.aroundWeight = v.wordsWeight + c.weigh(c.setOf(kinds))
		return v
	}
	at, top := s.nodes[n].bottom, s.nodes[n].top
	for ; at >= top; at = c.Parent(at) {
		v.words, v.wordsWeight = v.words.or(c.setAt(at)), v.wordsWeight+s.nodes[at].weight
	}
	v.around, v.aroundWeight = v.words, v.wordsWeight
	for level := 0; level < aroundLevels && at > dom.Root && c.Tag(at) != "body"; level, at = level+1, c.Parent(at) {
		v.around, v.aroundWeight, v.path[level] = v.around.or(c.setAt(at)), v.aroundWeight+s.nodes[at].weight, c.Tag(at)
		if level < 1+min(2, 2*(len(sp.nodes)-1)) { // a list's name is on its container
			v.near = v.around
		}
	}
	first, last := sp.nodes[0], sp.nodes[len(sp.nodes)-1]
	v.before, v.after, v.heading = s.markAt(int(s.nodes[first].piece)-1), s.markAt(int(s.nodes[c.End(last)].piece)), c.headingMark(first)
	return v
}

func (c *comparer) count(set wordSet) (n int) {
	for _, part := range set {
		n += bits.OnesCount64(part)
	}
	return n
}

// resembles is the total likeness from which a spot counts as a look's counterpart.
const resembles = 0.45

// compare fills in the spot's likeness to the looks.
func (c *comparer) compare(sp *spot) {
	v := c.view(sp)
	share := func(set wordSet, want wordSet) float32 { return float32(number(set.and(want) != wordSet{})) }
	sp.like = likeness{named: share(v.words, c.names), namedAround: (share(v.near, c.names) + share(v.around, c.names)) / 2,
		namedOther: share(v.words.or(v.near), c.others) * (1 - share(v.words, c.names))}
	for i := range c.looks {
		look := &c.looks[i]
		l := likeness{
			words:  dice(c.weigh(v.words.and(look.words)), v.wordsWeight, look.wordsWeight),
			around: dice(c.weigh(v.around.and(look.around)), v.aroundWeight, look.aroundWeight),
		}
		if look.Channel != sp.channel {
			l.words, l.around = l.words/2, l.around/2
		} else {
			c.compareMarkup(&l, sp, &v, look)
		}
		if l.total = 0.3*l.words + 0.3*l.around + 0.15*l.tag + 0.1*l.path + 0.15*max(l.place, l.before, l.after, l.heading/2); !sp.channel.inPage() {
			l.total = 0.6*l.words + 0.3*l.around + 0.1*l.tag
			l.tag, l.path = 0, 0
		}
		if sp.like.raise(&l); l.total >= resembles {
			sp.looks |= 1 << i
		}
	}
}

func (c *comparer) compareMarkup(l *likeness, sp *spot, v *view, look *preparedLook) {
	is := func(b bool) float32 { return float32(number(b)) }
	if l.tag = is(v.tag == look.Tag); v.tag == "title" {
		l.words, l.around = l.tag, l.tag
	}
	for level, tag := range look.path[:min(len(look.path), aroundLevels)] {
		if v.path[level] != tag {
			break
		}
		l.path += 1 / float32(len(look.path))
	}
	l.place = is(c.within(sp, look.Places))
	if sp.channel.inPage() {
		l.before, l.after, l.heading = is(look.Before.has(v.before)), is(look.After.has(v.after)), is(look.Heading.has(v.heading))
	}
}

// within reports whether a spot, or an element with the same text, stands in one of the places.
func (p *Page) within(sp *spot, places Marks) bool {
	f := &p.survey.nodes[sp.sample()]
	for at := f.bottom; at >= f.top && sp.channel != Data; at = p.Parent(at) {
		if places.has(p.survey.places[at]) {
			return true
		}
	}
	return places.has(p.placeOf(sp))
}

// dice counts what the candidate has beyond the look's words at half, since redesigns add names.
func dice(shared, have, want float32) float32 {
	if shared == 0 {
		return 0
	}
	return float32(math.Min(1, float64(shared/(want+(max(have, shared)-shared)/2))))
}
