package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/collyheal/collyheal/models/mdl"
	"github.com/collyheal/collyheal/plugins"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == serveVerb { // a test has called run, which starts its own program
		main()
	}
	testscript.Main(withChromium{m}, map[string]func(){
		"collyheal":            main,
		"collyheal-model-copy": func() { plugins.Serve(mdl.New()) },
	})
}

// Each script starts in a folder that holds the pages of testdata/nursery. Beside
// testscript's own commands it has "exits N PROGRAM ARG...", which is exec with that status.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return os.CopyFS(env.WorkDir, os.DirFS("testdata/nursery"))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				status, err := 0, ts.Exec(args[1], args[2:]...)
				if exit, ok := errors.AsType[*exec.ExitError](err); ok {
					status, err = exit.ExitCode(), nil
				}
				if ts.Check(err); strconv.Itoa(status) != args[0] {
					ts.Fatalf("exit status %d, want %s", status, args[0])
				}
			},
		},
	})
}

func TestEveryHelpHasAnExample(t *testing.T) {
	for _, cmd := range rootCommand().Commands() {
		if cmd.Hidden {
			continue
		}
		_, example, _ := strings.Cut(call(t, exitDone, cmd.Name(), "--help").stdout, "Examples:\n")
		if !strings.Contains(example, "collyheal "+cmd.Name()) {
			t.Errorf("the help of %s has no example", cmd.Name())
		}
	}
}

type output struct{ stdout, stderr string }

// call runs the command in this process.
func call(t *testing.T, wantStatus int, args ...string) output {
	t.Helper()
	var stdout, stderr strings.Builder
	if status := run(t.Context(), args, strings.NewReader(""), &stdout, &stderr); status != wantStatus {
		t.Fatalf("%q: exit status %d, want %d\n%.2000s%.2000s", args, status, wantStatus, &stdout, &stderr)
	}
	return output{stdout.String(), stderr.String()}
}

func (o output) line(t *testing.T) (l line) {
	t.Helper()
	if err := json.Unmarshal([]byte(o.stdout), &l); err != nil {
		t.Fatalf("%v in %q", err, o.stdout)
	}
	return l
}

func nursery(name string) string { return filepath.Join("testdata", "nursery", name) }

func learnNursery(t *testing.T) (wrappers string) {
	t.Helper()
	wrappers = filepath.Join(t.TempDir(), "wrappers.json")
	call(t, exitDone, "learn", nursery("examples.yaml"), "--out", wrappers, "--model", noModel)
	return wrappers
}

func contentOf(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func tempFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}
