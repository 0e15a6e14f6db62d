package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/collyheal/collyheal/robust"
)

func TestUnfitPageFailsAloneWithItsCause(t *testing.T) {
	wrappers := learnNursery(t)
	huge := tempFile(t, "huge.html", strings.Repeat("<p>text", 100))
	if err := os.Truncate(huge, 200<<20); err != nil {
		t.Fatal(err)
	}
	for page, cause := range map[string]string{
		huge: "too large: more than 32 MiB",
		tempFile(t, "deep.html", strings.Repeat("<div>", 100_000)):     "too large",
		tempFile(t, "tags.html", strings.Repeat("<p>", 1_000_001)):     "more than 1000000 tags",
		tempFile(t, "picture.html", "\x89PNG\r\n\x1a\n\x00\x00\x00\r"): "image/png",
		tempFile(t, "empty.html", ""):                                  "it is empty",
	} {
		lines := strings.Split(call(t, exitFailed, "extract", wrappers, page, nursery("lady.html")).stdout, "\n")
		bad, good := output{stdout: lines[0]}.line(t), output{stdout: lines[1]}.line(t)
		if why := bad.Evidence["name"]; why.Status != robust.Failed || !strings.Contains(why.Reason, cause) || good.Fields["name"] != "Lady fern" {
			t.Errorf("%s: got %+v and %+v", page, bad, good)
		}
		examples := tempFile(t, "examples.yaml", "examples: [{page: '"+page+"', fields: {name: text}}]")
		if got := call(t, exitBadCall, "learn", examples, "--out", wrappers, "--model", noModel).stderr; !strings.Contains(got, cause) || !strings.Contains(got, page) {
			t.Errorf("learning from %s: got %q", page, got)
		}
	}
}

func TestStrayEndTagsDoNoHarm(t *testing.T) {
	page := strings.Replace(contentOf(t, nursery("lady.html")), "</footer>", strings.Repeat("x</i>", 400_000)+"</footer>", 1)
	got := call(t, exitDone, "extract", learnNursery(t), tempFile(t, "stray.html", page), "--url", "https://fernlane.example/").line(t)
	if got.Fields["price"] != "€7.50" {
		t.Errorf("got %+v", got)
	}
}

func TestBadWrapperFileIsNamedAndKept(t *testing.T) {
	good := contentOf(t, learnNursery(t))
	version := regexp.MustCompile(`"(format|version)": \d+`)
	for content, cause := range map[string]string{
		good[:len(good)/2]:                 "damaged",
		"":                                 "damaged",
		strings.Repeat("[", 1_000_000):     "damaged",
		contentOf(t, nursery("lady.html")): "damaged",
		version.ReplaceAllString(good, `"$1": 999`): "newer version",
		good + strings.Repeat(" ", 16<<20):          "MiB",
	} {
		wrappers, page := tempFile(t, "bad.json", content), nursery("lady.html")
		for _, args := range [][]string{
			{"extract", wrappers, page}, {"extract", wrappers, page, "--heal"}, {"check", wrappers, page}, {"explain", wrappers}, {"rollback", wrappers},
		} {
			if got := call(t, exitBadCall, args...); got.stdout != "" || !strings.Contains(got.stderr, cause) || !strings.Contains(got.stderr, "bad.json") {
				t.Errorf("%s on %.30q: got %q, want %q", args[0], content, got, cause)
			}
		}
		if contentOf(t, wrappers) != content {
			t.Errorf("%.30q was changed", content)
		}
	}
}

func TestPagesAsPeopleSaveThem(t *testing.T) {
	clean := contentOf(t, nursery("royal.html"))
	encode := func(e encoding.Encoding, page string) string {
		text, err := e.NewEncoder().String(page)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	want := learnNursery(t)
	extract := func(wrappers, page string) line {
		l := call(t, exitDone, "extract", wrappers, page, "--url", "https://fernlane.example/fern/royal").line(t)
		l.Source = ""
		return l
	}
	for name, saved := range map[string]string{
		"byte-order mark": encode(unicode.UTF8BOM, clean),
		"UTF-16":          encode(unicode.UTF16(unicode.BigEndian, unicode.UseBOM), clean),
		"legacy charset":  encode(charmap.ISO8859_15, strings.Replace(clean, "utf-8", "iso-8859-15", 1)),
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"upper-case tags": regexp.MustCompile(`</?\w+| class=`).ReplaceAllStringFunc(clean, strings.ToUpper),
		"save page as": strings.NewReplacer("<html>\n", "<!-- saved from url=(0035)https://fernlane.example/fern/royal -->\n<html>",
			`<meta charset="utf-8">`, `<meta http-equiv="Content-Type" content="text/html; charset=UTF-8">`,
			`="/`, `="https://fernlane.example/`, `"pots">`, `"pots"><tbody>`).Replace(clean),
	} {
		page := tempFile(t, "royal.html", saved)
		if diff := cmp.Diff(extract(want, nursery("royal.html")), extract(want, page)); diff != "" {
			t.Errorf("%s as a page: %s", name, diff)
		}
		lady, err := filepath.Abs(nursery("lady.html"))
		if err != nil {
			t.Fatal(err)
		}
		examples := strings.NewReplacer("lady.html", lady, "royal.html", page).Replace(contentOf(t, nursery("examples.yaml")))
		got := filepath.Join(t.TempDir(), "wrappers.json")
		call(t, exitDone, "learn", tempFile(t, "examples.yaml", examples), "--out", got, "--model", noModel)
		if diff := cmp.Diff(extract(want, nursery("holly.html")).Fields, extract(got, nursery("holly.html")).Fields); diff != "" {
			t.Errorf("%s as an example: %s", name, diff)
		}
	}
}

func TestPageTextCannotSteerTheTerminal(t *testing.T) {
	const name = "Lady \x1b[2J\u009b\u202efern"
	markup := strings.ReplaceAll(contentOf(t, nursery("lady.html")), "Lady fern", name)
	wrappers, page := learnNursery(t), tempFile(t, "page.html", markup)
	examples := tempFile(t, "examples.yaml", "examples: [{page: '"+page+"', fields: {name: Lady fern}}]")
	extracted := call(t, exitDone, "extract", wrappers, page, "--no-fallback")
	if got := extracted.line(t).Fields["name"]; got != name {
		t.Errorf("got %q", got)
	}
	for _, got := range []output{
		extracted,
		call(t, exitDone, "explain", wrappers, page),
		call(t, exitDone, "explain", wrappers, page, "--html", "-"),
		call(t, exitFailed, "learn", examples, "--out", wrappers, "--model", noModel),
	} {
		if text := got.stdout + got.stderr; strings.ContainsAny(text, "\x1b\u009b\u202e") || !strings.Contains(text, "[2J") {
			t.Errorf("got %q", text)
		}
	}
}

func TestInterruptEndsAWaitForInput(t *testing.T) {
	wrappers := learnNursery(t)
	ctx, interrupt := context.WithCancel(t.Context())
	stdin, typist := io.Pipe()
	defer typist.Close()
	go func() {
		_, _ = io.WriteString(typist, "<html>")
		interrupt()
	}()
	if status := run(ctx, []string{"extract", wrappers, "-"}, stdin, io.Discard, io.Discard); status != exitInterrupted {
		t.Errorf("exit status %d", status)
	}
}
