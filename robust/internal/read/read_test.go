package read

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/payload"
)

func parse(t *testing.T, source, address string) *Page {
	t.Helper()
	tree, err := dom.Parse([]byte(source), "")
	if err != nil {
		t.Skip(err) // only a fuzzer's input fails
	}
	return NewPage(tree, address)
}

func linked(json string) string { return `<script type="application/ld+json">` + json + `</script>` }

func TestRoutes(t *testing.T) {
	author, steps := Route{Type: "Article", Keys: "author/name"}, Route{Type: "HowTo", Keys: "step/text"}
	sections := `{"@type":"HowTo","step":[{"name":"Frame","itemListElement":[{"text":"Saw"},{"name":"Glue…","text":"Glue it"}]},{"name":"Last","text":"Paint"}]}`
	for _, c := range []struct {
		name, json string
		route      Route
		want       string
	}{
		{"object", `{"@type":"Article","author":{"name":"Desk"}}`, author, "Desk"},
		{"string for an object", `{"@type":"NewsArticle","author":"Desk"}`, author, "Desk"},
		{"object for a string", `{"@type":"Article","author":[{"name":"Desk"}]}`, Route{Type: "Article", Keys: "author"}, "Desk"},
		{"reference", `{"@graph":[{"@type":["Article"],"author":{"@id":"#d"}},{"@type":"Person","@id":"#d","name":"Desk"}]}`, author, "Desk"},
		{"related item", `{"@type":"Book","citation":{"@type":"Article","author":"Desk"}}`, author, ""},
		{"related item before the type", `{"citation":{"@type":"Article","author":"Desk"},"@type":"Book"}`, author, ""},
		{"main entity last", `[{"@type":"Article","author":"Wire"},{"@type":"Article","@id":"#a","author":"Desk"},{"@type":"WebPage","mainEntity":{"@id":"#a"}}]`, author, "Desk"},
		{"item that the other refers to", `[{"@type":"Article","@id":"#b","author":"Wire"},{"@type":"Article","citation":{"@id":"#b"},"author":"Desk"}]`, author, "Desk"},
		{"reference without a type", `{"@graph":[{"type":"Article","author":{"@id":"#d"}},{"@id":"#d","name":"Desk"}]}`, author, "Desk"},
		{"own by a relative address", `[{"@type":"Article","url":"/ships/9","author":"Wire"},{"@type":"Article","url":"/ships/204/","author":"Desk"}]`, author, "Desk"},
		{"own but for a parameter", `[{"@type":"Article","url":"/ships/9","author":"Wire"},{"@type":"Article","url":"/ships/204?deck=2"}]`, author, ""},
		{"own by its id", `[{"@type":"Article","@id":"https://ferries.test/ships/9#a","author":"Wire"},{"@type":"Article","@id":"https://ferries.test/ships/204#a","author":"Desk"}]`, author, "Desk"},
		{"own by its page", `[{"@type":"Article","author":"Wire"},{"@type":["Review","schema:Article"],"mainEntityOfPage":{"@id":"/ships/204"},"author":"Desk"}]`, author, "Desk"},
		{"own by its headline", `[{"@type":"Article","headline":"Tern","author":"Wire"},{"@type":"Article","headline":"Skua","author":"Desk"}]`, author, "Desk"},
		{"another page's main entity", `[{"@type":"ItemList","mainEntity":{"@type":"Article","url":"/ships/9","author":"Wire"}},{"@type":"Article","url":"/ships/204","author":"Desk"}]`, author, "Desk"},
		{"node in two parts", `[{"@type":"Article","@id":"#a","url":"/ships/204"},{"@id":"/ships/204#a","author":"Desk"}]`, author, "Desk"},
		{"items with one id", `[{"@type":"Article","@id":"#a","name":"Skua"},{"@type":"Article","@id":"#a","name":"Tern","author":"Wire"}]`, author, ""},
		{"node within another", `[{"@type":"WebSite","publisher":{"@id":"#d","name":"Desk"}},{"@type":"Article","author":{"@id":"#d"}}]`, author, "Desk"},
		{"list of itself", `[{"@type":"Article","author":{"@id":"l"}},{"@id":"l","itemListElement":[` + strings.Repeat(`{"@id":"l"},`, 20) + `0]}]`, Route{Type: "Article", Keys: "author/text/x"}, ""},
		{"sloppy string", "{\"@type\":\"Article\",\"author\":\"Caf\\u00e9\t\\'Desk\\' \\ud83d\\ude00\"}", author, "Café 'Desk' 😀"},
		{"link", `{"next":"/list?a=1&copy=2&amp;reg=3"}`, Route{Keys: "next"}, "/list?a=1&copy=2&reg=3"},
		{"keyed by the address's id", `{"Ship:17":{"n":"Tern"},"Ship:204":{"n":"Skua"}}`, Route{Keys: "Ship:~*/n"}, "Skua"},
		{"keyed by other ids", `{"Ship:17":{"n":"Tern"},"Ship:18":{"n":"Skua"}}`, Route{Keys: "Ship:~*/n"}, ""},
		{"markup and line break", "{\"@type\":\"Article\",\"author\":\"<b>R&amp;D</b>\n desk\"}", author, "R&D desk"},
		{"number as written", `{"a/b":{"*":1.50}}`, Route{Keys: "a~1b/*"}, "1.50"},
		{"sections", sections, steps, "Saw|Glue it|Paint"},
		{"sections with headings", sections, Route{Type: "HowTo", Keys: "step/text", Headed: true}, "Frame|Saw|Glue it|Last|Paint"},
	} {
		p := parse(t, "<h1>Skua</h1>"+linked(c.json), "https://ferries.test/ships/204")
		if got := strings.Join(Texts(Reader{JSON: c.route}.Read(p, p.Select(LinkedData, p.Scope(dom.Root)))), "|"); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestJSONLDIsOneGraph(t *testing.T) {
	p := parse(t, linked(`{"@type":"Book","@id":"#other","name":"Sails"}`)+
		linked(`{"@type":"Book","@id":"#own","name":"Knots","author":{"@id":"#a"},"editor":{"@id":"#e"}}`)+
		linked(`{"@type":"Person","@id":"#e","name":"Desk"}`)+linked(`{"@type":"Person","@id":"#a","name":"Crew"}`)+
		linked(`{"@type":"WebPage","mainEntity":{"@id":"#own"}}`), "")
	scripts := p.Select(LinkedData, p.Scope(dom.Root))
	for keys, want := range map[string]string{"name": "Knots", "author/name": "Crew"} {
		if got := Texts(Reader{JSON: Route{Type: "Book", Keys: keys}}.Read(p, scripts)); !slices.Equal(got, []string{want}) {
			t.Errorf("%s: got %q, want %q", keys, got, want)
		}
	}
	if leaves := p.Leaves(scripts[2], ""); leaves != nil {
		t.Errorf("a person can be learnt apart from their role: %v", leaves)
	}
}

func TestBlankNodesAndCirclesStayWithinBounds(t *testing.T) {
	book := func(name, price string) string {
		return linked(`[{"@type":"Book","name":"` + name + `","offers":{"@id":"_:b0"}},{"@id":"_:b0","price":` + price + `}]`)
	}
	circle := linked(`[{"@type":"Book","name":"Knots","step":{"@id":"l"}},{"@id":"l","itemListElement":[` + strings.Repeat(`{"@id":"l"},`, 12) + `{}]}]`)
	p := parse(t, "<h1>Knots</h1>"+book("Sails", "1200")+book("Knots", "7")+circle, "")
	scripts := p.Select(LinkedData, p.Scope(dom.Root))
	for keys, want := range map[string]string{"offers/price": "7", "step": ""} {
		if got := strings.Join(Texts(Reader{JSON: Route{Type: "Book", Keys: keys}}.Read(p, scripts)), "|"); got != want {
			t.Errorf("%s: got %q, want %q", keys, got, want)
		}
	}
	if leaves := p.Leaves(scripts[2], ""); len(leaves) != 1 {
		t.Errorf("got %v", leaves)
	}
}

func TestRoutesInAFrontEndsData(t *testing.T) {
	for _, c := range []struct{ name, script, keys, want string }{
		{"a key with the page's slug", `{"ship-old-tern":{"n":"Tern"},"ship-great-skua":{"n":"Skua"}}`, "ship-~*/n", "Skua"},
		{"a key with a hash", `{"$fQwErTyUi":{"menu":1},"$fAsDfGhJk":{"n":"Skua"}}`, "$f~*/n", "Skua"},
		{"two such keys", `{"$fQwErTyUi":{"n":"Tern"},"$fAsDfGhJk":{"n":"Skua"}}`, "$f~*/n", ""},
		{"a null is an answer", `a({"ship":{"n":null}}); b({"ship":{"n":"Tern"}})`, "ship/n", ""},
		{"a missing key is none", `a({"ship":{"id":1}}); b({"ship":{"n":"Skua"}})`, "ship/n", "Skua"},
		{"the next component is another's", `[["$",null,null,{"n":null}],["$",null,null,{"n":"Tern"}]]`, "n", ""},
		{"the next item is not", `[["$",null,"0",{"n":null}],["$",null,"1",{"n":"Skua"}]]`, "n", "Skua"},
	} {
		p := parse(t, "<script>"+c.script+"</script>", "https://ferries.test/great-skua")
		script, route := p.Select(allScripts, p.Scope(dom.Root)), Route{Keys: c.keys}
		if got := strings.Join(Texts(Reader{JSON: route}.Read(p, script)), "|"); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
		if c.want != "" && !slices.ContainsFunc(p.Leaves(script[0], ""), func(l Leaf) bool { return l.Route == route }) {
			t.Errorf("%s: it cannot be learnt", c.name)
		}
	}
}

func TestDataThatHasNotMoved(t *testing.T) {
	reader := Reader{JSON: Route{Keys: "page/ship/name"}}
	for data, want := range map[string]int{`{"page":{"ship":null,"seen":[{"ship":{"name":"Tern"}}]}}`: 0, `{"state":{"ship":{"name":"Skua"}}}`: 1} {
		if got := parse(t, "<script>"+data+"</script>", "").Elsewhere(reader); len(got) != want {
			t.Errorf("%s: got %v", data, got)
		}
	}
}

func TestWhatAShadowTreeDoesNotShow(t *testing.T) {
	for host, want := range map[string]string{
		`<template shadowrootmode="open">9<slot hidden></slot></template> a day`: "9",
		`<template shadowrootmode="later"></template>9`:                          "9",
	} {
		if got := parse(t, "<a-b>"+host+"</a-b>", "").Unfold([]Crease{Slotted}, nil).Text(dom.Root); got != want {
			t.Errorf("%s shows %q", host, got)
		}
	}
}

// FuzzScripts checks that any script can be listed and read, and yields no empty value.
func FuzzScripts(f *testing.F) {
	f.Add(`window.state = {"item":{"sizes":[1,2],"x":null}};`)
	f.Add(`[{"a":{"b":"c"}},{"a":[{"b":true}]}]`)
	f.Add(strings.Repeat(`{"a":`, 5000))
	f.Add(`self.__next_f.push([1,"4:{\"a\":\"\u00e9\"}"])`)
	f.Add(`x = JSON.parse('{"a":"it\'s"}')`)
	f.Add(`[["Ref",1],{"a":2,"b":1},[3,3],"c"]`)
	f.Fuzz(func(t *testing.T, source string) {
		p := parse(t, "<script>"+source+"</script>"+linked(source)+`<script id="__NUXT_DATA__">`+source+"</script>", "")
		for n := range dom.Node(p.Len()) {
			if p.Tag(n) != "script" {
				continue
			}
			for _, leaf := range p.Leaves(n, "") {
				texts := Texts(Reader{JSON: leaf.Route}.Read(p, []dom.Node{n}))
				if slices.ContainsFunc(append(texts, leaf.Texts...), func(s string) bool { return s == "" }) {
					t.Fatalf("%v has an empty text", leaf.Route)
				}
			}
		}
	})
}

func TestCuts(t *testing.T) {
	for _, c := range []struct {
		parts      []Part
		text, want string
	}{
		{[]Part{{"Platform ", "4", " (north)"}}, "Platform 11b (south)", "11b"},
		{[]Part{{"", "Ferries", " - Harbour News"}}, "Tides - a guide - Harbour News", "Tides - a guide"},
		{[]Part{{"3 seats from ", "Oslo", ""}}, "12 seats from Bodø", "Bodø"},
		{[]Part{{"", "Oslo", ", Oslo, Norway"}, {"", "Lund", ", Skåne, Sweden"}}, "Turku, Varsinais-Suomi, Finland", "Turku"},
		{[]Part{{"Platform ", "4", ""}}, "Cancelled", ""},
		{[]Part{{"", "4", " replies"}}, "1 reply", "1"},
		{[]Part{{"Sea > North > ", "Skagen", ""}}, "Sea > Visby", "Visby"},
		{[]Part{{"at ", "9:30", " or so"}, {"2 boats, ", "14:05", ""}}, "on 3 days at 7:15, 2 stops", "7:15"},
		{[]Part{{"at ", "9:30", " or so"}, {"2 boats, ", "14:05", ""}}, "7:15 or 8:15", ""},
		{[]Part{{"Ann, ", "3 May 2024", " at sea"}, {"by the mate on ", "17 June 2023", ""}}, "Log of 9 August 2025, signed", "9 August 2025"},
	} {
		if cut, ok := LearnCut(c.parts); !ok || cut.Apply(c.text) != c.want {
			t.Errorf("%+v cuts %q from %q, want %q", cut, cut.Apply(c.text), c.text, c.want)
		}
	}
}

func TestResolve(t *testing.T) {
	p := parse(t, `<base href="/img/">`, "https://ferries.test/a/b")
	for ref, want := range map[string]string{
		"x.png": "https://ferries.test/img/x.png", "//cdn.test/x": "https://cdn.test/x", "https://a.test/ä b": "https://a.test/ä b",
		"#": "", "data:image/gif;base64,AA": "", "javascript:void(0)": "",
	} {
		if got := p.Resolve(ref); got != want {
			t.Errorf("%q resolves to %q, want %q", ref, got, want)
		}
	}
}

func TestFold(t *testing.T) {
	if a, b := Fold("“Ca\u00adfe\u0301”\u00a0– it’s"), Fold(`"Café" - it's`); a != b {
		t.Errorf("%q differs from %q", a, b)
	}
}

func TestUnquoteAgreesWithJSON(t *testing.T) {
	r, alphabet := rand.New(rand.NewPCG(1, 2)), []rune("a\"\\/\n\t\x01<é😀\u2028ux0")
	for range 2000 {
		runes := make([]rune, r.IntN(8))
		for i := range runes {
			runes[i] = alphabet[r.IntN(len(alphabet))]
		}
		want := string(runes)
		literal, _ := json.Marshal(want)
		if got := unquote(string(literal)); got != want || payload.StringEnd(string(literal)+`,"next"`, 0) != len(literal) {
			t.Fatalf("%s gives %q", literal, got)
		}
	}
}

// However the data is written, it adds only its own few tags to a page.
func FuzzRecords(f *testing.F) {
	f.Add(`{"items":[{"name":"</div><img src=x>","a\"><b":"/x\"y","sizes":[1,2]}]}`)
	f.Add(`{"rows":[1,[[0,{"name":[0,"Tern"]}]]]}`)
	f.Fuzz(func(t *testing.T, data string) {
		markup := parse(t, "<script>"+data+"</script>", "").recordsMarkup([]Crease{Data})
		p := parse(t, markup, "")
		for n := range dom.Node(p.Len()) {
			if tag := p.Tag(n); !slices.Contains([]string{"", "html", "head", "body", RecordsTag, "ul", "li", "div", "a"}, tag) {
				t.Fatalf("%s has the tag %s", markup, tag)
			}
		}
	})
}

// FuzzUnfold checks that every node of an unfolded page leads back to one of the page as it was sent.
func FuzzUnfold(f *testing.F) {
	f.Add(`<p><!--$?--><template id="B:0"></template>wait<!--/$--></p><div hidden id="S:0"><template id="B:0"></template>done</div>`)
	f.Add(`<a-b><template shadowrootmode="open"><c-d><template shadowrootmode="open"><slot></slot></template><slot>x</slot></c-d></template>y</a-b>`)
	f.Add(`<table><!-- <tr><td>1 --></table><noscript><img src=a></noscript>`)
	f.Fuzz(func(t *testing.T, source string) {
		p := parse(t, "<body>"+source, "")
		unfolded := p.Unfold([]Crease{Streamed, Slotted, Noscript, Commented}, nil)
		for n := range dom.Node(unfolded.Len()) {
			if sent := unfolded.Sent(n); sent < dom.Root || int(sent) >= p.Len() {
				t.Fatalf("node %d leads to %d", n, sent)
			}
		}
	})
}
