package dom

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"golang.org/x/net/html"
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

// Parse decodes a page as [Decode] does, and parses it.
func Parse(body []byte, contentType string) (*Tree, error) {
	return Reuse(nil, body, contentType)
}

// Reuse is [Parse] for a caller that has already parsed body into root, as colly
// has. It parses again only if the body needed decoding first, or root is nil.
func Reuse(root *html.Node, body []byte, contentType string) (*Tree, error) {
	if err := admit(body); err != nil {
		return nil, err
	}
	text, err := Decode(body, contentType)
	if err != nil {
		return nil, err
	}
	text = bytes.TrimPrefix(text, []byte(byteOrderMark))
	if root == nil || !bytes.Equal(text, body) {
		root, err = html.Parse(bytes.NewReader(text))
		if err != nil { // reading from memory, the parser fails only on depth
			return nil, fmt.Errorf("%w: %w", ErrTooLarge, err)
		}
	}
	t := FromHTML(root)
	t.closed = closes(text)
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
