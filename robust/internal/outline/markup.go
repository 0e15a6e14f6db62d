package outline

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/secret"
)

// A Key hashes the tag of an element and its first few names. It leaves out
// names that end in a long number, since those are mostly an item's own.
type Key uint32

// keyedClasses is how many of an element's classes go into its key. Later ones often vary with its state.
const keyedClasses = 3

// keyOf returns the key of an element. It is stored, so an element whose key changes looks new to every stored outline.
func keyOf(tag string, attrs []html.Attribute) Key {
	sum := schema.Fresh.Add(tag)
	for i := range attrs {
		switch a := &attrs[i]; {
		case tag == "body": // its classes differ from page to page
		case a.Key == "class":
			keyed := 0
			for class := range strings.FieldsSeq(a.Val) {
				if !isSerial(class) {
					sum += schema.Fresh.Add(class)
					keyed++
				}
				if keyed == keyedClasses {
					break
				}
			}
		case IsNaming(a.Key) && isKeyed(a.Key, a.Val, hasClass(attrs)):
			sum += schema.Fresh.Add(a.Key).Add(a.Val)
		}
	}
	return Key(sum)
}

// isKeyed reports whether a name other than a class goes into its element's key. An id that looks
// generated does so only if the element has no class, since each row of a list may have its own.
func isKeyed(key, value string, hasClass bool) bool {
	isMadeUp := key == "id" && isHash(value) && read.HasDigit(value)
	return !isItemsOwn(key, value) && (!isMadeUp || !hasClass)
}

func hasClass(attrs []html.Attribute) bool {
	return slices.ContainsFunc(attrs, func(a html.Attribute) bool { return a.Key == "class" && a.Val != "" })
}

// IsItemsOwn reports whether a name such as "id=row5" may well be one item's, and not the site's.
func IsItemsOwn(name string) bool {
	key, value, _ := strings.Cut(name, "=")
	return isItemsOwn(key, value)
}

func isItemsOwn(key, value string) bool {
	return isSerial(value) || key == "id" && read.HasDigit(value) && !isHash(value)
}

// isSerial reports whether a name is like "post-213" or "row1234".
func isSerial(name string) bool { return read.Numbered(name) && !isHash(name) && !isShade(name) }

// isShade reports whether a name is like "text-red-600", by which utility classes tell a sale's price from another.
func isShade(name string) bool {
	number := name[strings.LastIndexByte(name, '-')+1:]
	return strings.Count(name, "-") > 1 && len(number) == 3 && (number[1:] == "00" || number == "950")
}

// isHash reports whether a name ends like those that build tools make: in a short word that
// has letters among its digits, or is hexadecimal after its first letter.
func isHash(name string) bool {
	last := name[strings.LastIndexAny(name, "-_")+1:]
	stem := strings.TrimRight(last, "0123456789")
	isShort := 5 <= len(last) && len(last) <= 10
	isHex := stem != "" && strings.Trim(stem[1:], "abcdef") == ""
	return isShort && (read.HasDigit(stem) || isHex)
}

// IsNaming reports whether an attribute other than the class is one by which selectors find elements.
func IsNaming(attr string) bool {
	switch attr {
	case "id", "itemprop", "data-testid", "data-test", "data-test-id", "data-qa", "data-cy", "data-hook", "data-automation", "data-component":
		return true
	}
	return false
}

// IsReadable reports whether an attribute is one that holds data.
func IsReadable(key string) bool {
	switch key {
	case "src", "href", "datetime", "content", "value":
		return true
	}
	return strings.HasPrefix(key, "data-") && !IsNaming(key)
}

// IsDeferring reports whether an attribute is one in which a picture that is loaded lazily keeps its address.
func IsDeferring(key string) bool {
	return strings.HasPrefix(key, "data-") && (strings.HasSuffix(key, "src") || key == "data-original")
}

