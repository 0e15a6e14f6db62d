package robust_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/change"
	"github.com/collyheal/collyheal/robust/internal/core"
	"github.com/collyheal/collyheal/robust/internal/recall"
	"github.com/collyheal/collyheal/robust/unstable"
)

func titleOf(n int) string {
	return fmt.Sprintf("%s of the %s", []string{"Birds", "Maps", "Songs", "Boats", "Inns"}[n%5], []string{"Fens", "Isles", "Dales", "Wolds", "Marches", "Downs", "Lakes"}[n%7])
}

func feeOf(n int) string { return fmt.Sprintf("£%d", 5+n*7%40) }

func addressOf(n int) string { return fmt.Sprint("https://library.test/b/", n) }

// remember reads the pages from first to last as a crawl does, and returns its memory.
func remember(set *robust.Set, m *core.Memory, page func(int) string, first, last int) *core.Memory {
	for n := first; n <= last; n++ {
		informed, p := recall.WithMemory(set, m), parse(page(n), addressOf(n))
		m = m.Merge(recall.Observe(informed, p, informed.Extract(p, robust.ExtractOptions{}), noon.Add(time.Duration(n)*time.Second)))
	}
	return m
}

func correct(set *robust.Set, fields ...string) (*robust.Set, error) {
	next, err := (*core.Set)(set).Correct(noon, fields...)
	return (*robust.Set)(next), err
}

func onLoan(n int) string { return book(titleOf(n), fee(feeOf(n))) }

func read(set *robust.Set, page, field string) robust.Value {
	return set.Extract(parse(page, "https://library.test/b/new"), robust.ExtractOptions{}).Fields[field]
}

func TestATextThatEveryItemHasIsRuledOut(t *testing.T) {
	set := learn(t, restless{}, books...)
	withdrawn := func(n int) string {
		return book(titleOf(n), `<p class="gone">Withdrawn</p><u class="copies">£6</u>`)
	}
	m := remember(set, remember(set, &core.Memory{}, onLoan, 0, 11), withdrawn, 12, 15)
	if without, with := render(read(set, withdrawn(20), "fee")), render(read(recall.WithMemory(set, m), withdrawn(20), "fee")); without == "<absent>" || with != "<absent>" {
		t.Errorf("got %s without the memory and %s with it, want only the second absent", without, with)
	}
	if got := render(read(recall.WithMemory(set, m), book("Knots", fee("£6")), "fee")); got != "£6" {
		t.Errorf("in the field's own place, the same amount gives %s", got)
	}
}

func TestANewSettingBecomesKnown(t *testing.T) {
	set := learn(t, restless{}, books...)
	rare := func(n int) string { return book(titleOf(n), `<b class="fee rare">`+feeOf(n)+`</b>`) }
	opts := robust.ExtractOptions{Trace: true}
	contested := func(set *robust.Set) bool {
		v := set.Extract(parse(rare(9), ""), opts).Fields["fee"]
		return v.Text != feeOf(9) || len(v.Trace.Candidates) > 0
	}
	if !contested(set) || contested(recall.WithMemory(set, remember(set, &core.Memory{}, rare, 1, 2))) {
		t.Error("want a contest without the memory, and none with it")
	}
}

// The shelf mark is one of several like numbers, and only its name tells it.
func shelved(n int) string {
	return site(fmt.Sprintf(`<h1 class="book">%s</h1><div class="where"><p class="floor">%d</p><p class="bay">%d</p><p class="mark">%d</p><p class="copies">%d</p></div>`+
		`<div class="loan">%s<button>Reserve</button></div>`, titleOf(n), 10+n%7, 20+n*3%9, 40+n*7%50, 11+n%5, fee(feeOf(n))))
}

func hashClasses(page string) string {
	return regexp.MustCompile(`class="\w+"`).ReplaceAllStringFunc(page, func(class string) string { return fmt.Sprintf(`class="k%x"`, class[7:10]) })
}

func TestARestyledPageIsReadByItsRememberedOutline(t *testing.T) {
	set := learn(t, restless{}, shown{shelved(1), value(text("47"))}, shown{shelved(2), value(text("54"))})
	set = recall.WithMemory(set, remember(set, &core.Memory{}, shelved, 3, 8))
	restyled := strings.NewReplacer("<p", "<section><div", "</p>", "</div></section>").Replace(hashClasses(shelved(5)))
	if got := read(set, restyled, "value"); got.Text != "75" || !got.Corroborated || got.Status == robust.Primary {
		t.Errorf("got %s (%s: %s), want 75, healed and corroborated", render(got), got.Status, got.Reason)
	}
}

// On the example, the book is also the pick of the week. Elsewhere the two copies part.
func picked(n int) string {
	return site(`<p id="pick"><b id="weekly">` + titleOf(0) + `</b></p><div><div><span>` + titleOf(n) + `</span></div><p>Three weeks on loan</p></div>`)
}

