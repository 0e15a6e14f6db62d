package runs

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/collyheal/collyheal/robust/heal"
)

// night is a run of 100 pages with 20 rows each, on 70 of which a price of about $100 is found.
func night(edit func(*Run, *Field)) Run {
	run := Run{Job: "crawl", Pages: 100, Items: 2000}
	price := Field{Found: 70, Absent: 30, With: 70, Without: 30, Rows: 1400,
		Values: Values{Texts: 70, Compared: 69, Repeated: 2, Amounts: 70, Logs: 140, Squares: 290, Currencies: map[string]int64{"$": 70}}}
	if edit != nil {
		edit(&run, &price)
	}
	run.Fields = map[string]Field{"price": price}
	return run
}

func ofSize(pages int) Run { return Run{Job: "crawl", Pages: int64(pages), Items: int64(pages)} }

func withPrices(found, of int) Run {
	run := ofSize(of)
	run.Fields = map[string]Field{"price": {Found: int64(found), Absent: int64(of - found)}}
	return run
}

func faults(s Standard, earlier History, run Run) string {
	return Sentence(Run{Findings: s.Judge(earlier, run)}.Faults())
}

// A job judges its runs one after another, as a book does.
type job struct{ History }

func (j *job) run(runs ...Run) (last string) {
	for _, run := range runs {
		run.Findings = Standard{}.Judge(j.History, run)
		j.History, last = j.with(run), Sentence(run.Faults())
	}
	return last
}

