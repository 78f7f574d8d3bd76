package worldapi

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/checks"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/explore"
	"github.com/rbxls/rbxls/internal/sim/hints"
	"github.com/rbxls/rbxls/internal/sim/member"
)

//go:embed Explore.luau
var exploreSource string

func init() {
	register(extension{source: exploreSource, calls: map[string]func(call) vm.Result{
		"SetSeed":        do(setSeed),
		"DeferSignals":   do(deferSignals),
		"beginExploring": do(beginExploring),
		"nextStep":       nextStep,
		"findPath":       findPath,
		"serverPlayer":   func(c call) vm.Result { return c.Return(c.who(c.Arg(1)).Player.Value()) },
		"tamper":         do(tamper),
	}})
}

func setSeed(c call) {
	c.refuseOnceStarted()
	c.world.SetSeed(c.whole(c.Arg(1), "the seed"))
}

func deferSignals(c call) {
	c.refuseOnceStarted()
	c.world.DeferSignals()
}

func (c call) refuseOnceStarted() {
	if c.experience.ScriptRan() {
		c.refuse("the game's scripts have started. Call it before world:Boot()")
	}
}

func beginExploring(c call) {
	c.name = "world:Explore"
	options := c.options(c.Arg(1), "Players", "Seconds")
	players, seconds := 0, 0.0
	if given, isSet := options["Players"]; isSet {
		players = int(c.whole(given, "Players"))
		c.need(players >= 1 && players <= explore.MaxPlayers, fmt.Sprintf("from 1 to %d Players", explore.MaxPlayers), given)
	}
	if given, isSet := options["Seconds"]; isSet {
		seconds = c.seconds(given)
		c.need(seconds > 0, "Seconds above zero", given)
	}
	explorer := explore.Of(c.world)
	if explorer == nil {
		explorer = explore.Attach(c.world, explore.Plan{Seed: uint64(c.world.Options.Seed), Hints: hints.Read(c.Script.Place)})
	}
	explorer.Begin(players, seconds)
}

// nextStep returns a function of the world that plays the step, or nothing at the end.
func nextStep(c call) vm.Result {
	step, ok := explore.Of(c.world).Next(c.Arg(1).Truthy())
	if !ok {
		return c.Return(vm.Nil)
	}
	lines := slices.Concat([]string{"local world = ..."}, explore.Declarations(step), []string{step.Code()})
	play, err := c.code.Load(strings.Join(lines, "\n"), WorldChunk)
	c.check(err)
	return c.Return(play)
}

// findPath takes a client, what to look under, and a path as explore.PathOf writes it.
func findPath(c call) vm.Result {
	client := c.who(c.Arg(1))
	root := client.Side.Game
	switch under, _ := c.Arg(2).AsString(); under {
	case "Workspace":
		root = client.Side.Service(under)
	case "PlayerGui":
		root = client.LocalPlayer().Find(false, member.OfClass(under))
	}
	if root == nil {
		return c.Return(vm.Nil)
	}
	return c.Return(explore.Find(root, c.text(c.Arg(3), "a path")).Value())
}

// tamper calls a function on a client's own thread, and marks all that follows from it as tampering.
func tamper(c call) {
	side, args := c.who(c.Arg(1)).Side, slices.Clone(c.ArgsFrom(2))
	c.world.CausedBy(engine.Emit(side, checks.Tampered{}), func() { side.NewContext(nil).Spawn(args[0], args[1:]...) })
}
