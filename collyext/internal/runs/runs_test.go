package runs

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/collyheal/collyheal/robust/heal"
)

// night is a run of 100 pages with 20 rows each, on 70 of which a price is found.
func night(edit func(*Run, *Field)) Run {
	run := Run{Job: "crawl", Pages: 100, Items: 2000}
	price := Field{Found: 70, Absent: 30, With: 70, Without: 30, Rows: 1400, Compared: 69, Repeated: 2}
	if edit != nil {
		edit(&run, &price)
	}
	run.Fields = map[string]Field{"price": price}
	return run
}

func TestFindings(t *testing.T) {
	earlier := History(slices.Repeat([]Run{night(nil)}, 10))
	for want, edit := range map[string]func(*Run, *Field){
		``: nil,
		`"price" was found 20 of 100 times (usually 70%)`:                func(_ *Run, f *Field) { f.Found, f.Absent = 20, 80 },
		`"price" failed 9 of 109 times`:                                  func(_ *Run, f *Field) { f.Failed = 9 },
		`"price" was healed 50 of 70 times (usually 0%)`:                 func(_ *Run, f *Field) { f.Healed = 50 },
		`"price" had 5 rows a page (usually 20)`:                         func(_ *Run, f *Field) { f.Rows = 350 },
		`"price" had the same value on 70 items, though it used to vary`: func(_ *Run, f *Field) { f.Repeated = 69 },
		`30 pages were read (usually 100)`:                               func(r *Run, _ *Field) { r.Pages = 30 },
		`600 items were found (usually 2000)`:                            func(r *Run, _ *Field) { r.Items = 600 },
		`200 of 2200 items were not whole`:                               func(r *Run, _ *Field) { r.Lost = 200 },
		`60 of 160 pages were refused (usually 0%)`:                      func(r *Run, _ *Field) { r.Refused = 60 },
		`no page was read, and 3 refused`:                                func(r *Run, _ *Field) { r.Pages, r.Refused = 0, 3 },
	} {
		if got := Sentence(Judge(earlier, night(edit), Bounds{})); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if got := Judge(earlier, night(edit), Bounds{1, 1, 1, 1, 1}); got != nil {
			t.Errorf("with every check off: %q", got)
		}
	}
}

func TestALossIsReportedUntilItIsTheNewNormal(t *testing.T) {
	history, lost := History{night(nil), night(nil)}, night(func(_ *Run, f *Field) { *f = Field{Absent: 100, Without: 100} })
	reported := 0
	for range 20 {
		reported += len(Judge(history, lost, Bounds{}))
		history = history.With(lost)
	}
	if reported != newNormal {
		t.Errorf("reported on %d nights, want %d", reported, newNormal)
	}
}

func TestOnlyTheRunsOfOneJobAreComparedByTheirSize(t *testing.T) {
	if got := Judge(History{night(nil)}, night(func(r *Run, _ *Field) { r.Job, r.Pages, r.Items = "check", 3, 0 }), Bounds{}); got != nil {
		t.Error(got)
	}
}

func TestChanceSeldomRaisesAnAlarm(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, usualPages := range []int{1, 8, 200} {
		var history History
		alarms := 0
		for range 400 {
			run, f := Run{Pages: int64(usualPages + r.IntN(usualPages))}, history.Total("price")
			f = Field{Streaks: f.Streaks}
			for range run.Pages {
				if r.IntN(10) < 7 {
					f.Found, f.With, f.Lacking = f.Found+1, f.With+1, 0
				} else {
					f.Absent, f.Without, f.Lacking = f.Absent+1, f.Without+1, f.Lacking+1
				}
			}
			run.Fields = map[string]Field{"price": f}
			alarms, history = alarms+min(1, len(Judge(history, run, Bounds{}))), history.With(run)
		}
		if alarms > 4 {
			t.Errorf("runs of %d pages or more: %d alarms in 400", usualPages, alarms)
		}
	}
}

func TestTheRecordIsBounded(t *testing.T) {
	store, run := heal.Memory(), night(nil)
	for i := range 200 {
		run.Fields[fmt.Sprint("field ", i)] = run.Fields["price"]
	}
	for i := range 20 {
		run.ID = fmt.Sprint(i)
		if _, err := Save(t.Context(), store, "shop", run); err != nil {
			t.Fatal(err)
		}
	}
	others, err := Save(t.Context(), store, "shop", run)
	doc, _ := store.Load(t.Context(), heal.Key{Name: "shop", Part: "runs"})
	if err != nil || len(doc) > maxBytes || len(others) < 5 || others[len(others)-1].ID != "18" {
		t.Errorf("%d bytes and %d other runs: %v", len(doc), len(others), err)
	}
}

func load(t *testing.T, doc []byte) (History, error) {
	store := heal.Memory()
	if err := store.Swap(t.Context(), heal.Key{Name: "shop", Part: "runs"}, nil, doc); err != nil {
		t.Fatal(err)
	}
	return Record.Load(t.Context(), store, "shop")
}

func TestStoredRecords(t *testing.T) {
	golden, err := os.ReadFile("testdata/runs1.json")
	if err != nil {
		t.Fatal(err)
	}
	history, err := load(t, golden)
	if sum := history.Total("price"); err != nil || sum.Found != 70 || sum.Lacking != 2 || history[0].Pages != 100 {
		t.Errorf("got %+v: %v", history, err)
	}
	if _, err := load(t, golden[:40]); !errors.Is(err, heal.ErrDamaged) {
		t.Errorf("cut off: %v", err)
	}
	if _, err := load(t, []byte(`{"format":2,"runs":{}}`)); err == nil || errors.Is(err, heal.ErrDamaged) || !strings.Contains(err.Error(), "newer") {
		t.Errorf("a later format: %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	doc, _ := encode(History{night(nil), night(nil)})
	f.Add(doc)
	f.Fuzz(func(t *testing.T, doc []byte) {
		if history, err := load(t, doc); err == nil {
			Judge(history, night(nil), Bounds{})
		}
	})
}
