package heal

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

func sampleOf(t testing.TB, address, source string, labels robust.Labels) sample {
	t.Helper()
	tree, err := dom.Parse([]byte(source), "")
	if err != nil {
		t.Fatal(err)
	}
	return newSample(robust.Page{Tree: tree, URL: address}, labels, byCrawling)
}

func gzipped(text []byte) []byte {
	var doc bytes.Buffer
	zip := gzip.NewWriter(&doc)
	_, _ = zip.Write(text)
	_ = zip.Close()
	return doc.Bytes()
}

func stored(t *testing.T, p pool) string {
	t.Helper()
	doc, err := p.encode()
	if err != nil {
		t.Fatal(err)
	}
	zip, err := gzip.NewReader(bytes.NewReader(doc))
	if err != nil {
		t.Fatal(err)
	}
	text, _ := io.ReadAll(zip)
	return string(text)
}

func TestASampleKeepsItsPageNodeForNode(t *testing.T) {
	for _, source := range []string{
		`<p>a<!-- parts the text -->b<b><i>c</b>d</i><table>stray<tr><td x="1" y>e</table>`,
		`<html><body><svg><linearGradient xlink:href="#a"/></svg><template><p>f</template></body></html>`,
	} {
		want, _ := dom.Parse([]byte(source), "")
		got := sampleOf(t, "", source, nil).page().Tree
		if got.Len() != want.Len() || got.Closed() != want.Closed() {
			t.Fatalf("%s: %d nodes, closed: %t", source, got.Len(), got.Closed())
		}
		for n := range dom.Node(want.Len()) {
			sameContent := got.Tag(n) == want.Tag(n) && got.Data(n) == want.Data(n) && len(got.Attrs(n)) == len(want.Attrs(n))
			if got.Parent(n) != want.Parent(n) || !sameContent {
				t.Errorf("%s: node %d differs", source, n)
			}
		}
	}
}

func TestNoSecretIsStored(t *testing.T) {
	s := sampleOf(t, "https://ann:SECRETpassword@shop.test/p?id=77&api_key=SECRETinurl&t=SECRET0123456789abcdefghijk&page=2#access_token=SECRET", `
		<meta name="csrf-token" content="SECRET"><meta http-equiv="Set-Cookie" content="id=SECRET"><meta property="app:x" content="SECRET"><p class="KEPT1">
		<script nonce="SECRET">document.cookie = "visitor=SECRET"</script>
		<script type="application/json">{"any":["SECRET\/SECRET",{"deep":"a'SECRET"}],"pin":987654321,"KEPT2":"/p?a=1\u0026sig=SECRET","state":"{\"x\":\"SECRET\",\"y\":\"KEPT3\"}"}</script>
		<script>window.state = {stock: "KEPT4", session_id: 'SECRET', session: "KEPT5"}</script>
		<script>var tries = 3; s = s.replace(/"/g, "&quot;"); cfg = {key: "sk_SECRET", user: "SECRET@mail.test"}; show("KEPT4")</script>
		<script>var tries = 3, SECRET = 1</script>
		<a href="/basket;jsessionid=SECRET?colour=KEPT6&amp;PHPSESSID=SECRET" title="KEPT7" onclick="go('SECRET')">You came with SECRETinurl</a>
		<div data-auth="SECRET" data-props='{"apiKey":"SECRET"}' data-user="eyJSECRETSECRET.SECRETSECRET.SECRET"></div>
		<noscript><input value="SECRET"></noscript><textarea>SECRET</textarea><p hidden>SECRET</p><template><p>SECRET</p></template>
		<form><input type="hidden" name="state" value="SECRET"><input type="password" value="SECRET"><input type="hidden" value="KEPT8"></form>
		<img src="//cdn:SECRET@cdn.test/KEPT9.jpg?X-Amz-Signature=SECRET">`,
		robust.Labels{
			"stock": {Text: "KEPT4"}, "words": {Text: "KEPT3"}, "talk": {Text: "KEPT5"},
			"rows": {Rows: []robust.Labels{{"id": {Text: "KEPT8"}, "photos": {Items: []string{"https://cdn:SECRET@cdn.test/KEPT9.jpg?X-Amz-Signature=SECRET"}}}}},
		}).scrubbed()

	text := stored(t, pool{samples: []sample{s}})
	if i := max(strings.Index(text, "SECRET"), strings.Index(text, "987654321")); i >= 0 {
		t.Errorf("a secret stands after %q", text[max(0, i-60):i])
	}
	page := fmt.Sprint(s.nodes)
	for i := 1; i <= 9; i++ {
		if want := fmt.Sprint("KEPT", i); !strings.Contains(page, want) {
			t.Errorf("%s was lost", want)
		}
	}
	if want := "https://shop.test/p?id=77&api_key=&t=&page=2#access_token="; s.url != want {
		t.Errorf("the address is %q, want %q", s.url, want)
	}
	if photo := s.labels["rows"].Rows[0]["photos"].Items[0]; !strings.Contains(page, strings.TrimPrefix(photo, "https:")+"]") {
		t.Errorf("the label %q no longer stands on the page", photo)
	}
}

