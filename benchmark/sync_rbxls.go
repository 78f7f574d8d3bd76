package main

import (
	"context"
	"strconv"

	"github.com/rbxls/rbxls/internal/home"
	"github.com/rbxls/rbxls/internal/sim/simstudio"
	"github.com/rbxls/rbxls/internal/studio/headless"
	"github.com/rbxls/rbxls/plugin"
)

// rbxlsServer has a user's folder and a port of its own, so that no real Studio takes part.
// Its client is the real plugin, in a headless Studio.
func rbxlsServer(g game) (server, error) {
	port, err := freePort()
	if err != nil {
		return server{}, err
	}
	user := g.dir + "-home-" + strconv.Itoa(port)
	settings, err := home.SetBridgePort(user, port)
	return server{
		args: []string{"serve", g.dir, "--yes"}, env: []string{"RBXLS_HOME=" + user},
		ready: "Serving", synced: "In sync",
		connect: func(ctx context.Context, receive func(string)) error {
			studio := simstudio.Open(simstudio.Options{
				Plugin:  plugin.Studio(plugin.StudioConfig{Port: port, Secret: settings.Secret, Headless: true}),
				Network: tappedNetwork{headless.NewLoopback(port), receive}, ScriptTimeout: serveLimit,
			})
			context.AfterFunc(ctx, studio.Close)
			return nil
		},
	}, err
}

type tappedNetwork struct {
	simstudio.Network
	receive func(string)
}

func (n tappedNetwork) Dial(ctx context.Context, url string) (simstudio.Socket, error) {
	socket, err := n.Network.Dial(ctx, url)
	return tappedSocket{socket, n.receive}, err
}

type tappedSocket struct {
	simstudio.Socket
	receive func(string)
}

func (s tappedSocket) Read(ctx context.Context) (string, error) {
	message, err := s.Socket.Read(ctx)
	s.receive(message)
	return message, err
}
