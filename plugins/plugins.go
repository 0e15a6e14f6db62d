// Package plugins runs a change model as a program of its own, over HashiCorp's go-plugin
// and gRPC. A plugin's main calls [Serve]; a host calls [Open] and uses the result like
// any other [change.Model].
//
// A plugin sees neither the host's environment nor its standard input, and does not
// outlive it. It is not sandboxed, though: it runs with the host's rights.
package plugins

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/collyheal/collyheal/plugins/internal/wire"
	"github.com/collyheal/collyheal/robust/change"
)

const (
	startTimeout    = 10 * time.Second
	callTimeout     = 20 * time.Second
	callTimePerNode = 2 * time.Microsecond
)

var errClosed = errors.New("it is closed")

// A Plugin is a change model in another process. If that process crashes or hangs, the
// call fails and the next one starts it afresh. Goroutines may share a plugin.
type Plugin struct {
	name, path string
	settings   settings
	params     []byte

	mu      sync.Mutex
	current *connection // nil after a failure
	closed  bool
}

// Open starts the plugin that [Find] gives for a name or a path. The context covers the
// start alone; the process runs until [Plugin.Close].
func Open(ctx context.Context, name string, opts ...Option) (*Plugin, error) {
	path, err := Find(name)
	if err != nil {
		return nil, err
	}
	p := &Plugin{name: name, path: path}
	for _, opt := range opts {
		opt(&p.settings)
	}
	if file := p.settings.modelFile; file != "" {
		if p.params, err = readModelFile(file); err != nil {
			return nil, p.fail(err)
		}
	}
	if _, err := p.connect(ctx); err != nil {
		return nil, p.fail(err)
	}
	return p, nil
}

func readModelFile(name string) ([]byte, error) {
	const limit = 64 << 20
	switch info, err := os.Stat(name); {
	case err != nil:
		return nil, err
	case info.Size() == 0: // which the plugin would take for "use your default"
		return nil, fmt.Errorf("model file %s is empty", name)
	case info.Size() > limit:
		return nil, fmt.Errorf("model file %s is larger than %d MiB", name, limit>>20)
	}
	return os.ReadFile(name)
}

// Futures implements [change.Model]. It checks that the answer has the futures asked for;
// their edits are checked as those of any model are, when [change.Apply] carries them out.
func (p *Plugin) Futures(ctx context.Context, req change.Request) (change.Response, error) {
	if req.Params == nil {
		req.Params = p.params
	}
	answer, err := p.call(ctx, req)
	if err != nil {
		return change.Response{}, p.fail(err)
	}
	resp, err := answer.Decode()
	if err == nil {
		err = wire.CheckCounts(req, resp)
	}
	if err != nil {
		return change.Response{}, p.fail(fmt.Errorf("%w: %w", change.ErrInvalid, err))
	}
	return resp, nil
}

// Close ends the process, by force if need be, and waits until it is gone.
func (p *Plugin) Close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.disconnect()
	p.closed = true
	return nil
}

// disconnect ends the process, if there is one. The caller holds the lock.
func (p *Plugin) disconnect() {
	if p.current != nil {
		p.current.close()
		p.current = nil
	}
}

func (p *Plugin) call(ctx context.Context, req change.Request) (*wire.Response, error) {
	conn, err := p.connect(ctx)
	if err != nil {
		return nil, err
	}
	// The limit is our own timer and not a deadline, which gRPC would pass on: the plugin's
	// reaction to it could not be told from a failure.
	limit := cmp.Or(p.settings.timeout, timeFor(req))
	callCtx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	defer time.AfterFunc(limit, cancel).Stop()

	answer, err := conn.model.Futures(callCtx, wire.EncodeRequest(req))
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err == nil:
		return answer, nil
	case callCtx.Err() != nil:
		p.drop(conn)
		return nil, fmt.Errorf("no answer in %v, so it was stopped", limit)
	case status.Code(err) == codes.Unavailable || status.Code(err) == codes.Canceled:
		closed := p.drop(conn)
		if closed {
			return nil, errClosed
		}
		return nil, fmt.Errorf("it crashed%s", conn.process.lastWords())
	}
	return nil, errors.New(status.Convert(err).Message())
}

// connect returns the running process, having started one if there is none.
func (p *Plugin) connect(ctx context.Context) (*connection, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, errClosed
	}
	if p.current != nil && p.current.process.gone() {
		p.disconnect()
	}
	var err error
	if p.current == nil {
		p.current, err = launch(ctx, p.path, p.settings)
	}
	return p.current, err
}

// drop ends a connection that has failed, and reports whether the plugin has been closed.
func (p *Plugin) drop(conn *connection) (closed bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.current == conn {
		p.disconnect()
	}
	return p.closed
}

func (p *Plugin) fail(err error) error { return fmt.Errorf("plugin %s: %w", p.name, err) }

func timeFor(req change.Request) time.Duration {
	nodes := 0
	for _, page := range req.Pages {
		nodes += page.Len()
	}
	return callTimeout + (time.Duration(nodes*max(req.Count, 0)) * callTimePerNode).Truncate(time.Second)
}
