package simstudio

import (
	"fmt"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/core"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/players"
	"github.com/rbxls/rbxls/internal/sim/streaming"
)

const (
	maxTestPlayers = 8
	// characterDelay is how long after its model a character's parts reach a client.
	characterDelay = 20 * engine.Frame
	// closeSeconds is how long a server waits for the callbacks of BindToClose.
	closeSeconds = 30
)

// Quirks are ways in which a real Studio has behaved in a playtest, or might.
// Where reports differ on the timing of the plugin, the logs and the parts, the zero value is the worse case.
type Quirks struct {
	// NoLoadModule is a Studio without FFlagEnableLoadModule.
	NoLoadModule bool
	// NoPluginConnections keeps the plugin's copies from meeting.
	NoPluginConnections bool
	// PluginFirst loads the server's copy of the plugin before the game's scripts start, and not after their first yield.
	PluginFirst bool
	// SeparateLogs keeps the logs of edit and of a solo test's server and client from repeating each other.
	SeparateLogs bool
	// NoStreaming sends clients each part at once.
	NoStreaming bool
	// IgnoreEndTest makes EndTest return and do nothing.
	IgnoreEndTest bool
	CaptureQuirks
	EditorQuirks
}

// Lenient is a Studio that has the easier case in each of those.
var Lenient = Quirks{PluginFirst: true, SeparateLogs: true, NoStreaming: true, EditorQuirks: EditorQuirks{UndoRecordsEditor: true}}

// playtest is a copy of the place that is being played. It begins and ends between frames.
type playtest struct {
	players.StudioTest
	players     int
	multiplayer bool
	// starter is the thread that waits for the end. It is nil when the user pressed Play.
	starter *engine.Waiter

	game     *sim.Game // nil until it has begun
	sides    []*engine.Side
	joined   int
	stopped  bool          // by the user
	closing  *core.Closing // nil until the end has begun
	closesAt engine.Ticks
}

func definePlaytests(c *engine.Catalog) {
	c.Override("StudioTestService", engine.Model{Members: engine.Members{
		"ExecutePlayModeAsync": {Call: func(c engine.Call) vm.Result { return execute(c, 1, &playtest{players: 1}) }},
		"ExecuteRunModeAsync":  {Call: func(c engine.Call) vm.Result { return execute(c, 1, &playtest{}) }},
		"ExecuteMultiplayerTestAsync": {Call: func(c engine.Call) vm.Result {
			return execute(c, 2, &playtest{players: playerCount(c), multiplayer: true})
		}},
		"AddPlayers": member.Action(addPlayers),
	}})
	c.OnSide(shareLog)
}

func playerCount(c engine.Call) int {
	count := c.Number(1)
	if !(count >= 1 && count <= maxTestPlayers) {
		c.World.Fail("numPlayers must be between 1 and %d", maxTestPlayers)
	}
	return int(count)
}

func execute(c engine.Call, argsAt int, test *playtest) vm.Result {
	s := studioOf(c.Self)
	switch {
	case c.Self.Side() != s.edit:
		c.World.Fail("A test can only be started from the edit DataModel")
	case c.Arg(argsAt).IsNil():
		c.World.Fail("Argument %d missing or nil", argsAt)
	case s.test != nil:
		c.World.Fail("Previous call to start play session has not been completed")
	}
	test.Args = core.EncodeJSON(c.World, c.Arg(argsAt))
	waiter, result := c.World.Park(c.Thread)
	test.starter = &waiter
	s.parked[waiter] = true
	s.test = test
	return result
}

func addPlayers(c engine.Call) {
	test := studioOf(c.Self).test
	if c.Self.Side().Role != engine.Server || !test.multiplayer {
		c.World.Fail("AddPlayers can only be called from the server DataModel of a multiplayer test")
	}
	test.players += playerCount(c)
}

// stepPlaytest takes the playtest one step on, after a frame.
func (s *Studio) stepPlaytest() {
	s.logs.deliver(s.world.Frames())
	switch test := s.test; {
	case test == nil:
	case test.game == nil:
		s.begin(test)
	case test.closing != nil && (len(test.closing.Unfinished()) == 0 || s.world.Now() >= test.closesAt):
		// What was logged in the last frame arrives in this one.
		test.closesAt = min(test.closesAt, s.world.Now()+2*engine.Frame)
		if s.world.Now() >= test.closesAt {
			s.end(test)
		}
	case test.closing != nil:
	case test.Ended && !s.options.IgnoreEndTest || test.stopped:
		test.closing = core.BeginClosing(test.game.Server)
		test.closesAt = s.world.Now() + engine.TicksOf(closeSeconds)
		for _, client := range test.game.Clients() {
			test.game.RemovePlayer(client)
		}
	case test.joined < test.players:
		s.join(test)
	}
}

func (s *Studio) begin(test *playtest) {
	test.RunMode = test.players == 0
	test.game = sim.NewGame(s.world, engine.Save(s.edit.Game)[0])
	server := test.game.Server
	server.Place = s.edit.Place
	players.BeginStudioTest(server, &test.StudioTest)
	if s.options.NoStreaming {
		streaming.TurnOff(server)
	} else {
		streaming.DelayCharacters(server, characterDelay)
	}
	if s.options.PluginFirst {
		s.host(test, server)
		test.game.Boot()
	} else {
		test.game.Boot()
		s.host(test, server)
	}
}

func (s *Studio) join(test *playtest) {
	test.joined++
	if client, err := test.game.AddPlayer(sim.Identity{Name: fmt.Sprintf("Player%d", test.joined)}); err == nil {
		s.host(test, client.Side)
	}
}

// host starts a copy of the plugin in one of a test's DataModels.
func (s *Studio) host(test *playtest, side *engine.Side) {
	test.sides = append(test.sides, side)
	if !s.options.NoPluginConnections {
		connectPlugins(s.edit, side)
	}
	s.loadPlugin(side)
}

// end gives the plugin's copies no warning beyond BindToClose. A stream that one has left open stays counted.
func (s *Studio) end(test *playtest) {
	for _, side := range test.sides {
		side.Close()
		s.processOf(side).end()
	}
	disconnectPlugins(s.edit)
	s.logs.endTest(s.world.Frames())
	s.test = nil
	if test.starter == nil {
		return
	}
	delete(s.parked, *test.starter)
	result := vm.Nil
	if test.Result != "" && !s.options.IgnoreEndTest {
		_ = s.edit.NewContext(nil).Protect(func(*vm.Thread) { result = core.DecodeJSON(s.world, test.Result) }) // else it stays nil
	}
	s.world.Wake(*test.starter, result)
}

// PressPlay starts a test by hand: Run with no players, Play with one, and else a multiplayer test.
func (s *Studio) PressPlay(players int) error {
	return s.do(func() {
		if s.test != nil {
			s.world.Fail("a test is already running")
		}
		s.test = &playtest{players: players, multiplayer: players > 1}
	})
}

// PressStop ends any test by hand. It returns before the test has closed.
func (s *Studio) PressStop() error {
	return s.do(func() {
		if s.test != nil {
			s.test.stopped = true
		}
	})
}

// DataModels counts the edit DataModel, and those of a test.
func (s *Studio) DataModels() (count int, err error) {
	err = s.do(func() { count = len(s.world.Sides()) })
	return count, err
}