func TestThePoolIsBounded(t *testing.T) {
	var p pool
	add := func(name string, size int, age time.Duration) {
		p.samples = append(p.samples, sample{
			url: name, time: now().Add(-age), lost: []string{"f"}, names: schema.Marks{1},
			nodes: []node{{Text: strings.Repeat("x", size)}},
		})
		p.trim()
	}
	names := func() (all string) {
		for _, s := range p.samples {
			all += s.url
		}
		return all
	}
	for _, name := range "abcdefghijk" {
		add(string(name), 1, 0)
	}
	add("old", 1, maxGatheredAge+time.Hour)
	add("huge", maxGatheredBytes, 0)
	add("L", maxGatheredBytes/2, 0)
	add("M", maxGatheredBytes/2, 0)
	if got := names(); got != "fghijkM" {
		t.Errorf("kept %q", got)
	}
}

func goldenPool(t *testing.T, name string) pool {
	t.Helper()
	golden, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	p, err := storedPool.decode(gzipped(golden))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestFormat1StillOpens(t *testing.T) {
	got := goldenPool(t, "testdata/gathered-1.json")
	when := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	s := sampleOf(t, "https://shop.test/1", `<p class="a">one</p></body>`, robust.Labels{
		"text": {Text: "one"},
		"list": {Items: []string{"one"}, Partial: true},
		"rows": {Nodes: []dom.Node{4}, Rows: []robust.Labels{{"cell": {}}}},
	})
	s.time, s.identity, s.names = when, identify(s.page().Tree, s.labels), s.readNames()
	s.lost, s.telling = []string{"list", "rows", "text"}, true
	want := pool{source: "digest", samples: []sample{s}, claim: fetchClaim{Revision: 2, Count: 1, Until: when}}
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(pool{}, sample{}), cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
}

func TestFormat2StillOpens(t *testing.T) {
	got := goldenPool(t, "testdata/gathered-2.json")
	when := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	s := sampleOf(t, "https://shop.test/1", `<p class="a">one</p></body>`, robust.Labels{"text": {Text: "one"}})
	s.time, s.origin, s.posted, s.identity = when, byTeaching, true, 18446744073709551557
	s.lost, s.revision, s.names, s.refused, s.telling = []string{"list", "text"}, 2, schema.Marks{1, 2}, true, true
	want := pool{source: "digest", samples: []sample{s}, claim: fetchClaim{Revision: 2, Count: 1, Until: when}}
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(pool{}, sample{}), cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
}

func TestDataOfFrontEndsIsScrubbedOnceItIsDecoded(t *testing.T) {
	for _, script := range []string{
		`<script>self.__next_f.push([1,"2:Tb,s3cr3t text3:{\"pin\":\"$2\",\"fee\":\"$1f\"}\n1f:\"$$12.50\"\n"])</script>`,
		`<script id="__NUXT_DATA__">[["Reactive",1],{"pin":2,"fee":3},"s3cr3t text","$12.50"]</script>`,
	} {
		kept := sampleOf(t, "", script, robust.Labels{"fee": {Text: "$12.50"}}).scrubbed()
		p := read.NewPage(kept.page().Tree, "")
		scripts := p.Select(expr.Path{Steps: []expr.Step{{Name: "script"}}}, p.Scope(dom.Root))
		fee := read.Texts(read.Reader{JSON: read.Route{Keys: "fee"}}.Read(p, scripts))
		if text := stored(t, pool{samples: []sample{kept}}); strings.Contains(text, "s3cr3t") || !slices.Equal(fee, []string{"$12.50"}) {
			t.Errorf("the fee is %q in %s", fee, text)
		}
	}
}

func TestDecodeRefuses(t *testing.T) {
	for text, want := range map[string]string{
		`{"format":3,"pages":"another shape"}`:                             "newer",
		`{"format":1,"pages":[`:                                            "damaged",
		`{"format":1,"pages":[{"nodes":[{"in":1,"tag":"p"}]}]}`:            "damaged",
		`{"format":1,"pages":[{"nodes":[{"in":0},{"in":1}]}]}`:             "damaged",
		`{"format":1,"pages":[{"labels":{"f":{"nodes":[1]}},"nodes":[]}]}`: "damaged",
	} {
		if _, err := storedPool.decode(gzipped([]byte(text))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %v", text, err, want)
		}
	}
}

func FuzzDecodePool(f *testing.F) {
	for _, name := range []string{"testdata/gathered-1.json", "testdata/gathered-2.json"} {
		golden, _ := os.ReadFile(name)
		f.Add(golden)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		p, _ := storedPool.decode(gzipped(text))
		for _, s := range p.samples {
			tree := s.scrubbed().page().Tree
			identify(tree, s.labels)
			again := newSample(robust.Page{Tree: tree}, nil, byCrawling)
			if !slices.EqualFunc(s.nodes, again.nodes, func(a, b node) bool { return a.Parent == b.Parent && a.Tag == b.Tag }) {
				t.Error("the nodes changed their numbers")
			}
		}
	})
}
