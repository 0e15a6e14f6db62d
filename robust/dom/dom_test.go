package dom_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"github.com/collyheal/collyheal/robust/dom"
)

func ExampleParse() {
	page, err := dom.Parse([]byte("<address>Quay 4<br>Bergen&nbsp;\n <script>map()</script></address>"), "")
	if err != nil {
		panic(err)
	}
	for n := range dom.Node(page.Len()) {
		if page.Tag(n) == "address" {
			fmt.Printf("%q in %s\n", page.Text(n), page.Tag(page.Parent(n)))
		}
	}
	// Output: "Quay 4 Bergen" in body
}

func ExampleBuilder() {
	b := dom.NewBuilder(4)
	b.Open("a", []html.Attribute{{Key: "href", Val: "/tides"}})
	b.Text("Tide tables")
	page := b.Tree()

	link := dom.Root + 1
	href, _ := page.Attr(link, "href")
	fmt.Println(page.Text(link), href)
	// Output: Tide tables /tides
}

func TestPagesAsPeopleSaveThem(t *testing.T) {
	encode := func(e encoding.Encoding, s string) string {
		out, err := e.NewEncoder().String(s)
		if err != nil {
			t.Fatal(err)
		}
		return out
	}
	for _, c := range []struct{ name, body, contentType, want string }{
		{"byte-order mark", "\ufeff<head><link></head><p>Smørrebrød", "", "Smørrebrød"},
		{"UTF-16", encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "<p>Smørrebrød"), "", "Smørrebrød"},
		{"charset in meta", encode(japanese.EUCJP, `<meta charset="euc-jp"><p>時刻表`), "", "時刻表"},
		{"charset in header", encode(charmap.Windows1251, "<p>Расписание"), "text/html; charset=windows-1251", "Расписание"},
		{"already decoded", `<meta charset="windows-1251"><p>Расписание`, "text/html; charset=windows-1251", "Расписание"},
		{"late UTF-8", "<p>" + strings.Repeat(" ", 2000) + "Smørrebrød", "", "Smørrebrød"},
		{"CRLF and upper case", "<P>two\r\nlines</P>\r\n", "", "two lines"},
	} {
		t.Run(c.name, func(t *testing.T) {
			undecoded, err := html.Parse(strings.NewReader(c.body))
			if err != nil {
				t.Fatal(err)
			}
			parsed, err1 := dom.Parse([]byte(c.body), c.contentType)
			reused, err2 := dom.Reuse(undecoded, []byte(c.body), c.contentType)
			if err := errors.Join(err1, err2); err != nil {
				t.Fatal(err)
			}
			if a, b := parsed.Text(dom.Root), reused.Text(dom.Root); a != c.want || b != c.want {
				t.Errorf("Parse gives %q and Reuse %q, want %q", a, b, c.want)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	for name, c := range map[string]struct {
		body []byte
		want error
	}{
		"empty":    {[]byte(" \n"), dom.ErrNotHTML},
		"picture":  {[]byte("\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"), dom.ErrNotHTML},
		"bytes":    {bytes.Repeat([]byte("a"), dom.MaxBytes+1), dom.ErrTooLarge},
		"tags":     {bytes.Repeat([]byte("<p>"), 1_000_001), dom.ErrTooLarge},
		"too deep": {bytes.Repeat([]byte("<div>"), 100_000), dom.ErrTooLarge},
	} {
		if _, err := dom.Parse(c.body, ""); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestClosed(t *testing.T) {
	for body, want := range map[string]bool{"<p>a</BODY><!-- cached -->": true, "<p>a</html>\n": true, "<p>a</p><a hr": false} {
		if page, err := dom.Parse([]byte(body), ""); err != nil || page.Closed() != want {
			t.Errorf("%q: want closed %v (error %v)", body, want, err)
		}
	}
}

// FuzzTree checks the flat tree against the parser's own, and Texts against Text.
func FuzzTree(f *testing.F) {
	f.Add("<ul><li>a <b>b</b><!-- c --><li>\u00a0<p>d</p>e<script>f</script></ul><table><td>g<td>h")
	f.Add("<svg><title>a</title></svg><template><i>b</i></template> c\u2003d")
	f.Fuzz(func(t *testing.T, source string) {
		page, err := dom.Parse([]byte(source), "")
		if err != nil {
			return
		}
		texts := page.Texts()
		for n := dom.Node(1); int(n) < page.Len(); n++ {
			parent := page.Parent(n)
			if page.Source(n).Parent != page.Source(parent) || !page.Contains(parent, n) {
				t.Fatalf("node %d has the wrong parent", n)
			}
			if next := page.NextSibling(n); next != dom.None && page.PrevSibling(next) != n {
				t.Fatalf("node %d is not before its next sibling", n)
			}
		}
		for n := dom.Node(0); int(n) < page.Len(); n++ {
			if page.Unseen(n) {
				n = page.End(n) - 1
			} else if got, want := texts.Of(n), page.Text(n); got != want || got != strings.Join(strings.Fields(got), " ") {
				t.Fatalf("node %d: Texts has %q and Text %q", n, got, want)
			}
		}
	})
}

func TestACharsetMayBeDeclaredLate(t *testing.T) {
	filler := `<script>"<meta charset='koi8-r'>` + strings.Repeat("x", 2000) + `"</script>`
	for _, meta := range []string{`<meta charset="windows-1251">`, `<META HTTP-EQUIV="Content-Type" content="text/html; charset=windows-1251">`,
		`<meta charset="none"><meta charset="windows-1251">`, `<noscript><meta charset="windows-1251"></noscript>`} {
		body := []byte("<head>" + filler + meta + "</head><p>\xc4\xe0</p>")
		for contentType, want := range map[string]string{"text/html": "Да", "text/html; charset=iso-8859-1": "Äà"} {
			if tree, err := dom.Parse(body, contentType); err != nil || tree.Text(dom.Root) != want {
				t.Errorf("%s under %s: want %q: %v", meta, contentType, want, err)
			}
		}
	}
}

func TestOtherWaysToDeclareACharset(t *testing.T) {
	const shifted = "\x1b$BF|K\\\x1b(B" // which is valid UTF-8 too
	for _, test := range []struct{ name, body, contentType, want string }{
		{"escapes, by a tag", `<meta charset="ISO-2022-JP"><p>` + shifted, "", "日本"},
		{"escapes, by the header", `<p>` + shifted, "text/html; charset=iso-2022-jp", "日本"},
		{"escapes that were decoded", `<meta charset="ISO-2022-JP"><p>日本`, "text/html; charset=iso-2022-jp", "日本"},
		{"a stray escape", "<meta charset=\"latin1\"><!-- \x1b$ --><p>日本", "", "日本"},
		{"XML", "<?xml version='1.0' encoding='windows-1251'?>\n<p>\xc4\xe0", "text/html", "Да"},
		{"a tag before XML", "<?xml version='1.0' encoding='koi8-r'?><meta charset=\"windows-1251\"><p>\xc4\xe0", "", "Да"},
		{"the header before XML", "<?xml version='1.0' encoding='koi8-r'?><p>\xc4\xe0", "text/html; charset=windows-1251", "Да"},
		{"no letters of its own", "<meta charset=\"x-user-defined\"><p>\x80 5", "", "€ 5"},
	} {
		body := []byte(test.body)
		parsed, err := dom.Parse(body, test.contentType)
		if err != nil {
			t.Fatalf("%s: %v", test.name, err)
		}
		root, _ := html.Parse(bytes.NewReader(body))
		reused, err := dom.Reuse(root, body, test.contentType)
		if err != nil {
			t.Fatalf("%s: %v", test.name, err)
		}
		if parsed.Text(dom.Root) != test.want || reused.Text(dom.Root) != test.want {
			t.Errorf("%s: parsed %q and reused %q, want %q", test.name, parsed.Text(dom.Root), reused.Text(dom.Root), test.want)
		}
	}
}
