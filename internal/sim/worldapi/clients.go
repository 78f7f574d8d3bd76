package worldapi

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/device"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

func init() {
	register(extension{
		calls:         map[string]func(call) vm.Result{"SetNetwork": do(setNetwork), "locator": locator},
		playerOptions: map[string]func(call, vm.Value, *sim.Identity){"Device": readDevice, "Viewport": readViewport},
	})
}

// locator takes a view, and returns its server's copy of the module that finds a far object, and its Player there.
func locator(c call) vm.Result {
	client := c.who(c.Arg(1))
	return c.Return(sim.RuntimeModule(client.Server.Side, c.Runtime, "rbxls", "Bot", "Locate").Value(), client.Player.Value())
}

func readDevice(c call, v vm.Value, who *sim.Identity) {
	kind, err := device.ParseKind(c.text(v, "the Device"))
	c.check(err)
	who.Device.Kind = kind
}

func readViewport(c call, v vm.Value, who *sim.Identity) {
	given, _ := c.world.Types.FromLuau(v)
	size, ok := given.(value.Vector2)
	c.need(ok, "the Viewport as a Vector2", v)
	c.check(device.CheckViewport(size))
	who.Device.Viewport = size
}

// maxDelaySeconds catches milliseconds given by mistake. A live player would be disconnected sooner.
const maxDelaySeconds = 10

func setNetwork(c call) {
	c.need(!c.Arg(1).IsNil(), "a table such as { Latency = 0.1 }", c.Arg(1))
	options := c.options(c.Arg(1), "Latency", "Jitter", "Loss")
	number := func(name, wanted string, most float64) float64 {
		v, given := options[name]
		if !given {
			return 0
		}
		n, isNumber := v.AsNumber()
		c.need(isNumber && n >= 0 && n <= most, "the "+name+" as "+wanted, v)
		return n
	}
	const seconds = "seconds, from 0 to 10"
	link := engine.Link{
		Latency: engine.TicksOf(number("Latency", seconds, maxDelaySeconds)),
		Jitter:  engine.TicksOf(number("Jitter", seconds, maxDelaySeconds)),
		Loss:    number("Loss", "a share, from 0 to 1", 1),
	}
	links := &c.world.Conditions.Links
	if c.Arg(2).IsNil() {
		*links = engine.Links{Link: link}
	} else {
		engine.Put(&links.PlayerLinks, c.who(c.Arg(2)).Side.Player, link)
	}
}
