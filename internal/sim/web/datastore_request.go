package web

import (
	"cmp"
	"fmt"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// A data store call waits out the latency, then for its server's budget, and
// then acts in one step.

// storeMethods gives what each method spends, and its error code when it is dropped.
var storeMethods = map[string]struct {
	spends []string
	code   string
}{
	"GetAsync":              {[]string{"Read"}, "301: "},
	"BatchGetAsync":         {[]string{"Read"}, "301: "},
	"SetAsync":              {[]string{"Write"}, "302: "},
	"IncrementAsync":        {[]string{"Write"}, "303: "},
	"UpdateAsync":           {[]string{"Write", "Read"}, "304: "},
	"GetSortedAsync":        {[]string{"List"}, "305: "},
	"RemoveAsync":           {[]string{"Remove"}, "306: "},
	"GetVersionAsync":       {[]string{"Read"}, ""},
	"GetVersionAtTimeAsync": {[]string{"Read"}, ""},
	"ListDataStoresAsync":   {[]string{"List"}, ""},
	"ListKeysAsync":         {[]string{"List"}, ""},
	"ListVersionsAsync":     {[]string{"List"}, ""},
	"RemoveVersionAsync":    {[]string{"RemoveVersion"}, ""},
}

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

// storeCall is what a method asks of a data store.
type storeCall struct {
	kind string
	key  StoreKey
	// units is how much budget it spends, if more than one.
	units int
	// cached may answer without the budget. It returns nil when it cannot.
	cached func() member.Reply
	answer member.Reply
}

type storeRequest struct {
	storeCall
	*member.Request
}

func (s storeCall) send(c engine.Call) vm.Result {
	pending, result := member.NewRequest(c)
	r := &storeRequest{s, pending}
	side, call := c.Self.Side(), engine.StoreCall{Method: s.kind, Store: s.key.Name, Key: s.key.Key}
	outcome := c.World.Decider.StoreOutcome(side, call)
	c.World.CausedBy(engine.Emit(side, call), func() {
		r.After(outcome.Latency, func() {
			if outcome.Fails {
				r.fail("502: API Services rejected the request with error InternalServerError. An internal server error occurred.")
			} else {
				r.arrive()
			}
		})
	})
	return result
}

func (r *storeRequest) fail(format string, args ...any) {
	r.Finish(func() []any {
		r.Caller.Side.World.Fail(format, args...)
		return nil
	})
}

func (r *storeRequest) budgets() (budgets []*storeBudget) {
	family := map[bool]string{true: "Ordered", false: "Standard"}[r.key.Ordered]
	for _, kind := range storeMethods[r.kind].spends {
		budgets = append(budgets, budgetOf(r.Caller.Side, family+kind))
	}
	return budgets
}

func (r *storeRequest) affordable() bool {
	for _, budget := range r.budgets() {
		if budget.left < 1 {
			return false
		}
	}
	return true
}

func (r *storeRequest) arrive() {
	if r.cached != nil {
		if answer := r.cached(); answer != nil {
			r.Finish(answer)
			return
		}
	}
	switch budget := r.budgets()[0]; {
	case len(budget.queue) == 0 && r.affordable():
		r.act()
	case len(budget.queue) >= maxQueuedRequests:
		r.fail("%s%s request dropped. Request was throttled but queue was full.", storeMethods[r.kind].code, r.kind)
	default:
		budget.queue = append(budget.queue, r)
		if len(budget.queue) == 1 {
			r.After(engine.Frame, budget.serve)
		}
		r.Caller.Side.Log(engine.LevelWarn, fmt.Sprintf(
			"DataStore request was added to queue. If request queue fills, further requests will be dropped. Try sending fewer requests. Key = %s", r.key.Key))
	}
}

// queuePoll is how often a queue looks at its budget.
const queuePoll = 6 * engine.Frame

func (b *storeBudget) serve() {
	for len(b.queue) > 0 && b.queue[0].affordable() {
		next := b.queue[0]
		b.queue = b.queue[1:]
		next.act()
	}
	if len(b.queue) > 0 {
		var holding []vm.Value
		for _, r := range b.queue {
			holding = append(holding, r.Holding...)
		}
		b.side.World.After(queuePoll, b.serve, holding...)
	}
}

func (r *storeRequest) act() {
	w := r.Caller.Side.World
	cloud, units := CloudOf(w), max(r.units, 1)
	for _, budget := range r.budgets() {
		budget.left -= float64(units)
		if !member.EntryOf(&cloud.stores.usage, budget.name).admit(w.Now(), units, storeRates[budget.name].experience.with(cloud.users())) {
			r.fail("%[1]sExperienceThrottled: %[1]s request was throttled by experience limits.", budget.name)
			return
		}
	}
	r.Finish(r.answer)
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
