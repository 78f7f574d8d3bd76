package players

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/core"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
)

// maxAddedPlayers is the most that Studio adds to a test.
const maxAddedPlayers = 8

func defineStudioTestService(c *engine.Catalog) {
	c.Define("RunService", engine.Model{Members: engine.Members{"IsRunMode": member.Query(isRunMode)}})
	c.Define("StudioTestService", engine.Model{Members: engine.Members{
		"GetTestArgs":  member.Limited(member.Query(testArgs), "holds only what JSON can"),
		"EndTest":      member.Action(endTest),
		"AddPlayers":   member.Action(addTestPlayers),
		"CanLeaveTest": member.Query(func(c engine.Call) any { return canLeaveTest(c.Self.Side()) }),
		"LeaveTest":    member.Action(leaveTest),
	}})
}

// StudioTest is the playtest that a server belongs to.
type StudioTest struct {
	RunMode bool
	// Args and Result are the JSON of what GetTestArgs returns and of what EndTest was given. Empty is nil.
	Args, Result string
	// Ended tells the host to stop the test.
	Ended      bool
	AddPlayers func(count int) error
}

type testMember struct{ test *StudioTest }

// BeginStudioTest makes a server, and its clients, part of a playtest.
func BeginStudioTest(server *engine.Side, test *StudioTest) {
	engine.StateOf[testMember](server.Game).test = test
}

// studioTestOf is nil outside a playtest.
func studioTestOf(side *engine.Side) *StudioTest {
	if server := network.ServerSide(side); server != nil {
		return engine.StateOf[testMember](server.Game).test
	}
	return nil
}

func isRunMode(c engine.Call) any {
	test := studioTestOf(c.Self.Side())
	return test != nil && test.RunMode
}

func testArgs(c engine.Call) any {
	if test := studioTestOf(c.Self.Side()); test != nil && test.Args != "" {
		return core.DecodeJSON(c.World, test.Args)
	}
	return vm.Nil
}

func servedTest(c engine.Call, method string) *StudioTest {
	test := studioTestOf(c.Self.Side())
	if test == nil || c.Self.Side().Role != engine.Server {
		c.World.Fail("%s: can only be called from the server DataModel of a running Studio play session", method)
	}
	return test
}

func endTest(c engine.Call) {
	if test := servedTest(c, "EndTest"); !test.Ended {
		if !c.Arg(1).IsNil() {
			test.Result = core.EncodeJSON(c.World, c.Arg(1))
		}
		test.Ended = true
	}
}

func addTestPlayers(c engine.Call) {
	test, count, side := servedTest(c, "AddPlayers"), c.Number(1), c.Self.Side()
	if test.RunMode || !(count >= 1 && count <= maxAddedPlayers) {
		c.World.Fail("AddPlayers: only a test with players takes more, from 1 to %d at a time", maxAddedPlayers)
	}
	c.World.After(0, func() {
		if err := test.AddPlayers(int(count)); err != nil {
			side.Advise("AddPlayers: "+err.Error(), nil)
		}
	})
}

func canLeaveTest(side *engine.Side) bool {
	return side.Role == engine.Client && studioTestOf(side) != nil
}

func leaveTest(c engine.Call) {
	if !canLeaveTest(c.Self.Side()) {
		c.World.Fail("LeaveTest: can only be called from a client of a running Studio test")
	}
	leaveSoon(network.ClientAt(c.Self.Side()))
}