func TestAPrimaryThatReadsACoincidenceIsCorrected(t *testing.T) {
	set := learn(t, restless{}, shown{picked(0), value(text(titleOf(0)))})
	if got := read(set, picked(9), "value"); got.Text == titleOf(9) {
		t.Fatal("the set is right without a memory, so this shows nothing")
	}
	if _, err := correct(recall.WithMemory(set, remember(set, &core.Memory{}, picked, 1, 2)), "value"); !errors.Is(err, robust.ErrNothingNew) {
		t.Errorf("after two items: %v", err)
	}
	corrected, err := correct(recall.WithMemory(set, remember(set, &core.Memory{}, picked, 1, 4)), "value")
	if err == nil {
		corrected, err = robust.Parse(corrected.Bytes())
	}
	if err != nil {
		t.Fatal(err)
	}
	if got := read(corrected, picked(9), "value"); got.Text != titleOf(9) || got.Status != robust.Primary {
		t.Errorf("got %s (%s), want %s by the primary", render(got), got.Status, titleOf(9))
	}
	if undone, err := corrected.Rollback(0, noon); err != nil || undone.Fields()[0].Layouts[0].Wrappers[0] != set.Fields()[0].Layouts[0].Wrappers[0] {
		t.Errorf("a rollback does not bring the old primary back: %v", err)
	}
}

func TestUnlabelledPagesTellCopiesApart(t *testing.T) {
	set := learn(t, restless{}, shown{picked(0), value(text(titleOf(0)))}, shown{html: picked(1)}, shown{html: picked(2)}, shown{html: picked(3)})
	if got := read(set, picked(9), "value"); got.Text != titleOf(9) || got.Status != robust.Primary {
		t.Errorf("got %s (%s), want %s by the primary", render(got), got.Status, titleOf(9))
	}
}

// still is a model that foresees no change.
type still struct{}

func (still) Futures(_ context.Context, req change.Request) (change.Response, error) {
	return change.Response{Futures: slices.Repeat([][]change.Future{make([]change.Future, req.Count)}, len(req.Pages))}, nil
}

func TestUnlabelledPagesRankWrappers(t *testing.T) {
	page := func(rows string) string { return site(`<h1>Knots</h1><dl><dt>Pages</dt>` + rows + `</dl>`) }
	labelled := shown{page(`<dd id="last">212</dd>`), value(text("212"))}
	unnamed := page(`<dd>212</dd>`)
	primaryAlone := func(set *robust.Set) string {
		return set.Extract(parse(unnamed, ""), robust.ExtractOptions{PrimaryOnly: true}).Fields["value"].Text
	}
	if without, with := primaryAlone(learn(t, still{}, labelled)), primaryAlone(learn(t, still{}, labelled, shown{html: unnamed})); without == "212" || with != "212" {
		t.Errorf("the primary reads %q without the further page and %q with it, want only the second right", without, with)
	}
}

