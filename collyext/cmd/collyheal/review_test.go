package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/collyheal/collyheal/collyext/internal/redistest"
	"github.com/collyheal/collyheal/collyext/internal/review"
	"github.com/collyheal/collyheal/robust/heal"
)

func blendName(n int) string {
	return strings.Fields("Assam Keemun Sencha Oolong Nilgiri Yunnan Matcha")[n%7] + " " + strings.Fields("Gold Morning Reserve Smoke Blossom")[n%5]
}

func blendPrice(n int) string { return fmt.Sprintf("£%d.%d0", 11+n*7%40, 1+n%9) }

// otherPrice is just as likely to be what a crawler wants.
func otherPrice(n int) string { return fmt.Sprintf("£%d.%d0", 11+(n*7+n%2*20+10)%40, 1+(n+4)%9) }

func blendPage(n int, main string) string {
	main = strings.NewReplacer("{name}", blendName(n), "{price}", blendPrice(n), "{other}", otherPrice(n)).Replace(main)
	return `<!DOCTYPE html><html><head><title>Leaf Street</title></head><body><nav><a href="/">Leaf Street</a> <a href="/help">Help</a></nav><main>` +
		main + `</main><footer><p>We post on weekdays.</p></footer></body></html>`
}

const (
	onePrice  = `<h1 class="name">{name}</h1><p class="buy">Price <span class="price">{price}</span></p>`
	twoPrices = `<h1 class="name">{name}</h1><ul class="tiers"><li><i>Tin</i> <b>{price}</b></li></ul><ul class="tiers"><li><i>Box</i> <b>{other}</b></li></ul>`
	renamed   = `<h1 class="name">{name}</h1><div class="offer"><div>Price <em class="price">{price}</em></div></div>`
)

func lot(n int) string { return fmt.Sprintf("%c%c-%d", 'A'+n%26, 'Z'-n%7, 4100+13*n) }

func otherLot(n int) string { return lot(n + 100) }

func blendRows(n int, row string) string {
	var rows strings.Builder
	for i := 5 * n; i < 5*n+5; i++ {
		rows.WriteString(strings.NewReplacer("{name}", blendName(i), "{lot}", lot(i), "{other}", otherLot(i), "{fee}", blendPrice(i), "{dues}", otherPrice(i)).Replace(row))
	}
	return "<h1>Teas</h1><ol>" + rows.String() + "</ol>"
}

// A teaJob reads pages with one set, by the command.
type teaJob struct {
	*testing.T
	wrappers string
}

func learnTea(t *testing.T, wrappers, page, fields string) teaJob {
	file := inNewFolder(t, "1.html", page, "x.yaml", "examples: [{page: 1.html, url: 'https://teas.test/1', fields: "+fields+"}]")
	call(t, exitDone, "learn", file("x.yaml"), "--out", wrappers, "--model", noModel)
	return teaJob{t, wrappers}
}

func learnTeaItems(t *testing.T, wrappers string) teaJob {
	return learnTea(t, wrappers, blendPage(1, onePrice), fmt.Sprintf("{name: %s, price: %s}", blendName(1), blendPrice(1)))
}

func learnTeaList(t *testing.T, wrappers string) teaJob {
	return learnTea(t, wrappers, blendPage(1, blendRows(1, `<li class="tea"><a>{name}</a> <span class="lot">{lot}</span></li>`)),
		fmt.Sprintf(`{teas: [{name: %s, lot: %s}, {name: %s, lot: %s}, "..."]}`, blendName(5), lot(5), blendName(6), lot(6)))
}

func (j teaJob) read(status, n int, main string) line {
	j.Helper()
	page := tempFile(j.T, "page.html", blendPage(n, main))
	return call(j.T, status, "extract", j.wrappers, page, "--url", fmt.Sprint("https://teas.test/", n), "--heal", "--model", noModel).line(j.T)
}

func (j teaJob) wantPrice(n int, main, want string) {
	j.Helper()
	if got := j.read(exitDone, n, main).Fields["price"]; got != want {
		j.Errorf("the price is %v, want %s", got, want)
	}
}

func (j teaJob) wantLastRow(n int, row, lot string) {
	j.Helper()
	rows, _ := j.read(exitDone, n, blendRows(n, row)).Fields["teas"].([]any)
	if want := fmt.Sprint(map[string]any{"name": blendName(5*n + 4), "lot": lot}); len(rows) != 5 || fmt.Sprint(rows[4]) != want {
		j.Errorf("the rows are %v, want five that end with %s", rows, want)
	}
}

func openMatters(t *testing.T, store string) (list review.List) {
	t.Helper()
	if err := json.Unmarshal([]byte(call(t, exitDone, "review", store, "--json").stdout), &list); err != nil {
		t.Fatal(err)
	}
	return list
}

