package web

import (
	"fmt"
	"slices"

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

// storeCall is what a method asks of a data store.
type storeCall struct {
	kind string
	key  StoreKey
	// store is nil for a call that is not about one key.
	store *dataStore
	// units is how much budget it spends, if more than one.
	units int
	// useCache lets a GetAsync answer without the budget.
	useCache  bool
	transform vm.Value
	answer    member.Reply
}

func (s *storeCall) writes() bool {
	return slices.Contains([]string{"SetAsync", "IncrementAsync", "UpdateAsync", "RemoveAsync"}, s.kind)
}

func (s *storeCall) event() engine.StoreCall {
	return engine.StoreCall{Method: s.kind, Store: s.key.Name, Key: s.key.Key, Scope: s.key.Scope, Ordered: s.key.Ordered, Transform: s.transform}
}

type storeRequest struct {
	storeCall
	*member.Request
	side    *engine.Side
	outcome engine.StoreOutcome
	record  engine.RecordID
	// whenSent is what the key held when the call was made.
	whenSent     *storeVersion
	queued, done bool
}

// openRequests is the state of a server: its calls from the oldest that is not done.
type openRequests []*storeRequest

func (s storeCall) send(c engine.Call) vm.Result {
	pending, result := member.NewRequest(c)
	side := c.Self.Side()
	if side.Stopped() && pending.Caller.Stopped() {
		return result // nothing leaves a server that has closed
	}
	r := &storeRequest{storeCall: s, Request: pending, side: side, outcome: c.World.Decider.StoreOutcome(side, s.event())}
	r.whenSent = r.latest()
	open := engine.SideState[openRequests](side)
	*open = append(*open, r)
	r.record = engine.Emit(side, s.event())
	c.World.CausedBy(r.record, func() { r.After(r.outcome.Latency, r.arrive) })
	return result
}

// AbandonRequests is for a server that stops. A write that has left it may still
// land, at its own time. An UpdateAsync needs the server, so it lands now or never.
func AbandonRequests(server *engine.Side) {
	w := server.World
	for _, r := range slices.Clone(*engine.SideState[openRequests](server)) {
		if r.done || !engine.ContextOf(r.Waiter.Thread()).Stopped() {
			continue // the host's own call goes on
		}
		r.Abandoned = true
		w.CausedBy(r.record, func() {
			switch {
			case r.queued || !r.writes() || !w.Decider.WriteLands(server, r.event()):
				r.end(r.result(false))
			case r.kind == "UpdateAsync":
				r.arrive()
			}
		})
	}
}

// latest returns the newest version of the call's key, or nil.
func (r *storeRequest) latest() *storeVersion {
	if r.store == nil {
		return nil
	}
	return r.store.cloud.entry(r.key).latest()
}

const storeError = "502: API Services rejected the request with error InternalServerError. An internal server error occurred."

func (r *storeRequest) arrive() {
	if r.done {
		return
	}
	if r.outcome.Fails && (!r.outcome.Applied || !r.writes()) {
		r.fail(storeError)
		return
	}
	if r.useCache {
		if version, found := r.store.cached(r.key); found {
			r.finish(version, func() []any { return r.store.valueAndInfo(version) })
			return
		}
	}
	switch budget := r.budgets()[0]; {
	case len(budget.queue) == 0 && r.affordable():
		r.act()
	case r.Abandoned:
		r.end(r.result(false))
	case len(budget.queue) >= maxQueuedRequests:
		r.fail("%s%s request dropped. Request was throttled but queue was full.", storeMethods[r.kind].code, r.kind)
	default:
		r.queued = true
		budget.queue = append(budget.queue, r)
		if len(budget.queue) == 1 {
			r.After(engine.Frame, budget.serve)
		}
		r.Caller.Side.Log(engine.LevelWarn, fmt.Sprintf(
			"DataStore request was added to queue. If request queue fills, further requests will be dropped. Try sending fewer requests. Key = %s", r.key.Key))
	}
}

func (r *storeRequest) budgets() (budgets []*storeBudget) {
	family := map[bool]string{true: "Ordered", false: "Standard"}[r.key.Ordered]
	for _, kind := range storeMethods[r.kind].spends {
		budgets = append(budgets, budgetOf(r.side, family+kind))
	}
	return budgets
}

func (r *storeRequest) affordable() bool {
	return !slices.ContainsFunc(r.budgets(), func(budget *storeBudget) bool { return budget.left < 1 })
}

func (r *storeRequest) act() {
	w := r.side.World
	cloud, units := CloudOf(w), max(r.units, 1)
	for _, budget := range r.budgets() {
		budget.left -= float64(units)
		if !member.EntryOf(&cloud.stores.usage, budget.name).admit(w.Now(), units, storeRates[budget.name].experience.with(cloud.users())) {
			r.fail("%[1]sExperienceThrottled: %[1]s request was throttled by experience limits.", budget.name)
			return
		}
	}
	switch {
	case r.kind == "GetAsync":
		version := r.versionToRead()
		r.finish(version, func() []any { return r.store.valueAndInfo(r.store.remember(r.key, r.store.serve(r.key, version))) })
	case r.outcome.Fails:
		r.finish(r.latest(), r.applyAndFail)
	default:
		r.finish(r.latest(), r.answer)
	}
}

// versionToRead leaves out what other servers wrote while a slow read was on its way. Roblox may
// serve a read at any moment before it answers, and this is the one that a server hop must survive.
func (r *storeRequest) versionToRead() *storeVersion {
	latest := r.latest()
	ownWrite := r.store.cloud.entry(r.key).lastWrites[r.side.ServerNumber]
	wroteMeanwhile := ownWrite != 0 && (r.whenSent == nil || ownWrite > r.whenSent.serial)
	if r.outcome.Latency == 0 || r.queued || wroteMeanwhile || latest == nil || latest.byHost {
		return latest
	}
	return r.whenSent
}

// applyAndFail is a write whose answer is lost, so the server's cache learns nothing of it.
func (r *storeRequest) applyAndFail() []any {
	before := r.store.cache[r.key]
	r.answer()
	r.store.cache[r.key] = before
	r.side.World.Fail(storeError)
	return nil
}

func (r *storeRequest) fail(format string, args ...any) {
	r.finish(nil, func() []any {
		r.side.World.Fail(format, args...)
		return nil
	})
}

// finish answers the caller. read is the version that the call found.
func (r *storeRequest) finish(read *storeVersion, answer member.Reply) {
	before := r.latest()
	r.FinishWith(answer, func(outcome *engine.Outcome) {
		result := r.result(outcome.Failure != nil)
		result.Read = read.forRecord()
		if after := r.latest(); r.writes() && after != before {
			result.Applied = true
			result.Written = after.forRecord()
		}
		r.end(result)
	})
}

func (r *storeRequest) result(failed bool) engine.StoreResult {
	return engine.StoreResult{StoreCall: r.event(), Failed: failed, Abandoned: r.Abandoned}
}

func (r *storeRequest) end(result engine.StoreResult) {
	r.done = true
	open := engine.SideState[openRequests](r.side)
	for len(*open) > 0 && (*open)[0].done {
		(*open)[0] = nil
		*open = (*open)[1:]
	}
	r.side.World.ContinueFrom(engine.Emit(r.side, result))
}
