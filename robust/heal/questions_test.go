package heal_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/heal"
)

// twoBranches shows another branch's shelf mark beside our own, and nothing says which is which.
func twoBranches(n int) robust.Page {
	return onOrder.with(`<p class="loan">`, `<ul class="copies"><li data-token="s3cr3tT0k3nV4lu3">`+shelf(n+40)+`</li><li>{shelf}</li></ul><p class="loan">`).
		with(`id="record"`, `id="book"`).with(`class="menu"`, `class="top"`).page(n)
}

// puzzled returns a crawler that has failed on some such pages, and the desk of its set.
func puzzled(t *testing.T, pages int) (*crawler, heal.Desk) {
	store := seeded(t, heal.Memory())
	c := start(t, store, heal.Options{})
	for n := 11; n < 11+pages; n++ {
		if v := c.Extract(twoBranches(n), robust.ExtractOptions{}).Fields["shelf"]; v.Status != robust.Failed {
			t.Fatalf("book %d: the shelf mark is %q (%s)", n, v.Text, v.Status)
		}
		c.wait()
	}
	return c, heal.Desk{Store: store, Name: setName}
}

func matters(t *testing.T, desk heal.Desk, repairs bool) []heal.Matter {
	t.Helper()
	all, err := desk.Matters(t.Context())
	check(t, err)
	return slices.DeleteFunc(all, func(m heal.Matter) bool { return m.Revision > 0 != repairs })
}

func onlyQuestion(t *testing.T, desk heal.Desk) heal.Matter {
	t.Helper()
	all := matters(t, desk, false)
	if len(all) != 1 || all[0].Fields[0].Field != "shelf" {
		t.Fatalf("got the questions %+v, want one about the shelf mark", all)
	}
	return all[0]
}

func expectNoQuestion(t *testing.T, desk heal.Desk) {
	t.Helper()
	if all := matters(t, desk, false); len(all) > 0 {
		t.Fatalf("there is a question about %q: %s", all[0].Fields[0].Field, all[0].Reason)
	}
}

func columnWith(t *testing.T, m heal.Matter, text string) string {
	t.Helper()
	for _, c := range m.Fields[0].Columns {
		if c.Values[0][0].Text == text {
			return c.ID
		}
	}
	t.Fatalf("no column has %q: %+v", text, m.Fields[0].Columns)
	return ""
}

func settle(t *testing.T, desk heal.Desk, a heal.Answer) heal.Matter {
	t.Helper()
	m, err := desk.Settle(t.Context(), a)
	check(t, err)
	return m
}

// expectShelf has a crawler take up what is stored, and read a page.
func (c *crawler) expectShelf(page robust.Page, status robust.Status, text string) {
	c.t.Helper()
	c.wait()
	if v := c.Extract(page, robust.ExtractOptions{}).Fields["shelf"]; v.Status != status || v.Text != text {
		c.t.Fatalf("the shelf mark is %q (%s: %s), want %q (%s)", v.Text, v.Status, v.Reason, text, status)
	}
	c.wait()
}

func TestAnAnswerReachesARunningCrawlerAndCanBeRolledBack(t *testing.T) {
	for name, answer := range map[string]func(*testing.T, heal.Matter) heal.Answer{
		"a column": func(t *testing.T, q heal.Matter) heal.Answer { return heal.Answer{Column: columnWith(t, q, shelf(11))} },
		"a value": func(*testing.T, heal.Matter) heal.Answer {
			return heal.Answer{Page: 1, Value: &robust.Label{Text: shelf(12)}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			c, desk := puzzled(t, 12)
			q := onlyQuestion(t, desk)
			if was := q.Fields[0].Was; !slices.Contains(was, shelf(1)) {
				t.Errorf("its old values are %q", was)
			}
			a := answer(t, q)
			a.ID = q.ID
			made := settle(t, desk, a)
			expectNoQuestion(t, desk)
			c.expectShelf(twoBranches(30), robust.Primary, shelf(30))
			c.expectPrimary(original)

			_, err := heal.Rollback(t.Context(), desk.Store, setName, made.Revision)
			check(t, err)
			if again := onlyQuestion(t, desk); again.ID != q.ID {
				t.Error("it is another question")
			}
			c.expectShelf(twoBranches(31), robust.Failed, "")
			settle(t, desk, heal.Answer{ID: q.ID, Column: columnWith(t, onlyQuestion(t, desk), shelf(11))})
			c.expectShelf(twoBranches(32), robust.Primary, shelf(32))
		})
	}
}

