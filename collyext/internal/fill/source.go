package fill

import (
	"errors"
	"regexp"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
)

// This file goes back to the page for what a value's text does not say.

// A source is a text to be parsed.
type source struct {
	text string
	from origin
}

// jsonNumber is one that a reader might take otherwise: it has a point or an exponent.
var jsonNumber = regexp.MustCompile(`^-?\d+(?:\.\d+|(?:\.\d+)?[eE][-+]?\d+)$`)

// originOf tells whether such a number is visible text, metadata or a bare number in JSON.
func originOf(tree *dom.Tree, v robust.Value) origin {
	if v.Node == dom.None || tree == nil || !jsonNumber.MatchString(v.Text) {
		return forReaders
	}
	var data []string
	if tree.Tag(v.Node) == "script" {
		for n := range tree.Children(v.Node) {
			data = append(data, tree.Data(n))
		}
	} else if strings.Contains(tree.Text(v.Node), v.Text) {
		return forReaders
	}
	for _, a := range tree.Attrs(v.Node) {
		data = append(data, a.Val)
	}
	for _, text := range data {
		for before := range strings.SplitSeq(text, v.Text) {
			if before != text && !strings.HasSuffix(text, before) && strings.ContainsAny(lastOf(before), ":[,") {
				return asJSON
			}
		}
	}
	return forMachines
}

func lastOf(text string) string {
	text = strings.TrimRight(text, " \t\r\n")
	return text[max(0, len(text)-1):]
}

// links is set up as colly's own parser is.
var links = whatwg.NewParser(whatwg.WithPercentEncodeSinglePercentSign())

// resolve makes a link absolute as colly's AbsoluteURL does. On a page without an address it stays as it is.
func (w *filler) resolve(v robust.Value) (string, error) {
	link := v.Text
	if strings.Contains(link, " ") && v.Node != dom.None { // a line break in a link is dropped, and is no space
		for _, a := range w.page.Tree.Attrs(v.Node) {
			if strings.Join(strings.Fields(a.Val), " ") == v.Text {
				link = a.Val
			}
		}
	}
	if w.base == nil {
		w.base = new(baseOf(w.page))
	}
	if *w.base == "" {
		return link, nil
	}
	if strings.HasPrefix(link, "#") {
		return "", errors.New("it leads to no other page")
	}
	u, err := links.ParseRef(*w.base, link)
	if err != nil {
		return "", err
	}
	return u.Href(false), nil
}

func baseOf(page robust.Page) string {
	stated := ""
	for n := range dom.Node(page.Tree.Len()) {
		if href, ok := page.Tree.Attr(n, "href"); ok && page.Tree.Tag(n) == "base" {
			stated = href
			break
		}
	}
	for _, try := range [][2]string{{page.URL, stated}, {page.URL, ""}, {stated, ""}} {
		if u, err := links.ParseRef(try[0], try[1]); err == nil {
			return u.Href(false)
		}
	}
	return ""
}
