package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func startLabel(t *testing.T, args ...string) (address string, stop func() (stderr string)) {
	t.Helper()
	return startWindow(t, "label", args...)
}

// startWindow runs a subcommand that serves a page, and returns its address and what ends it as Ctrl-C would.
func startWindow(t *testing.T, verb string, args ...string) (address string, stop func() (stderr string)) {
	t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	printed, stdout := io.Pipe()
	var stderr strings.Builder
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer stdout.Close()
		if status := run(ctx, append([]string{verb, "--no-open"}, args...), nil, stdout, &stderr); status != exitDone {
			t.Errorf("status %d: %s", status, &stderr)
		}
	}()
	stop = func() string { cancel(); <-done; return stderr.String() }
	t.Cleanup(func() { stop() })
	address, err := bufio.NewReader(printed).ReadString('\n')
	if err != nil {
		t.FailNow()
	}
	return strings.TrimSpace(address), stop
}

// chromium is started once, as that takes longer than most tests. Each test has a private window in it.
var chromium = sync.OnceValues(func() (context.Context, error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath("chromium"), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.WSURLReadTimeout(time.Minute))
	ctx, closeAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeBrowser := chromedp.NewContext(ctx)
	closeChromium = func() { closeBrowser(); closeAllocator() }
	return ctx, chromedp.Do(ctx)
})

var closeChromium = func() {}

// withChromium closes the browser after the last test. TestMain cannot, since testscript exits before it returns.
type withChromium struct{ *testing.M }

func (m withChromium) Run() int {
	status := m.M.Run()
	closeChromium()
	return status
}

// A user works a headless Chromium, in a laptop's window, by mouse and keys.
type user struct {
	*testing.T
	browser context.Context //nolint:containedctx // It is the driver's handle.
	last    *click
}

type click struct {
	at   [2]float64
	when time.Time
}

func newUser(t *testing.T, address string) user {
	t.Helper()
	if _, err := exec.LookPath("chromium"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("this test needs chromium on the PATH")
	}
	browser, err := chromium()
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(browser, 3*time.Minute)
	ctx, closeWindow := chromedp.NewContext(ctx, chromedp.WithNewBrowserContext())
	t.Cleanup(func() { closeWindow(); cancel() })
	u := user{t, ctx, &click{}}
	u.do(chromedp.EmulateViewport(1280, 720), chromedp.Navigate(address))
	u.until(frameReady)
	return u
}

const (
	frameReady = `frame.dataset.ready && frame.dataset.ready === frame.dataset.wanted && document.body.dataset.shown`
	scraped    = `frame.contentDocument`
)

func (u user) do(steps ...chromedp.Action[chromedp.Void]) {
	u.Helper()
	if err := chromedp.Do(u.browser, steps...); err != nil {
		u.Fatal(err)
	}
}

func evaluate[T any](u user, format string, args ...any) T {
	u.Helper()
	value, err := chromedp.Run(u.browser, chromedp.Evaluate[T](fmt.Sprintf(format, args...)))
	if err != nil {
		u.Fatal(err)
	}
	return value
}

func (u user) until(condition string) {
	u.Helper()
	for deadline := time.Now().Add(time.Minute); !evaluate[bool](u, "Boolean(%s)", condition); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			u.Fatalf("waited in vain for %s\n%s", condition, evaluate[string](u, "document.body.innerText"))
		}
	}
}

// changing does something that changes the work, and waits for what is learnt from it.
func (u user) changing(act func()) {
	u.Helper()
	u.until("document.body.dataset.shown")
	before := evaluate[string](u, "document.body.dataset.shown")
	act()
	u.until(fmt.Sprintf("%s && document.body.dataset.shown !== %q", frameReady, before))
}

// spot returns where an element is on the screen, once it is.
func (u user) spot(document, selector string) [2]float64 {
	u.Helper()
	u.until(fmt.Sprintf("%s.querySelector(%q)?.checkVisibility()", document, selector))
	return evaluate[[2]float64](u, `(() => {
		const element = %s.querySelector(%q);
		element.scrollIntoView({block: 'center'});
		const box = element.getClientRects()[0], origin = element.ownerDocument === document ? {x: 0, y: 0} : frame.getBoundingClientRect();
		return [origin.x + box.x + Math.min(box.width / 2, 8), origin.y + box.y + box.height / 2];
	})()`, document, selector)
}

