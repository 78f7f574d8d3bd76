// Package headless runs the real plugin in the simulator's Studio, and connects
// it to the user's hub over real sockets.
package headless

import (
	"github.com/rbxls/rbxls/internal/home"
	"github.com/rbxls/rbxls/internal/sim/simstudio"
	"github.com/rbxls/rbxls/plugin"
)

// Studio is a running headless Studio, with its network.
type Studio struct {
	*simstudio.Studio
	*Loopback
}

// Open starts a Studio. Unless the options name a plugin, it has the one that
// `rbxls plugin install` would write for these settings.
func Open(settings home.Bridge, options simstudio.Options) Studio {
	if options.Plugin == nil {
		options.Plugin = plugin.Studio(plugin.StudioConfig{Port: settings.Port, Secret: settings.Secret, Headless: true})
	}
	network := NewLoopback(settings.Port)
	options.Network = network
	return Studio{simstudio.Open(options), network}
}

// Close ends the Studio at once, as a crash does.
func (s Studio) Close() {
	s.Disconnect()
	s.Studio.Close()
}
