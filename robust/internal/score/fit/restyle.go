package main

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strings"

	"github.com/antchfx/htmlquery"
	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// This file makes the harmless changes: all that a redesign does to a page, short of touching its values.

// fixedTags are those whose place HTML prescribes, or that have a job of their own.
var fixedTags = map[string]bool{"html": true, "head": true, "body": true, "table": true, "thead": true, "tbody": true, "tfoot": true,
	"tr": true, "td": true, "th": true, "li": true, "dt": true, "dd": true, "title": true, "meta": true, "link": true, "script": true, "style": true}

// A theme makes each choice once for a name or a kind of element, as a template would.
type theme struct {
	salt   string
	prefix string // if it only puts the old names under a new prefix
	// These are the shares of the names that it keeps, and of the kinds of element that it wraps and gives other tags.
	kept, wrapped, swapped float64
	flat                   bool // tables and lists become divs
	bare                   bool // microdata and data attributes go
}

// roll returns a number from 0 to 1 that is always the same for the same keys.
func (t theme) roll(keys ...string) float64 {
	h := fnv.New32a()
	h.Write([]byte(strings.Join(append(keys, t.salt, t.salt), " ")))
	return float64(h.Sum32()>>8%1000) / 1000
}

func (t theme) newName(name string) string {
	if t.prefix != "" {
		return t.prefix + name[strings.IndexAny(name, "-_")+1:]
	}
	return fmt.Sprintf("c%x", 0x1000+int(t.roll(name)*1000)+1000*int(t.roll(name, name)*1000))
}

func (t theme) apply(n *html.Node) {
	kind := n.Data + attribute(n, "class")
	n.Attr = slices.DeleteFunc(slices.Clone(n.Attr), func(a html.Attribute) bool {
		isData := strings.HasPrefix(a.Key, "data-") && !strings.HasSuffix(a.Key, "src")
		return t.bare && (isData || a.Key == "itemprop")
	})
	for i, a := range n.Attr {
		if names := strings.Fields(a.Val); a.Key == "class" || a.Key == "id" {
			for k, name := range names {
				if t.roll("kept", name) >= t.kept {
					names[k] = t.newName(name)
				}
			}
			n.Attr[i].Val = strings.Join(names, " ")
		}
	}
	switch others := swaps[n.Data]; {
	case t.flat && flattened[n.Data]:
		addClass(n, " "+t.newName(n.Data))
		n.Data = "div"
	case len(others) > 0 && t.roll("swapped", kind) < t.swapped:
		n.Data = others[int(t.roll("tag", kind)*float64(len(others)))]
	}
	if !fixedTags[n.Data] && n.Parent.Data != "html" && t.roll("wrapped", kind) < t.wrapped {
		wrap(n, element("div", t.newName(kind)))
	}
}

// restyle renames, wraps and swaps by a new theme.
func (s *scene) restyle() {
	t := theme{salt: s.word() + s.word(), kept: pick(s.maker, 0, 0, 0.5), wrapped: 0.25 * s.rand.Float64(), swapped: 0.5 * s.rand.Float64(),
		flat: s.chance(0.4), bare: s.chance(0.5), prefix: s.pick("", "", "", s.word()+"-")}
	if s.chance(0.3) {
		dropMetadata(s.root)
	}
	if s.chance(0.35) {
		s.reword(s.chance(0.15))
	}
	for _, n := range descendants(s.root) {
		if n.Type == html.ElementNode && n.Parent.Data != "head" && n.Data != "meta" {
			t.apply(n)
		}
	}
}

var swaps = map[string][]string{"div": {"section"}, "section": {"div"}, "article": {"div"}, "span": {"em", "b", "small"}, "p": {"div"},
	"b": {"strong", "span"}, "strong": {"b", "span"}, "i": {"em"}, "ul": {"ol"}, "h2": {"h3", "div"}, "h3": {"h2", "h4"}, "h4": {"h3", "div"}}

var flattened = map[string]bool{"table": true, "thead": true, "tbody": true, "tr": true, "td": true, "th": true,
	"ul": true, "li": true, "dl": true, "dt": true, "dd": true}

// rebuild leaves little but the values and the words beside them: blocks trade
// places, icons and notes come between them, and the page's other texts are new.
func (s *scene) rebuild() {
	salt := s.rand.Uint64()
	all := descendants(s.root)
	kept := s.textsAtValues(all)
	s.addNotes()
	for _, n := range all {
		m := makerFor(salt, n.Data+attribute(n, "class"))
		isOtherText := isShownText(n) && !kept[n] && !s.isValue(n.Data)
		if isOtherText && m.chance(0.8) {
			n.Data += " " + m.word()
		}
		parts := children(n)
		if len(parts) == 0 || fixedTags[n.Data] && !slices.Contains([]string{"tbody", "td", "li", "body"}, n.Data) {
			continue
		}
		if s.mayAllMove(parts) && m.chance(0.7) {
			for _, i := range m.rand.Perm(len(parts)) {
				n.AppendChild(remove(parts[i]))
			}
		}
		if m.chance(0.4) && n.Data != "tbody" {
			n.InsertBefore(element("i", m.word()), pick(m, n.FirstChild, nil))
		}
	}
	s.joinTexts()
}

// isShownText reports whether n is a text with words that a reader sees.
func isShownText(n *html.Node) bool {
	return n.Type == html.TextNode && n.Parent.Data != "script" && read.HasLetter(n.Data)
}

