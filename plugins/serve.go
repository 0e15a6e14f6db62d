package plugins

import (
	"io"
	"os"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/collyheal/collyheal/robust/change"
)

// Serve makes the program a plugin for model. Call it from main, before anything is
// written to standard output. It returns when the host closes the plugin, and ends the
// process if the host dies or if no host started it.
func Serve(model change.Model) {
	if os.Getenv(handshake.MagicCookieKey) == handshake.MagicCookieValue {
		go exitWithHost()
	}
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig:  handshake,
		VersionedPlugins: versions(model),
		Logger:           hclog.New(&hclog.LoggerOptions{Level: hclog.Error}),
		GRPCServer: func(opts []grpc.ServerOption) *grpc.Server {
			return grpc.NewServer(append(opts, grpc.MaxRecvMsgSize(maxMessage),
				grpc.InitialWindowSize(window), grpc.InitialConnWindowSize(window))...)
		},
	})
}

// exitWithHost waits for the end of standard input: the host holds the other end of that
// pipe and never writes to it, and the system closes it however the host ends.
func exitWithHost() {
	_, _ = io.Copy(io.Discard, os.Stdin)
	os.Exit(1)
}
