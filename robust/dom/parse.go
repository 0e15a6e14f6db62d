package dom

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
)

// The limits keep the cost of one page to seconds and a few hundred megabytes.
// The parser adds one of its own: 512 open elements.
const (
	// MaxBytes is the size of the largest page, three times colly's default.
	MaxBytes = 32 << 20
	// maxTags is the most tags, start and end tags together, that a page may have.
	maxTags = 1_000_000
)

var (
	// ErrTooLarge is the cause when a page is past a limit of size or depth.
	ErrTooLarge = errors.New("page is too large")
	// ErrNotHTML is the cause when a page is empty, a picture or other binary data.
	ErrNotHTML = errors.New("not an HTML page")
)

const byteOrderMark = "\ufeff"

// Decode returns a page in UTF-8. A body that is valid as that stays as it is. For any other, the byte-order
// mark, contentType (which may be empty) and the page's own <meta> name the encoding, as in a browser.
func Decode(body []byte, contentType string) ([]byte, error) {
	if utf8.Valid(body) {
		return body, nil
	}
	encoding, name, isCertain := charset.DetermineEncoding(body, contentType)
	if tags := charsetTags(body); !isCertain && tags != nil { // they may stand past the start, at which the library looks
		encoding, name, _ = charset.DetermineEncoding(tags, "")
	}
	decoded, err := encoding.NewDecoder().Bytes(body)
	if err != nil {
		return nil, fmt.Errorf("decoding %s: %w", name, err)
	}
	return decoded, nil
}

// charsetTags returns each <meta> that may name an encoding.
func charsetTags(body []byte) (tags []byte) {
	for tokens := html.NewTokenizer(bytes.NewReader(body)); tokens.Next() != html.ErrorToken; {
		tag := tokens.Token()
		namesOne := slices.ContainsFunc(tag.Attr, func(a html.Attribute) bool {
			return a.Key == "charset" || a.Key == "http-equiv" && strings.EqualFold(a.Val, "content-type")
		})
		if tag.Data == "meta" && namesOne {
			tags = append(tags, tag.String()...)
		}
		if tag.Data == "noscript" {
			tokens.NextIsNotRawText()
		}
	}
	return tags
}

// Parse decodes a page as [Decode] does, and parses it.
func Parse(body []byte, contentType string) (*Tree, error) {
	if err := admit(body); err != nil {
		return nil, err
	}
	body, err := Decode(body, contentType)
	if err != nil {
		return nil, err
	}
	body = bytes.TrimPrefix(body, []byte(byteOrderMark))
	root, err := html.Parse(bytes.NewReader(body))
	if err != nil { // reading from memory, the parser fails only on depth
		return nil, fmt.Errorf("%w: %w", ErrTooLarge, err)
	}
	t := FromHTML(root)
	t.closed = closes(body)
	return t, nil
}

// Reuse is [Parse] for a caller that has already parsed body into root, as colly
// has. It parses again only if the body needed decoding first.
func Reuse(root *html.Node, body []byte, contentType string) (*Tree, error) {
	if !utf8.Valid(body) || bytes.HasPrefix(body, []byte(byteOrderMark)) {
		return Parse(body, contentType)
	}
	if err := admit(body); err != nil {
		return nil, err
	}
	t := FromHTML(root)
	t.closed = closes(body)
	return t, nil
}

// FromHTML indexes the document root as it stands. The tree reads tags, texts and
// attributes from root's nodes, so those must not change while it is in use.
func FromHTML(root *html.Node) *Tree {
	size := count(root)
	links := newLinker(size)
	sources := append(make([]*html.Node, 0, size), root)
	var walk func(parent *html.Node)
	walk = func(parent *html.Node) {
		for n := parent.FirstChild; n != nil; n = n.NextSibling {
			switch n.Type {
			case html.TextNode:
				links.start(Text)
			case html.ElementNode:
				links.start(Element)
			default:
				continue
			}
			sources = append(sources, n)
			walk(n)
			links.finish()
		}
	}
	walk(root)
	return &Tree{nodes: links.complete(), sources: sources, closed: true}
}

func count(n *html.Node) int {
	size := 1
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		size += count(c)
	}
	return size
}

func admit(body []byte) error {
	switch kind := http.DetectContentType(body); {
	case len(body) > MaxBytes:
		return fmt.Errorf("%w: more than %d MiB", ErrTooLarge, MaxBytes>>20)
	case len(bytes.TrimSpace(body)) == 0:
		return fmt.Errorf("%w: it is empty", ErrNotHTML)
	case !strings.HasPrefix(kind, "text/"):
		return fmt.Errorf("%w: it looks like %s", ErrNotHTML, kind)
	case len(body) > maxTags && bytes.Count(body, []byte("<")) > maxTags:
		return fmt.Errorf("%w: more than %d tags", ErrTooLarge, maxTags)
	}
	return nil
}

// closes searches from the end, where it all but always succeeds at once.
func closes(body []byte) bool {
	for i := bytes.LastIndexByte(body, '<'); i >= 0; i = bytes.LastIndexByte(body[:i], '<') {
		tag := body[i:min(i+len("</html"), len(body))]
		if bytes.EqualFold(tag, []byte("</html")) || bytes.EqualFold(tag, []byte("</body")) {
			return true
		}
	}
	return false
}
