package candidate

import (
	"math/bits"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A Likeness says how a copy resembles a look, each aspect from 0 to 1.
type Likeness [aspects]float32

// The aspects of a likeness.
const (
	Total   = iota
	Words   // of its attributes
	Around  // those of its ancestors
	Tag     // its own
	Path    // its ancestors' tags
	Place   // its place
	Before  // the text just before it
	After   // the text just after it
	Heading // the heading above it
	// WordsBefore and WordsAfter compare the texts beside it word by word.
	WordsBefore
	WordsAfter
	// These are of the field's name and its conventions, in the copy's words and its ancestors'.
	Named
	NamedAround
	NamedOther
	aspects
)

// Raise makes each aspect at least that of another likeness.
func (l *Likeness) Raise(to *Likeness) {
	for i, v := range to {
		l[i] = max(l[i], v)
	}
}

// appeal sums a likeness up roughly, to choose what is worth scoring.
func (l *Likeness) appeal() float32 {
	return l[Total] + 0.25*l[Named] + 0.15*l[NamedAround] + 0.4*l[WordsBefore] + 0.25*l[WordsAfter]
}

// A wordSet is some of a field's vocabulary, so that comparing two sets of words is an AND.
type wordSet [3]uint64

const vocabularySize = 64 * len(wordSet{})

func (a wordSet) or(b wordSet) wordSet    { return wordSet{a[0] | b[0], a[1] | b[1], a[2] | b[2]} }
func (a wordSet) and(b wordSet) wordSet   { return wordSet{a[0] & b[0], a[1] & b[1], a[2] & b[2]} }
func (a wordSet) meets(b wordSet) float32 { return bit(a.and(b) != wordSet{}) }

func (a *wordSet) add(slot int) { a[slot/64] |= 1 << (slot % 64) }

func bit(b bool) float32 { return float32(read.Bit(b)) }

// A comparer compares the copies on one page with the looks of one field.
type comparer struct {
	page          *page.Page
	slots         map[schema.Word]int // the vocabulary: where each word stands in a wordSet
	slotsByNumber []uint8             // the same for the page's words: 1 + the slot, or 0
	weights       [vocabularySize]float32
	names, others wordSet
	looks         []preparedLook
}

type preparedLook struct {
	stored *schema.Look
	naming
	path           []string
	before, column schema.Marks // stems
	trust          float64
}

// A naming is the words of a node, and those of its ancestors too, with their weights.
type naming struct {
	words, around             wordSet
	wordsWeight, aroundWeight float32
}

// lostWordWeight is that of a word which the page no longer has, and so no candidate can match.
const lostWordWeight = 0.3

func (s *Search) newComparer(names Names, was *schema.Profile) *comparer {
	c := &comparer{page: s.Page, slots: map[schema.Word]int{}, slotsByNumber: make([]uint8, len(s.Page.Survey().Rarity))}
	c.names = c.enrol(names.Own)
	c.others = c.enrol(names.Others)
	for i := range was.Looks {
		stored := &was.Looks[i]
		look := preparedLook{stored: stored, trust: Trust(was, stored), path: strings.Fields(stored.Path),
			before: schema.StemsOf(stored.Label), column: schema.StemsOf(stored.Column)}
		look.words = c.enrol(schema.StoredWords(stored.Words))
		if len(look.before) == 0 {
			look.before = stored.StemsBefore
		}
		c.looks = append(c.looks, look)
	}
	// The ancestors' words come last, since the vocabulary may run out of room.
	for i := range c.looks {
		look := &c.looks[i]
		look.around = look.words.or(c.enrol(schema.StoredWords(look.stored.Around)))
		look.wordsWeight, look.aroundWeight = c.weigh(look.words), c.weigh(look.around)
	}
	return c
}

// enrol adds words to the vocabulary while there is room.
func (c *comparer) enrol(words []schema.Word) wordSet {
	for _, w := range words {
		slot := len(c.slots)
		if _, known := c.slots[w]; known || slot == vocabularySize {
			continue
		}
		c.slots[w] = slot
		c.weights[slot] = lostWordWeight
		if number, onPage := c.page.Survey().Numbers[w]; onPage {
			c.slotsByNumber[number] = uint8(slot + 1)
			c.weights[slot] = c.page.Survey().Rarity[number]
		}
	}
	set, _ := c.setOf(words)
	return set
}

// setOf returns those of the words that are in the vocabulary, and the weight of them all.
func (c *comparer) setOf(words []schema.Word) (set wordSet, weight float32) {
	for _, w := range words {
		if slot, known := c.slots[w]; known {
			set.add(slot)
		} else {
			weight += lostWordWeight
		}
	}
	return set, weight + c.weigh(set)
}

// addWords adds those of n to a set, and their weight to its weight.
func (c *comparer) addWords(set *wordSet, weight *float32, n dom.Node) {
	numbers, sum := c.page.Survey().Words(n)
	for _, number := range numbers {
		if slot := int(c.slotsByNumber[number]) - 1; slot >= 0 {
			set.add(slot)
		}
	}
	*weight += sum
}

func (c *comparer) weigh(set wordSet) (sum float32) {
	for i, part := range set {
		for ; part != 0; part &= part - 1 {
			sum += c.weights[i*64+bits.TrailingZeros64(part)]
		}
	}
	return sum
}

// A view is what the comparer needs of a copy.
type view struct {
	naming
	near                    wordSet // the words up to its parent, or to the container of a list
	tag                     string
	path                    [page.AroundLevels]string
	before, after, heading  schema.Mark
	stemsBefore, stemsAfter []schema.Mark
}

func (c *comparer) view(of *Copy) (v view) {
	s, n := c.page.Survey(), of.Typical()
	v.tag = s.TellingTag(n)
	if of.Channel == schema.Data {
		kinds, _ := c.setOf(schema.WordsOf(of.Reader.JSON.Type))
		v.words, v.wordsWeight = c.setOf(schema.WordsOf(of.Reader.JSON.Keys))
		v.around = v.words.or(kinds)
		v.aroundWeight = v.wordsWeight + c.weigh(kinds)
		return v
	}
	at := s.Bottom(n)
	for ; at >= s.Top(n); at = c.page.Parent(at) {
		c.addWords(&v.words, &v.wordsWeight, at)
	}
	v.around, v.aroundWeight = v.words, v.wordsWeight
	const containerLevels = 3
	isList := len(of.Nodes) > 1 && !of.Column
	for level := 0; level < len(v.path) && at > dom.Root && c.page.Tag(at) != "body"; level++ {
		c.addWords(&v.around, &v.aroundWeight, at)
		v.path[level] = c.page.Tag(at)
		if level == 0 || isList && level < containerLevels {
			v.near = v.around
		}
		at = c.page.Parent(at)
	}
	if of.Channel.InPage() {
		first, last := of.Ends()
		from, _ := s.PiecesIn(first)
		_, to := s.PiecesIn(last)
		v.before, v.after = s.Mark(from-1), s.Mark(to)
		v.heading = schema.TextMark(s.Heading(first))
		v.stemsBefore = c.page.Stems(first, of.Reader, page.Before)
		v.stemsAfter = c.page.Stems(last, of.Reader, page.After)
	}
	return v
}

// compare fills in a copy's likeness to the looks.
func (c *comparer) compare(of *Copy) {
	v := c.view(of)
	named := v.words.meets(c.names)
	of.Like = Likeness{Named: named, NamedAround: (v.near.meets(c.names) + v.around.meets(c.names)) / 2,
		NamedOther: v.words.or(v.near).meets(c.others) * (1 - named)}
	for i := range c.looks {
		look := &c.looks[i]
		l := Likeness{
			Words:  dice(c.weigh(v.words.and(look.words)), v.wordsWeight, look.wordsWeight),
			Around: dice(c.weigh(v.around.and(look.around)), v.aroundWeight, look.aroundWeight),
		}
		if look.stored.Channel == of.Channel {
			c.compareMarkup(&l, of, &v, look)
		} else {
			l[Words] /= 2
			l[Around] /= 2
		}
		if of.Channel.InPage() {
			surroundings := max(l[Place], l[Before], l[After], l[Heading]/2)
			l[Total] = 0.3*l[Words] + 0.3*l[Around] + 0.15*l[Tag] + 0.1*l[Path] + 0.15*surroundings
		} else {
			l[Total] = 0.6*l[Words] + 0.3*l[Around] + 0.1*l[Tag]
			l[Tag], l[Path] = 0, 0
		}
		of.Like.Raise(&l)
	}
}

func (c *comparer) compareMarkup(l *Likeness, of *Copy, v *view, look *preparedLook) {
	was := look.stored
	l[Tag] = bit(v.tag == was.Tag)
	if v.tag == "title" { // which has no names
		l[Words], l[Around] = l[Tag], l[Tag]
	}
	for level, tag := range look.path[:min(len(look.path), len(v.path))] {
		if v.path[level] != tag {
			break
		}
		l[Path] += 1 / float32(len(look.path))
	}
	l[Place] = bit(c.page.Within(&of.Copy, was.Places))
	if !of.Channel.InPage() {
		return
	}
	l[Before] = bit(was.Before.Has(v.before))
	l[After] = bit(was.After.Has(v.after))
	l[Heading] = bit(was.Heading.Has(v.heading))
	l[WordsBefore] = float32(look.trust * look.before.Overlap(v.stemsBefore))
	l[WordsAfter] = float32(look.trust * was.StemsAfter.Overlap(v.stemsAfter))
	if len(look.column) > 0 && was.Label == "" { // a column's heading is read before its cells
		heading, _ := c.page.ColumnHeading(of.Typical())
		l[WordsBefore] = bit(page.SameLabel(was.Column, heading.Text))/2 + float32(look.column.Overlap(schema.Stems(heading.Text)))/2
	}
}

// dice is the overlap of two weighted sets of words. What the copy has beyond the look's counts half, since redesigns add names.
func dice(shared, have, want float32) float32 {
	if shared == 0 {
		return 0
	}
	return min(1, shared/(want+(max(have, shared)-shared)/2))
}
