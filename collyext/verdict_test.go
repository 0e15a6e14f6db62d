package collyext_test

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/collyheal/collyheal/collyext"
	"github.com/collyheal/collyheal/robust/heal"
)

func without(pattern string) func(string) string {
	return func(page string) string { return regexp.MustCompile(pattern).ReplaceAllString(page, "") }
}

// night is one process of a job that reads some books.
func night(t *testing.T, s *site, store heal.Store, first, last int, options ...collyext.Option) *crawl {
	c := newCrawl(t, s, append(options, collyext.WithStore(store))...)
	c.learnBooks()
	c.visit("book", first, last)
	return c
}

func TestVerdict(t *testing.T) {
	for name, test := range map[string]struct {
		change func(string) string
		pages  int
		bounds collyext.Bounds
		want   string
	}{
		"as usual":       {strings.TrimSpace, 24, collyext.Bounds{}, ""},
		"a field goes":   {without(`<p class="part">.*?</p>`), 24, collyext.Bounds{}, `"series" was found 0 of 24 times (usually 67%)`},
		"fewer pages":    {strings.TrimSpace, 6, collyext.Bounds{}, `6 pages were read (usually 24)`},
		"within a bound": {strings.TrimSpace, 6, collyext.Bounds{Size: 0.8}, ""},
		"a constant": {func(page string) string { return regexp.MustCompile(`\d+,50 €`).ReplaceAllString(page, "21,00 €") }, 24, collyext.Bounds{},
			`"price" had the same value on 24 items, though it used to vary`},
	} {
		t.Run(name, func(t *testing.T) {
			s, store := newSite(t), heal.Memory()
			night(t, s, store, 1, 24) // nobody asks for its verdict
			s.change(test.change)
			c := night(t, s, store, 25, 24+test.pages, collyext.WithBounds(test.bounds))
			err, want := c.h.Verdict(t.Context()), `collyheal: set "book": the run looks wrong: `+test.want
			if test.want == "" && err != nil || test.want != "" && (!errors.Is(err, collyext.ErrSuspectRun) || err.Error() != want) {
				t.Errorf("got %v, want %q", err, test.want)
			}
			same(t, fmt.Sprint(err), fmt.Sprint(c.h.Verdict(t.Context())))
		})
	}
}

func TestAFirstRunThatReadsNothingLooksWrong(t *testing.T) {
	c := newCrawl(t, newSite(t), collyext.WithStore(heal.Memory()))
	c.learnBooks()
	c.visit("shelf", 1, 2) // out of scope
	if err := c.h.Verdict(t.Context()); !errors.Is(err, collyext.ErrSuspectRun) {
		t.Errorf("got %v", err)
	}
}

func TestAVerdictEndsTheRun(t *testing.T) {
	c := night(t, newSite(t), heal.Memory(), 1, 24)
	same(t, nil, c.h.Verdict(t.Context()))
	c.wait()
	if err := c.h.Verdict(t.Context()); err == nil || !strings.Contains(err.Error(), "no page was read") {
		t.Errorf("got %v", err)
	}
}

func TestAbsenceSpansRunsOfOnePage(t *testing.T) {
	s, store := newSite(t), heal.Memory()
	var reported []int
	for day := range 12 {
		if day == 8 {
			s.change(without(`<p class="part">.*?</p>`))
		}
		if c := night(t, s, store, 1+3*day, 1+3*day); len(c.absences) > 0 {
			reported = append(reported, day)
		}
	}
	same(t, []int{11}, reported)
}

func TestAFieldThatLeavesItsOwnPageIsNoticedAtOnce(t *testing.T) {
	s, store := newSite(t), heal.Memory()
	night(t, s, store, 4, 4)
	s.change(without(`<p class="part">.*?</p>`))
	same(t, []*collyext.Absence{{Set: "book", Field: "series", Pages: 1}}, night(t, s, store, 4, 4).absences)
}

func TestAnOptionalFieldThatFailsIsInDoubt(t *testing.T) {
	s := newSite(t)
	c := night(t, s, heal.Memory(), 1, 1)
	s.replace(`<em class="series">`, `<em class="series"><s>`, "</em>", "</s></em>")
	c.visit("book", 4, 4)
	if len(c.doubts) != 1 || c.doubts[0].Field != "series" || c.doubts[0].Reason == "" || len(c.failures) > 0 {
		t.Errorf("doubts %v, failures %v", c.doubts, c.failures)
	}
}

func TestDoubtOnTheOnlyPageOfARun(t *testing.T) {
	s, store := newSite(t), heal.Memory()
	job := func(first, last int) *crawl {
		c := newCrawl(t, s, collyext.WithStore(store))
		c.h.Pages("stock", nil).OnHTML("tbody tr", func(e *collyext.HTMLElement) { e.ChildText("td:nth-child(3)") })
		c.visit("stock", first, last)
		return c
	}
	job(1, 3)
	s.replace("<tr><th>", "<tr><th>Shelf</th><th>", "<tr><td>", "<tr><td>B4</td><td>")
	if c := job(4, 4); len(c.doubts) != 1 {
		t.Errorf("got %v", c.doubts)
	}
}

func TestADamagedRecordIsReportedAndBegunAfresh(t *testing.T) {
	s, store := newSite(t), heal.Memory()
	same(t, nil, store.Swap(t.Context(), heal.Key{Name: "book", Part: "runs"}, nil, []byte("{")))
	same(t, 1, len(night(t, s, store, 1, 3).errs))
	night(t, s, store, 4, 6).wantQuiet()
}
