package tally

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/collyheal/collyheal/robust"
)

// add counts so many pages, and returns how often the field vanished.
func add(t *Tally, pages int, statuses ...robust.Status) (vanished int) {
	for range pages {
		var page Page
		for _, status := range statuses {
			page.Note("price", robust.Value{Status: status})
		}
		vanished += len(t.Add(page))
	}
	return vanished
}

func TestAFieldVanishesOnce(t *testing.T) {
	var tally Tally
	add(&tally, 30, robust.Primary)
	if add(&tally, minRun-1, robust.Absent) != 0 || add(&tally, 1, robust.Absent) != 1 || add(&tally, 500, robust.Absent) != 0 {
		t.Error("want one event, at the end of the least run")
	}
	add(&tally, 1, robust.Fallback)
	if add(&tally, minRun, robust.Absent) != 1 {
		t.Error("want another event after the field came back")
	}
}

func TestWhatIsNotVanishing(t *testing.T) {
	var rare, cells, failing Tally
	for range 100 {
		add(&rare, 1, robust.Primary)
		if add(&rare, 9, robust.Absent) != 0 {
			t.Fatal("a field that is on one page in ten vanished")
		}
	}
	if add(&rare, 50, robust.Absent) != 0 || add(&rare, 200, robust.Absent) != 1 {
		t.Error("a rare field must be gone for longer, but not for ever")
	}
	if add(&cells, 100, robust.Absent, robust.Primary) != 0 || add(&failing, 100, robust.Failed) != 0 {
		t.Error("a cell that some rows have, or a field that fails, vanished")
	}
}

func TestAShortCrawlWithoutAField(t *testing.T) {
	var tally Tally
	add(&tally, shortCrawl, robust.Absent)
	if diff := cmp.Diff([]Absence{{"price", shortCrawl}}, append(tally.NeverFound(), tally.NeverFound()...)); diff != "" {
		t.Error(diff)
	}
}

func TestTroubleIsNewsAgainAfterACalm(t *testing.T) {
	var tally Tally
	news := 0
	for _, calm := range []int{0, 1, calmPages, calmPages + 1} {
		add(&tally, calm, robust.Primary)
		if tally.News("price", "failed") {
			news++
		}
	}
	if news != 2 {
		t.Errorf("news %d times, want 2", news)
	}
}

func TestCounts(t *testing.T) {
	var tally Tally
	add(&tally, 3, robust.Primary, robust.Primary, robust.Relocated)
	want := map[string]map[robust.Status]int64{"price": {robust.Primary: 6, robust.Relocated: 3}}
	if diff := cmp.Diff(want, tally.Counts()); diff != "" {
		t.Error(diff)
	}
}
