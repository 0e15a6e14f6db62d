package plugins

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"

	"github.com/collyheal/collyheal/plugins/internal/wire"
)

// closeGrace is how long a plugin has to end by itself.
const closeGrace = 500 * time.Millisecond

// mutualTLS is needed where a plugin listens on a port, which any user of the machine could call.
var mutualTLS = runtime.GOOS == "windows"

// ErrChecksum is the cause when a program is not the one that [WithChecksum] pinned.
var ErrChecksum = errors.New("checksum does not match")

// A connection is one run of a plugin's program.
type connection struct {
	process *process
	client  *plugin.Client
	model   wire.ModelClient
}

func launch(ctx context.Context, path string, s settings) (*connection, error) {
	if s.checksum != "" {
		if err := verify(path, s.checksum); err != nil {
			return nil, err
		}
	}
	c := &connection{process: newProcess(path, s.args)}
	limit := cmp.Or(s.timeout, startTimeout)
	var socketDir string
	c.client = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig:  handshake,
		VersionedPlugins: versions(nil),
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		SkipHostEnv:      true,
		AutoMTLS:         mutualTLS,
		UnixSocketConfig: &plugin.UnixSocketConfig{TempDir: socketFolder()},
		StartTimeout:     2 * limit, // our own limit, below, ends first and also covers the first call
		Logger:           hclog.NewNullLogger(),
		SyncStderr:       &c.process.stderr,
		GRPCDialOptions: []grpc.DialOption{
			grpc.WithInitialWindowSize(window), grpc.WithInitialConnWindowSize(window),
			grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxMessage)),
		},
		RunnerFunc: func(_ hclog.Logger, spec *exec.Cmd, dir string) (runner.Runner, error) {
			c.process.cmd.Env = spec.Env
			socketDir = dir
			return c.process, nil
		},
	})

	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it did not start in %v", limit))
	defer cancel()
	stopKilling := context.AfterFunc(ctx, c.process.kill)
	err := c.dispense()
	// The one connection stands or has failed. Without its socket, no other process can
	// reach the plugin, and a host that is killed leaves nothing behind.
	_ = os.RemoveAll(socketDir)
	if !stopKilling() {
		c.close()
		return nil, context.Cause(ctx)
	}
	if err != nil {
		c.close()
		return nil, fmt.Errorf("%w%s", explain(err), c.process.lastWords())
	}
	return c, nil
}

// socketFolder is the temporary one, unless that would make a socket's path longer than the 104 bytes that it may have.
func socketFolder() string {
	const longest = 60
	if len(os.TempDir()) > longest && runtime.GOOS != "windows" {
		return "/tmp"
	}
	return os.TempDir()
}

func (c *connection) dispense() error {
	protocol, err := c.client.Client()
	if err != nil {
		return err
	}
	if err := protocol.Ping(); err != nil {
		return err
	}
	model, err := protocol.Dispense(service)
	c.model, _ = model.(wire.ModelClient)
	return err
}

// close asks the process to end. On a frozen one that request would wait for ever.
func (c *connection) close() {
	defer time.AfterFunc(closeGrace, c.process.kill).Stop()
	c.client.Kill()
	c.process.kill()
}

// explain rewords go-plugin's errors from the handshake, which come as text alone.
func explain(err error) error {
	first, _, _ := strings.Cut(err.Error(), "\n")
	line, unrecognized := strings.CutPrefix(first, "Unrecognized remote plugin message: ")
	switch {
	case unrecognized && line != "":
		return fmt.Errorf("it printed %.80q in place of the handshake: it is no collyheal plugin, or prints before it calls Serve", line)
	case unrecognized || strings.Contains(first, "exited before"):
		return errors.New("it ended before the handshake")
	case strings.Contains(strings.ToLower(first), "incompatible"):
		return fmt.Errorf("it speaks another protocol version, so rebuild it or the host with the other's collyheal: %s", first)
	}
	return fmt.Errorf("it did not start: %w", err)
}

func verify(path, want string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, f); err != nil {
		return err
	}
	if got := hex.EncodeToString(hash.Sum(nil)); !strings.EqualFold(got, strings.TrimSpace(want)) {
		return fmt.Errorf("%w: the SHA-256 of %s is %s", ErrChecksum, path, got)
	}
	return nil
}
