package restore_test

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/collyheal/collyheal/robust/heal"
	"github.com/collyheal/collyheal/robust/restore"
)

var key = heal.Key{Name: "seeds", Part: heal.Template}

func holding(t *testing.T, doc []byte) heal.Store {
	store := heal.Memory()
	if err := store.Swap(t.Context(), key, nil, doc); err != nil {
		t.Fatal(err)
	}
	return store
}

func stored(t testing.TB, store heal.Store) []byte {
	doc, err := store.Load(t.Context(), key)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestFormat1Opens(t *testing.T) {
	doc, err := os.ReadFile("testdata/template1.json")
	if err != nil {
		t.Fatal(err)
	}
	template := open(t, holding(t, doc))
	if report := wantUntouched(t, template, eightCards(50)); report.Changed() || report.Refusal != "" {
		t.Errorf("report = %+v", report)
	}
	wantRestored(t, template, eightCards(60), restyle(eightCards(60), 1, true))
}

func TestNoTextOrAddressIsStored(t *testing.T) {
	doc := string(stored(t, taught(t, eightCards)))
	for _, text := range []string{"Fennel", "Packets", "/plant/", "/photos/", "2024-03", "£"} {
		if strings.Contains(doc, text) {
			t.Errorf("the template holds %q", text)
		}
	}
}

func TestADamagedTemplateIsLeftToBeMended(t *testing.T) {
	whole := stored(t, taught(t, eightCards))
	for _, doc := range [][]byte{whole[:len(whole)/2], []byte(`{}`), []byte(`{"format":1,"designs":[{}]}`), []byte(`{"format":1,"designs":[{"outline":{"parts":[null]}}]}`)} {
		store := holding(t, doc)
		template, err := restore.Open(t.Context(), store, "seeds")
		if err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("%.60s: error = %v", doc, err)
		}
		template.Restore(root(eightCards(1)))
		if template.Save(t.Context()) == nil || !bytes.Equal(stored(t, store), doc) {
			t.Errorf("%.60s was overwritten", doc)
		}
		wantRestored(t, template, eightCards(50), restyle(eightCards(50), 1, false))
	}
}

func TestATemplateThatIsDamagedDuringACrawlIsLeftToo(t *testing.T) {
	store := taught(t, eightCards)
	template, conflict := open(t, store), []byte("<<<<<<< HEAD")
	if err := store.Swap(t.Context(), key, stored(t, store), conflict); err != nil {
		t.Fatal(err)
	}
	template.Restore(root(eightCards(1)))
	if template.Save(t.Context()) == nil || !bytes.Equal(stored(t, store), conflict) {
		t.Error("it was overwritten")
	}
}

func TestAnEmptiedStoreGetsTheOldDesignBack(t *testing.T) {
	store := taught(t, eightCards)
	template := open(t, store)
	if err := store.Swap(t.Context(), key, stored(t, store), nil); err != nil {
		t.Fatal(err)
	}
	template.Restore(root(restyle(eightCards(1), 1, false)))
	if err := template.Save(t.Context()); err != nil {
		t.Fatal(err)
	}
	wantRestored(t, open(t, store), eightCards(50), restyle(eightCards(50), 1, false))
}

func TestANewDesignSeenDuringAnOutageDoesNotPassForTheFirst(t *testing.T) {
	store := &flaky{taught(t, eightCards), true}
	template, err := restore.Open(t.Context(), store, "seeds")
	if err == nil {
		t.Fatal("no error")
	}
	for first := 1; first < 30; first += 8 {
		template.Restore(root(restyle(eightCards(first), 1, false)))
	}
	store.down = false
	if err := template.Save(t.Context()); err != nil {
		t.Fatal(err)
	}
	wantRestored(t, template, eightCards(50), restyle(eightCards(50), 1, false))
	wantRestored(t, open(t, store), eightCards(50), restyle(eightCards(50), 1, false))
}

