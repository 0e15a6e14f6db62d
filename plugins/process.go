package plugins

import (
	"context"
	"io"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"sync"
)

// A process runs a plugin's program for go-plugin, whose own runner would hand it the
// host's standard input and leave it running when the host is killed.
type process struct {
	cmd    *exec.Cmd
	kill   context.CancelFunc
	stdout io.ReadCloser
	stderr tail
	exited chan struct{}
}

func newProcess(path string, args []string) *process {
	ctx, kill := context.WithCancel(context.Background())
	p := &process{cmd: exec.CommandContext(ctx, path, args...), kill: kill, exited: make(chan struct{})}
	p.cmd.Stderr = &p.stderr
	p.cmd.WaitDelay = closeGrace // a child of the plugin may hold its pipes open
	tieToHost(p.cmd)
	return p
}

func (p *process) Start(context.Context) (err error) {
	if _, err = p.cmd.StdinPipe(); err != nil { // see exitWithHost
		return err
	}
	if p.stdout, err = p.cmd.StdoutPipe(); err != nil {
		return err
	}
	started := make(chan error)
	go func() {
		defer close(p.exited)
		// Linux ties a child to the thread that started it, which must therefore stay.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := p.cmd.Start()
		started <- err
		if err == nil {
			_ = p.cmd.Wait() // lastWords reads the outcome from ProcessState
		}
	}()
	return <-started
}

func (p *process) Wait(context.Context) error {
	<-p.exited
	return nil
}

func (p *process) Kill(context.Context) error {
	p.kill()
	return nil
}

func (p *process) ID() string {
	if p.cmd.Process == nil {
		return ""
	}
	return strconv.Itoa(p.cmd.Process.Pid)
}

func (p *process) Name() string                    { return p.cmd.Path }
func (p *process) Stdout() io.ReadCloser           { return p.stdout }
func (p *process) Stderr() io.ReadCloser           { return io.NopCloser(strings.NewReader("")) }
func (p *process) Diagnose(context.Context) string { return "" }

func (p *process) PluginToHost(network, address string) (string, string, error) {
	return network, address, nil
}

func (p *process) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}

func (p *process) gone() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// lastWords returns how the process ended and what it last wrote, to be appended to an error.
func (p *process) lastWords() string {
	words := ""
	if p.gone() && p.cmd.ProcessState != nil {
		words = " (" + p.cmd.ProcessState.String() + ")"
	}
	for _, line := range p.stderr.excerpt() {
		words += "\n  " + line
	}
	return words
}

// A tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(b []byte) (int, error) {
	const keep = 64 << 10
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, b...)
	t.text = t.text[max(len(t.text)-keep, 0):]
	return len(b), nil
}

// excerpt returns the first lines of a Go program's crash report, or else the last lines.
func (t *tail) excerpt() []string {
	const most, width = 8, 200
	t.mu.Lock()
	defer t.mu.Unlock()
	lines := strings.FieldsFunc(string(t.text), func(r rune) bool { return r == '\n' || r == '\r' })
	from := max(len(lines)-most, 0)
	for i, line := range lines {
		if strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") {
			from = i
		}
		lines[i] = strings.ToValidUTF8(line[:min(len(line), width)], "")
	}
	return lines[from:min(from+most, len(lines))]
}
