package explore

import "slices"

// This file has the faults. Each is one that Roblox documents, with the steps that are most likely to show its harm.

func (e *Explorer) faults(p *player) []action {
	elsewhere := options("OtherServer", true)
	actions := []action{
		{"network latency", 0.4, func() []Step { return []Step{worldStep("SetNetworkLatency", pick(e.random, 0.1, 0.3, 1))} }},
		single("shutdown", 0.3, p.step("ShutdownServer")),
		single("crash", 0.3, p.step("CrashServer")),
		single("next day", 0.3, p.step("ShutdownServer"), worldStep("SkipTime", 90000.0), p.step("Join")),
		single("other server", 0.4, p.step("Rejoin", elsewhere)),
	}
	if e.hasTeleported {
		actions = append(actions, single("teleport fails", 1, worldStep("FailTeleport")))
	}
	if p.hasReceipt {
		resend := p.step("ResendReceipt")
		actions = append(actions, single("receipt twice", 3, resend), single("receipt after a rejoin", 1, p.step("Rejoin"), resend))
	}
	if len(e.storeMethods) == 0 {
		return actions
	}
	actions = append(actions,
		action{"load fails", 2, func() []Step { return e.failedLoad(p) }},
		action{"store fails", 1, func() []Step { return []Step{e.storeFailure(pick(e.random, e.storeMethods...))} }},
		action{"save fails", 0.7, func() []Step { return []Step{e.storeFailure(pick(e.random, e.storeMethods...)), p.step("Rejoin")} }},
		action{"slow store", 0.5, func() []Step { return []Step{e.slowStore()} }},
		action{"leave while loading", 1, func() []Step {
			return []Step{p.step("Leave"), e.slowStore(), p.step("Join"), p.step("Leave"), Wait(10)}
		}},
		action{"rejoin while saving", 1, func() []Step {
			return []Step{e.slowStore(), p.step("Rejoin", pick[any](e.random, nil, elsewhere)), Wait(10), p.step("Leave")}
		}},
	)
	if conditions := e.world.Conditions; conditions.StoreLatency > 0 || len(conditions.StoreFaults) > 0 {
		actions = append(actions, single("store recovers", 2, worldStep("MendDataStore"), worldStep("SetDataStoreLatency", 0.0)))
	}
	return actions
}

func (e *Explorer) slowStore() Step {
	return worldStep("SetDataStoreLatency", pick(e.random, 0.5, 2, 3, 8))
}

func (e *Explorer) storeFailure(method string) Step {
	fault := options("kind", method)
	if e.oneIn(2) {
		fault = append(fault, Entry{"times", pick(e.random, 3.0, 5, 20)})
	}
	if slices.Contains([]string{"SetAsync", "UpdateAsync", "IncrementAsync", "RemoveAsync"}, method) && e.oneIn(2) {
		fault = append(fault, Entry{"applied", true})
	}
	return worldStep("FailDataStore", fault)
}

// failedLoad outlasts the game's retries, and lets the save that follows work.
func (e *Explorer) failedLoad(p *player) []Step {
	method := "GetAsync"
	if !slices.Contains(e.storeMethods, method) || slices.Contains(e.storeMethods, "UpdateAsync") && e.oneIn(3) {
		method = "UpdateAsync"
	}
	if e.oneIn(2) {
		return []Step{p.step("Leave"), worldStep("FailDataStore", options("kind", method)), p.step("Join"), p.step("Rejoin")}
	}
	return []Step{
		p.step("Leave"), worldStep("FailDataStore", options("kind", method, "times", 20.0)), p.step("Join"),
		Wait(pick(e.random, 10.0, 30)), worldStep("MendDataStore"), p.step("Rejoin"),
	}
}

// faultsBeforeJoining gives a first join its share of the faults.
func (e *Explorer) faultsBeforeJoining() []Step {
	if e.mix.weights[failing] == 0 || len(e.Played) > 0 || !e.oneIn(3) {
		return nil
	}
	return []Step{pick(e.random, e.slowStore(), e.storeFailure("GetAsync"), worldStep("SetNetworkLatency", 0.3))}
}

// ending often makes players leave, since that is when games save and clean up.
func (e *Explorer) ending() (steps []Step) {
	present := e.present()
	if len(present) == 0 || e.oneIn(3) {
		return nil
	}
	if e.oneIn(4) {
		return []Step{present[0].step("ShutdownServer")}
	}
	for _, p := range present {
		steps = append(steps, p.step("Leave"))
	}
	return steps
}
