package main

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gocolly/colly/v2"

	"github.com/collyheal/collyheal/collyext"
)

// plainCrawler has Windows line ends, which a fix must keep.
var plainCrawler = strings.ReplaceAll(`package main

import (
	"fmt"
	"os"

	"github.com/gocolly/colly/v2"
)

func main() {
	c := colly.NewCollector()
	c.OnHTML("main", func(e *colly.HTMLElement) {
		fmt.Println(e.ChildText("h1.name"), e.ChildText("p.offer > span"), e.ChildTexts("tr.pot td:nth-child(2)"))
	})
	c.Visit(os.Args[1])
}
`, "\n", "\r\n")

var restyleFerns = strings.NewReplacer(`"name"`, `"t1"`, `"photo"`, `"t2"`, `"offer"`, `"t3"`, `<span class="price"`, `<b class="t4"`, "</span>", "</b>",
	`"tags"`, `"t5"`, `"pots"`, `"t6"`, `"pot"`, `"t7"`)

// A crawler meets a restyling under Protect, is fixed, and then reads the new pages without it.
func TestFixMendsACrawlerForGood(t *testing.T) {
	ferns := map[string]string{}
	for _, name := range []string{"holly", "lady", "royal"} {
		ferns["/"+name] = contentOf(t, nursery(name+".html"))
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, ferns[r.URL.Path]) }))
	defer site.Close()
	module := map[string]string{"main.go": plainCrawler, "go.mod": contentOf(t, "../../../go.mod"), "go.sum": contentOf(t, "../../../go.sum")}
	t.Chdir(t.TempDir())
	for name, content := range module {
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	night := func() (fallbacks int) {
		c := colly.NewCollector()
		h := collyext.New(c, collyext.WithLogger(slog.New(slog.DiscardHandler)))
		h.OnFallback(func(*collyext.Fallback) { fallbacks++ })
		h.Protect("ferns", nil)
		for path := range ferns {
			_ = c.Visit(site.URL + path)
		}
		if err := h.Wait(t.Context()); err != nil {
			t.Fatal(err)
		}
		return fallbacks
	}
	says := func(got output, want string) {
		t.Helper()
		if !strings.Contains(got.stdout+got.stderr, want) {
			t.Fatalf("no %q in %+v", want, got)
		}
	}

	says(call(t, exitBadCall, "fix"), "wrappers has no template")
	night()
	says(call(t, exitDone, "fix"), "nothing to fix")
	for path, page := range ferns {
		ferns[path] = restyleFerns.Replace(page)
	}
	night()
	says(call(t, exitDone, "fix", "--template", filepath.Join("wrappers", "ferns.template.json")), "+++ b/main.go")
	if contentOf(t, "main.go") != plainCrawler {
		t.Fatal("it was written without -w")
	}
	says(call(t, exitDone, "fix", "-w"), "Mended 3 selectors")
	want := strings.NewReplacer("h1.name", "h1.t1", "p.offer > span", "p.t3 > b.t4", "tr.pot", "tr.t7").Replace(plainCrawler)
	if got := contentOf(t, "main.go"); got != want {
		t.Fatalf("got\n%s", got)
	}
	says(call(t, exitDone, "fix", "."), "No selector was changed")
	if got, err := exec.Command("go", "run", ".", site.URL+"/holly").CombinedOutput(); string(got) != "Holly fern €9.25 [30 7]\n" {
		t.Errorf("the mended crawler prints %q, %v", got, err)
	}

	says(call(t, exitBadCall, "fix", "--retire", "-w"), "reads no source")
	says(call(t, exitDone, "fix", "--retire"), "Retired 1 old design.")
	if fallbacks := night(); fallbacks > 0 {
		t.Errorf("%d fallbacks after the old design was retired", fallbacks)
	}
}
