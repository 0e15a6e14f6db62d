package read

import (
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/secret"
)

// links is set up as colly's own parser is.
var links = whatwg.NewParser(whatwg.WithPercentEncodeSinglePercentSign())

// A base is what a page's links are relative to.
type base struct {
	*whatwg.Url
	origin string // such as "https://shop.test", or empty if it is not of the web
}

// findBase returns nil for a page whose address is not known.
func (p *Page) findBase() *base {
	address := secret.WithoutLogin(p.URL)
	var href string
	stated := expr.Path{Steps: []expr.Step{{Name: "base", Tests: []expr.Test{{Op: expr.Has, Name: "href"}}}}}
	if nodes := p.Select(stated, p.Scope(dom.Root)); len(nodes) > 0 {
		href, _ = p.Attr(nodes[0], "href")
	}
	for _, try := range [][2]string{{address, href}, {address, ""}, {href, ""}} {
		switch u, err := links.ParseRef(try[0], try[1]); {
		case err != nil:
		case IsURL(u.Href(false)) && u.Username()+u.Password() == "":
			return &base{u, u.Protocol() + "//" + u.Host()}
		default:
			return &base{Url: u}
		}
	}
	return nil
}

var lineBreaks = strings.NewReplacer("\n", "", "\r", "", "\t", "")

// Resolve returns ref as an absolute URL, as far as the page's address is known. One that is absolute stays as the page spells it.
// It returns "" for a reference that leads nowhere, such as "#" or inline data.
func (p *Page) Resolve(ref string) string {
	if strings.ContainsAny(ref, "\n\r\t") {
		ref = lineBreaks.Replace(ref)
	}
	switch {
	case ref == "", ref == "#", strings.HasPrefix(ref, "data:"), strings.HasPrefix(ref, "javascript:"), ref == "about:blank":
		return ""
	case IsURL(ref) || p.base() == nil:
		return Collapse(ref)
	case p.base().origin != "" && isPlainPath(ref): // as most are, and the parser is slow
		return p.base().origin + ref
	}
	u, err := p.base().Parse(ref)
	if err != nil {
		return ""
	}
	return u.Href(false)
}

// Encoded returns an absolute address as [Page.Resolve] spells a relative one, and any other text as it is.
func Encoded(address string) string {
	if !IsURL(address) {
		return address
	}
	u, err := links.Parse(address)
	if err != nil {
		return address
	}
	return u.Href(false)
}

// isPlainPath reports whether a reference starts from the root, and has nothing that a parser would change.
func isPlainPath(ref string) bool {
	const unchanged = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-./_~?=&,+"
	isFromRoot := ref[0] == '/' && !strings.HasPrefix(ref, "//")
	return isFromRoot && !strings.Contains(ref, "/.") && strings.TrimLeft(ref, unchanged) == ""
}
