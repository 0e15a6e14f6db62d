package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/collyheal/collyheal/collyext/internal/redistest"
)

// serveNursery counts the requests that it answers.
func serveNursery(t *testing.T) (site string, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(nursery(""))))
	mux.Handle("/moved", http.RedirectHandler("/holly.html", http.StatusFound))
	mux.HandleFunc("/cut", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "9999")
		fmt.Fprint(w, `<h1 class="name">Hol`)
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

func TestPagesByURL(t *testing.T) {
	site, _ := serveNursery(t)
	private := strings.Replace(site, "://", "://ann:hunter2@", 1)
	wrappers := filepath.Join(t.TempDir(), "wrappers.json")
	examples := tempFile(t, "examples.yaml", fmt.Sprintf(`examples:
- {url: '%s/lady.html', fields: {name: Lady fern, photo: '%s/photos/lady.jpg'}}`, private, site))
	learnt := call(t, exitDone, "learn", examples, "--out", wrappers, "--model", noModel)

	moved := call(t, exitDone, "extract", wrappers, private+"/moved")
	if got := moved.line(t).Fields; got["name"] != "Holly fern" || got["photo"] != site+"/photos/holly.jpg" {
		t.Errorf("got %v", got)
	}
	if all := learnt.stderr + moved.stdout + contentOf(t, wrappers); strings.Contains(all, "hunter2") {
		t.Errorf("the password shows in %s", all)
	}
	for path, cause := range map[string]string{"/gone": "404 Not Found", "/cut": "cut off"} {
		got := call(t, exitFailed, "extract", wrappers, site+path).line(t)
		if got.Fields["name"] != nil || !strings.Contains(got.Evidence["name"].Reason, cause) {
			t.Errorf("%s: got %+v", path, got)
		}
	}
}

func TestNothingIsFetchedForFiles(t *testing.T) {
	site, requests := serveNursery(t)
	pages, err := filepath.Abs(nursery(""))
	if err != nil {
		t.Fatal(err)
	}
	examples := strings.NewReplacer("https://fernlane.example", site, "page: ", "page: "+pages+"/").Replace(contentOf(t, nursery("examples.yaml")))
	wrappers := filepath.Join(t.TempDir(), "wrappers.json")
	call(t, exitDone, "learn", tempFile(t, "examples.yaml", examples), "--out", wrappers, "--model", noModel)
	args := []string{"extract", wrappers, "--heal", "--url", site + "/fern/new"}
	for i := range 8 {
		args = append(args, tempFile(t, "page.html", fmt.Sprintf("<html><body><p>Closed for %d days</p></body></html>", i)))
	}
	if call(t, exitFailed, args...); requests.Load() > 0 {
		t.Errorf("%d requests", requests.Load())
	}
}

func TestInterruptedLearningLeavesTheOldFile(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send Ctrl-C to one process")
	}
	asked := make(chan struct{})
	site := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		close(asked)
		<-r.Context().Done()
	}))
	defer site.Close()
	wrappers := tempFile(t, "wrappers.json", "old")
	cmd := exec.Command("collyheal", "learn", tempFile(t, "examples.yaml", "examples: [{url: '"+site.URL+"', fields: {a: b}}]"), "--out", wrappers)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	<-asked
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Error(err)
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != exitInterrupted || contentOf(t, wrappers) != "old" {
		t.Errorf("ended with %v and left %q", err, contentOf(t, wrappers))
	}
}

func TestWrappersInRedis(t *testing.T) {
	server := redistest.Start(t)
	wrappers := server.URL + "?set=fern"
	var all []output
	expect := func(status int, want string, args ...string) {
		t.Helper()
		got := call(t, status, args...)
		if all = append(all, got); !strings.Contains(got.stdout+got.stderr, want) {
			t.Errorf("%s: got %q, want %q", args[0], got, want)
		}
	}
	restyled, err := filepath.Glob(nursery("restyled-*.html"))
	if err != nil {
		t.Fatal(err)
	}
	expect(exitBadCall, `set "fern" in Redis does not exist`, "explain", wrappers)
	expect(exitDone, `wrote set "fern" in Redis`, "learn", nursery("examples.yaml"), "--out", wrappers, "--model", noModel)
	expect(exitDone, "Holly fern", "extract", wrappers, nursery("holly.html"))
	expect(exitDone, "Repaired", append([]string{"extract", wrappers, "--heal"}, restyled...)...)
	expect(exitDone, "PRIMARY", "check", wrappers, restyled[0], "--strict")
	expect(exitDone, "Revision 3", "rollback", wrappers)
	expect(exitDone, "rolled back", "explain", wrappers, "--html", "-")
	server.Stop()
	expect(exitBadCall, "refused", "extract", wrappers, nursery("holly.html"))

	address, err := url.Parse(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	if password, _ := address.User.Password(); strings.Contains(fmt.Sprint(all), password) {
		t.Errorf("the password shows in %q", all)
	}
}
