package checks

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// A leak is something that a line of the server's code starts for each player, and that outlives
// them. One survivor proves nothing: the first player to join often starts what the whole server
// needs. So it takes survivors of two players who have left, from the same line.

// leftover is a connection, a thread or an instance that a player's visit brought about.
type leftover struct {
	visit *visit
	frame vm.Frame

	connection    *engine.Connection
	callsWhenLeft int

	waiter   engine.Waiter
	waitedAt engine.Ticks

	instance *engine.Instance
}

type leftovers struct {
	list     []*leftover
	byThread map[*vm.Thread]*leftover
	// pruneAt is the length at which those that have ended are dropped.
	pruneAt int
	// handlers has each function that was connected, by where it is defined.
	handlers map[location]vm.Value
}

// track returns nil unless a player of this server set off the running script.
func (c *Checker) track(side *engine.Side) *leftover {
	id := c.runningOrigin().visit
	if id == 0 || side.Role != engine.Server {
		return nil
	}
	state := stateOf(side)
	frame, isScript := callingFrame(c.world.VM.Running())
	if !isScript || state.visits[id] == nil {
		return nil
	}
	if len(state.list) >= state.pruneAt {
		state.prune(c.world)
	}
	l := &leftover{visit: state.visits[id], frame: frame}
	state.list = append(state.list, l)
	return l
}

func (s *leftovers) prune(w *engine.World) {
	s.list = slices.DeleteFunc(s.list, func(l *leftover) bool {
		hasEnded := !l.isAlive(w)
		if hasEnded {
			delete(s.byThread, l.waiter.Thread())
		}
		return hasEnded
	})
	s.pruneAt = 2*len(s.list) + 64
}

func (c *Checker) connected(connection *engine.Connection) {
	owner, _ := connection.Event()
	if l := c.track(owner.Side()); l != nil {
		l.connection = connection
	}
	if frame := vm.Describe(connection.Handler()); frame.Script != nil && owner.Side().Role == engine.Server {
		engine.Put(&stateOf(owner.Side()).handlers, locationAt(frame), connection.Handler())
	}
}

func (c *Checker) waits(waiter engine.Waiter) {
	side := engine.ContextOf(waiter.Thread()).Side
	if side.Role != engine.Server {
		return
	}
	state := stateOf(side)
	l := state.byThread[waiter.Thread()]
	if l == nil {
		l = c.track(side)
		if l == nil {
			return
		}
		engine.Put(&state.byThread, waiter.Thread(), l)
	} else if frame, isScript := callingFrame(c.world.VM.Running()); isScript {
		l.frame = frame
	}
	l.waiter = waiter
	l.waitedAt = c.world.Now()
}

// noteAdded tracks what a join puts into the game. What a player builds later may be meant to stay.
func (c *Checker) noteAdded(change engine.Change) {
	if change.Kind == engine.ParentChange && c.runningOrigin().byJoin && change.Old == (*engine.Instance)(nil) {
		if l := c.track(change.Instance.Side()); l != nil {
			l.instance = change.Instance
		}
	}
}

func (l *leftover) isAlive(w *engine.World) bool {
	switch {
	case l.connection != nil:
		return l.connection.IsLive()
	case l.instance != nil:
		return !l.instance.Destroyed()
	}
	return w.Awaits(l.waiter)
}

// survivors groups what is left of the players who have gone, by line. Each group is of two players or more.
func (s *serverState) survivors(w *engine.World) (groups [][]*leftover) {
	if len(s.departed) < 2 {
		return nil
	}
	pending := map[*vm.Thread]bool{}
	for _, thread := range w.Pending() {
		pending[thread] = true
	}
	indexes := map[location]int{}
	for _, l := range s.list {
		if !l.visit.hasLeft || !l.isAlive(w) || !pending[l.waiter.Thread()] && !l.isInGame() {
			continue
		}
		at := locationAt(l.frame)
		if _, found := indexes[at]; !found {
			indexes[at] = len(groups)
			groups = append(groups, nil)
		}
		groups[indexes[at]] = append(groups[indexes[at]], l)
	}
	return slices.DeleteFunc(groups, func(group []*leftover) bool { return countVisits(group) < 2 })
}