func onlyQuestion(t *testing.T, store, field string) review.Question {
	t.Helper()
	questions := openMatters(t, store).Questions
	if len(questions) != 1 || questions[0].Name != field {
		t.Fatalf("got the questions %+v, want one about %q", questions, field)
	}
	return questions[0]
}

func answer(t *testing.T, status int, store, format string, args ...any) output {
	t.Helper()
	return call(t, status, "review", store, "--model", noModel, "--answers", tempFile(t, "answers.json", fmt.Sprintf(format, args...)))
}

func wantOutput(t *testing.T, got output, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(got.stdout + got.stderr) {
			t.Errorf("%s is not in\n%s%s", pattern, got.stdout, got.stderr)
		}
	}
}

func TestTheMorningAfter(t *testing.T) {
	for name, open := range map[string]func(*testing.T) (store, form string){
		"in a folder": func(t *testing.T) (string, string) {
			dir := inNewFolder(t, "package.json", "{}")("")
			return dir, dir + "/%s.json"
		},
		"in Redis": func(t *testing.T) (string, string) {
			address := redistest.Start(t).URL
			return address, address + "?set=%s"
		},
	} {
		t.Run(name, func(t *testing.T) {
			store, form := open(t)
			sizes, plain := learnTeaItems(t, fmt.Sprintf(form, "sizes")), learnTeaItems(t, fmt.Sprintf(form, "plain"))
			wantOutput(t, call(t, exitDone, "status", store), `\A.*\nplain .*\nsizes .* not run +0 +0\n\z`)
			wantOutput(t, call(t, exitFailed, "status", store, "--max-age", "1h"), `sizes .* overdue`)
			wantOutput(t, call(t, exitDone, "review", store), "Nothing is open")
			for n := 2; n <= 5; n++ {
				sizes.read(exitFailed, n, twoPrices)
				plain.wantPrice(n, renamed, blendPrice(n))
			}
			wantOutput(t, call(t, exitFailed, "status", store), `sizes .* wrong +0 +1\n`, `plain .* good +1 \(1 to review\) +0\n`, `sizes: "price" failed 1 of 1 times`)
			wantOutput(t, call(t, exitFailed, "status", store, "--json"), `"ok": false`, `"questions": 1`, `"unreviewed_repairs": 1`)

			q, repair := onlyQuestion(t, store, "price"), openMatters(t, store).Repairs[0]
			if q.Set != "sizes" || q.Was[0] != blendPrice(1) || !strings.Contains(q.Pages[0].Text, "Tin") || repair.Changes[0].After.Values[0][0] != blendPrice(2) {
				t.Errorf("got %+v and %+v", q, repair)
			}
			wantOutput(t, answer(t, exitBadCall, store, `{"id": %q, "gone": true} {"id": "x", "colum": "y"}`, q.ID), `unknown field "colum"`)
			wantOutput(t, answer(t, exitFailed, store, `{"id": %q, "value": "£0.01"} {"id": %q, "accept": true}`, q.ID, repair.ID), "not on the page", `"set":"plain"}`)
			wantOutput(t, answer(t, exitDone, store, "\ufeff[{\"id\": %q, \"page\": 1, \"value\": %q}]\r\n", q.ID, otherPrice(3)), `"revision":2`, otherPrice(5))
			wantOutput(t, answer(t, exitFailed, store, `{"id": %q, "gone": true}`, q.ID), "nothing is open under")
			sizes.wantPrice(6, twoPrices, otherPrice(6))
			sizes.wantPrice(7, onePrice, blendPrice(7))
			wantOutput(t, call(t, exitDone, "status", store, "--max-age", "1h"), `sizes .* good +1 +0\n\z`, `plain .* good +1 +0\n`)
		})
	}
}

func TestAValueThatStandsInTwoColumnsIsRefused(t *testing.T) {
	job := learnTeaItems(t, t.TempDir()+"/tea.json")
	job.read(exitFailed, 2, strings.Replace(twoPrices, "{other}", "{price}", 1))
	job.read(exitFailed, 3, twoPrices)
	q := onlyQuestion(t, job.wrappers, "price")
	wantOutput(t, answer(t, exitFailed, job.wrappers, `{"id": %q, "value": %q}`, q.ID, blendPrice(2)), "stands in two places")
	answer(t, exitDone, job.wrappers, `{"id": %q, "value": {"text": %q, "at": "//ul[2]//b"}}`, q.ID, blendPrice(2))
	job.wantPrice(9, twoPrices, otherPrice(9))
}

