package network

import (
	"maps"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// RemoteCount is how often scripts on any side have fired or invoked the remotes of one full name.
type RemoteCount struct {
	Remote string
	Count  int
}

// CountRemote notes one call of a remote, however many clients it is for.
func (s *Server) CountRemote(remote *engine.Instance) { s.remoteCounts[remote.FullName()]++ }

// RemoteCounts returns the counts, sorted by name.
func (s *Server) RemoteCounts() []RemoteCount {
	var counts []RemoteCount
	for _, name := range slices.Sorted(maps.Keys(s.remoteCounts)) {
		counts = append(counts, RemoteCount{name, s.remoteCounts[name]})
	}
	return counts
}

// Reception is one firing or invocation of a remote that reached a client.
type Reception struct {
	Remote string // its full name
	Time   float64
	Args   []vm.Value
}

// Keep adds to what Received returns. No script may have args.
func (c *Client) Keep(remote *engine.Instance, args []vm.Value) {
	c.received = append(c.received, Reception{remote.FullName(), c.Side.World.Now().Seconds(), args})
}

// Received returns what reached the client while the server's KeepsReceived was set, in order.
func (c *Client) Received() []Reception { return c.received }

// Note tells of something that a remote or a store lost, at the call that sent it.
func Note(side *engine.Side, message string, stack []vm.Frame) {
	if s := ServerOf(side); s != nil && s.OnNote != nil {
		line := side.Line(engine.LevelWarn, message, stack)
		line.Kind = engine.KindNote
		s.OnNote(line)
	} else {
		side.Advise(message, stack)
	}
}
