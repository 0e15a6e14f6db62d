package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
)

// A redisServer is the demo's own Redis, on loopback. Its data outlasts a restart.
type redisServer struct {
	url, port, dir string
	process        *exec.Cmd
}

func newRedisServer(ctx context.Context) (*redisServer, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &redisServer{url: "redis://" + listener.Addr().String()}
	_, s.port, _ = net.SplitHostPort(listener.Addr().String())
	s.dir, err = os.MkdirTemp("", "fleet")
	return s, errors.Join(err, listener.Close())
}

// start does not wait for the server to listen: its clients retry.
func (s *redisServer) start(ctx context.Context) error {
	process := exec.CommandContext(ctx, "redis-server",
		"--bind", "127.0.0.1", "--port", s.port, "--dir", s.dir, "--appendonly", "yes")
	if err := process.Start(); err != nil {
		return fmt.Errorf("this example needs Redis to be installed: %w", err)
	}
	s.process = process
	return nil
}

func (s *redisServer) kill() {
	if s.process != nil {
		_ = s.process.Process.Kill()
		_ = s.process.Wait()
		s.process = nil
	}
}

func (s *redisServer) close() {
	s.kill()
	_ = os.RemoveAll(s.dir)
}