func TestAColumnKeepsItsMeaningWhileTheCrawlGoesOn(t *testing.T) {
	c, desk := puzzled(t, 3)
	q := onlyQuestion(t, desk)
	c.expectShelf(twoBranches(20), robust.Failed, "")
	settle(t, desk, heal.Answer{ID: q.ID, Column: columnWith(t, q, shelf(11))})
	c.expectShelf(twoBranches(30), robust.Primary, shelf(30))
}

func TestABadAnswerChangesNothing(t *testing.T) {
	_, desk := puzzled(t, 2)
	id, before := onlyQuestion(t, desk).ID, storedRevision(t, desk.Store)
	for says, a := range map[string]heal.Answer{
		"not on the page":       {Value: &robust.Label{Text: "QQ-1"}},
		"must stand on a page":  {Page: 9, Value: &robust.Label{Text: shelf(11)}},
		"must not be empty":     {Value: &robust.Label{}},
		"selects nothing":       {Value: &robust.Label{Text: shelf(11), At: "//["}},
		"has no column":         {Column: "c0"},
		"not the kind of value": {Value: &robust.Label{Items: []string{shelf(51), shelf(11)}}},
		"takes one of":          {Gone: true, Dismiss: true},
		"a question takes":      {Accept: true},
	} {
		a.ID = id
		if _, err := desk.Settle(t.Context(), a); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
	if _, err := desk.Settle(t.Context(), heal.Answer{ID: "other", Gone: true}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v for an unknown ID", err)
	}
	if onlyQuestion(t, desk); storedRevision(t, desk.Store) != before {
		t.Error("there is a new revision")
	}
}

func TestAFieldIsGoneFromOneLayoutOnly(t *testing.T) {
	c, desk := puzzled(t, 3)
	settle(t, desk, heal.Answer{ID: onlyQuestion(t, desk).ID, Gone: true})
	c.expectShelf(twoBranches(30), robust.Absent, "")
	c.expectShelf(original.page(31), robust.Primary, shelf(31))
	if !c.read(restyled, 32).Fields["shelf"].Status.Found() {
		t.Error("it no longer heals elsewhere")
	}
	expectNoQuestion(t, desk)
}

func TestADismissedQuestionIsNotAskedAgain(t *testing.T) {
	c, desk := puzzled(t, 2)
	settle(t, desk, heal.Answer{ID: onlyQuestion(t, desk).ID, Dismiss: true})
	c.expectShelf(twoBranches(30), robust.Failed, "")
	expectNoQuestion(t, desk)
}

func TestASettingThatHasChangedEverywhereIsAskedAbout(t *testing.T) {
	store := seeded(t, heal.Memory())
	c, desk := start(t, store, heal.Options{}), heal.Desk{Store: store, Name: setName}
	c.crawl(original, 3, 10)
	struck := original.with(`<meta name="shelfmark" content="{shelf}">`, "").with("Shelf mark", "Withdrawn from")
	c.expectShelf(struck.page(11), robust.Failed, "")
	q := onlyQuestion(t, desk)
	settle(t, desk, heal.Answer{ID: q.ID, Column: columnWith(t, q, shelf(11))})
	c.expectShelf(struck.page(12), robust.Primary, shelf(12))
}

func TestAQuestionClosesWhenItsPagesRecoverLateInACrawl(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, desk := puzzled(t, 2)
		time.Sleep(24 * time.Hour)
		c := start(t, desk.Store, heal.Options{})
		c.crawl(original, 100, 160)
		onlyQuestion(t, desk)
		c.crawl(original, 11, 12)
		expectNoQuestion(t, desk)
	})
}

func TestWhatAsksNoQuestion(t *testing.T) {
	for name, crawl := range map[string]func(*crawler){
		"an absent field": func(c *crawler) { c.crawl(onOrder, 3, 4) },
		"block pages": func(c *crawler) {
			for n := range 5 {
				c.crawl(blocked.with("7", fmt.Sprint(7000+n)), n, n)
			}
		},
		"block pages with many details": func(c *crawler) {
			for n := range 5 {
				details := fmt.Sprintf("<ul><li>at 03:1%[1]d<li>10.0.0.%[1]d<li>edge-%[1]d<li>rule %[1]d<li>#9%[1]d<li>/book/%[1]d</ul>", n)
				c.crawl(blocked.with("</body>", details+"</body>"), n, n)
			}
		},
		"a layout that was repaired": func(c *crawler) { c.crawl(original, 3, 8); c.crawl(rebuilt, 3, 8) },
	} {
		t.Run(name, func(t *testing.T) {
			store := seeded(t, heal.Memory())
			crawl(start(t, store, heal.Options{}))
			expectNoQuestion(t, heal.Desk{Store: store, Name: setName})
		})
	}
}

