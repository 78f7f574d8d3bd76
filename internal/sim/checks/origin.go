package checks

import (
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/web"
)

// origin is what set off a record, and so all the code that runs because of it.
type origin struct {
	// visit is that of the player who joined, or whose client sent something.
	visit visitID
	// byJoin is set when it was the join itself, and byLeave when it was any player's leave.
	byJoin, byLeave bool
	tampered        bool
	delivery        *delivery
	// failedRead is the latest GetAsync on the way here that failed.
	failedRead *read
	// goodRead is the last read that worked, on the way to this record.
	goodRead *read
	// savingSince is the leave, or the first try that failed, of a save. Its data is from then, even if the player has rejoined.
	savingSince engine.RecordID
}

// visitID counts a world's joins from 1.
type visitID int

// visit is one player's stay on one server.
type visit struct {
	engine.User
	id      visitID
	player  *engine.Instance
	hasLeft bool
}

// serverState is what the checks keep for a server. It is freed with that server.
type serverState struct {
	visits map[visitID]*visit
	// byName has the latest visit of each player.
	byName   map[string]*visit
	departed []*visit
	reads    map[storeKey]*keyReads
	leftovers
}

func stateOf(side *engine.Side) *serverState { return engine.SideState[serverState](side.Server) }

func servers(w *engine.World) (running []*engine.Side) {
	for _, side := range w.Sides() {
		if side.Role == engine.Server && side.Live {
			running = append(running, side)
		}
	}
	return running
}

// visitOf returns that of a client's player, or zero for a server.
func visitOf(side *engine.Side) visitID {
	if v := stateOf(side).byName[side.Player]; v != nil && side.Role == engine.Client {
		return v.id
	}
	return 0
}

func (c *Checker) originOf(id engine.RecordID) origin {
	if id < c.firstRecord || len(c.origins) == 0 {
		return origin{}
	}
	return c.origins[id-c.firstRecord]
}

// runningOrigin returns that of the code that is running.
func (c *Checker) runningOrigin() origin { return c.originOf(c.world.Cause()) }

// noteOrigin must be given every record, in order.
func (c *Checker) noteOrigin(r engine.Record) origin {
	from := c.originOf(r.Cause)
	switch event := r.Event.(type) {
	case engine.PlayerJoined:
		from = origin{visit: c.joined(r, event.User), byJoin: true}
	case engine.PlayerLeft:
		from = origin{byLeave: true, savingSince: r.ID, tampered: from.tampered}
	case Tampered:
		from = origin{visit: visitOf(r.Side), tampered: true}
	case engine.RemoteSent:
		if r.Side.Role == engine.Client {
			from = origin{visit: visitOf(r.Side), tampered: from.tampered}
		}
	case web.ReceiptDelivered:
		from = origin{delivery: c.delivered(event)}
	}
	if len(c.origins) == 0 {
		c.firstRecord = r.ID
	}
	c.origins = append(c.origins, from)
	return from
}

func (c *Checker) joined(r engine.Record, user engine.User) visitID {
	c.visits++
	state, v := stateOf(r.Side), &visit{id: c.visits, User: user}
	engine.Put(&state.visits, v.id, v)
	engine.Put(&state.byName, user.Name, v)
	state.forgetReadsOf(user, r.ID)
	return v.id
}

// notePlayer gives a visit its Player, which is made after the record of the join.
func (c *Checker) notePlayer(change engine.Change) {
	if i := change.Instance; change.Kind == engine.ParentChange && i.ClassName() == "Player" {
		if v := stateOf(i.Side()).byName[i.Name()]; v != nil && v.player == nil {
			v.player = i
		}
	}
}

func (s *serverState) left(name string) {
	if v := s.byName[name]; v != nil && v.player != nil && !v.hasLeft {
		v.hasLeft = true
		s.noteLeft(v)
		s.departed = append(s.departed, v)
	}
}
