package dom

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
)

// shiftToKanji begins the Japanese text of a page in ISO-2022-JP, whose bytes are all valid as UTF-8 too.
const shiftToKanji = "\x1b$"

// Decode returns a page in UTF-8. A body that is in it already stays as it is. For any other, the byte-order mark,
// contentType (which may be empty) and the page's own <meta> or XML declaration name the encoding, as in a browser.
func Decode(body []byte, contentType string) ([]byte, error) {
	isValid := utf8.Valid(body)
	if isValid && !bytes.Contains(body, []byte(shiftToKanji)) {
		return body, nil
	}
	encoding, name, isCertain := charset.DetermineEncoding(body, contentType)
	if !isCertain {
		if tags := charsetTags(body); tags != nil { // they may stand past the start, at which the library looks
			encoding, name, _ = charset.DetermineEncoding(tags, "")
		}
		if name == "x-user-defined" { // as the HTML standard has it
			encoding, name = charset.Lookup("windows-1252")
		}
	}
	if isValid && name != "iso-2022-jp" {
		return body, nil
	}
	decoded, err := encoding.NewDecoder().Bytes(body)
	if err != nil {
		return nil, fmt.Errorf("decoding %s: %w", name, err)
	}
	return decoded, nil
}

// charsetTags returns each <meta> that may name an encoding, and last one that stands for the XML declaration.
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
	if name := xmlCharset(body); name != "" {
		tags = fmt.Appendf(tags, `<meta charset="%s">`, html.EscapeString(name))
	}
	return tags
}

// xmlCharset returns the encoding that an XML declaration names, unless that is UTF-8.
func xmlCharset(body []byte) (name string) {
	parser := xml.NewDecoder(bytes.NewReader(body))
	parser.CharsetReader = func(declared string, rest io.Reader) (io.Reader, error) {
		name = declared
		return rest, nil
	}
	_, _ = parser.RawToken() // a page that does not begin as XML names none
	return name
}