// textsAtValues returns those of some nodes that are the texts of values, or the texts just before and after them.
func (s *scene) textsAtValues(all []*html.Node) map[*html.Node]bool {
	found := map[*html.Node]bool{}
	pieces := slices.DeleteFunc(slices.Clone(all), func(n *html.Node) bool { return n.Type != html.TextNode || read.IsSymbol(n.Data) })
	for _, nodes := range s.shown {
		for i, piece := range pieces {
			if slices.ContainsFunc(nodes, func(n *html.Node) bool { return holds(n, piece) }) {
				for _, near := range pieces[max(0, i-1):min(i+2, len(pieces))] {
					found[near] = true
				}
			}
		}
	}
	return found
}

// addNotes puts a small number, such as a count of votes, into the elements of some numeric fields.
func (s *scene) addNotes() {
	for _, field := range slices.Sorted(maps.Keys(s.shown)) {
		noted, note := s.chance(0.2), s.pick("(%d)", "+%d%%", "%d%%")
		for _, n := range s.shown[field] {
			if shape := schema.ShapeOf([]string{textOf(n)}); noted && shape.IsNumber() && n.Type == html.ElementNode {
				n.AppendChild(element("small", "", text(" "+fmt.Sprintf(note, s.rand.IntN(60)))))
			}
		}
	}
}

// joinTexts puts a number into the very text of some short fields, as in "Film, 94" or "Title (2020)".
func (s *scene) joinTexts() {
	for _, field := range slices.Sorted(maps.Keys(s.shown)) {
		joined, form := s.chance(0.15), s.pick("%s, %d", "%s (%d)", "%s / %d:00", "%s · %d")
		for _, n := range s.shown[field] {
			was := textOf(n)
			isWhole := slices.Contains(s.truth[field].texts, was) && (!s.truth[field].list || s.rows != nil)
			if joined && isWhole && n.Type == html.ElementNode && len(was) < page.MaxLabelBytes {
				setText(n, fmt.Sprintf(form, was, 1+makerFor(0, was).rand.IntN(99)))
			}
		}
	}
}

func (s *scene) mayAllMove(nodes []*html.Node) bool {
	return !slices.ContainsFunc(nodes, func(n *html.Node) bool { return !s.mayMove(n) })
}

// mayMove reports whether n can stand elsewhere and mean the same: it is no label or value alone, and no part of a list.
func (s *scene) mayMove(n *html.Node) bool {
	for field, nodes := range s.shown {
		within := read.Share(nodes, func(m *html.Node) bool { return holds(n, m) })
		splitsList := s.truth[field].list && within > 0 && within < 1
		if splitsList || slices.Contains(nodes, n) && n.Data != "h1" {
			return false
		}
	}
	isOneText := n.FirstChild != nil && n.FirstChild == n.LastChild && n.FirstChild.Type != html.ElementNode
	return !isOneText || n.Data == "h1" || n.Data == "script"
}

// isValue reports whether a text is part of a value, or has one as a part.
func (s *scene) isValue(text string) bool {
	text = read.Collapse(text)
	for _, v := range s.truth {
		if slices.ContainsFunc(v.texts, func(want string) bool { return want != "" && eitherContains(text, want) }) {
			return true
		}
	}
	return false
}

// graft puts a made-up page's main part into a real page, in the place of its headline.
func (m maker) graft(made *html.Node, hosts []*testCase) (*html.Node, error) {
	c := pick(m, hosts...)
	host, err := c.parse(pick(m, c.Tests...))
	if err != nil {
		return nil, err
	}
	dropMetadata(host)
	at := cmp.Or(htmlquery.FindOne(host, "//h1"), htmlquery.FindOne(host, "//body/*[last()]"))
	insertBefore(at, remove(htmlquery.FindOne(made, "//body/*[2]")))
	if title := htmlquery.FindOne(host, "//title"); title != nil {
		setText(title, textOf(htmlquery.FindOne(made, "//title")))
	}
	if at.Data == "h1" {
		remove(at)
	}
	return host, nil
}

// reword changes some of the page's short texts a little or, to translate it, all its texts past knowing. Values stay.
func (s *scene) reword(translate bool) {
	salt := s.rand.Uint64()
	for _, n := range descendants(s.root) {
		was := strings.TrimSpace(n.Data)
		mayChange := translate || len(was) <= page.MaxLabelBytes
		if !isShownText(n) || !mayChange || s.isValue(was) {
			continue
		}
		alike := makerFor(salt, was)
		stem := strings.TrimSuffix(was, ":")
		colon := was[len(stem):]
		reworded := alike.another(number.ReplaceAllString(stem, ""), 1) + colon
		if words := strings.Fields(stem); !translate {
			longer, shorter := stem+" "+alike.word()+colon, words[len(words)-1]+colon
			reworded = alike.pick(was, was, was, stem, strings.ToUpper(was), stem+":", longer, shorter, reworded)
		}
		n.Data = " " + reworded + " "
	}
}

// makerFor returns a maker that makes the same choices for the same key, as a template does.
func makerFor(salt uint64, key string) maker {
	h := fnv.New64a()
	h.Write([]byte(key))
	return newMaker(salt, h.Sum64())
}

func dropMetadata(root *html.Node) {
	for _, n := range descendants(root) {
		if n.Type == html.ElementNode && (n.Data == "meta" || n.Data == "script") {
			remove(n)
		}
	}
}
