package web

import (
	"cmp"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// rate is a number of requests a minute.
type rate struct{ base, perPlayer int }

func (r rate) with(players int) int { return r.base + r.perPlayer*players }

var storeRates = map[string]struct{ server, experience rate }{
	"StandardRead":          {rate{60, 40}, rate{300, 40}},
	"StandardWrite":         {rate{60, 40}, rate{300, 20}},
	"StandardList":          {rate{5, 2}, rate{300, 2}},
	"StandardRemove":        {rate{60, 40}, rate{300, 40}},
	"StandardRemoveVersion": {rate{5, 2}, rate{300, 40}},
	"OrderedRead":           {rate{60, 40}, rate{300, 40}},
	"OrderedWrite":          {rate{30, 5}, rate{300, 20}},
	"OrderedList":           {rate{5, 2}, rate{300, 2}},
	"OrderedRemove":         {rate{30, 5}, rate{300, 40}},
}

// olderRequestTypes maps the first items of Enum.DataStoreRequestType to the budgets that took over.
var olderRequestTypes = map[string]string{
	"GetAsync": "StandardRead", "SetIncrementAsync": "StandardWrite", "GetSortedAsync": "OrderedList",
	"SetIncrementSortedAsync": "OrderedWrite", "OnUpdate": "StandardRead", "ListAsync": "StandardList",
	"GetVersionAsync": "StandardRead", "RemoveVersionAsync": "StandardRemoveVersion",
}

const (
	maxQueuedRequests = 30
	// savedMinutes is how much unused budget a server keeps, and starts with. Roblox does not say.
	savedMinutes = 3
)

// storeBudget is one server's allowance for one type of request.
type storeBudget struct {
	side      *engine.Side
	name      string
	rate      rate
	left      float64
	updatedAt engine.Ticks
	queue     []*storeRequest
}

type storeBudgets map[string]*storeBudget

func budgetOf(side *engine.Side, name string) *storeBudget {
	budgets := engine.StateOf[storeBudgets](side.Service("DataStoreService"))
	b, now := (*budgets)[name], side.World.Now()
	if b == nil {
		b = &storeBudget{side: side, name: name, rate: storeRates[name].server, updatedAt: now - savedMinutes*minute}
		engine.Put(budgets, name, b)
	}
	perMinute := float64(b.rate.with(playerCount(side)))
	b.left = min(b.left+perMinute*float64(now-b.updatedAt)/float64(minute), savedMinutes*perMinute)
	b.updatedAt = now
	return b
}

func requestBudget(c engine.Call) any {
	kind, side := member.ItemArg(c, 1, "DataStoreRequestType", ""), c.Self.Side()
	if kind == "UpdateAsync" {
		return max(int(min(budgetOf(side, "StandardRead").left, budgetOf(side, "StandardWrite").left)), 0)
	}
	return max(int(budgetOf(side, cmp.Or(olderRequestTypes[kind], kind)).left), 0)
}

func setRateLimit(c engine.Call) {
	kind, wanted := member.ItemArg(c, 1, "DataStoreRequestType", ""), rate{int(member.IDArg(c, 2)), int(member.IDArg(c, 3))}
	most := rate{10000, 200}
	switch older := olderRequestTypes[kind]; {
	case kind == "UpdateAsync" || kind == "OnUpdate":
		c.World.Fail("The rate limit of %s cannot be set", kind)
	case kind == "GetVersionAsync":
		most = storeRates["StandardList"].server
	case older != "":
		most = storeRates[older].server
	}
	if wanted.base < 0 || wanted.base > most.base || wanted.perPlayer < 0 || wanted.perPlayer > most.perPlayer {
		c.World.Fail("For %s, baseLimit must be in [0, %d] and perPlayerLimit in [0, %d]", kind, most.base, most.perPlayer)
	}
	budgetOf(c.Self.Side(), cmp.Or(olderRequestTypes[kind], kind)).rate = wanted
}

// queuePoll is how often a queue looks at its budget.
const queuePoll = 6 * engine.Frame

func (b *storeBudget) serve() {
	b.queue = slices.DeleteFunc(b.queue, func(r *storeRequest) bool { return r.Abandoned })
	for len(b.queue) > 0 && b.queue[0].affordable() {
		next := b.queue[0]
		b.queue = b.queue[1:]
		b.side.World.CausedBy(next.record, next.act)
	}
	if len(b.queue) > 0 {
		var holding []vm.Value
		for _, r := range b.queue {
			holding = append(holding, r.Holding...)
		}
		b.side.World.After(queuePoll, b.serve, holding...)
	}
}

// The bytes that one key serves and takes in a minute.
const (
	maxKeyReads  = 25 << 20
	maxKeyWrites = 4 << 20
)

func spendThroughput(w *engine.World, usage *meter, bytes, limit int) {
	const kilobyte = 1 << 10
	if !usage.admit(w.Now(), max((bytes+kilobyte-1)/kilobyte, 1)*kilobyte, limit) {
		w.Fail("KeyThrottled: The request rate exceeds the allowed maximum for the key.")
	}
}
