package fill

import (
	"encoding"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
)

// A parser stores what text says in dst, which is addressable.
type parser func(f *field, dst reflect.Value, text string) error

var (
	timeType = reflect.TypeFor[time.Time]()
	urlType  = reflect.TypeFor[url.URL]()
)

// parserFor returns nil for a type that no single text can fill.
func parserFor(t reflect.Type) parser {
	switch {
	case t == timeType:
		return parseTime
	case t == urlType:
		return parseURL
	case t == reflect.TypeFor[time.Duration]():
		return parseDuration
	case reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return unmarshalText
	case t.Kind() == reflect.String:
		return parseString
	case isNumber(t):
		return parseNumber
	}
	return nil
}

func isNumber(t reflect.Type) bool {
	zero := reflect.Zero(t)
	return zero.CanInt() || zero.CanUint() || zero.CanFloat()
}

func parseString(_ *field, dst reflect.Value, text string) error {
	dst.SetString(text)
	return nil
}

func unmarshalText(_ *field, dst reflect.Value, text string) error {
	unmarshaler, _ := reflect.TypeAssert[encoding.TextUnmarshaler](dst.Addr())
	return unmarshaler.UnmarshalText([]byte(text))
}

func parseNumber(f *field, dst reflect.Value, text string) error {
	plain, err := f.notation.read(text, !dst.CanFloat())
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

var isoLayouts = []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateTime, time.DateOnly}

// parseTime takes ISO 8601 beside the tag's layout: it cannot be misread, and metadata uses it.
func parseTime(f *field, dst reflect.Value, text string) error {
	layouts := isoLayouts
	if f.layout != "" {
		layouts = append([]string{f.layout}, layouts...)
	}
	for _, layout := range layouts {
		if t, err := time.Parse(layout, text); err == nil {
			dst.Set(reflect.ValueOf(t))
			return nil
		}
	}
	if f.layout == "" {
		return errors.New(`it is not ISO 8601: give the field's tag a layout, such as "layout=2 Jan 2006"`)
	}
	return fmt.Errorf("it does not have the layout %q", f.layout)
}

func parseDuration(_ *field, dst reflect.Value, text string) error {
	d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(text, "PT"), " ", "")))
	if err != nil {
		return errors.New(`it is neither like "1h 30m" nor like "PT1H30M"`)
	}
	dst.SetInt(int64(d))
	return nil
}

func parseURL(_ *field, dst reflect.Value, text string) error {
	u, err := url.Parse(text)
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
	if n == dom.None || tree.Kind(n) != dom.Element || tree.Text(n) != v.Text || tree.Tag(n) == "title" {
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
		switch tag := tree.Tag(n); {
		case found != dom.None && !tree.Contains(found, n):
			return found
		case tag != "" && tag != "html" && tag != "head" && tag != "title" && texts.Of(n) == text:
			found = n
		}
	}
	return found
}
