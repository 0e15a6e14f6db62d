package treeedit

import (
	"iter"
	"math/bits"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
)

// A subject is a part of a page that events happen to. Training and sampling get their
// subjects from the one place, so that a rate means the same to both.
type subject struct {
	kind subjectKind
	// nodes are all that have the tag, class or attribute; for any other kind there is one.
	nodes []dom.Node
	// name and value are an attribute's, or "class" and a token, or a JSON-LD type and key.
	name, value string
	at          int // where the type or key stands in the script
}

type subjectKind uint8

const (
	anElement subjectKind = iota
	aText
	aTag
	aClass
	anAttr
	someData
	aType
	aKey
)

var eventsOf = [...][]event{
	anElement: {removed, lifted, shifted, twinned, deleted, relabelled, classAdded, insertedIn, insertedAfter, insertedAlike, diverged},
	aText:     {reworded, insertedAfter},
	aTag:      {echoed},
	aClass:    {classLost, stemKept, echoed},
	anAttr:    {attrLost, attrDropped, stemKept, echoed},
	someData:  {dataLost},
	aType:     {typeLost, typeEchoed},
	aKey:      {keyLost},
}

const (
	// maxLabel is the length above which a text is content, whose wording no wrapper relies on.
	maxLabel = 60
	// maxRare is the most elements of a tag that is rare on a page.
	maxRare = 12
	// maxTwin is the most nodes in a row that may be cloned.
	maxTwin = 200
	// maxRewritten is the size above which JSON-LD is lost only as a whole, with its first object's
	// type. Any other edit would put a copy of the script into most futures.
	maxRewritten = 64 << 10
	// maxWords is the most words that count among a subject's traits.
	maxWords = 4
)

// subjects yields the page's subjects with their traits. The slice of traits is reused for the next subject.
func (o *outline) subjects() iter.Seq2[subject, []trait] {
	return func(yield func(subject, []trait) bool) {
		var traits []trait
		for _, list := range []iter.Seq[subject]{o.nodeSubjects, slices.Values(o.hooks()), o.scriptSubjects} {
			for s := range list {
				traits = o.appendTraits(traits[:0], s)
				if !yield(s, traits) {
					return
				}
			}
		}
	}
}

func (o *outline) nodeSubjects(yield func(subject) bool) {
	all := make([]dom.Node, o.Len())
	for n := dom.Root + 1; int(n) < o.Len(); n++ {
		all[n] = n
		s := subject{kind: anElement, nodes: all[n : n+1]}
		if o.Kind(n) == dom.Text {
			s.kind = aText
		}
		unseenText := s.kind == aText && o.Unseen(o.Parent(n))
		ignored := o.facts[n].blank || o.facts[n].drawn || unseenText
		if !ignored && !yield(s) {
			return
		}
	}
}

// A hook is something that elements can be selected by: a tag, a class token or an attribute's value.
type hook struct {
	kind        subjectKind
	name, value string
}

// hooksOf yields the hooks of the element n.
func (o *outline) hooksOf(n dom.Node) iter.Seq[hook] {
	return func(yield func(hook) bool) {
		if o.Kind(n) != dom.Element || o.facts[n].drawn || !yield(hook{aTag, "", o.Tag(n)}) {
			return
		}
		for _, a := range o.Attrs(n) {
			if a.Key != "class" {
				if !isCode(a.Key) && !yield(hook{anAttr, a.Key, a.Val}) {
					return
				}
				continue
			}
			for token := range strings.FieldsSeq(a.Val) {
				if !yield(hook{aClass, a.Key, token}) {
					return
				}
			}
		}
	}
}

// isCode reports whether an attribute holds style or script, which nobody selects by or reads.
func isCode(name string) bool { return name == "" || name == "style" || strings.HasPrefix(name, "on") }

