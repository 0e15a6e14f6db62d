package heal_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/collyheal/collyheal/internal/testsize"
	"github.com/collyheal/collyheal/models/treeedit"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/heal"
)

// record has a book's values. They look alike, and every third book has no series.
func record(n int) robust.Labels {
	pick := func(words string) string { all := strings.Fields(words); return all[n%len(all)] }
	labels := robust.Labels{
		"title":    {Text: "The " + pick("Silent Amber Hollow Ninth Winter Salt Paper") + " " + pick("Orchard Ferry Archive Lantern Meridian Garden Tide Bridge Engine Coast Atlas")},
		"author":   {Text: pick("Ada Bram Cleo Dev Edda") + " " + pick("Marsh Okoro Lindqvist Varga Tanaka Quill")},
		"shelf":    {Text: shelf(n)},
		"series":   {},
		"subjects": {Items: []string{pick("travel history crime science"), pick("sea family war music letters")}},
	}
	if n%3 != 0 {
		labels["series"] = robust.Label{Text: pick("Northern Harbour Clockwork Lowland") + " Tales"}
	}
	return labels
}

func framed(title, main string) layout {
	return layout(`<html><head><title>` + title + `</title></head><body><nav><a href="/">Catalogue</a></nav><main>` + main +
		`</main><footer>Ask at the desk for large print</footer></body></html>`)
}

func catalogued(n int) layout {
	r, series := record(n), ""
	if r["series"].Text != "" {
		series = `<p class="part">Series: <em class="series">` + r["series"].Text + `</em></p>`
	}
	return framed(r["title"].Text+" - Town library", fmt.Sprintf(`<div class="book"><h1 class="title">%s</h1><p class="by">by <a class="author" href="/a">%s</a></p>%s`+
		`<p class="where">Shelf mark: <span class="shelf">%s</span></p><h3>Subjects</h3><ul class="subjects"><li>%s</li></ul></div>`,
		r["title"].Text, r["author"].Text, series, r["shelf"].Text, strings.Join(r["subjects"].Items, "</li><li>")))
}

// rebuiltAtRandom is a book in the markup that a seed stands for: other tags and another order, and few names or labels, if any.
func rebuiltAtRandom(seed uint64, n int) layout {
	random, r := rand.New(rand.NewPCG(seed, 1)), record(n)
	oneIn := func(n int) bool { return random.IntN(n) == 0 }
	namedOneIn, onlyDivs, labelled := []int{1, 2, 1000}[random.IntN(3)], oneIn(3), oneIn(3)
	open := func(tag string) string {
		if name := random.IntN(1000); oneIn(namedOneIn) {
			return fmt.Sprintf(`<%s class="x%d">`, tag, name)
		}
		return "<" + tag + ">"
	}
	var parts []string
	for i, field := range []string{"title", "author", "shelf", "series", "subjects"} {
		tag, texts := strings.Fields("span div p b i small strong")[random.IntN(7)], slices.Concat(r[field].Items, []string{r[field].Text})
		if onlyDivs {
			tag = "div"
		}
		start, part := open(tag), ""
		for _, text := range slices.DeleteFunc(texts, func(text string) bool { return text == "" }) {
			part += start + text + "</" + tag + "> "
		}
		wrapper := open("div")
		wrapped := oneIn(2) || labelled || field == "subjects"
		if wrapped && part != "" {
			if labelled && i > 0 {
				part = "<label>" + []string{"", "Written by", "Find it at", "Part of", "Tags"}[i] + "</label> " + part
			}
			part = wrapper + part + "</div>"
		}
		parts = append(parts, part)
	}
	if oneIn(2) {
		random.Shuffle(len(parts), func(i, k int) { parts[i], parts[k] = parts[k], parts[i] })
	}
	if i := random.IntN(len(parts) - 1); oneIn(2) {
		parts[i], parts[i+1] = open("div")+parts[i], parts[i+1]+"</div>"
	}
	title := "Town library"
	if oneIn(2) {
		title = r["title"].Text + " - " + title
	}
	return framed(title, open("section")+strings.Join(parts, "\n")+"</section>")
}

// A repair learns from a few pages, which may all have the optional field. On the others, its neighbours slide into its position.
func TestNoRepairOfARebuildLearnsAWrongValue(t *testing.T) {
	opts := robust.LearnOptions{Model: treeedit.Default()}
	var examples []robust.Example
	for n := 1; n <= 3; n++ {
		examples = append(examples, robust.Example{Page: catalogued(n).page(n), Labels: record(n)})
	}
	set, err := robust.Learn(t.Context(), examples, opts)
	check(t, err)

	const firstRebuilt, last = 11, 28
	var right, missed int
	for seed := range testsize.Of[uint64](40, 10) {
		store := heal.Memory()
		check(t, heal.Save(t.Context(), store, setName, set))
		c := start(t, store, heal.Options{Learn: opts, Fetch: func(_ context.Context, url string) (robust.Page, error) {
			n, err := strconv.Atoi(strings.TrimPrefix(url, bookPath))
			return rebuiltAtRandom(seed, n).page(n), err
		}})
		for n := 1; n <= last; n++ {
			l := catalogued(n)
			if n >= firstRebuilt {
				l = rebuiltAtRandom(seed, n)
			}
			result := c.Extract(l.page(n), robust.ExtractOptions{})
			for field, want := range record(n) {
				v := result.Fields[field]
				switch got := v.Label(); {
				case n <= firstRebuilt: // on that page, a value is no surer than its confidence says
				case got.Text == want.Text && slices.Equal(got.Items, want.Items):
					right++
				case v.Status.Found():
					t.Errorf("seed %d, book %d: %s is %v (%s by %s), want %v", seed, n, field, got, v.Status, v.Wrapper, want)
				case v.Status == robust.Absent:
					t.Errorf("seed %d, book %d: %s is absent, want %v", seed, n, field, want)
				default:
					missed++
				}
			}
			c.wait()
		}
	}
	if 15*missed > right {
		t.Errorf("%d values were missed after the repairs, and %d read", missed, right)
	}
}
