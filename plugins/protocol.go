package plugins

import (
	"context"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/collyheal/collyheal/plugins/internal/wire"
	"github.com/collyheal/collyheal/robust/change"
)

const (
	protocolVersion = 1
	service         = "model"

	// maxMessage holds in both directions. gRPC's own limit of 4 MiB is less than one large page.
	maxMessage = 1 << 30
	// window lets a usual message cross in one go, where gRPC would widen its window step by step.
	window = 16 << 20
)

var handshake = plugin.HandshakeConfig{MagicCookieKey: "COLLYHEAL_PLUGIN", MagicCookieValue: "change-model"}

// versions returns the protocols that we speak. The host passes no model.
func versions(model change.Model) map[int]plugin.PluginSet {
	return map[int]plugin.PluginSet{protocolVersion: {service: &bridge{model: model}}}
}

// A bridge is both ends of the connection, as go-plugin wants them.
type bridge struct {
	plugin.NetRPCUnsupportedPlugin
	wire.UnimplementedModelServer
	model change.Model
}

func (b *bridge) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return wire.NewModelClient(conn), nil
}

func (b *bridge) GRPCServer(_ *plugin.GRPCBroker, server *grpc.Server) error {
	wire.RegisterModelServer(server, b)
	return nil
}

func (b *bridge) Futures(ctx context.Context, message *wire.Request) (*wire.Response, error) {
	req, err := message.Decode()
	if err != nil {
		return nil, status.Error(codes.InvalidArgument, err.Error())
	}
	resp, err := b.model.Futures(ctx, req)
	if err != nil {
		return nil, status.Error(codes.Unknown, err.Error())
	}
	return wire.EncodeResponse(resp), nil
}
