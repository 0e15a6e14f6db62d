package fill

import (
	"encoding"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
)

// A parser stores what a text says in dst, which is addressable.
type parser func(f *field, dst reflect.Value, s source) error

var (
	timeType = reflect.TypeFor[time.Time]()
	urlType  = reflect.TypeFor[url.URL]()
)

// parserFor returns nil for a type that no single text can fill.
func parserFor(t reflect.Type) parser {
	switch {
	case t == timeType:
		return parseTime
	case t == moneyType:
		return parseMoney
	case t == urlType:
		return parseURL
	case t == reflect.TypeFor[time.Duration]():
		return parseDuration
	case reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return unmarshalText
	case t.Kind() == reflect.String:
		return parseString
	case t.Kind() == reflect.Bool:
		return parseBool
	case isNumber(t):
		return parseNumber
	}
	return nil
}

func isNumber(t reflect.Type) bool {
	zero := reflect.Zero(t)
	return zero.CanInt() || zero.CanUint() || zero.CanFloat()
}

func (f *field) holdsNumber() bool { return isNumber(f.elem) || f.elem == moneyType }

func parseString(_ *field, dst reflect.Value, s source) error {
	dst.SetString(s.text)
	return nil
}

func unmarshalText(_ *field, dst reflect.Value, s source) error {
	unmarshaler, _ := reflect.TypeAssert[encoding.TextUnmarshaler](dst.Addr())
	return unmarshaler.UnmarshalText([]byte(s.text))
}

func parseNumber(f *field, dst reflect.Value, s source) error {
	plain, err := f.notation.read(s.text, !dst.CanFloat(), s.from)
	if err != nil {
		return err
	}
	switch bits := dst.Type().Bits(); {
	case dst.CanFloat():
		var x float64
		x, err = strconv.ParseFloat(plain, bits)
		dst.SetFloat(x)
	case dst.CanInt():
		var i int64
		i, err = strconv.ParseInt(plain, 10, bits)
		dst.SetInt(i)
	default:
		var u uint64
		u, err = strconv.ParseUint(plain, 10, bits)
		dst.SetUint(u)
	}
	if err != nil {
		return fmt.Errorf("%s does not fit", plain)
	}
	return nil
}

// strayPercent starts no escape. A link is checked before it is resolved, which would mend that.
var strayPercent = regexp.MustCompile(`%([[:xdigit:]]?(?:[^[:xdigit:]%]|$))`)

func parseURL(_ *field, dst reflect.Value, s source) error {
	u, err := url.Parse(strayPercent.ReplaceAllString(s.text, "%25$1"))
	if err != nil {
		return errors.Unwrap(err) // without the text, which the caller quotes
	}
	dst.Set(reflect.ValueOf(*u))
	return nil
}

// innerHTML returns the markup within the element that shows v. A value that no element
// shows as a whole, such as an attribute's, is escaped.
func innerHTML(tree *dom.Tree, v robust.Value) string {
	n := v.Node
	showsIt := n != dom.None && tree.Kind(n) == dom.Element && tree.Text(n) == v.Text
	if !showsIt || tree.Tag(n) == "title" {
		n = elementShowing(tree, v.Text)
	}
	if n == dom.None {
		return html.EscapeString(v.Text)
	}
	var markup strings.Builder
	for child := range tree.Source(n).ChildNodes() {
		_ = html.Render(&markup, child) // a parsed tree renders, and a Builder takes all
	}
	return strings.TrimSpace(markup.String())
}

// elementShowing returns the innermost of the first elements whose text is text, or [dom.None].
func elementShowing(tree *dom.Tree, text string) dom.Node {
	texts, found := tree.Texts(), dom.None
	for n := range dom.Node(tree.Len()) {
		switch {
		case found != dom.None && !tree.Contains(found, n):
			return found
		case !slices.Contains([]string{"", "html", "head", "title"}, tree.Tag(n)) && texts.Of(n) == text:
			found = n
		}
	}
	return found
}
