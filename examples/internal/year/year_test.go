package year

import (
	"flag"
	"fmt"
	"log/slog"
	"net/url"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gocolly/colly/v2"

	"github.com/collyheal/collyheal/collyext"
	"github.com/collyheal/collyheal/internal/testsize"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/heal"
)

var (
	nights = flag.Int("nights", 50, "how long the job runs; all six redesigns come in any case")
	seeds  = flag.Uint64("seeds", testsize.Of[uint64](2, 1), "how many different shops are simulated")
)

type item struct {
	Name   string  `heal:"name"`
	Price  *string `heal:"price"`
	Rating *string `heal:"rating"`
	Brand  *string `heal:"brand"`
	Code   *string `heal:"code"`
}

type entry struct {
	Name string   `heal:"name"`
	Link url.URL  `heal:"link"`
	Next *url.URL `heal:"next"`
}

func (p *product) address() string { return fmt.Sprint(origin, "/product/", p.id) }

func (p *product) texts() map[string]string {
	return map[string]string{"name": p.name, "price": p.price, "rating": p.rating, "brand": p.brand, "code": p.code}
}

// A job is a crawler that is started every night. Its examples are those of the first, and soon expire.
type job struct {
	store    heal.Store
	products []collyext.Example
	list     collyext.Example
}

func newJob(s *shop) job {
	j := job{store: heal.Memory(), list: collyext.Example{URL: origin + "/list/1", Labels: collyext.Labels{"next": "/list/2"}}}
	for _, p := range s.products[:3] {
		labels := collyext.Labels{}
		for field, text := range p.texts() {
			labels[field] = text
		}
		j.products = append(j.products, collyext.Example{URL: p.address(), Labels: labels})
		j.list.Rows = append(j.list.Rows, collyext.Labels{"name": p.name, "link": p.address()})
	}
	return j
}

// A night is what one run read and reported.
type night struct {
	read     map[string]map[string]robust.Value // by address
	healed   bool
	repairs  int
	verdict  error
	reported []string // by the hooks
}

func (j job) run(t *testing.T, s *shop) *night {
	n := &night{read: map[string]map[string]robust.Value{}}
	c := colly.NewCollector()
	c.WithTransport(s)
	h := collyext.New(c, collyext.WithStore(j.store), collyext.WithLogger(slog.New(slog.DiscardHandler)))
	h.OnFallback(func(*collyext.Fallback) { n.healed = true })
	h.OnFailure(func(f *collyext.Failure) { n.reported = append(n.reported, f.Error()) })
	h.OnDoubt(func(d *collyext.Doubt) { n.reported = append(n.reported, d.Field+": "+d.Reason) })
	h.OnAbsence(func(a *collyext.Absence) { n.reported = append(n.reported, a.Field+" is absent") })
	h.OnError(func(err error) { n.reported = append(n.reported, err.Error()) })
	h.OnHeal(func(e *collyext.Heal) {
		n.repairs++
		for _, request := range e.Failed {
			_ = request.Retry() // a failure comes to the hooks
		}
	})

	products, err := collyext.Learn[item](t.Context(), h, "product", collyext.Paths("/product/*"), j.products...)
	check(t, err)
	products.OnItem(func(_ item, r *collyext.Result) { n.read[r.Response.Request.URL.String()] = r.Fields })
	list, err := collyext.Learn[entry](t.Context(), h, "list", collyext.Paths("/list/*"), j.list)
	check(t, err)
	list.OnItem(func(e entry, r *collyext.Result) {
		_ = r.Response.Request.Visit(e.Link.String())
		if e.Next != nil && r.Row == pageSize-1 {
			_ = r.Response.Request.Visit(e.Next.String())
		}
	})
	c.OnRequest(func(*colly.Request) { time.Sleep(time.Second) }) // a polite crawl, in which repairs keep up

	_ = c.Visit(origin + "/list/1")
	check(t, h.Wait(t.Context()))
	n.verdict = h.Verdict(t.Context())
	return n
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// figures sum up the nights.
type figures struct {
	values, right, wrong, wrongPrimaries, repairs int
	losses, inVerdict, unreported                 int // count the first nights of losses
	quiet, falseAlarms                            int
}

// judge compares a night with the truth, and returns the fields that it has lost.
func (f *figures) judge(t *testing.T, s *shop, n *night) (lost []string) {
	for _, p := range s.products {
		fields, delivered := n.read[p.address()]
		for field, want := range p.texts() {
			switch v := fields[field]; {
			case v.Text != want && v.Status.Found():
				f.wrong++
				if v.Status == robust.Primary {
					f.wrongPrimaries++
				}
				t.Logf("night %d: the %s of %s is %q (%s), want %q", s.night, field, p.name, v.Text, v.Status, want)
			case !delivered:
				lost = append(lost, "items")
			case v.Text != want:
				lost = append(lost, field)
			case want != "":
				f.right++
			}
			if want != "" {
				f.values++
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(lost)))
}

func (f *figures) simulate(t *testing.T, seed uint64) {
	s := newShop(seed, *nights)
	j, lostBefore := newJob(s), []string{}
	for ; s.night < *nights; s.nextNight() {
		n := j.run(t, s)
		lost, alarm := f.judge(t, s, n), n.verdict != nil || len(n.reported) > 0
		if slices.ContainsFunc(lost, func(field string) bool { return !slices.Contains(lostBefore, field) }) {
			f.losses++
			if n.verdict != nil {
				f.inVerdict++
			} else if !alarm {
				f.unreported++
				t.Logf("night %d: %v lost in silence", s.night, lost)
			}
		}
		if changed := n.healed || s.during(s.redesigns, 1) || s.during(s.outages, 1); len(lost) == 0 && !changed {
			if f.quiet++; alarm {
				f.falseAlarms++
				t.Logf("night %d: a false alarm: %v %.200s", s.night, n.verdict, strings.Join(n.reported, "; "))
			}
		}
		if testing.Verbose() && len(lost) > 0 && !slices.Equal(lost, lostBefore) {
			t.Logf("night %d: lost %v of %d items: %v", s.night, lost, len(n.read), n.verdict)
		}
		f.repairs, lostBefore = f.repairs+n.repairs, lost
		time.Sleep(24 * time.Hour)
	}
}

func TestNightlyJobs(t *testing.T) {
	var f figures
	for seed := range *seeds {
		synctest.Test(t, func(t *testing.T) { f.simulate(t, seed) })
	}
	t.Logf("%+v", f)
	// No example is sold out, so even a short run has one alarm: on the night that it first meets such a page.
	if f.wrongPrimaries > 0 || f.unreported > 0 || f.falseAlarms > max(f.quiet/100, int(*seeds)) {
		t.Error("want no wrong value from a primary, every loss reported on its first night, and an alarm on at most 1 in 100 quiet nights")
	}
	if 10*f.right < 8*f.values || 4*f.quiet < int(*seeds)**nights || f.losses == 0 {
		t.Error("want four values in five, a quiet night in four, and some loss to report")
	}
}