func TestStatusOfSetsThatAreNotThere(t *testing.T) {
	wantOutput(t, call(t, exitFailed, "status", inNewFolder(t, "tea.json", "")("")), `tea .* unreadable`)
	wantOutput(t, call(t, exitBadCall, "status", redistest.Start(t).URL+"?set=tea"), `\Acollyheal: that Redis address names no stored set`)
}

func TestStatusAcceptsALoss(t *testing.T) {
	dir := t.TempDir()
	job := learnTeaItems(t, dir+"/tea.json")
	job.read(exitFailed, 2, twoPrices)
	wantOutput(t, call(t, exitBadCall, "status", dir, "--accept", "tee"), `there is no set "tee"`)
	wantOutput(t, call(t, exitDone, "status", dir, "--accept", "tea"), `Accepted: "price" failed 1 of 1 times`, ` good `)
	job.read(exitFailed, 3, twoPrices)
	wantOutput(t, call(t, exitDone, "status", job.wrappers, "--accept", "tea"), "no loss that can be accepted")

	if err := os.Truncate(job.wrappers, 30); err != nil {
		t.Fatal(err)
	}
	wantOutput(t, call(t, exitFailed, "status", dir), `tea .* unreadable`, "damaged wrapper file")
	wantOutput(t, call(t, exitBadCall, "review", dir, "--json"), `set "tea": damaged wrapper file`)
}

func TestStatusOfAProtectedCrawler(t *testing.T) {
	dir := t.TempDir()
	if err := heal.Dir(dir).Swap(t.Context(), heal.Key{Name: "a/b", Part: heal.Template}, nil, []byte("{}")); err != nil {
		t.Fatal(err)
	}
	wantOutput(t, call(t, exitDone, "status", dir), `a/b .* not run`)
	wantOutput(t, call(t, exitDone, "review", dir), "Nothing is open")
}

func TestTheManualsScriptAnswersByOldValues(t *testing.T) {
	if _, err := exec.LookPath("jq"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("this test needs jq on the PATH")
	}
	dir := t.TempDir()
	job := learnTeaItems(t, dir+"/wrappers/tea.json")
	for n := 2; n <= 4; n++ {
		job.wantPrice(n, onePrice, blendPrice(n))
	}
	job.read(exitFailed, 2, twoPrices)
	job.read(exitFailed, 3, twoPrices)
	script := regexp.MustCompile("(?s)```sh\r?\n(collyheal review wrappers --json.*?)```").FindStringSubmatch(contentOf(t, "../../../docs/review.md"))[1]
	cmd := exec.CommandContext(t.Context(), "sh", "-c", script)
	cmd.Dir = dir
	if printed, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, printed)
	}
	job.wantPrice(9, twoPrices, blendPrice(9))
}

const (
	twoLotRow = `<li class="tea"><a>{name}</a> <u class="tin">{lot}</u> <u class="box">{other}</u></li>`
	// No text or name is left of the list.
	rebuiltRow = `<div class="x"><u class="x1">{other}</u><u class="x2">{lot}</u><h3>{name}</h3></div>`
)

func TestQuestionsAboutLists(t *testing.T) {
	t.Run("a cell", func(t *testing.T) {
		job := learnTeaList(t, t.TempDir()+"/teas.json")
		job.read(exitFailed, 2, blendRows(2, twoLotRow))
		q := onlyQuestion(t, job.wrappers, "teas/lot")
		answer(t, exitDone, job.wrappers, `{"id": %q, "value": %q}`, q.ID, otherLot(12))
		job.wantLastRow(3, twoLotRow, otherLot(19))
	})
	t.Run("one of two lists", func(t *testing.T) {
		lists := func(n int) string {
			const row = `<li class="x"><h3>{name}</h3><u>{lot}</u></li>`
			return "<section><h2>Partners</h2>" + blendRows(n+30, row) + "</section><section><h2>Ours</h2>" + blendRows(n, row) + "</section>"
		}
		job := learnTeaList(t, t.TempDir()+"/teas.json")
		for n := 2; n <= 4; n++ {
			job.read(exitDone, n, lists(n))
		}
		answer(t, exitDone, job.wrappers, `{"id": %q, "reject": true}`, openMatters(t, job.wrappers).Repairs[0].ID)
		q := onlyQuestion(t, job.wrappers, "teas")
		n, _ := strconv.Atoi(path.Base(q.Pages[0].URL))
		var rows []string
		for i := 5 * n; i < 5*n+5; i++ {
			rows = append(rows, fmt.Sprintf(`{"name": %q, "lot": %q}`, blendName(i), lot(i)))
		}
		answer(t, exitDone, job.wrappers, `{"id": %q, "value": [%s]}`, q.ID, strings.Join(rows, ","))
		if got, _ := job.read(exitDone, 5, lists(5)).Fields["teas"].([]any); len(got) != 5 || !strings.Contains(fmt.Sprint(got), lot(25)) {
			t.Errorf("got %v", got)
		}
	})
	t.Run("two columns of prices", func(t *testing.T) {
		job := learnTea(t, t.TempDir()+"/teas.json", blendPage(1, blendRows(1, `<li class="tea"><a>{name}</a> <span class="fee">{fee}</span></li>`)),
			fmt.Sprintf(`{teas: [{name: %s, fee: %s}, {name: %s, fee: %s}, "..."]}`, blendName(5), blendPrice(5), blendName(6), blendPrice(6)))
		for n := 2; n <= 6; n++ {
			rows := strings.NewReplacer("<ol>", "<table><tr><th>Tea<th>Members<th>Guests", "</ol>", "</table>").Replace(blendRows(n, `<tr><td>{name}<td>{dues}<td>{fee}`))
			job.read(exitFailed, n, rows)
		}
		onlyQuestion(t, job.wrappers, "teas/fee")
	})
	t.Run("the rows", func(t *testing.T) {
		job := learnTeaList(t, t.TempDir()+"/teas.json")
		job.read(exitFailed, 2, blendRows(2, rebuiltRow))
		job.read(exitFailed, 3, blendRows(3, rebuiltRow))
		for range 2 { // the rows may be asked for first, and then a cell
			for _, q := range openMatters(t, job.wrappers).Questions {
				value := map[string]string{"teas": fmt.Sprintf(`[{"name": %q, "lot": %q}]`, blendName(10), lot(10)),
					"teas/name": fmt.Sprintf("%q", blendName(10)), "teas/lot": fmt.Sprintf("%q", lot(10))}[q.Name]
				answer(t, exitDone, job.wrappers, `{"id": %q, "value": %s}`, q.ID, value)
			}
		}
		job.wantLastRow(4, rebuiltRow, lot(24))
	})
}