// isInGame is false for a connection to something of the player's own, whose events have stopped with it.
func (l *leftover) isInGame() bool {
	if l.connection != nil {
		owner, _ := l.connection.Event()
		return owner.InGame()
	}
	return l.instance != nil && l.instance.InGame()
}

func countVisits(group []*leftover) int {
	visits := map[*visit]bool{}
	for _, l := range group {
		visits[l.visit] = true
	}
	return len(visits)
}

// mayLeak reports whether anything would be a leak if it never ended.
func (c *Checker) mayLeak() bool {
	return slices.ContainsFunc(servers(c.world), func(server *engine.Side) bool { return len(stateOf(server).survivors(c.world)) > 0 })
}

func (c *Checker) reportLeaks(server *engine.Side) {
	for _, group := range stateOf(server).survivors(c.world) {
		first, count := group[0], countVisits(group)
		stack := []vm.Frame{first.frame}
		kind, severity := Growth, Warning
		isRunning := slices.ContainsFunc(group, func(l *leftover) bool { return l.keepsRunning(c.world) })
		if isRunning && slices.ContainsFunc(group, (*leftover).usesItsPlayer) {
			kind, severity = Leak, Error
		}
		switch {
		case first.instance != nil:
			c.addAt(kind, severity, server, stack, "This adds a %s to %s for each player, and those of %d players who have left are still there. "+
				"Destroy it in PlayerRemoving.", first.instance.ClassName(), first.instance.Parent().FullName(), count)
		case first.connection != nil:
			owner, event := first.connection.Event()
			c.addAt(kind, severity, server, stack, "This connects to %s.%s for each player, and the handlers of %d players who have left are still connected. "+
				"Disconnect it in PlayerRemoving.", owner.FullName(), event, count)
		case isRunning:
			c.addAt(kind, severity, server, stack, "This loop runs for each player, and those of %d players who have left were still running ten minutes later. "+
				"End it when the player leaves, as with `while player.Parent do`.", count)
		}
	}
}

// keepsRunning tells a loop from one long wait, and a handler that is called from one that is not.
func (l *leftover) keepsRunning(w *engine.World) bool {
	if l.connection != nil {
		return l.connection.Calls() > l.callsWhenLeft
	}
	return l.instance == nil && w.Now()-l.waitedAt < engine.TicksOf(finalSeconds/2+1)
}

// usesItsPlayer reports whether the code has a variable for the player, or for something of theirs.
func (l *leftover) usesItsPlayer() bool {
	var variables []vm.Variable
	addUpvalues := func(function vm.Value) {
		if closure := function.AsClosure(); closure != nil {
			variables = append(variables, closure.Upvalues()...)
		}
	}
	if l.connection != nil {
		addUpvalues(l.connection.Handler())
	} else if thread := l.waiter.Thread(); thread != nil {
		addUpvalues(l.frame.Function) // a thread that task.delay has not started has no frames
		for _, frame := range thread.Stack() {
			variables = append(variables, frame.Locals()...)
			addUpvalues(frame.Function)
		}
	}
	player := l.visit.player
	return slices.ContainsFunc(variables, func(v vm.Variable) bool {
		if i := engine.InstanceOf(v.Value); i != nil {
			return i == player || i.IsDescendantOf(player) || !i.InGame() && rootOf(i).Name() == player.Name()
		}
		return vm.RawEqual(v.Value, vm.Number(float64(l.visit.UserID)))
	})
}

func rootOf(i *engine.Instance) *engine.Instance {
	for i.Parent() != nil {
		i = i.Parent()
	}
	return i
}

// noteLeft marks where the connections of a player who is leaving stand.
func (s *leftovers) noteLeft(v *visit) {
	for _, l := range s.list {
		if l.visit == v && l.connection != nil {
			l.callsWhenLeft = l.connection.Calls()
		}
	}
}