// Markup is the tag and the names that some elements all have.
type Markup struct {
	Tag string `json:"tag"`
	// Class has the classes in their order, and Names the other attributes that name an element, as "id=main".
	Class string   `json:"class,omitempty"`
	Names []string `json:"names,omitempty"`
	// Attrs are the keys of the remaining attributes, sorted, with spaces between them.
	Attrs string `json:"attrs,omitempty"`
	// Kinds has the [KindOf] of the values of those that hold data, where all were of one.
	Kinds map[string]string `json:"kinds,omitempty"`
}

// Bounds on the markup of one element.
const (
	maxClassBytes = 200
	maxNameBytes  = 100
	maxKeyBytes   = 50
	maxAttrs      = 8
)

// MarkupOf returns the markup of one element, without the names that hold a secret.
func MarkupOf(tag string, attrs []html.Attribute) Markup {
	m := Markup{Tag: tag}
	var others []string
	for _, a := range attrs {
		switch {
		case len(a.Key) > maxKeyBytes:
		case a.Key == "class":
			for class := range strings.FieldsSeq(a.Val) {
				if len(m.Class)+len(class) < maxClassBytes && !secret.InMarkup(class) {
					m.Class = strings.TrimPrefix(m.Class+" "+class, " ")
				}
			}
		case IsNaming(a.Key) && len(a.Val) <= maxNameBytes && a.Val != "" && !secret.InMarkup(a.Val):
			m.Names = append(m.Names, a.Key+"="+a.Val)
		case !IsNaming(a.Key) && len(others) < maxAttrs:
			others = append(others, a.Key)
			if IsReadable(a.Key) {
				if m.Kinds == nil {
					m.Kinds = map[string]string{}
				}
				m.Kinds[a.Key] = KindOf(a.Val)
			}
		}
	}
	slices.Sort(others)
	m.Attrs = strings.Join(others, " ")
	return m
}

const addressKind, wordsKind = "/", "a"

// KindOf tells addresses, numbers of one pattern and other texts apart.
func KindOf(value string) string {
	if read.IsAddress(value) {
		return addressKind
	}
	return cmp.Or(schema.Pattern(value), wordsKind)
}

// HasName reports whether some attributes have a name such as "class=price".
func HasName(attrs []html.Attribute, name string) bool {
	key, value, _ := strings.Cut(name, "=")
	return slices.ContainsFunc(attrs, func(a html.Attribute) bool {
		if a.Key != key || !strings.Contains(a.Val, value) {
			return false
		}
		return a.Val == value || key == "class" && slices.Contains(strings.Fields(a.Val), value)
	})
}

// common returns what both have.
func (m Markup) common(other Markup) Markup {
	m.Class = commonWords(m.Class, other.Class)
	m.Attrs = commonWords(m.Attrs, other.Attrs)
	if !maps.Equal(m.Kinds, other.Kinds) {
		m.Kinds = maps.Clone(m.Kinds)
		maps.DeleteFunc(m.Kinds, func(key, kind string) bool { return other.Kinds[key] != kind })
	}
	if !slices.Equal(m.Names, other.Names) {
		m.Names = slices.DeleteFunc(slices.Clone(m.Names), func(name string) bool { return !slices.Contains(other.Names, name) })
	}
	return m
}

func commonWords(a, b string) string {
	if a == b {
		return a
	}
	theirs := strings.Fields(b)
	return strings.Join(slices.DeleteFunc(strings.Fields(a), func(word string) bool { return !slices.Contains(theirs, word) }), " ")
}

// Named reports whether the markup has a class or another name.
func (m Markup) Named() bool { return m.Class != "" || len(m.Names) > 0 }

// MayHave reports whether an element with this markup may have a name. It rules out only
// a class that the markup lacks, and only if it has too few classes for any to vary.
func (m Markup) MayHave(name string) bool {
	return !strings.HasPrefix(name, "class=") || len(strings.Fields(m.Class)) >= keyedClasses || slices.Contains(m.AllNames(), name)
}