// hooks returns a subject for each hook of the page, with all its elements: a class is renamed
// everywhere at once. Only the content of a <meta> is a matter of its own, whoever else says the same.
func (o *outline) hooks() []subject {
	var subjects []subject
	at := map[hook]int{}
	for n := range dom.Node(o.Len()) {
		for h := range o.hooksOf(n) {
			i, known := at[h]
			if !known || h.name == "content" {
				i = len(subjects)
				at[h] = i
				subjects = append(subjects, subject{kind: h.kind, name: h.name, value: h.value})
			}
			if nodes := subjects[i].nodes; len(nodes) == 0 || nodes[len(nodes)-1] != n {
				subjects[i].nodes = append(subjects[i].nodes, n)
			}
		}
	}
	return slices.DeleteFunc(subjects, func(s subject) bool {
		return s.kind == aTag && (len(s.nodes) > maxRare || o.isFrame(s.nodes[0]))
	})
}

func (o *outline) scriptSubjects(yield func(subject) bool) {
	for n := range dom.Node(o.Len()) {
		if o.Tag(n) != "script" {
			continue
		}
		script := []dom.Node{n}
		if !o.facts[n].linked && dataIn(o.source(n)) != "" && !yield(subject{kind: someData, nodes: script}) {
			return
		}
		for _, object := range o.objects[n] {
			if !yield(subject{aType, script, object.kind, "", object.at}) {
				return
			}
			if len(o.source(n)) > maxRewritten {
				break
			}
			for _, key := range object.keys {
				if !yield(subject{aKey, script, object.kind, key.name, key.at}) {
					return
				}
			}
		}
	}
}

// admits reports whether an event of the subject's kind can happen to this one.
func (o *outline) admits(s subject, e event) bool {
	n := s.nodes[0]
	switch f := &o.facts[n]; e {
	case removed: // JSON-LD goes by its types, wherever its script stands
		return !o.isFrame(n) && !f.linked
	case shifted:
		return !o.isFrame(n)
	case lifted:
		return !o.isFrame(n) && !o.isFrame(o.Parent(n))
	case twinned:
		return f.row && f.name == "" && o.End(n)-n <= maxTwin
	case deleted:
		return !o.isFrame(n) && !o.isSealed(n) && f.kids > 0
	case relabelled:
		return !o.isFrame(n) && !o.isSealed(n)
	case classAdded:
		_, has := o.Attr(n, "class")
		return !has && !o.isSealed(n) && !o.isFrame(n)
	case insertedIn:
		return !o.isSealed(n) && o.Tag(n) != "html"
	case insertedAfter, insertedAlike:
		return !o.isFrame(n) && !o.isSealed(o.Parent(n))
	case diverged:
		_, has := o.Attr(n, "content")
		return has && f.name != ""
	case reworded:
		return f.text <= maxLabel || o.Tag(o.Parent(n)) == "title"
	case attrLost: // an element whose name changes is observed as one that went
		return f.name == "" || s.value != nameOf(o.Tree, n)
	case stemKept:
		return stemOf(s.value) != ""
	case echoed:
		isName := len(s.value) <= maxName && s.name != "content"
		everywhere := len(s.nodes) > maxRare && o.isFrame(around(o.Tree, n, s.nodes[len(s.nodes)-1]))
		return isName && !o.isFrame(n) && !everywhere
	}
	return true
}

func (o *outline) appendTraits(traits []trait, s subject) []trait {
	n := s.nodes[0]
	f := &o.facts[n]
	switch s.kind {
	case anElement:
		return o.appendElementTraits(traits, n)
	case aText:
		text := strings.TrimSpace(o.Data(n))
		return append(traits, trait{"text in", labelOf(o.Tag(o.Parent(n)))}, trait{"zone", f.zone}, trait{"text", textLook(text)},
			trait{"text length", scale(len(text), 1)}, trait{"text beside", scale(int(o.facts[o.Parent(n)].kids-1), 2)})
	case aTag:
		return append(traits, trait{"rare tag", labelOf(s.value)}, trait{"count", scale(len(s.nodes), 1)})
	case someData:
		id, _ := o.Attr(n, "id")
		return append(traits, trait{"name", f.name}, trait{"id", id}, trait{"size", scale(len(o.source(n)), 3)})
	case aType:
		return append(traits, trait{"type", s.name})
	case aKey:
		return append(traits, trait{"type", s.name}, trait{"key", path.Base(s.value)}, trait{"path", s.name + "/" + s.value},
			trait{"depth", strconv.Itoa(strings.Count(s.value, "/"))})
	default:
		return o.appendHookTraits(traits, s)
	}
}