func (u user) clickIn(document, selector string) {
	u.Helper()
	at := u.spot(document, selector)
	if at == u.last.at { // or it would be the second half of a double click
		time.Sleep(time.Until(u.last.when.Add(550 * time.Millisecond)))
	}
	u.do(chromedp.MouseClickXY(at[0], at[1]))
	*u.last = click{at, time.Now()}
}

func (u user) doubleClick(selector string) {
	u.Helper()
	at := u.spot("document", selector)
	u.changing(func() {
		u.do(chromedp.MouseClickXY(at[0], at[1]))
		time.Sleep(150 * time.Millisecond)
		u.do(chromedp.MouseClickXY(at[0], at[1]))
	})
}

func (u user) click(selector string) { u.Helper(); u.clickIn("document", selector) }

func (u user) change(selector string) { u.Helper(); u.changing(func() { u.click(selector) }) }

// keys types as a keyboard does. The driver alone would also type a key whose press the page has taken for itself.
func (u user) keys(text string) {
	u.Helper()
	for _, key := range text {
		events := kb.Encode(key)
		press, release := events[0], events[len(events)-1]
		press.Text = events[1].Text
		u.do(chromedp.Func(func(ctx context.Context, tab *chromedp.Target) error {
			_, pressErr := cdp.Call(ctx, tab, input.DispatchKeyEvent, *press)
			_, releaseErr := cdp.Call(ctx, tab, input.DispatchKeyEvent, *release)
			return errors.Join(pressErr, releaseErr)
		}))
	}
}

const picking = `!pick.hidden && document.activeElement.id === 'name'`

// point clicks an element of the scraped page, and then the choice that starts with some words.
func (u user) point(selector, what string) {
	u.Helper()
	u.clickIn(scraped, selector)
	u.until(picking)
	number := evaluate[int](u, `[...choices.children].findIndex((label) => label.textContent.startsWith(%q)) + 1`, what)
	if number == 0 {
		u.Fatalf("%s is not offered as %q, but as %q", selector, what, evaluate[string](u, "choices.innerText"))
	}
	u.click(fmt.Sprintf("#choices label:nth-child(%d) input", number))
}

// call adds what was picked under a name, or for "" under the proposed one.
func (u user) call(name string) {
	u.Helper()
	evaluate[bool](u, `document.getElementById('name').focus(), document.getElementById('name').select(), true`)
	u.changing(func() { u.keys(name + kb.Enter) })
	u.until("pick.hidden")
}

// take adds a value or a list, under a name or for "" under the proposed one.
func (u user) take(selector, what, name string) {
	u.Helper()
	u.point(selector, what)
	u.call(name)
}

// correct clicks a value in the table, by its row and column from 1, and waits for its page.
func (u user) correct(row, column int) {
	u.Helper()
	u.click(fmt.Sprintf("tbody tr:nth-child(%d) > :nth-child(%d) button", row, column+1))
	u.until(frameReady + " && hint.textContent.includes('Click the right')")
}

func (u user) wantTrouble(words string) {
	u.Helper()
	u.until(fmt.Sprintf("trouble.textContent.includes(%q)", words))
}

// labelFiles starts on some pages, which are saved as 1.html and so on and labelled into x.yaml.
func labelFiles(t *testing.T, pages ...string) (u user, path func(name string) string, stop func() (stderr string)) {
	t.Helper()
	var files []string
	for i, page := range pages {
		files = append(files, fmt.Sprint(i+1, ".html"), page)
	}
	path = inNewFolder(t, files...)
	args := []string{"--out", path("x.yaml"), "--url", "https://teas.test/list/"}
	for i := range pages {
		args = append(args, path(files[2*i]))
	}
	address, stop := startLabel(t, args...)
	return newUser(t, address), path, stop
}

// table returns the texts of its rows, with the cells divided by bars.
func (u user) table() []string {
	u.Helper()
	return evaluate[[]string](u, `[...table.rows].map((row) => [...row.cells].map((cell) => cell.innerText.replace(/\s+/g, ' ').trim()).join('|'))`)
}

func (u user) wantTable(want ...string) {
	u.Helper()
	if got := strings.Join(u.table(), "\n"); got != strings.Join(want, "\n") {
		u.Errorf("the table has\n%s\nwant\n%s", got, strings.Join(want, "\n"))
	}
}

// save returns the crawler that is shown.
func (u user) save() string {
	u.Helper()
	u.click("#save")
	u.until("saved.open")
	code := evaluate[string](u, "code.textContent")
	u.keys(kb.Escape)
	u.until("!saved.open && progress.textContent === 'Saved'")
	return code
}