func TestATemplateHoldsNoSecretFromANameAndStillHeals(t *testing.T) {
	secrets := []string{"grower@seeds.test", "h7Kq2Lm9Xw4Tb8Rc5Yp3NvDz", "quietkey123"}
	private := func(first int) string {
		return strings.Replace(eightCards(first), "</body>", `<p id="user-`+secrets[0]+`" class="account session-`+secrets[1]+
			`" data-component="https://seeds.test/map?token=`+secrets[2]+`">Account</p></body>`, 1)
	}
	store := taught(t, private)
	for _, secret := range secrets {
		if bytes.Contains(stored(t, store), []byte(secret)) {
			t.Errorf("%s is stored", secret)
		}
	}
	if !bytes.Contains(stored(t, store), []byte("account")) {
		t.Error("the element's other name is lost too")
	}
	wantRestored(t, open(t, store), private(50), restyle(private(50), 1, false))
}

func TestANewerTemplateIsKept(t *testing.T) {
	newer := []byte(`{"format":99}`)
	store := holding(t, newer)
	template, err := restore.Open(t.Context(), store, "seeds")
	template.Restore(root(eightCards(1)))
	if err == nil || template.Save(t.Context()) == nil || !bytes.Equal(stored(t, store), newer) {
		t.Errorf("error = %v, stored = %.60s", err, stored(t, store))
	}
}