func (o *outline) appendElementTraits(traits []trait, n dom.Node) []trait {
	f := &o.facts[n]
	parent := o.Parent(n)
	traits = append(traits, trait{"tag", labelOf(o.Tag(n))}, trait{"parent", labelOf(o.Tag(parent))}, trait{"zone", f.zone},
		trait{"elements", scale(int(f.elements), 2)}, trait{"share of text", o.shareOfText(n)})
	class, _ := o.Attr(n, "class")
	id, _ := o.Attr(n, "id")
	_, itemprop := o.Attr(n, "itemprop")
	for _, is := range [...]struct {
		what string
		so   bool
	}{
		{"a row", f.row}, {"an only child", o.facts[parent].kids == 1}, {"around one child", f.kids == 1},
		{"around text", f.ownText}, {"amid text", o.facts[parent].ownText}, {"around the h1", f.headline},
		{"classed", class != ""}, {"hashed", slices.ContainsFunc(strings.Fields(class), isHashed)}, {"identified", id != ""}, {"an itemprop", itemprop},
	} {
		if is.so {
			traits = append(traits, trait{"is", is.what})
		}
	}
	if f.name != "" {
		traits = append(traits, trait{"name", f.name}, trait{"family", familyOf(f.name)})
	}
	return appendWords(traits, id, class)
}

func (o *outline) appendHookTraits(traits []trait, s subject) []trait {
	n := s.nodes[0]
	look := lookOf(s.value)
	traits = append(traits, trait{"look", look}, trait{"count", scale(len(s.nodes), 1)}, trait{"tag", labelOf(o.Tag(n))},
		trait{"zone", o.facts[n].zone}, trait{"share of text", o.shareOfText(n)})
	if s.kind == aClass {
		class, _ := o.Attr(n, "class")
		traits = append(traits, trait{"classes", scale(strings.Count(class, " ")+1, 1)}, trait{"length", scale(len(s.value), 1)})
		return appendWords(append(traits, trait{"family", familyOf(s.value)}), s.value)
	}
	traits = append(traits, trait{"attribute", s.name}, trait{"attribute family", familyOf(s.name)})
	switch name := o.facts[n].name; {
	case name != "" && name != s.value:
		return append(traits, trait{"name", name})
	case s.name == "id" || strings.HasPrefix(s.name, "data-") && look == "words":
		return appendWords(traits, s.value)
	case look == "words" || look == "punctuated":
		return append(traits, trait{s.name, s.value})
	}
	return traits
}

func appendWords(traits []trait, names ...string) []trait {
	first := len(traits)
	for _, name := range names {
		for word := range words(name) {
			if len(traits) == first+maxWords {
				return traits
			}
			if t := (trait{"word", word}); !slices.Contains(traits[first:], t) {
				traits = append(traits, t)
			}
		}
	}
	return traits
}

func textLook(text string) string {
	switch {
	case strings.HasSuffix(text, ":"):
		return "label"
	case strings.ContainsAny(text, digits):
		return "numbers"
	case strings.Contains(text, " "):
		return "words"
	}
	return "word"
}

// shareOfText says how much of the page's text n holds, in thousandths.
func (o *outline) shareOfText(n dom.Node) string {
	if o.facts[n].text == 0 {
		return "none"
	}
	return scale(int(1000*int64(o.facts[n].text)/int64(max(o.facts[dom.Root].text, 1))), 2)
}

// scale names the range that n falls in by its lower end. Each is 2^step times the one before.
func scale(n, step int) string {
	if n <= 0 {
		return "0"
	}
	return powersOfTwo[min((bits.Len(uint(n))-1)/step*step, len(powersOfTwo)-1)]
}

var powersOfTwo = func() (names [19]string) {
	for i := range names {
		names[i] = strconv.Itoa(1<<i) + "+"
	}
	return names
}()
