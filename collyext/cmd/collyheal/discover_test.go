package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/collyheal/collyheal/models/mdl"
	"github.com/collyheal/collyheal/robust"
)

// timetable has a menu and a list whose cells YAML would take for other things than text.
const timetable = `<nav><a href="/">Home</a><a href="/fares">Fares</a><a href="/help">Help</a></nav>
<table><tr><th>Ferry<th>Berth<th>Note
<tr><td>Petrel<td>007<td>
<tr><td>Skua #2<td>1.50<td>
<tr><td>Tern: the "old" one<td>null<td>
<tr><td>Fulmar<td>no<td>
<tr><td>Eider<td>5<td>café shut
<tr><td>Gannet<td>6<td>late
<tr><td>Puffin<td>7<td>
</table>`

func runDiscover(t *testing.T, stdin string, args ...string) (code int, stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	code = run(t.Context(), append([]string{"discover"}, args...), strings.NewReader(stdin), &out, &errs)
	return code, out.String(), errs.String()
}

func TestDiscoverShowsTables(t *testing.T) {
	_, got, _ := runDiscover(t, timetable, "-", "--rows", "2")
	want := `List 1 of 2: 7 rows
ferry    berth  note
Petrel   007    -
Skua #2  1.50   -

List 2 of 2: 3 rows
text   link
Home   /
Fares  /fares
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if _, second, _ := runDiscover(t, timetable, "-", "--rows", "2", "--list", "2"); !strings.HasPrefix(second, "List 2") || !strings.HasSuffix(want, second) {
		t.Errorf("--list 2 shows:\n%s", second)
	}
}

func TestDiscoverKeepsPageTextFromTheTerminal(t *testing.T) {
	if _, got, _ := runDiscover(t, "<p>a&#27;[2J<p>b", "-"); !strings.Contains(got, `a\x1b[2J`) {
		t.Errorf("got %q", got)
	}
}

func TestDiscoverThenLearn(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=macintosh")
		fmt.Fprint(w, strings.ReplaceAll(timetable, "é", "\x8e"))
	}))
	defer site.Close()
	page := filepath.Join(t.TempDir(), "time table.html")
	if err := os.WriteFile(page, []byte(timetable), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, source := range map[string]string{"file.yaml": page, "file.json": page, "stdin.yaml": "-", "url.yaml": site.URL} {
		t.Run(name, func(t *testing.T) {
			examples := filepath.Join(t.TempDir(), name)
			if code, _, stderr := runDiscover(t, timetable, source, "--out", examples); code != exitDone {
				t.Fatal(stderr)
			}
			if file, err := os.ReadFile(examples); err != nil || json.Valid(file) != strings.HasSuffix(name, ".json") {
				t.Fatalf("wrote %s, %v", file, err)
			}
			var stdout, stderr strings.Builder
			wrappers := examples + ".wrappers"
			if run(t.Context(), []string{"learn", examples, "--out", wrappers, "--model", "none"}, nil, io.Discard, &stderr) != exitDone ||
				run(t.Context(), []string{"extract", wrappers, page}, nil, &stdout, &stderr) != exitDone {
				t.Fatal(stderr.String())
			}
			var got struct {
				Fields struct {
					Rows []struct{ Ferry, Berth, Note string }
				}
			}
			if err := json.Unmarshal([]byte(stdout.String()), &got); err != nil {
				t.Fatal(err)
			}
			want := `[{Petrel 007 } {Skua #2 1.50 } {Tern: the "old" one null } {Fulmar no } {Eider 5 café shut} {Gannet 6 late} {Puffin 7 }]`
			if rows := fmt.Sprint(got.Fields.Rows); rows != want {
				t.Errorf("got %s\nwant %s", rows, want)
			}
		})
	}
}

func TestDiscoverRefuses(t *testing.T) {
	t.Chdir(t.TempDir())
	files := map[string]string{"page.html": timetable, "prose.html": "<p>Words.", "mine.yaml": "my labels", "new.page.html": "my page"}
	for name, content := range files {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		args    string
		code    int
		message string
	}{
		{"prose.html", exitFailed, "prose.html: no list found"},
		{"gone.html", exitBadCall, "gone.html"},
		{"page.html --list 3", exitBadCall, "the last list of page.html is number 2"},
		{"page.html --list 0", exitBadCall, "count from 1"},
		{"page.html --out mine.yaml", exitBadCall, "mine.yaml exists; add --force"},
		{"- --out new.yaml", exitBadCall, "new.page.html exists; add --force"},
		{"page.html --out ./page.html --force", exitBadCall, "is the page itself"},
		{"page.html --out nowhere/new.yaml", exitBadCall, "writing nowhere/new.yaml"},
	} {
		if code, _, stderr := runDiscover(t, timetable, strings.Fields(c.args)...); code != c.code || !strings.Contains(stderr, c.message) {
			t.Errorf("%s: exit %d with %q, want %d with %q", c.args, code, stderr, c.code, c.message)
		}
	}
	for name, want := range files {
		if got, err := os.ReadFile(name); err != nil || string(got) != want {
			t.Errorf("%s became %q, %v", name, got, err)
		}
	}
	if code, _, stderr := runDiscover(t, "", "page.html", "--out", "mine.yaml", "--force"); code != exitDone {
		t.Errorf("--force: %s", stderr)
	}
}

func TestExcerptHasOnlyWhatCanBeLearnt(t *testing.T) {
	got, err := readPage(t.Context(), "-", strings.NewReader(timetable))
	page := got.Page
	if err != nil {
		t.Fatal(err)
	}
	list := mdl.List{Columns: []string{"ferry", "captain"}, Rows: [][]string{{"Petrel", "Ahab"}, {"Skua #2", "Nemo"}}}
	if _, err := learnableExcerpt(t.Context(), page, mdl.List{Columns: list.Columns[1:], Rows: [][]string{{"Ahab"}, {"Nemo"}}}); !errors.Is(err, robust.ErrNotOnPage) {
		t.Errorf("a list that is not on the page: got %v", err)
	}
	e := excerpt{list: list, rows: []int{0, 1}, columns: []int{0}, found: 7}
	want := []string{
		`The column "captain" is left out: no wrapper was found for it.`,
		"Wrappers learnt from these labels give 7 rows, not 2: check what extract prints.",
	}
	if diff := cmp.Diff(want, e.caveats()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