func TestReviewInTheBrowser(t *testing.T) {
	dir := t.TempDir()
	sizes, plain, list := learnTeaItems(t, dir+"/sizes.json"), learnTeaItems(t, dir+"/plain.json"), learnTeaList(t, dir+"/teas.json")
	for n := 2; n <= 4; n++ {
		sizes.read(exitFailed, n, twoPrices+`<script>document.title = "ran"</script><p>&lt;img src=x&gt; `+fmt.Sprint(n)+`</p>`)
		plain.wantPrice(n, renamed, blendPrice(n))
	}
	list.read(exitFailed, 2, blendRows(2, twoLotRow))
	address, _ := startWindow(t, "review", dir, "--model", noModel)
	u := newUser(t, address)
	wantMatter := func(words string) { t.Helper(); u.until(fmt.Sprintf("matter.textContent.includes(%q)", words)) }
	use := func(text string) {
		t.Helper()
		row := evaluate[int](u, `[...table.tBodies[0].rows].findIndex((row) => row.querySelector('.use') && row.cells[1].textContent.startsWith(%q)) + 1`, text)
		u.change(fmt.Sprintf("tbody tr:nth-child(%d) .use", row))
	}

	// A column, which is taken back; then "it is gone", likewise; then pointing.
	wantMatter("Where is “price”?sizes")
	use(otherPrice(2))
	sizes.wantPrice(5, twoPrices, otherPrice(5))
	u.change("#undo")
	wantMatter("Where is “price”?sizes")
	u.change("#gone")
	if got := sizes.read(exitDone, 6, twoPrices).Evidence["price"].Status; got != "absent" {
		t.Errorf("the price that is gone is %s", got)
	}
	u.change("#undo")
	u.clickIn(scraped, ".tiers b")
	u.until("!pick.hidden && document.body.dataset.shown")
	u.keys("9" + kb.Enter)
	u.wantTrouble("not on the page")
	u.changing(func() { u.keys(kb.Backspace + kb.Enter) })
	sizes.wantPrice(7, twoPrices, blendPrice(7))

	wantMatter("Where is “teas/lot”?")
	u.clickIn(scraped, "li:nth-child(2) .box")
	u.until("!pick.hidden && document.body.dataset.shown")
	u.change("#pick .main")
	list.wantLastRow(3, twoLotRow, otherLot(19))

	// A repair is rejected, which asks where its field is.
	wantMatter("Revision 2: is it right?plain")
	if shown := strings.Join(u.table(), "\n"); !strings.Contains(shown, "price Reject|"+blendPrice(2)) {
		t.Errorf("the table has\n%s", shown)
	}
	u.change("#reject")
	wantMatter("its repair was rejected")
	plain.read(exitFailed, 8, renamed)
	use(blendPrice(2))
	u.until("matter.textContent === 'Nothing is open.' && document.title === 'collyheal review'")
	plain.wantPrice(9, renamed, blendPrice(9))
}
