//go:build unix

package bench

import (
	"bufio"
	"fmt"
	"html/template"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/collyheal/collyheal/examples/internal/shop"
)

const serveVariable = "COLLYHEAL_BENCH_SERVE"

// TestMain turns the test binary into the server if asked to. That ends with its standard input.
func TestMain(m *testing.M) {
	weight := os.Getenv(serveVariable)
	if weight == "" {
		m.Run()
		return
	}
	site := shop.New(1_000_000)
	routes := http.NewServeMux()
	routes.Handle("/", site)
	routes.HandleFunc("POST /markup/{name}", func(_ http.ResponseWriter, r *http.Request) { site.SetMarkup(shop.Markup(r.PathValue("name"))) })
	server := httptest.NewServer(routes)
	defer server.Close()
	if weight == "heavy" {
		site.SetFiller(filler())
	}
	fmt.Println(server.URL)
	_, _ = io.Copy(io.Discard, os.Stdin)
}

// serve starts a shop with "light" or "heavy" pages, and returns its address.
func serve(b *testing.B, weight string) string {
	b.Helper()
	server := exec.CommandContext(b.Context(), os.Args[0])
	server.Env = append(os.Environ(), serveVariable+"="+weight)
	if _, err := server.StdinPipe(); err != nil {
		b.Fatal(err)
	}
	output, err := server.StdoutPipe()
	if err != nil {
		b.Fatal(err)
	}
	if err := server.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = server.Wait() })
	address, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		b.Fatal(err)
	}
	return strings.TrimSpace(address)
}

// filler is what makes up most of a real page: menus, teasers with icons, styles and a script's state.
func filler() template.HTML {
	random := rand.New(rand.NewPCG(1, 1))
	vocabulary := strings.Fields("garden kitchen autumn guide ideas storage light table care offer winter small home style gift café")
	words := func(n int, between string) string {
		picked := make([]string, n)
		for i := range picked {
			picked[i] = vocabulary[random.IntN(len(vocabulary))]
		}
		return strings.Join(picked, between)
	}
	var page strings.Builder
	for range 20 {
		fmt.Fprintf(&page, "<nav class=\"sitemap sitemap--%s\"><h5>%s</h5><ul>\n", words(1, ""), words(2, " "))
		for range 18 {
			fmt.Fprintf(&page, "<li class=\"sitemap__item\"><a class=\"link link--quiet\" href=\"/c/%s\" data-track=\"%x\">%s</a></li>\n", words(3, "-"), random.Uint64(), words(2, " "))
		}
		page.WriteString("</ul></nav>\n")
	}
	for range 110 {
		fmt.Fprintf(&page, `<div class="teaser col-6 col-md-3"><a href="/blog/%s"><img src="/img/%x.jpg" alt="%s" loading="lazy" width="320" height="200"></a>
<div class="teaser__body"><h6>%s</h6><p>%s</p><svg viewBox="0 0 24 24"><path d="M%d 2l3 7h7l-5 5 2 8-7-4-7 4 2-8-5-5h7z"/></svg><span class="teaser__time">%d min</span></div></div>
`, words(4, "-"), random.Uint64(), words(4, " "), words(5, " "), words(24, " "), random.IntN(20), random.IntN(20))
	}
	page.WriteString("<style>")
	for range 600 {
		fmt.Fprintf(&page, ".%s{margin:0 %dpx;color:#%06x}", words(2, "-"), random.IntN(40), random.IntN(1<<24))
	}
	page.WriteString("</style><script>window.state=[")
	for range 700 {
		fmt.Fprintf(&page, `{"id":%d,"slug":%q,"text":%q},`, random.Uint32(), words(3, "-"), words(10, " "))
	}
	page.WriteString("]</script>")
	return template.HTML(page.String()) //nolint:gosec // It is made here.
}
