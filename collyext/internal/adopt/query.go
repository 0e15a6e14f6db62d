package adopt

import (
	"regexp"
	"strings"

	"github.com/andybalholm/cascadia"
	"github.com/antchfx/htmlquery"
	"github.com/antchfx/xpath"
	"golang.org/x/net/html"
)

// A Query is a selector as the user wrote it.
type Query struct {
	Text  string
	XPath bool // else CSS
}

// xpathMark begins the name of an XPath's field. No CSS begins so.
const xpathMark = "xpath="

// field returns the query's name in a set. An edited selector is thus a new field, with no history.
func (q Query) field() string {
	if q.XPath {
		return xpathMark + q.Text
	}
	return q.Text
}

func queryOf(field string) Query {
	text, isXPath := strings.CutPrefix(field, xpathMark)
	return Query{text, isXPath}
}

// NameOf returns the name of the selector that has a path of fields in a set.
func NameOf(path []string) string {
	texts := make([]string, len(path))
	for i, field := range path {
		texts[i] = queryOf(field).Text
	}
	return strings.Join(texts, " >> ")
}

// A finder returns what a query selects from scope, as colly would.
type finder func(scope *html.Node) []*html.Node

func (q Query) compile() (finder, error) {
	if !q.XPath {
		group, err := cascadia.ParseGroup(q.Text)
		var matcher cascadia.Matcher = group
		if len(group) == 1 {
			matcher = group[0] // spares a call for every node
		}
		return func(scope *html.Node) []*html.Node { return cascadia.QueryAll(scope, matcher) }, err
	}
	expr, err := xpath.Compile(q.Text)
	return func(scope *html.Node) (nodes []*html.Node) {
		defer func() { _ = recover() }() // the engine panics on some arguments, such as a bad pattern
		return htmlquery.QuerySelectorAll(scope, expr)
	}, err
}

var readingStep = regexp.MustCompile(`^([^|]*[^|/])(/@[\w:.-]+|//?text\(\))\s*$`)

// split parts an XPath such as "//a/@href" into the elements, which can heal, and the step that reads them.
func (q Query) split() (elements Query, step string) {
	parts := readingStep.FindStringSubmatch(q.Text)
	if q.XPath && parts != nil {
		return Query{parts[1], true}, parts[2]
	}
	return q, ""
}
