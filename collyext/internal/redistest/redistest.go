// Package redistest runs a real Redis server on loopback for a test.
package redistest

import (
	"bufio"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Password is that of every server, so that tests can look for it in messages.
const Password = "open-sesame"

// A Server keeps nothing on disk. It ends with its test.
type Server struct {
	// URL has the form redis://:PASSWORD@127.0.0.1:PORT/0.
	URL string

	t       testing.TB
	port    string
	process *exec.Cmd
}

// Start returns a running server. Without redis-server it skips the test, or fails it where CI=true.
func Start(t testing.TB) *Server {
	t.Helper()
	if _, err := exec.LookPath("redis-server"); err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatal(err)
		}
		t.Skip("this test needs redis-server on the PATH")
	}
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := listener.Addr().String()
	_ = listener.Close()
	s := &Server{URL: "redis://:" + Password + "@" + address + "/0", t: t}
	_, s.port, _ = net.SplitHostPort(address)
	t.Cleanup(s.Stop)
	s.Restart()
	return s
}

// Stop kills the server, if it runs.
func (s *Server) Stop() {
	if s.process != nil {
		_ = s.process.Process.Kill()
		_ = s.process.Wait()
		s.process = nil
	}
}

// Restart starts the server again, empty, at the same address.
func (s *Server) Restart() {
	s.t.Helper()
	s.Stop()
	process := exec.CommandContext(s.t.Context(), "redis-server", "--bind", "127.0.0.1", "--port", s.port,
		"--requirepass", Password, "--save", "", "--dir", s.t.TempDir())
	log, err := process.StdoutPipe()
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		s.t.Fatal(err)
	}
	s.process = process
	last := ""
	for lines := bufio.NewScanner(log); lines.Scan(); {
		last = lines.Text()
		if strings.Contains(last, "Ready to accept connections") {
			return
		}
	}
	s.t.Fatalf("redis-server did not start: %s", last)
}
