package report

import (
	"context"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
	"github.com/google/go-cmp/cmp"

	"github.com/collyheal/collyheal/models/treeedit"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
)

func parse(t *testing.T, markup string) *dom.Tree {
	t.Helper()
	tree, err := dom.Parse([]byte(markup), "")
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func TestOutlineKeepsTheWayToEachMark(t *testing.T) {
	var items strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&items, "<li>%d</li>\n", i)
	}
	page := parse(t, `<title>T</title><nav><a>Home</a></nav><ul id="all" class="a  b">`+items.String()+`</ul><script>code</script>`)
	o := newOutliner(page)
	for n := range dom.Node(page.Len()) {
		if page.Tag(n) == "li" && page.Text(n) == "500" {
			o.add("count", []robust.Value{{Status: robust.Fallback, Node: n}})
		}
	}
	want := []Line{
		{Tag: "html"},
		{Depth: 1, Tag: "head", Text: "T"},
		{Depth: 1, Tag: "body"},
		{Depth: 2, Tag: "nav", Text: "Home"},
		{Depth: 2, Tag: "ul", Names: "#all.a.b"},
		{Depth: 3, Tag: "li", Text: "0"},
		{Depth: 3, Omitted: 498},
		{Depth: 3, Tag: "li", Text: "499"},
		{Depth: 3, Tag: "li", Text: "500", Marks: []Mark{{"count", robust.Fallback, true}}},
		{Depth: 3, Tag: "li", Text: "501"},
		{Depth: 3, Omitted: 498},
		{Depth: 2, Tag: "script"},
	}
	if diff := cmp.Diff(want, o.outline()); diff != "" {
		t.Error(diff)
	}
}

func TestAFailedFieldPointsToLabelAndReview(t *testing.T) {
	r := Report{Fields: []Field{{Name: "price", Decision: &Decision{Status: robust.Failed}}}}
	for _, want := range []string{`"price"`, "collyheal label", "collyheal review"} {
		if !strings.Contains(r.NextStep(), want) {
			t.Errorf("%q is not in %q", want, r.NextStep())
		}
	}
}

// Each text is markup that would ask the server for /loaded, or run a script, if it were not escaped.
var markupTexts = []string{
	`"><img src=/loaded>`,
	`</q><script>document.title='ran'</script>`,
	`</title></style><iframe src=/loaded>`,
}

// markupReport has such markup in every place where a report shows another's text.
func markupReport(t *testing.T) []byte {
	field := markupTexts[0]
	page := func(tag, value string) robust.Page {
		return robust.Page{Tree: parse(t, fmt.Sprintf(`<body><img src=/loaded><main id="%s"><%s class="%[1]s">%[3]s</%[2]s><p>Always here</p></main></body>`,
			html.EscapeString(markupTexts[0]), tag, html.EscapeString(value)))}
	}
	learn := func(tag string) *robust.Set {
		var examples []robust.Example
		for _, text := range markupTexts[:2] {
			examples = append(examples, robust.Example{Page: page(tag, text), Labels: robust.Labels{field: {Text: text}}})
		}
		set, err := robust.Learn(t.Context(), examples, robust.LearnOptions{Model: treeedit.Default()})
		if err != nil {
			t.Fatal(err)
		}
		return set
	}
	set, err := learn("h1").Revise(learn("h2"), markupTexts[1], time.Unix(0, 0))
	if err != nil {
		t.Fatal(err)
	}
	r, today := New(markupTexts[2], set), page("h2", markupTexts[1])
	r.AddPage(markupTexts[1], today.Tree, set.Extract(today, robust.ExtractOptions{Trace: true}))
	report, err := r.HTML()
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestNothingRunsOrLoadsInABrowser(t *testing.T) {
	report := string(markupReport(t))
	policy := regexp.MustCompile(`<meta http-equiv="Content-Security-Policy".*>`).FindString(report)
	unescaped := strings.Join(markupTexts, "")

	t.Run("escaping alone", func(t *testing.T) {
		doc, loads := browse(t, strings.Replace(report, policy, "", 1))
		if title := doc.Find("title").Text(); loads > 0 || title != markupTexts[2]+" · collyheal" || doc.Find("img, script, iframe").Length() > 0 {
			t.Errorf("%d loads, title %q", loads, title)
		}
		for selector, want := range map[string]string{
			".value q":                 markupTexts[1],
			".field h3 bdi":            markupTexts[0],
			".outline .chosen .mark":   markupTexts[0],
			".revision:last-of-type p": markupTexts[1],
		} {
			if got := doc.Find(selector).First().Text(); got != want {
				t.Errorf("%s: got %q, want %q", selector, got, want)
			}
		}
		for _, selector := range []string{`.bar .right[style$="%"]`, `.bar .wrong[style$="%"]`, ".revision del", ".revision ins", ".outcome.agrees"} {
			if doc.Find(selector).Length() == 0 {
				t.Errorf("there is no %s", selector)
			}
		}
	})
	t.Run("the policy alone", func(t *testing.T) {
		if doc, loads := browse(t, policy+unescaped); loads > 0 || doc.Find("title").Text() == "ran" {
			t.Errorf("%d loads, title %q", loads, doc.Find("title").Text())
		}
	})
	t.Run("neither", func(t *testing.T) {
		if doc, loads := browse(t, unescaped); loads == 0 || doc.Find("title").Text() != "ran" {
			t.Error("the test would not notice markup at work")
		}
	})
}

// browse returns a page as headless Chromium has it after loading, and the requests that it caused.
func browse(t *testing.T, page string) (doc *goquery.Document, loads int) {
	t.Helper()
	browser, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("this test needs chromium on the PATH")
	}
	var mu sync.Mutex
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		switch r.URL.Path {
		case "/":
			w.Header().Set("Content-Type", "text/html")
			fmt.Fprint(w, page)
		case "/favicon.ico": // the browser's own idea
		default:
			loads++
		}
	}))
	defer server.Close()
	// Not t.TempDir, which fails a test if the browser's last processes are still writing there.
	profile, err := os.MkdirTemp("", "chromium") //nolint:usetesting // See above.
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(profile)
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + profile, "--dump-dom", server.URL,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	dump, err := exec.CommandContext(ctx, browser, args...).Output()
	if err != nil {
		t.Fatalf("chromium: %v", err)
	}
	if doc, err = goquery.NewDocumentFromReader(strings.NewReader(string(dump))); err != nil {
		t.Fatal(err)
	}
	server.Close() // waits for the handlers, and so for loads
	return doc, loads
}
