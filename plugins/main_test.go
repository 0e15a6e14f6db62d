package plugins

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/go-plugin"
	"go.uber.org/goleak"

	"github.com/collyheal/collyheal/models/mdl"
	"github.com/collyheal/collyheal/models/treeedit"
	"github.com/collyheal/collyheal/robust/change"
	"github.com/collyheal/collyheal/robust/dom"
)

// TestMain lets the test program play every plugin, and a host that can be killed.
func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != "play" {
		goleak.VerifyTestMain(m)
	}
	switch role := os.Args[2]; role {
	case "tree-edit":
		Serve(treeedit.Default())
	case "mdl":
		Serve(mdl.New())
	case "puppet":
		Serve(puppet{})
	case "newer":
		plugin.Serve(&plugin.ServeConfig{
			HandshakeConfig:  handshake,
			VersionedPlugins: map[int]plugin.PluginSet{protocolVersion + 1: versions(puppet{})[protocolVersion]},
			GRPCServer:       plugin.DefaultGRPCServer,
		})
	case "chatty":
		fmt.Println("loading weights")
		Serve(puppet{})
	case "stillborn":
		fmt.Fprintln(os.Stderr, "weights.bin is missing")
		os.Exit(3)
	case "mute":
		time.Sleep(time.Hour)
	case "host":
		p, err := Open(context.Background(), os.Args[0], WithArgs("play", "puppet"))
		if err != nil {
			panic(err)
		}
		fmt.Println(p.pid())
		_, _ = io.Copy(io.Discard, os.Stdin)
	}
}

// A puppet does what the request's Params say.
type puppet struct{}

func (puppet) Futures(ctx context.Context, req change.Request) (change.Response, error) {
	say := func(text string) (change.Response, error) {
		resp := change.Response{}
		for range req.Pages {
			futures := make([]change.Future, req.Count)
			for i := range futures {
				futures[i] = change.Future{{Op: change.SetAttr, Node: 1, Name: "said", Value: text}}
			}
			resp.Futures = append(resp.Futures, futures)
		}
		return resp, nil
	}
	switch order := string(req.Params); order {
	case "panic":
		panic("out of ideas")
	case "exit":
		os.Exit(7)
	case "hang":
		time.Sleep(time.Hour)
	case "wait":
		<-ctx.Done()
	case "refuse":
		return change.Response{}, errors.New("these are not my rates")
	case "short":
		req.Count--
	case "invalid":
		resp, err := say("")
		for _, futures := range resp.Futures {
			futures[0][0].Node = 1 << 20
		}
		return resp, err
	case "environment":
		return say(strings.Join(os.Environ(), "\n"))
	case "text":
		return say(req.Pages[0].Text(dom.Root))
	case "pid":
		return say(strconv.Itoa(os.Getpid()))
	}
	return say(string(req.Params))
}

func (p *Plugin) pid() int { return p.current.process.cmd.Process.Pid }

func play(ctx context.Context, role string, opts ...Option) (*Plugin, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return Open(ctx, self, append(opts, WithArgs("play", role))...)
}

func mustPlay(t *testing.T, role string, opts ...Option) *Plugin {
	t.Helper()
	p, err := play(t.Context(), role, opts...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.Close() })
	return p
}

func parse(t *testing.T, markup string) *dom.Tree {
	t.Helper()
	page, err := dom.Parse([]byte(markup), "")
	if err != nil {
		t.Fatal(err)
	}
	return page
}

// ask gives a puppet an order, and returns what it says.
func ask(ctx context.Context, p *Plugin, order string) (string, error) {
	b := dom.NewBuilder(2)
	b.Open("p", nil)
	req := change.Request{Pages: []*dom.Tree{b.Tree()}, Count: 2}
	if order != "" {
		req.Params = []byte(order)
	}
	resp, err := p.Futures(ctx, req)
	if err != nil {
		return "", err
	}
	return resp.Futures[0][0][0].Value, nil
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}
