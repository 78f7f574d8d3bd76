package web

import (
	"regexp"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/players"
)

// Cloud is what Roblox keeps outside any server. Every side of a world shares
// one, and what belongs to a single server (budgets, caches) is kept on its services.
type Cloud struct {
	world    *engine.World
	stores   dataStores
	memory   memoryStores
	topics   map[string]*meter // the messages that each has carried
	httpMock *engine.Callback

	// Servers is nil where there is no game to teleport within, as in a run of specs.
	Servers      Servers
	reservations map[string]reservation // by access code

	accounts     map[int64]*account
	listings     map[Item]*Listing
	filtered     []*regexp.Regexp
	chatMessages int
}

// CloudOf returns a world's cloud.
func CloudOf(w *engine.World) *Cloud {
	cloud := engine.WorldState[Cloud](w)
	cloud.world = w
	return cloud
}

// Trace makes what is stored count towards the memory limit.
func (cloud *Cloud) Trace(m *vm.Marker) {
	cloud.stores.trace(m)
	cloud.memory.trace(m)
	cloud.traceAccounts(m)
	m.Count(len(cloud.reservations) * reservationSize)
	if cloud.httpMock != nil {
		cloud.httpMock.Trace(m)
	}
}

func (cloud *Cloud) millis() int64 { return cloud.world.Date().UnixMilli() }

// users counts the players on all servers.
func (cloud *Cloud) users() int { return cloud.world.ClientCount() }

// playerAnywhere returns the Player of the server that a user is on, or nil.
func playerAnywhere(w *engine.World, userID int64) *engine.Instance {
	for _, side := range w.Sides() {
		if side.Role == engine.Client {
			continue
		}
		if player := players.PlayerOn(side, userID); player != nil {
			return player
		}
	}
	return nil
}

func playerCount(side *engine.Side) int { return len(players.List(side.Service("Players"))) }

var minute = engine.TicksOf(60)

// meter adds up what was used in the last minute.
type meter struct {
	uses  []meterUse
	total int
}

type meterUse struct {
	at     engine.Ticks
	amount int
}

// admit records a use, unless it would take the minute's total past the limit.
func (m *meter) admit(now engine.Ticks, amount, limit int) bool {
	for len(m.uses) > 0 && m.uses[0].at+minute <= now {
		m.total -= m.uses[0].amount
		m.uses = m.uses[1:]
	}
	if m.total+amount > limit {
		return false
	}
	m.uses = append(m.uses, meterUse{now, amount})
	m.total += amount
	return true
}
