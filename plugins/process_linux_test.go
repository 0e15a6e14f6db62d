package plugins

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// awaitEnd counts a zombie as ended: in a container, nobody may be there to reap an orphan.
func awaitEnd(t *testing.T, pid int) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)); err != nil || strings.Contains(string(stat), ") Z ") {
			return
		}
	}
	t.Errorf("process %d is still there", pid)
	_ = syscall.Kill(pid, syscall.SIGKILL)
}

func TestPluginEndsWithAKilledHost(t *testing.T) {
	for _, frozen := range []bool{false, true} {
		tmp := t.TempDir()
		host := exec.Command(os.Args[0], "play", "host")
		host.Env = append(os.Environ(), "TMPDIR="+tmp)
		_, inErr := host.StdinPipe()
		out, outErr := host.StdoutPipe()
		if err := errors.Join(inErr, outErr, host.Start()); err != nil {
			t.Fatal(err)
		}
		var pid int
		_, err := fmt.Fscan(out, &pid)
		if err == nil && frozen {
			err = syscall.Kill(pid, syscall.SIGSTOP)
		}
		if err := errors.Join(err, host.Process.Kill()); err != nil {
			t.Fatal(err)
		}
		_ = host.Wait()
		awaitEnd(t, pid)
		if left, _ := os.ReadDir(tmp); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	}
}

// Systems other than Linux rely on this alone.
func TestPluginEndsWithItsInput(t *testing.T) {
	cmd := exec.Command(os.Args[0], "play", "puppet")
	cmd.Env = []string{handshake.MagicCookieKey + "=" + handshake.MagicCookieValue, "TMPDIR=" + t.TempDir()}
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	var greeting string
	if _, err := fmt.Fscan(out, &greeting); err != nil || !strings.Contains(greeting, "grpc") {
		t.Errorf("handshake %q, %v", greeting, err)
	}
	in.Close()
	awaitEnd(t, cmd.Process.Pid)
	_ = cmd.Wait()
}

func TestCloseEndsAFrozenPlugin(t *testing.T) {
	p := mustPlay(t, "puppet")
	pid := p.pid()
	if err := syscall.Kill(pid, syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	p.Close()
	awaitEnd(t, pid)
}

func TestPluginThatDiedWhileIdleIsStartedAgain(t *testing.T) {
	p := mustPlay(t, "puppet")
	if err := syscall.Kill(p.pid(), syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	<-p.current.process.exited
	if got, err := ask(t.Context(), p, "hello"); got != "hello" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestFindAndList(t *testing.T) {
	first, second, onPath := t.TempDir(), t.TempDir(), t.TempDir()
	want := []Installed{
		{"a", writeFile(t, onPath, "collyheal-model-a", "", 0o755)},
		{"b", writeFile(t, first, "collyheal-model-b", "", 0o755)},
		{"c", writeFile(t, second, "collyheal-model-c", "", 0o755)},
	}
	writeFile(t, onPath, "collyheal-model-b", "", 0o755)
	notes := writeFile(t, first, "collyheal-model-c", "", 0o644)
	if err := os.Mkdir(filepath.Join(first, "collyheal-model-d"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	writeFile(t, ".", "collyheal-model-mdl", "", 0o755)
	t.Setenv("COLLYHEAL_PLUGINS", first+"::"+second)
	t.Setenv("PATH", ".:"+onPath)
	if got := List(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for name, hint := range map[string]string{
		"mdl":    "go install github.com/collyheal/collyheal/plugins/cmd/collyheal-model-mdl@latest",
		"d":      "no program collyheal-model-d is in $COLLYHEAL_PLUGINS",
		"./gone": "no such file",
		notes:    "permission denied",
		"":       "empty",
	} {
		_, err := Open(t.Context(), name)
		if wantError(t, err, hint); !errors.Is(err, ErrNotInstalled) {
			t.Errorf("%q: got %v", name, err)
		}
	}
	_, err := Open(t.Context(), "a")
	wantError(t, err, "plugin a: it did not start", "exec format error")
}