// Readable returns the keys of its attributes that hold data.
func (m Markup) Readable() []string {
	return slices.DeleteFunc(strings.Fields(m.Attrs), func(key string) bool { return !IsReadable(key) })
}

// LastingNames returns its names but for those that may be one item's own. A [Census] has a mark for each.
func (m Markup) LastingNames() []string {
	return slices.DeleteFunc(m.AllNames(), func(name string) bool {
		key, value, _ := strings.Cut(name, "=")
		return !isKeyed(key, value, m.Class != "")
	})
}

// AllNames returns the classes, as "class=price", and the other names.
func (m Markup) AllNames() []string {
	var names []string
	for class := range strings.FieldsSeq(m.Class) {
		names = append(names, "class="+class)
	}
	return append(names, m.Names...)
}

// NameAttrs returns the attributes that give an element these names.
func (m Markup) NameAttrs() (attrs []html.Attribute) {
	if m.Class != "" {
		attrs = append(attrs, html.Attribute{Key: "class", Val: m.Class})
	}
	for _, name := range m.Names {
		key, value, _ := strings.Cut(name, "=")
		attrs = append(attrs, html.Attribute{Key: key, Val: value})
	}
	return attrs
}

// String returns the markup as a CSS selector, for messages.
func (m Markup) String() string {
	steps := []string{m.Tag}
	for _, name := range m.AllNames() {
		switch key, value, _ := strings.Cut(name, "="); key {
		case "class":
			steps = append(steps, "."+value)
		case "id":
			steps = append(steps, "#"+value)
		default:
			steps = append(steps, "["+name+"]")
		}
	}
	return strings.Join(steps, "")
}

// isTag accepts any tag that the HTML parser may return, which is nearly anything.
func isTag(tag string) bool { return tag != "" && !strings.ContainsAny(tag, " >/") }

// A look is markup made ready for comparing.
type look struct {
	tag                 string
	names, words        []schema.Mark
	attrs               uint32
	classes, otherNames int // how many it has of each
	struck              bool
}

func (m Markup) look() look {
	l := look{tag: m.Tag, otherNames: len(m.Names), struck: read.Strikes(m.Tag, m.Class)}
	for _, name := range m.AllNames() {
		l.names = append(l.names, schema.TextMark(name))
		for _, w := range schema.WordsOf(name[strings.IndexByte(name, '=')+1:]) {
			if word := w.String(); len(word) > 2 {
				l.words = append(l.words, schema.TextMark(word))
			}
		}
	}
	for key := range strings.FieldsSeq(m.Attrs) {
		l.attrs |= bitFor(key)
	}
	l.classes = len(l.names) - l.otherNames
	l.words = schema.Marks(l.words).With()
	return l
}

func bitFor(name string) uint32 { return 1 << (schema.TextMark(name) % 32) }

// A family is the tags that a restyling readily swaps.
type family uint8

const (
	block family = iota
	inline
	heading
	// The rest have a job that no other tag does.
	link
	picture
	control
)

func familyOf(tag string) family {
	switch tag {
	case "a":
		return link
	case "img", "picture", "svg", "video":
		return picture
	case "input", "select", "textarea", "button", "option", "form", "br", "hr", "iframe", "meta", "link":
		return control
	case "span", "b", "strong", "i", "em", "small", "font", "time", "data", "label", "cite", "abbr", "code", "mark", "u", "bdi", "output", "ins":
		return inline
	}
	if read.IsHeading(tag) {
		return heading
	}
	return block
}

// MaySwap reports whether an element with one tag can be given another, and still do its job.
func MaySwap(a, b string) bool { return max(familyOf(a), familyOf(b)) <= heading }

// tagLikeness is 1 for the same tag, and 0 for two of which one cannot do the other's job.
func tagLikeness(a, b string) float32 {
	switch x, y := familyOf(a), familyOf(b); {
	case a == b:
		return 1
	case x == y && x != control:
		return 0.75
	case max(x, y) <= heading:
		return 0.45
	case max(x, y) == link:
		return 0.1
	}
	return 0
}
