package worldapi

import (
	"maps"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// natives returns what World.luau builds the world from. Those with a capital are the world's own calls.
func (r *runner) natives() vm.Value {
	calls := map[string]func(call) vm.Result{
		"Boot":               do(boot),
		"RunScript":          do(runScript),
		"AddPlayer":          addPlayer,
		"RemovePlayer":       do(func(c call) { c.game.RemovePlayer(c.who(c.Arg(1))); c.world.Drain() }),
		"Client":             func(c call) vm.Result { return c.Return(c.view(c.who(c.Arg(1)))) },
		"SetPosition":        do(setPosition),
		"Step":               step,
		"SkipTime":           do(func(c call) { c.world.Skip(engine.TicksOf(c.seconds(c.Arg(1)))) }),
		"Log":                do(say),
		"Fmt":                func(c call) vm.Result { return c.Return(c.world.VM.NewString(format(c.Thread, c.Arg(1)))) },
		"RemoteCountsSorted": remoteCounts,
		"ReceivedBy":         receivedBy,
		"SetStudio":          do(setStudio),
		"SetNetworkLatency":  do(func(c call) { c.game.SetLatency(c.seconds(c.Arg(1))) }),
		"ErrorCount":         func(c call) vm.Result { return c.Return(vm.Number(float64(c.console.Errors))) },
		"ExpectError":        expect(AnError),
		"ExpectWarning":      expect(AWarning),
		"ExpectNote":         expect(ANote),
		"Stub":               do(stub),
		"extensions":         loadExtensions,
		"find":               find,
		"bot":                bot,
		"compile":            compile,
		"now":                func(c call) vm.Result { return c.Return(vm.Number(c.world.Now().Seconds())) },
	}
	maps.Copy(calls, serviceCalls)
	maps.Copy(calls, purchaseCalls)
	maps.Copy(calls, baselineCalls)
	maps.Copy(calls, extensionCalls)

	table := r.world.VM.NewTable(0, len(calls))
	for _, name := range slices.Sorted(maps.Keys(calls)) {
		table.SetField(name, r.world.VM.NewFunction(name, func(t *vm.Thread) vm.Result { return calls[name](call{t, r, "world:" + name}) }))
	}
	return table.Value()
}

func do(action func(call)) func(call) vm.Result {
	return func(c call) vm.Result {
		action(c)
		return c.Return()
	}
}

// expect refuses an empty text, which every line would contain.
func expect(of Expected) func(call) vm.Result {
	return do(func(c call) {
		what := "a part of the " + string(of)
		text := c.text(c.Arg(1), what)
		c.need(strings.TrimSpace(text) != "", what+" that is not empty", c.Arg(1))
		if !slices.ContainsFunc(c.Expected, func(e Expectation) bool { return e.Of == of && e.Text == text }) {
			c.Expected = append(c.Expected, Expectation{of, text, engine.Frames(c.Stack())})
		}
	})
}

// find takes a server or a client, the name of the call, a path and a class.
func find(c call) vm.Result {
	c.name = c.CheckString(2)
	return c.Return(c.find(c.side(c.Arg(1)), c.text(c.Arg(3), "a path"), c.CheckString(4)).Value())
}

func boot(c call) {
	if c.game.Closed() {
		c.refuse("the first server has closed. Start another with world:StartServer()")
	}
	c.game.Boot()
	c.world.Drain()
}

// runScript takes a script of any server or client, or a path on the first server.
func runScript(c call) {
	script := engine.InstanceOf(c.Arg(1))
	if script == nil || !script.IsA("BaseScript") {
		script = c.find(c.game.Server, c.text(c.Arg(1), "a script's path"), "BaseScript")
	}
	c.numbered(vm.Int(script.Side().ServerNumber)).RunScript(script)
}

func addPlayer(c call) vm.Result {
	who := sim.Identity{Name: c.text(c.Arg(1), "a name")}
	more := slices.Sorted(maps.Keys(playerOptions))
	options := c.options(c.Arg(2), append([]string{"UserId", "DisplayName", "Server"}, more...)...)
	if id, given := options["UserId"]; given {
		who.UserID = c.whole(id, "the UserId")
	}
	if name, given := options["DisplayName"]; given {
		who.DisplayName = c.text(name, "the DisplayName")
	}
	for _, name := range more {
		if v, given := options[name]; given {
			playerOptions[name](c, v, &who)
		}
	}
	join := c.experience.AddPlayer
	if server, given := options["Server"]; given {
		join = c.server(server).AddPlayer
	}
	client, err := join(who)
	c.check(err)
	view := c.view(client)
	c.world.Drain()
	return c.Return(client.Player.Value(), view)
}

func setPosition(c call) {
	at, ok := c.Arg(2).AsVector()
	c.need(ok, "a Vector3", c.Arg(2))
	c.game.SetPosition(c.who(c.Arg(1)), value.Vector3{X: at[0], Y: at[1], Z: at[2]})
	c.world.Drain()
}

// bot takes a view and the name of the call, and returns the client's copy of the bot's module.
func bot(c call) vm.Result {
	c.name = c.CheckString(2)
	return c.Return(sim.RuntimeModule(c.who(c.Arg(1)).Side, c.Runtime, "rbxls", "Bot").Value())
}

// compile takes a server or a client and code, and returns a module of that side's which gives the code as a function.
func compile(c call) vm.Result {
	c.name = "Eval"
	side, parameters := c.side(c.Arg(1)), "..."
	if side.Role == engine.Client {
		c.who(c.Arg(1)) // refuses one that has left
		parameters = "player, ..."
	}
	code := c.text(c.Arg(2), "code")
	if _, err := c.code.Load("return "+code, c.name); err == nil {
		code = "return " + code
	} else {
		_, err = c.code.Load(code, "code")
		c.check(err)
	}
	source := "return function(" + parameters + ") " + code + "\nend"
	return c.Return(side.Build(&tree.Instance{Name: c.name, Class: "ModuleScript", Properties: map[string]any{"Source": source}}).Value())
}

func step(c call) vm.Result {
	dt := engine.Frame
	if !c.Arg(2).IsNil() {
		dt = engine.TicksOf(c.seconds(c.Arg(2)))
		c.need(dt > 0, "a frame length above zero", c.Arg(2))
	}
	length := dt
	if !c.Arg(1).IsNil() {
		length = engine.TicksOf(c.seconds(c.Arg(1)))
	}
	return c.wait(c.Thread, pause{until: c.world.Now() + length, dt: dt})
}

func say(c call) {
	var texts []string
	for _, v := range slices.Clone(c.ArgsFrom(1)) {
		texts = append(texts, plain(c.Thread, v))
	}
	message, stack := strings.Join(texts, " "), c.Stack()
	engine.Emit(c.game.Server, engine.Logged{Level: engine.LevelPrint, Kind: engine.KindAdvice, Message: message, Stack: stack})
	c.Say(c.game.Server.Line(engine.LevelPrint, message, stack))
}

func setStudio(c call) {
	c.need(c.Arg(1).Kind() == vm.KindBoolean, "true or false", c.Arg(1))
	c.game.SetStudio(c.Arg(1).Truthy())
}

func stub(c call) {
	c.check(c.world.Stub(c.text(c.Arg(1), `a name such as "Class.Method"`), c.function(c.Arg(2)).Function))
}
