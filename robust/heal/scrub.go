package heal

import (
	"regexp"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/secret"
)

// No list has every place where a page may carry a secret. So a sample keeps what a repair is known to need, and
// nothing else: the text that a reader sees, the attributes that name elements, and whatever holds a labelled value.

type scrubber struct {
	known  *strings.Replacer // drops the secrets of the page's own address, wherever they recur
	values []string          // the labels' texts, which the user wants whatever they look like
	shown  map[string]bool   // the texts that a reader sees, which are no more secret in the metadata
}

// scrubbed returns what is kept of a sample. Page and labels are changed alike, so the labels still stand on the page.
// The page may have some further values, which are known from an earlier visit.
func (s sample) scrubbed(values ...string) sample {
	c := scrubber{known: secret.Of(s.url), shown: map[string]bool{}}
	for _, text := range values {
		c.values = append(c.values, read.Fold(strings.TrimSuffix(text, "…")))
	}
	s.url = c.text(s.url)
	s.labels = mapTexts(s.labels, func(text string) string {
		text = c.text(text)
		if text != "" {
			c.values = append(c.values, read.Fold(text))
		}
		return text
	})
	s.failures = slices.Clone(s.failures)
	for i, f := range s.failures {
		s.failures[i].reason = c.text(f.reason)
	}
	page := read.NewPage(s.page().Tree, "")
	s.nodes = slices.Clone(s.nodes)
	// A label may point at an element that is not seen, and then it is wanted all the same.
	wanted, unseen := nodesOf(s.labels), make([]bool, len(s.nodes)+1)
	for i, n := range s.nodes {
		unseen[i+1] = !wanted[i+1] && (unseen[n.Parent] || n.isUnseen())
		if !unseen[i+1] && n.Text != "" {
			c.shown[read.Fold(n.Text)] = true
		}
	}
	for i := range s.nodes {
		n, number := &s.nodes[i], i+1
		switch {
		case n.Tag != "":
			n.Attrs = c.attributes(*n)
		case !unseen[number]:
			n.Text = c.text(n.Text)
		case s.nodes[n.Parent-1].Tag == "script":
			n.Text = c.data(page.Decoded(n.Parent), strings.Contains(s.nodes[n.Parent-1].attr("type"), "ld+json"))
		case strings.TrimSpace(n.Text) != "" && (!c.isValue(n.Text) || strings.Contains(n.Text, "<")):
			n.Text = "…" // a wrapper may depend on whether an element has any text
		}
	}
	return s
}

func (c scrubber) text(text string) string { return c.known.Replace(secret.Clean(text)) }

// isValue reports whether a labelled value may be read from a text: as it is, cut from it, or as the link that it makes.
func (c scrubber) isValue(text string) bool {
	const byChance = 4 // a value of up to this length may well occur by chance within a secret
	text = read.Fold(c.text(text))
	return text != "" && slices.ContainsFunc(c.values, func(value string) bool {
		cutFrom := strings.Contains(text, value) && (len(value) > byChance || slices.Contains(strings.Fields(text), value))
		linksTo := len(text) > byChance && strings.HasSuffix(value, text) && read.IsURL(value)
		return text == value || cutFrom || linksTo
	})
}

func (n node) isUnseen() bool {
	switch n.Tag {
	case "script", "style", "noscript", "textarea", "iframe", "noembed", "noframes", read.RecordsTag:
		return true
	case "dialog":
		return !slices.Contains(n.Attrs, "open")
	case "template":
		return n.attr("shadowrootmode") == ""
	}
	return n.hides()
}

func (n node) hides() bool {
	for i := 0; i+1 < len(n.Attrs); i += 2 {
		if n.Attrs[i] == "hidden" || n.Attrs[i] == "style" && hiding.MatchString(n.Attrs[i+1]) {
			return true
		}
	}
	return false
}

var (
	// neededAttributes name an element, lay it out, or are shown to a reader.
	neededAttributes = strings.Fields(`class id itemprop itemtype name property rel role type lang for colspan rowspan headers scope shadowrootmode slot
		aria-hidden aria-busy aria-current aria-label alt title datetime width height href src`)
	hiding     = regexp.MustCompile(`(?i)display\s*:\s*none|visibility\s*:\s*hidden`)
	plainWords = regexp.MustCompile(`^[a-z]+(?:[A-Z_-][a-z]+){0,4}$`)
)

// attributes blanks the values that a repair does not need. It keeps every name, since a wrapper may test for one.
func (c scrubber) attributes(n node) []string {
	attrs := slices.Clone(n.Attrs)
	for i := 0; i+1 < len(attrs); i += 2 {
		name, value := attrs[i], attrs[i+1]
		switch {
		case slices.Contains(neededAttributes, name):
			attrs[i+1] = c.text(value)
		case strings.HasPrefix(value, "{") || strings.HasPrefix(value, "["):
			attrs[i+1] = c.data(value, false)
		case c.isValue(value), isPlainData(name, value), name == "content" && c.shown[read.Fold(value)]:
			attrs[i+1] = c.text(value)
		case name == "style":
			attrs[i+1] = hiding.FindString(value)
		default:
			attrs[i+1] = ""
		}
	}
	return attrs
}

// isPlainData reports whether an attribute is a data- one that holds plain words, and so no secret.
func isPlainData(name, value string) bool {
	return strings.HasPrefix(name, "data-") && !secret.IsName(name) && plainWords.MatchString(value)
}