func TestAQuestionKeepsNoMoreThanAGatheredPageDoes(t *testing.T) {
	_, desk := puzzled(t, 2)
	doc, err := desk.Store.Load(t.Context(), heal.Key{Name: setName, Part: "review"})
	check(t, err)
	zip, err := gzip.NewReader(bytes.NewReader(doc))
	check(t, err)
	plain, err := io.ReadAll(zip)
	if err != nil || !bytes.Contains(plain, []byte(shelf(12))) || bytes.Contains(plain, []byte("s3cr3t")) {
		t.Errorf("%v: %s", err, plain)
	}
}

func repaired(t *testing.T) (*crawler, heal.Desk, heal.Matter) {
	store := seeded(t, heal.Memory())
	c, desk := start(t, store, heal.Options{}), heal.Desk{Store: store, Name: setName}
	c.crawl(original, 3, 8)
	c.crawl(rebuilt, 3, 5)
	all := matters(t, desk, true)
	if len(all) != 1 || len(all[0].Fields) != 2 {
		t.Fatalf("got the repairs %+v", all)
	}
	return c, desk, all[0]
}

func TestARepairIsShownInValuesAndAccepted(t *testing.T) {
	c, desk, m := repaired(t)
	a := m.Fields[0]
	before, after := a.Columns[0].Values[0][0], a.Columns[1].Values[0][0]
	if a.Field != "shelf" || before.Status != robust.Failed || after.Text != shelf(3) || !slices.Equal(a.WasOn[0], []string{shelf(3)}) {
		t.Errorf("got %+v", a)
	}
	if _, err := desk.Settle(t.Context(), heal.Answer{ID: m.ID, Accept: true, Field: "shelf"}); err == nil {
		t.Error("an answer about one field has accepted all")
	}
	settle(t, desk, heal.Answer{ID: m.ID, Accept: true})
	if c.wait(); len(matters(t, desk, true)) > 0 {
		t.Error("it is still open")
	}
	c.expectPrimary(rebuilt)
}

func TestARejectedFieldFailsUntilItIsAnswered(t *testing.T) {
	c, desk, m := repaired(t)
	settle(t, desk, heal.Answer{ID: m.ID, Reject: true, Field: "shelf"})
	for n := 3; n <= 8; n++ { // known values would have repaired it again
		c.expectShelf(rebuilt.page(n), robust.Failed, "")
	}
	if v := c.read(rebuilt, 9).Fields["title"]; v.Status != robust.Primary {
		t.Errorf("the title's repair has gone too: %s", v.Status)
	}
	q := onlyQuestion(t, desk)
	settle(t, desk, heal.Answer{ID: q.ID, Column: columnWith(t, q, shelf(3))})
	c.wait()
	c.expectPrimary(rebuilt)

	_, err := heal.Rollback(t.Context(), desk.Store, setName, 0)
	check(t, err)
	c.expectShelf(rebuilt.page(3), robust.Failed, "") // the rejection stands
	onlyQuestion(t, desk)
}

func TestTwoRepairsMadeInAnOutageAreBothKept(t *testing.T) {
	for _, losesData := range []bool{false, true} {
		store := &flakyStore{Store: seeded(t, heal.Memory())}
		one, other := start(t, store, heal.Options{}), start(t, store, heal.Options{})
		other.crawl(original, 3, 8)
		store.down.Store(true)
		one.crawl(restyled, 3, 6)
		other.crawl(rebuilt, 3, 6)
		if losesData {
			store.Store = heal.Memory()
		}
		store.down.Store(false)
		one.wait()
		other.wait()
		one.wait()
		repairs := matters(t, heal.Desk{Store: store, Name: setName}, true)
		if len(repairs) != 2 || repairs[0].Revision == repairs[1].Revision {
			t.Errorf("%d repairs are offered for review, want each once", len(repairs))
		}
		for _, c := range []*crawler{one, other, start(t, store, heal.Options{})} {
			c.expectPrimary(restyled)
			c.expectPrimary(rebuilt)
		}
	}
}

func TestAQuestionFromAnOutageIsAsked(t *testing.T) {
	store := &flakyStore{Store: seeded(t, heal.Memory())}
	c := start(t, store, heal.Options{})
	store.down.Store(true)
	for n := 11; n < 14; n++ {
		c.Extract(twoBranches(n), robust.ExtractOptions{})
		c.wait()
	}
	store.down.Store(false)
	c.wait()
	onlyQuestion(t, heal.Desk{Store: store, Name: setName})
}