func TestWorkersMergeWhatTheyLearn(t *testing.T) {
	store := heal.Memory()
	// One worker sees no badge, and the other no link to the next page.
	workers := map[*restore.Template]func(string) string{open(t, store): rewrite(`<em.*?</em>`, ""), open(t, store): rewrite(`<a class="next".*?</a>`, "")}
	for template, edit := range workers {
		for first := 1; first < 30; first += 8 {
			template.Restore(root(edit(eightCards(first))))
		}
		if err := template.Save(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	wantRestored(t, open(t, store), eightCards(50), restyle(eightCards(50), 1, false))
}

type flaky struct {
	heal.Store
	down bool
}

func (f *flaky) Load(ctx context.Context, key heal.Key) ([]byte, error) {
	if f.down {
		return nil, errors.New("down")
	}
	return f.Store.Load(ctx, key)
}

func (f *flaky) Swap(ctx context.Context, key heal.Key, old, next []byte) error {
	if f.down {
		return errors.New("down")
	}
	return f.Store.Swap(ctx, key, old, next)
}

func TestAFailedSaveLosesNothing(t *testing.T) {
	store := &flaky{heal.Memory(), false}
	template := open(t, store)
	store.down = true
	template.Restore(root(eightCards(1)))
	if template.Save(t.Context()) == nil {
		t.Error("no error")
	}
	store.down = false
	if err := template.Save(t.Context()); err != nil {
		t.Fatal(err)
	}
	wantRestored(t, open(t, store), eightCards(50), restyle(eightCards(50), 1, false))
}

func FuzzOpen(f *testing.F) {
	f.Add(stored(f, taught(f, func(first int) string { return cards(first, 2) })))
	f.Add([]byte(`{"format":1,"designs":[{"outline":{"tag":"body","pages":1,"count":1,"parents":1,"least":1,"most":1}}]}`))
	page := restyle(cards(50, 2), 1, true)
	f.Fuzz(func(t *testing.T, doc []byte) {
		template, _ := restore.Open(t.Context(), holding(t, doc), "seeds")
		restored := parse(page)
		if template.Restore(restored.Nodes[0], selectors...); restored.Text() != parse(page).Text() {
			t.Error("the page's text has changed")
		}
	})
}

func TestFormat2Opens(t *testing.T) {
	doc, err := os.ReadFile("testdata/template2.json")
	if err != nil {
		t.Fatal(err)
	}
	asSavedOnWindows := append([]byte("\ufeff"), bytes.ReplaceAll(doc, []byte("\n"), []byte("\r\n"))...)
	for _, doc := range [][]byte{doc, asSavedOnWindows} {
		store := holding(t, doc)
		template := open(t, store)
		if got, err := restore.NewTranslator(template).Translate("span.price"); got != "strong.cost" || err != nil {
			t.Errorf("got %q, %v", got, err)
		}
		wantRestored(t, template, eightCards(60), goldenChange(eightCards(60)))
		if save(t, template); !bytes.Equal(stored(t, store), doc) {
			t.Error("it was rewritten")
		}
	}
}

// goldenChange is the one that testdata/template2.json has seen.
var goldenChange = replace(`"card"`, `"tile"`, `"name"`, `"label"`, `"photo"`, `"picture"`, `"badge"`, `"flag"`, `"about"`, `"note"`,
	`<span class="price"`, `<strong class="cost"`, "</span", "</strong", "data-date", "data-sown")

func TestAReleasedTemplateMovesOutOfTheWorkingData(t *testing.T) {
	doc, err := os.ReadFile("testdata/template1.json")
	if err != nil {
		t.Fatal(err)
	}
	released := fstest.MapFS{"seeds.json.heal/template": {Data: doc}}
	wantRestored(t, open(t, heal.FS(released)), eightCards(60), restyle(eightCards(60), 1, true))

	dir := t.TempDir()
	if err := os.CopyFS(dir, released); err != nil {
		t.Fatal(err)
	}
	template := open(t, heal.Dir(dir))
	template.Restore(root(eightCards(1)), selectors...)
	save(t, template)
	if _, err := os.Stat(filepath.Join(dir, "seeds.json.heal", "template")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the old file: %v", err)
	}
	if err := os.RemoveAll(filepath.Join(dir, "seeds.json.heal")); err != nil {
		t.Fatal(err)
	}
	wantRestored(t, open(t, heal.Dir(dir)), eightCards(60), restyle(eightCards(60), 1, true))
}

func TestTheKeptFileChangesOnlyWithADesignOrADictionary(t *testing.T) {
	store, night := taught(t, eightCards), 0
	isRewritten := func(change func(string) string) bool {
		before, template := stored(t, store), open(t, store)
		night++
		for page := range 6 {
			template.Restore(root(change(cards(100*night+8*page, 5+page))), selectors...)
		}
		save(t, template)
		return !bytes.Equal(stored(t, store), before)
	}
	got := []bool{isRewritten(unchanged), isRewritten(unchanged), isRewritten(renameAll), isRewritten(renameAll), isRewritten(renameAll)}
	if want := []bool{false, false, true, false, false}; !slices.Equal(got, want) {
		t.Errorf("rewritten on these nights: %v, want %v", got, want)
	}
}

func TestEitherFileHealsAloneAndBringsTheOtherBack(t *testing.T) {
	for _, lost := range []string{"seeds.template.json", "seeds.json.heal"} {
		dir := t.TempDir()
		first := open(t, heal.Dir(dir))
		first.Restore(root(eightCards(1)), selectors...)
		save(t, first)
		if err := os.RemoveAll(filepath.Join(dir, lost)); err != nil {
			t.Fatal(err)
		}
		second := open(t, heal.Dir(dir))
		wantRestored(t, second, eightCards(50), renameAll(eightCards(50)))
		save(t, second)
		if _, err := os.Stat(filepath.Join(dir, lost)); err != nil {
			t.Error(err)
		}
	}
}

func TestWorkersThatMeetOneChangeKeepOneDesignForIt(t *testing.T) {
	store := taught(t, eightCards)
	workers := []*restore.Template{open(t, store), open(t, store)}
	for i, template := range workers {
		template.Restore(root(renameAll(cards(50+i, 4+i))), selectors...)
	}
	for _, template := range workers {
		save(t, template)
	}
	if designs := bytes.Count(stored(t, store), []byte(`"outline"`)); designs != 2 {
		t.Errorf("%d designs", designs)
	}
}

func TestTheDesignThatAProgramIsWrittenForIsKept(t *testing.T) {
	store, second := taught(t, eightCards), restyle(eightCards(50), 100, false)
	selector := "div." + parse(second).Find("img").Parent().AttrOr("class", "")
	for seed := range uint64(8) {
		template := open(t, store)
		for first := 50; first < 80; first += 8 {
			doc := parse(restyle(eightCards(first), 100+seed, false))
			if template.Restore(doc.Nodes[0], selector); doc.Find(selector).Length() != 8 {
				t.Fatalf("it is lost after %d further restylings", seed)
			}
		}
		save(t, template)
	}
	if designs := bytes.Count(stored(t, store), []byte(`"outline"`)); designs > 5 {
		t.Errorf("%d designs are kept", designs)
	}
}