func TestSuggestNamesEachQuestionOnce(t *testing.T) {
	free, unsure := book("Atlas", ""), book("Ropes", "Was "+fee("£9")+" Now "+fee("£7"))
	all := examples(append(slices.Clone(books), shown{html: onLoan(1)}, shown{html: free}, shown{html: unsure}, shown{html: free})...)
	var got []string
	for _, s := range unstable.Suggest(learn(t, restless{}, books...), all) {
		got = append(got, fmt.Sprintf("%d %.17s", s.Example, strings.Join(s.Reasons, "; ")))
	}
	if want := []string{`4 "fee" fails there`, `3 "fee" seems to be`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func knownAt(set *robust.Set, address string) map[string]string {
	known := map[string]string{}
	for name, values := range (*core.Set)(set).KnownAt(address) {
		known[name] = values[0].Texts[0]
	}
	return known
}

func TestOnlyWhatWasDecidedWithoutDoubtIsRecalled(t *testing.T) {
	set := learn(t, restless{}, books...)
	moved := func(n int) string { return book(titleOf(n), `<em class="fee-due">`+feeOf(n)+`</em>`) }
	set = recall.WithMemory(set, remember(set, remember(set, &core.Memory{}, onLoan, 1, 1), moved, 2, 2))
	for n, wantFee := range map[int]string{1: feeOf(1), 2: ""} {
		if got := knownAt(set, addressOf(n)); got["title"] != titleOf(n) || got["fee"] != wantFee {
			t.Errorf("book %d: got %v, want its title and the fee %q", n, got, wantFee)
		}
	}
}

func TestAMemoryKeepsNoAddressThatCannotBeFetchedAgain(t *testing.T) {
	set := learn(t, restless{}, books...)
	posted := parse(onLoan(1), addressOf(1))
	posted.Posted = true
	for _, p := range []robust.Page{posted, parse(onLoan(1), addressOf(1)+"?token=abcdef123456")} {
		if m := recall.Observe(set, p, set.Extract(p, robust.ExtractOptions{}), noon); bytes.Contains(m.Bytes(), []byte("library.test")) || !bytes.Contains(m.Bytes(), []byte(titleOf(1))) {
			t.Errorf("want the values of %s, and not its address", p.URL)
		}
	}
}

func TestALinkThatIsStillThereIsNotAbsent(t *testing.T) {
	page := func(n int, link string) string {
		return site(fmt.Sprintf(`<h1>Shelf %d</h1><p class="pager"><a class="go" href="/b/0">First</a>%s</p>`, n, link))
	}
	next := func(n int) string { return page(n, fmt.Sprintf(`<a class="next" href="/b/%d">Next</a>`, n+1)) }
	set := learn(t, restless{}, shown{next(1), value(text(addressOf(2)))})
	reworded := parse(page(3, `<a class="go" href="/b/4">Older</a>`), addressOf(3))
	for want, s := range map[robust.Status]*robust.Set{robust.Absent: set, robust.Failed: recall.WithMemory(set, remember(set, &core.Memory{}, next, 3, 3))} {
		if got := s.Extract(reworded, robust.ExtractOptions{}).Fields["value"].Status; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAMemoryIsBoundedAndKeepsWhatIsRare(t *testing.T) {
	set := learn(t, restless{}, books...)
	crowded := func(n int) string {
		var boxes strings.Builder
		for i := range 400 {
			fmt.Fprintf(&boxes, `<p class="note-%c%c%c">Note %d of book %d</p>`, 'a'+i%26, 'a'+i/26, 'a'+n%26, i, n)
		}
		return book(fmt.Sprint(titleOf(n), ", volume ", n), fee(feeOf(n))+boxes.String())
	}
	free := func(n int) string { return book(titleOf(n), "") }
	m := remember(set, remember(set, &core.Memory{}, free, 0, 1), crowded, 2, 60)
	stored, err := core.ParseMemory(m.Bytes())
	if err != nil || len(m.Bytes()) > 750_000 {
		t.Fatalf("%d bytes: %v", len(m.Bytes()), err)
	}
	if got := recall.WithMemory(set, stored).Fields()[0].Remembered[0]; !strings.Contains(got, "absent on 2 of") {
		t.Errorf("got %q, want the two oldest pages, which lacked the fee", got)
	}
}

func TestMergingTwiceAddsNoPage(t *testing.T) {
	set := learn(t, restless{}, books...)
	a, b := remember(set, &core.Memory{}, onLoan, 0, 5), remember(set, &core.Memory{}, onLoan, 4, 8)
	for _, m := range []*core.Memory{a.Merge(b), b.Merge(a), a.Merge(b).Merge(b).Merge(a)} {
		if got := recall.WithMemory(set, m).Fields()[0].Remembered[0]; got != "found on 9 and absent on 0 of 9 remembered pages" {
			t.Error(got)
		}
	}
}

func TestTheMemoryOfAnotherSetCountsAsNone(t *testing.T) {
	set, other := learn(t, restless{}, books...), learn(t, restless{}, books[0])
	if got := recall.WithMemory(other, remember(set, &core.Memory{}, onLoan, 0, 3)).Fields()[0].Remembered; got != nil {
		t.Errorf("got %q", got)
	}
}

// The memory of each format must open in every later release, and still widen its set.
func TestGoldenMemories(t *testing.T) {
	names := []string{"testdata/memory1.json", "testdata/memory2.json"}
	set := learn(t, restless{}, books...)
	if *writeGolden {
		if err := os.WriteFile(names[len(names)-1], remember(set, &core.Memory{}, onLoan, 0, 3).Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range names {
		file, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		m, err := core.ParseMemory(file)
		if err == nil {
			m, err = core.ParseMemory(m.Bytes())
		}
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		informed := recall.WithMemory(set, m)
		if informed.URLs()[0] != addressOf(3) || !bytes.Contains(m.Bytes(), []byte(`"outline":`)) {
			t.Errorf("%s has lost its addresses or its outline", name)
		}
		if got := knownAt(informed, addressOf(2))["fee"]; got != feeOf(2) {
			t.Errorf("%s recalls the fee %q, want %q", name, got, feeOf(2))
		}
	}
	if _, err := core.ParseMemory([]byte(`{"format":3,"visits":{}}`)); !errors.Is(err, robust.ErrNewerFormat) {
		t.Errorf("a later format: %v", err)
	}
}

func FuzzParseMemory(f *testing.F) {
	set := learn(f, restless{}, books...)
	f.Add(remember(set, &core.Memory{}, onLoan, 0, 3).Bytes())
	f.Add([]byte(`{"format":1,"visits":[null],"outlines":[{"parts":[null]}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if m, err := core.ParseMemory(data); err == nil {
			informed := recall.WithMemory(set, m.Merge(m))
			read(informed, hashClasses(onLoan(5)), "fee")
			informed.Fields()
			_, _ = correct(informed, "fee", "title")
		}
	})
}

func TestAKnownAmountThatIsNowTheOldPriceIsNotRecalled(t *testing.T) {
	set := learn(t, restless{}, books...)
	known := robust.Labels{"title": text("Knots"), "fee": text("£12")}
	for offer, want := range map[string]string{`<p class="now">£12</p>`: "£12", `<p class="then">Was £12</p><p class="now">£9</p>`: ""} {
		page := parse(site(`<h2>Knots</h2><div class="offer">`+offer+`</div>`), "")
		if got := set.RecallFrom(page, known)["fee"].Text; got != want {
			t.Errorf("%s: recalled %q, want %q", offer, got, want)
		}
	}
}
