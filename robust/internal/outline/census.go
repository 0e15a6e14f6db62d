package outline

import (
	"hash/maphash"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A Census is what one quick pass can tell of a page. It is all that an unchanged page costs.
type Census struct {
	// Marks has one for each name, for each key, for each key within its parent's, and for each key
	// with each of its attributes that hold data. They are stored, so how they are made never changes.
	Marks schema.Marks

	kinds  []kind
	places []place // some of them twice
	// numbers finds a kind by a hash of all that it is made from.
	numbers map[uint64]int32
}

// A kind is the elements that have the same tag, names and attributes.
type kind struct {
	key    Key
	parent Key        // of the latest
	filled int32      // how many have anything in them
	first  *html.Node // of those
	// lazy marks the attribute in which a picture has its address until it is loaded, if it has one.
	lazy schema.Mark
}

type place struct{ key, parent Key }

// CensusOf takes the census of a body.
func CensusOf(body *html.Node) *Census {
	const usualKinds = 128
	c := &Census{
		Marks: make(schema.Marks, 0, 4*usualKinds), kinds: make([]kind, 0, usualKinds), numbers: make(map[uint64]int32, usualKinds),
	}
	c.count(body, 0)
	c.Marks = slices.Compact(sorted(c.Marks))
	return c
}

// sorted is a radix sort, since the usual one took a third of a census's time.
func sorted(marks []schema.Mark) []schema.Mark {
	spare := make([]schema.Mark, len(marks))
	for shift := 0; shift < 24; shift += 8 {
		var starts [257]int
		for _, m := range marks {
			starts[int(byte(m>>shift))+1]++
		}
		for i := range 256 {
			starts[i+1] += starts[i]
		}
		for _, m := range marks {
			spare[starts[byte(m>>shift)]] = m
			starts[byte(m>>shift)]++
		}
		marks, spare = spare, marks
	}
	return marks
}

var seed = maphash.MakeSeed()

func (c *Census) count(n *html.Node, parent Key) {
	const odd = 0x9e3779b97f4a7c15 // spreads the bits of the hash
	sum := uint64(n.DataAtom)
	if n.DataAtom == 0 {
		sum ^= maphash.String(seed, n.Data)
	}
	for i := range n.Attr {
		switch a := &n.Attr[i]; {
		case a.Key == "class":
			sum = sum*odd + maphash.String(seed, a.Val)
		case IsNaming(a.Key):
			sum = (sum*odd+maphash.String(seed, a.Key))*odd + maphash.String(seed, a.Val)
		case IsReadable(a.Key):
			sum = sum*odd + maphash.String(seed, a.Key)
		}
	}
	number, known := c.numbers[sum]
	if !known {
		number = c.addKind(n)
		c.numbers[sum] = number
	}
	k := &c.kinds[number]
	if !known || k.parent != parent {
		k.parent = parent
		c.places = append(c.places, place{k.key, parent})
		c.Marks = append(c.Marks, k.key.Within(parent))
	}
	if n.FirstChild == nil {
		return
	}
	k.filled++
	if k.first == nil {
		k.first = n
	}
	if isOpaque(n.Data) {
		return
	}
	key := k.key // k may be stale once the children have added kinds
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if child.Type == html.ElementNode && !isIgnored(child.Data) {
			c.count(child, key)
		}
	}
}

func (c *Census) addKind(n *html.Node) int32 {
	k := kind{key: keyOf(n.Data, n.Attr)}
	c.Marks = append(c.Marks, k.key.Mark())
	for _, a := range n.Attr {
		switch {
		case a.Key == "class":
			for class := range strings.FieldsSeq(a.Val) {
				if !isSerial(class) {
					c.Marks = append(c.Marks, TokenOf(a.Key, class))
				}
			}
		case IsNaming(a.Key) && isKeyed(a.Key, a.Val, hasClass(n.Attr)):
			c.Marks = append(c.Marks, TokenOf(a.Key, a.Val))
		case IsReadable(a.Key):
			c.Marks = append(c.Marks, k.key.With(a.Key))
			if n.Data == "img" && IsDeferring(a.Key) {
				k.lazy = k.key.With(a.Key)
			}
		}
	}
	c.kinds = append(c.kinds, k)
	return int32(len(c.kinds) - 1)
}

// Mark stands for the elements that have a key.
func (k Key) Mark() schema.Mark { return schema.Hash(k).Mark() }

// Within stands for the elements that have a key, and whose parent has another.
func (k Key) Within(parent Key) schema.Mark { return schema.Hash(parent).Mix(schema.Hash(k)).Mark() }

// With stands for the elements that have a key and an attribute.
func (k Key) With(attribute string) schema.Mark { return schema.Hash(k).Add(attribute).Mark() }

// NameMark stands for the elements that have a name, such as "class=price".
func NameMark(name string) schema.Mark {
	key, value, _ := strings.Cut(name, "=")
	return TokenOf(key, value)
}

// Filled counts the elements that have a key and are not empty, and returns a [Glance] at the first.
func (c *Census) Filled(key Key) (count int, text string) {
	for i := range c.kinds {
		if k := &c.kinds[i]; k.key == key && k.filled > 0 {
			if count == 0 {
				text = Glance(k.first)
			}
			count += int(k.filled)
		}
	}
	return count, text
}

// Glance returns the start of an element's text: all of a short value, even where its sign and its digits are marked up apart.
func Glance(n *html.Node) (text string) {
	const nodes, enough = 12, 200
	steps := 0
	for d := range n.Descendants() {
		steps++
		if steps > nodes || len(text) > enough {
			break
		}
		if d.Type == html.TextNode {
			text += strings.TrimSpace(d.Data)
		}
	}
	return text
}

// MarksOn returns the marks that a census would have for the parts that were on more than so many pages.
func (t *Part) MarksOn(pages int) schema.Marks {
	var marks schema.Marks
	t.Walk(func(part, parent *Part) bool {
		if part.Pages <= pages {
			return false
		}
		marks = append(marks, part.Key.Mark())
		if parent != nil {
			marks = append(marks, part.Key.Within(parent.Key))
		}
		marks = append(marks, part.markupMarks()...)
		return true
	})
	return marks.With()
}

// markupMarks returns the marks that a census has for a part's names, and for its attributes that hold data.
func (t *Part) markupMarks() (marks []schema.Mark) {
	for _, name := range t.LastingNames() {
		marks = append(marks, NameMark(name))
	}
	for _, key := range t.Readable() {
		marks = append(marks, t.Key.With(key))
	}
	return marks
}
