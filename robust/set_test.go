package robust_test

import (
	"bytes"
	"errors"
	"flag"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/internal/core"
	"github.com/collyheal/collyheal/robust/internal/page"
	reading "github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/recall"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

var (
	writeGolden = flag.Bool("write-golden", false, "write the golden file of a new format; never that of a released one")
	noon        = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
)

func restyled(class, title, text string) shown {
	return shown{book(title, `<u class="`+class+`">`+text+`</u>`), robust.Labels{"fee": {Text: text}}}
}

func revise(t *testing.T, set *robust.Set, pages ...shown) *robust.Set {
	t.Helper()
	next, err := set.Revise(learn(t, restless{}, pages...), "restyled", noon)
	if err != nil {
		t.Fatal(err)
	}
	return next
}

// everything has each kind of field and reader.
func everything(title, fee string, entries ...string) string {
	return site(`<h1 class="book">`+title+`</h1><div class="loan">`+fee+`<button>Reserve</button></div><img class="cover" src="/c/`+title+`.png">`+
		`<p>Due: Monday (final)</p><ul class="topics"><li>Sea</li><li>Air</li></ul><section>`+each(shelfRow, entries...)+`</section>`,
		`<script type="application/ld+json">{"@type":"Book","name":"`+title+`","isbn":"978-1"}</script>`)
}

// The file of each format must open and mean the same in every later release, also when it has been saved again.
func TestGoldenFiles(t *testing.T) {
	names := []string{"testdata/format1.json", "testdata/format2.json", "testdata/format3.json"}
	if *writeGolden {
		labels := func(title, fee string) robust.Labels {
			return robust.Labels{"title": text(title), "fee": text(fee), "cover": text("https://library.test/c/" + title + ".png"), "due": text("Monday"),
				"isbn": text("978-1"), "topics": items("Sea", "Air"), "shelf": rows("title=Atlas fee=£3", "title=Birds fee=£14")}
		}
		set := learn(t, restless{}, shown{everything("Knots", fee("£12"), "Atlas £3", "Birds £14"), labels("Knots", "£12")},
			shown{everything("Sails", fee("?"), "Atlas £3", "Birds £14"), labels("Sails", "")})
		set, err := revise(t, revise(t, set, restyled("sum", "Maps", "£9")), restyled("bad", "Maps", "£9")).Rollback(0, noon)
		if err := errors.Join(err, os.WriteFile(names[len(names)-1], set.WithSource("golden").Bytes(), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) { testGoldenFile(t, name) })
	}
}

// What format 2 added is hashed, and shows only in what it decides.
func TestGoldenFormat2KnowsItsPlaceholder(t *testing.T) {
	file, err := os.ReadFile("testdata/format2.json")
	if err != nil {
		t.Fatal(err)
	}
	set, err := robust.Parse(file)
	if err != nil {
		t.Fatal(err)
	}
	result := set.Extract(parse(everything("Tides", fee("?"), newBooks...), "https://library.test/b/7"), robust.ExtractOptions{})
	if got := result.Fields["fee"]; got.Status != robust.Absent {
		t.Errorf("got %s (%s), want it absent", render(got), got.Status)
	}
}

// What format 4 added is a user's word that a field is gone, or was repaired wrongly.
func TestGoldenFormat4KeepsItsRulings(t *testing.T) {
	const name = "testdata/format4.json"
	tides := parse(everything("Tides", "<p>Fees: <b>£8</b> or <b>£9</b></p>", newBooks...), "https://library.test/b/7")
	golden := func(name string) *robust.Set {
		file, err := os.ReadFile(name)
		set, parseErr := robust.Parse(file)
		if err := errors.Join(err, parseErr); err != nil || !bytes.Equal(set.Bytes(), file) {
			t.Fatalf("%s is not read and written as it is: %v", name, err)
		}
		return set
	}
	if *writeGolden {
		names := []schema.Marks{page.New(reading.NewPage(tides.Tree, "")).Names()}
		set := (*core.Set)(golden("testdata/format3.json")).Forgo([]string{"fee"}, names, noon)
		if err := os.WriteFile(name, set.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for file, want := range map[string]robust.Status{"testdata/format3.json": robust.Failed, name: robust.Absent} {
		if got := golden(file).Extract(tides, robust.ExtractOptions{}).Fields["fee"]; got.Status != want {
			t.Errorf("%s: got %s (%s), want it %s", file, render(got), got.Status, want)
		}
	}
}

func testGoldenFile(t *testing.T, name string) {
	file, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	asOnWindows := append([]byte("\ufeff"), bytes.ReplaceAll(file, []byte("\n"), []byte("\r\n"))...)
	set, err := robust.Parse(asOnWindows)
	if err != nil {
		t.Fatal(err)
	}
	saved := set.Bytes()
	if isCurrent := bytes.Equal(saved[:20], file[:20]); isCurrent && !bytes.Equal(saved, file) {
		t.Error("it is written differently")
	}
	set, err = robust.Parse(saved)
	if err != nil || !bytes.Equal(set.Bytes(), saved) {
		t.Fatalf("it changes when it is saved again: %v", err)
	}
	result := set.Extract(parse(everything("Tides", fee("£8"), newBooks...), "https://library.test/b/7"), robust.ExtractOptions{Trace: true})
	for name, want := range map[string]string{"title": "Tides", "fee": "£8", "cover": "https://library.test/c/Tides.png", "due": "Monday",
		"isbn": "978-1", "topics": "[Sea,Air]", "shelf": shelfRead} {
		// No contest is needed only while the stored marks still mean the same.
		if got := result.Fields[name]; render(got) != want || got.Status != robust.Primary || len(got.Trace.Candidates) > 0 {
			t.Errorf("%s: got %s (%s, %d candidates), want %s", name, render(got), got.Status, len(got.Trace.Candidates), want)
		}
	}
	if _, err := set.Revise(learn(t, nil, restyled("bad", "Stars", "£2")), "again", noon); !errors.Is(err, robust.ErrRolledBack) {
		t.Errorf("its rollback is forgotten: %v", err)
	}
}

func TestBadFiles(t *testing.T) {
	good := string(learn(t, nil, books...).Bytes())
	edit := func(old, replacement string) string { return strings.Replace(good, old, replacement, 1) }
	for says, file := range map[string]string{
		"empty or cut off": good[:len(good)/2],
		"line 2":           edit(`"format": 3`, `"format" 3`),
		"lacks its format": "{}",
		"more follows":     good + good,
		`unknown field`:    edit(`"xpath"`, `"xpaht"`),
		"invalid XPath":    edit(`"xpath": "`, `"xpath": "]`),
		"unknown kind":     edit(`"kind": "text"`, `"kind": "txt"`),
		"there twice":      edit(`"name": "title"`, `"name": "fee"`),
		"depth":            `{"fields":` + strings.Repeat("[", 100_000),
	} {
		if _, err := robust.Parse([]byte(file)); !errors.Is(err, robust.ErrDamaged) || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want a damaged file that says %q", err, says)
		}
	}
	if _, err := robust.Parse([]byte(`{"novelty": true, "format": 5}`)); !errors.Is(err, robust.ErrNewerFormat) {
		t.Errorf("got %v for a newer file", err)
	}
}

func TestWrapperAddedByHand(t *testing.T) {
	file := strings.Replace(string(learn(t, nil, books...).Bytes()), `"wrappers": [`, `"wrappers": [{"xpath": "//button[.=\"Reserve\"]/@data-fee"},`, 1)
	set, err := robust.Parse([]byte(file))
	if err != nil {
		t.Fatal(err)
	}
	for name, source := range map[string]string{"alone": book("Maps", ""), "against the learnt ones": books[0].html} {
		page := parse(strings.Replace(source, "<button", `<button data-fee="£99"`, 1), "")
		if got := set.Extract(page, robust.ExtractOptions{}).Fields["fee"]; got.Text != "£99" || got.Status != robust.Primary {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

// FuzzParse checks that whatever opens can be used and written back.
func FuzzParse(f *testing.F) {
	f.Add(learn(f, restless{}, books...).Bytes())
	f.Add(learn(f, restless{}, shelf).Bytes())
	pages := []robust.Page{parse(shelf.html, ""), parse(book("Maps", "<u>£9</u>"), "https://library.test/b/example0")}
	f.Fuzz(func(t *testing.T, file []byte) {
		set, err := robust.Parse(file)
		if err != nil {
			return
		}
		for _, page := range pages {
			set.Extract(page, robust.ExtractOptions{Trace: true})
			recall.Labels(set, []robust.Page{page, page}, []string{set.Fields()[0].Name}, nil)
		}
		if again, err := robust.Parse(set.Bytes()); err != nil || !bytes.Equal(again.Bytes(), set.Bytes()) {
			t.Fatalf("it does not survive being written: %v", err)
		}
	})
}

func TestRevisions(t *testing.T) {
	first := learn(t, restless{}, books...)
	before, page := first.Bytes(), restyled("sum", "Maps", "£9")
	second := revise(t, first, page)
	for _, html := range []string{page.html, books[0].html} {
		if got := second.Extract(parse(html, ""), robust.ExtractOptions{}).Fields["fee"]; got.Status != robust.Primary {
			t.Errorf("one of two layouts is %s", got.Status)
		}
	}
	if changes := second.Revisions()[1].Changes; len(changes) != 1 || changes[0].Field != "fee" || changes[0].Before == changes[0].After {
		t.Errorf("the changes are %+v", changes)
	}
	if _, err := second.Revise(learn(t, restless{}, page), "again", noon); !errors.Is(err, robust.ErrNothingNew) {
		t.Errorf("got %v for the same repair", err)
	}
	third, err := second.Rollback(0, noon)
	if err != nil || third.Revision() != 3 || !third.Revisions()[1].RolledBack || len(third.Fields()[0].Layouts) != 1 {
		t.Fatalf("after a rollback (error %v): %+v", err, third.Revisions())
	}
	if _, err := third.Rollback(0, noon); err == nil {
		t.Error("the examples' own revision was rolled back")
	}
	if !bytes.Equal(first.Bytes(), before) {
		t.Error("the first set changed")
	}
}

func TestHistoryIsBounded(t *testing.T) {
	set := learn(t, nil, books...)
	for i := range 40 {
		set = revise(t, set, restyled(strings.Repeat("x", i+1), "Maps", "£9"))
	}
	layouts := set.Fields()[0].Layouts
	if set.Revision() != 41 || len(set.Revisions()) > 32 || len(layouts) > 5 || layouts[len(layouts)-1].Revision != 1 {
		t.Errorf("revision %d keeps %d revisions and the layouts %+v", set.Revision(), len(set.Revisions()), layouts)
	}
}

func TestBestKnownURLsComeFirst(t *testing.T) {
	page := restyled("sum", "Maps", "£9")
	repair, err := robust.Learn(t.Context(), []robust.Example{{Page: parse(page.html, "https://library.test/b/new"), Labels: page.labels}}, robust.LearnOptions{})
	if err != nil {
		t.Fatal(err)
	}
	set, err := learn(t, nil, books...).Revise(repair, "restyled", noon)
	if err != nil {
		t.Fatal(err)
	}
	if urls := set.URLs(); len(urls) != 3 || urls[2] != "https://library.test/b/new" {
		t.Errorf("got %v, want the page that knows one field last", urls)
	}
}

func TestCredentialsAreNotStored(t *testing.T) {
	example := robust.Example{Page: parse(books[0].html, "https://reader:secret@library.test/b/1"), Labels: books[0].labels}
	set, err := robust.Learn(t.Context(), []robust.Example{example}, robust.LearnOptions{})
	if err != nil || bytes.Contains(set.Bytes(), []byte("secret")) {
		t.Errorf("error %v, or the password is in the file", err)
	}
}