func TestFindings(t *testing.T) {
	earlier := History(slices.Repeat([]Run{night(nil)}, 10))
	for want, edit := range map[string]func(*Run, *Field){
		``: nil,
		`"price" was found 20 of 100 times (usually 70%)`:                func(_ *Run, f *Field) { f.Found, f.Absent = 20, 80 },
		`"price" failed 9 of 109 times`:                                  func(_ *Run, f *Field) { f.Failed = 9 },
		`"price" was healed 50 of 70 times`:                              func(_ *Run, f *Field) { f.Healed = 50 },
		`"price" had 5 rows a page (usually 20)`:                         func(_ *Run, f *Field) { f.Rows = 350 },
		`"price" had the same value on 70 items, though it used to vary`: func(_ *Run, f *Field) { f.Repeated = 69 },
		`"price" was blank 30 of 70 times`:                               func(_ *Run, f *Field) { f.Blank = 30 },
		`"price" was zero 30 of 70 times`:                                func(_ *Run, f *Field) { f.Zero, f.Texts, f.Amounts, f.Logs = 30, 70, 40, 80 },
		`"price" was in € 70 of 70 times`:                                func(_ *Run, f *Field) { f.Currencies = map[string]int64{"€": 70} },
		`"price" had amounts of about 10000 (usually 100)`:               func(_ *Run, f *Field) { f.Logs, f.Squares = 280, 1130 },
		`"price" had amounts of about 0.1 (usually 100)`:                 func(_ *Run, f *Field) { f.Logs, f.Squares = -70, 80 },
		`"price" was a number 10 of 70 times (usually 100%)`:             func(_ *Run, f *Field) { f.Amounts, f.Currencies = 10, nil },
		`80 of 100 pages had the same values as the one before`:          func(r *Run, _ *Field) { r.Copies = 80 },
		`30 pages were read (usually 100)`:                               func(r *Run, _ *Field) { r.Pages = 30 },
		`600 items were found (usually 2000)`:                            func(r *Run, _ *Field) { r.Items = 600 },
		`200 of 2200 items were not whole`:                               func(r *Run, _ *Field) { r.Lost = 200 },
		`60 of 160 pages were refused`:                                   func(r *Run, _ *Field) { r.Refused = 60 },
		`no page was read, and 3 refused`:                                func(r *Run, _ *Field) { r.Pages, r.Refused = 0, 3 },
	} {
		if got := faults(Standard{}, earlier, night(edit)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if got := faults(Standard{Bounds: Bounds{1, 1, 1, 1, 1}}, earlier, night(edit)); got != "" {
			t.Errorf("with every check off: %q", got)
		}
	}
}

func TestALossIsReportedUntilItEndsOrIsAccepted(t *testing.T) {
	var j job
	j.run(withPrices(20, 20), withPrices(20, 20))
	for n := range 3 * maxRuns {
		if j.run(withPrices(0, 20)) == "" {
			t.Fatalf("night %d without a price is good", n)
		}
	}
	ended := job{j.History}
	if got := ended.run(withPrices(20, 20)); got != "" {
		t.Errorf("the price is back: %s", got)
	}
	j.History = j.Accepted()
	if got := Sentence(j.Faults()) + j.run(withPrices(0, 20)); got != "" {
		t.Errorf("the loss was accepted: %s", got)
	}
	if j.run(withPrices(0, 5)) == "" {
		t.Error("accepting one loss has excused another")
	}
	if j.run(withPrices(20, 20), withPrices(20, 20), withPrices(20, 20), withPrices(0, 20)) == "" {
		t.Error("the price came back and went again, with no word")
	}
}

func TestTheEndOfASaleIsNoLoss(t *testing.T) {
	nights := func(n, found int) []Run { return slices.Repeat([]Run{withPrices(found, 100)}, n) }
	for _, usual := range []int{0, 10, 40} {
		var j job
		for n, run := range slices.Repeat(slices.Concat(nights(12, usual), nights(1, 90), nights(5, usual), nights(7, 90)), 8) {
			if got := j.run(run); got != "" {
				t.Fatalf("with %d old prices between the sales, night %d: %s", usual, n, got)
			}
		}
		if usual > 10 && j.run(withPrices(0, 100)) == "" {
			t.Error("fewer than ever, with no word")
		}
		j.run(nights(longestSeason+1, 90)...)
		if j.run(withPrices(usual, 100)) == "" {
			t.Errorf("a lasting rise from %d has been lost, with no word", usual)
		}
	}
}

func TestSalesOfAnyLengthRaiseFewAlarms(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	var j job
	alarms := 0
	for range 20 {
		for _, season := range []struct{ nights, percent int }{{10 + r.IntN(20), 10}, {1 + r.IntN(10), 40 + r.IntN(60)}} {
			for range season.nights {
				pages, found := 150+r.IntN(100), 0
				for range pages {
					if r.IntN(100) < season.percent {
						found++
					}
				}
				alarms += min(1, len(j.run(withPrices(found, pages))))
			}
		}
	}
	if alarms > 4 {
		t.Errorf("%d alarms in 20 sales", alarms)
	}
}

func TestANumberOnEveryPageCountsOnce(t *testing.T) {
	var j job
	for _, day := range []float64{28, 29, 30, 31, 1, 2, 3, 4} {
		log := float32(math.Log10(day))
		got := j.run(night(func(_ *Run, f *Field) { f.Repeated, f.Logs, f.Squares, f.Currencies = 69, 70*log, 70*log*log, nil }))
		if got != "" {
			t.Errorf("day %v: %s", day, got)
		}
	}
}

func TestNumbersMayGrowButNotJump(t *testing.T) {
	about := func(number float64, currencies map[string]int64) Run {
		return night(func(_ *Run, f *Field) {
			log := float32(math.Log10(number))
			f.Logs, f.Squares, f.Currencies = 70*log, 70*log*log+1, currencies
		})
	}
	var serials, prices job
	var ofPrices string
	for n := range 100 {
		number := float64(10 + 10*n)
		if got := serials.run(about(number, nil)); got != "" {
			t.Fatalf("night %d: %s", n, got)
		}
		ofPrices = prices.run(about(number, map[string]int64{"$": 70}))
	}
	if ofPrices == "" {
		t.Error("prices have crept up a hundredfold, with no word")
	}
	for n := range 2 * maxRuns {
		if serials.run(about(1e5, nil)) == "" {
			t.Fatalf("night %d after a jump is good", n)
		}
	}
}

func TestWhatSetsTheStandardOfSize(t *testing.T) {
	for name, test := range map[string]struct {
		pages   []int
		isWrong bool
	}{
		"trial runs do not":             {[]int{1, 3, 2, 2, 4, 40, 42, 9}, true},
		"nor does one long crawl":       {[]int{40, 40, 900, 40, 40}, false},
		"nor a long one each week":      {slices.Repeat([]int{40, 40, 40, 40, 40, 40, 900}, 4)[:27], false},
		"a job whose size varies a lot": {[]int{60, 35, 90, 40, 100, 45, 80, 20}, false},
	} {
		var j job
		last := ""
		for _, pages := range test.pages {
			last = j.run(ofSize(pages))
		}
		if (last != "") != test.isWrong {
			t.Errorf("%s: %q", name, last)
		}
	}
}

func TestDecayIsNoticedHoweverSlow(t *testing.T) {
	for _, nights := range []int{10, 100, 500} {
		var pages, prices job
		var onPages, onPrices string
		for n := range nights + 1 {
			left := 1 - 0.65*float64(n)/float64(nights)
			onPages = pages.run(ofSize(int(math.Round(200 * left))))
			onPrices = prices.run(withPrices(int(math.Round(200*left)), 200))
		}
		if onPages == "" || onPrices == "" {
			t.Errorf("two thirds have gone in %d nights, and the last verdicts are %q and %q", nights, onPages, onPrices)
		}
	}
}

func TestRunsOfOnePageAddUp(t *testing.T) {
	var j job
	j.run(slices.Repeat([]Run{withPrices(1, 1)}, 12)...)
	if got := j.run(withPrices(0, 1)); got != "" {
		t.Errorf("after one page: %s", got)
	}
	if j.run(withPrices(0, 1), withPrices(0, 1)) == "" {
		t.Error("three pages in a row have lacked the price, with no word")
	}
}

func TestOnlyTheRunsOfOneJobAreComparedByTheirSize(t *testing.T) {
	if got := faults(Standard{}, History{night(nil)}, night(func(r *Run, _ *Field) { r.Job, r.Pages, r.Items = "check", 3, 0 })); got != "" {
		t.Error(got)
	}
}

func TestChanceSeldomRaisesAnAlarm(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, usualPages := range []int{1, 8, 200} {
		var j job
		alarms := 0
		for range 400 {
			pages, found := usualPages+r.IntN(usualPages), 0
			for range pages {
				found += min(1, r.IntN(10)/3)
			}
			alarms += min(1, len(j.run(withPrices(found, pages))))
		}
		if alarms > 4 {
			t.Errorf("runs of %d pages or more: %d alarms in 400", usualPages, alarms)
		}
	}
}

func TestAFloorNeedsNoHistoryAndCannotBeAccepted(t *testing.T) {
	s := Standard{Floor: Floor{Pages: 30, Items: 25, Found: map[string]float64{"price": 0.9, "prise": 0.5}}}
	run := withPrices(10, 20)
	run.Findings = s.Judge(nil, run)
	want := []string{"20 of at least 30 pages were read", "20 of at least 25 items were delivered",
		`"price" was found 10 of 20 times (at least 90%)`, `"prise" has a floor, but no field of that name was read`}
	if diff := cmp.Diff(want, History{run}.Accepted()[0].Faults()); diff != "" {
		t.Error(diff)
	}
}

func save(t *testing.T, b *Book, id string, run Run) Run {
	t.Helper()
	run.ID = id
	whole, err := b.Save(t.Context(), run, Standard{})
	if err != nil {
		t.Fatal(err)
	}
	return whole
}

func open(t *testing.T, store heal.Store) *Book {
	b, _ := Open(t.Context(), store, "shop")
	return b
}

func TestWorkersAddUpToOneRun(t *testing.T) {
	store := heal.Memory()
	save(t, open(t, store), "monday", withPrices(60, 60))
	one, other := open(t, store), open(t, store)
	if save(t, one, "tuesday", withPrices(10, 10)).Faults() == nil {
		t.Error("a sixth of the run looks like all of it")
	}
	save(t, other, "tuesday", withPrices(25, 25))
	whole := save(t, one, "tuesday", withPrices(35, 35))
	if whole.Pages != 60 || whole.Fields["price"].Found != 60 || whole.Faults() != nil || len(one.History) != 2 {
		t.Errorf("got %+v among %d runs", whole, len(one.History))
	}
}

func TestTheRecordIsBounded(t *testing.T) {
	store, run := heal.Memory(), night(nil)
	for i := range 100 {
		run.Fields[fmt.Sprint("field ", i)] = run.Fields["price"]
	}
	for i := range 20 {
		save(t, open(t, store), fmt.Sprint(i), run)
	}
	kept := open(t, store).History
	doc, _ := store.Load(t.Context(), heal.Key{Name: "shop", Part: "runs"})
	if len(doc) > maxBytes || len(kept) < 5 || kept[0].ID != "0" || kept[len(kept)-1].ID != "19" {
		t.Errorf("%d bytes and %d runs", len(doc), len(kept))
	}
}

func load(t *testing.T, doc []byte) (History, error) {
	store := heal.Memory()
	if err := store.Swap(t.Context(), heal.Key{Name: "shop", Part: "runs"}, nil, doc); err != nil {
		t.Fatal(err)
	}
	return Record.Load(t.Context(), store, "shop")
}

func golden(t *testing.T, name string) []byte {
	doc, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestStoredRecords(t *testing.T) {
	first := golden(t, "runs1.json")
	history, err := load(t, first)
	if sum := history.Total("price"); err != nil || sum.Found != 70 || sum.Lacking != 2 || history[0].Pages != 100 {
		t.Errorf("format 1: got %+v: %v", history, err)
	}
	history, err = load(t, golden(t, "runs2.json"))
	if sum := history.Total("price"); err != nil || sum.Currencies["$"] != 70 || sum.Zero != 70 || len(history.Faults()) != 1 {
		t.Errorf("format 2: got %+v: %v", history, err)
	}
	if _, err := load(t, first[:40]); !errors.Is(err, heal.ErrDamaged) {
		t.Errorf("cut off: %v", err)
	}
	if _, err := load(t, []byte(`{"format":3,"runs":{}}`)); err == nil || errors.Is(err, heal.ErrDamaged) || !strings.Contains(err.Error(), "newer") {
		t.Errorf("a later format: %v", err)
	}
}

func TestALossInTheFirstFormatIsNoStandard(t *testing.T) {
	run := func(found int) string {
		return fmt.Sprintf(`{"job":"crawl","pages":20,"items":20,"fields":{"price":{"found":%d,"absent":%d}}}`, found, 20-found)
	}
	history, err := load(t, []byte(`{"format":1,"runs":[`+run(20)+strings.Repeat(","+run(0), 9)+`]}`))
	if err != nil || faults(Standard{}, history, withPrices(0, 20)) == "" {
		t.Errorf("the loss has become usual: %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	doc, _ := encode(History{night(nil), night(nil)})
	f.Add(doc)
	f.Fuzz(func(t *testing.T, doc []byte) {
		if history, err := load(t, doc); err == nil {
			Standard{}.Judge(history.Accepted(), night(nil))
		}
	})
}
