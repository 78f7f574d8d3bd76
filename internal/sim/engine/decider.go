package engine

import "cmp"

// Decider chooses whatever could go more than one way in a live game. A world
// asks it in a fixed order, so the same answers give the same run.
type Decider interface {
	// MessageDelay is how long a message takes. It never overtakes an earlier one between the same sides.
	MessageDelay(from, to *Side) Ticks
	// StoreOutcome is how a server's call to a data store goes.
	StoreOutcome(caller *Side, call StoreCall) StoreOutcome
}

// StoreCall is a script's call to a data store. It is also the event that is recorded for one.
type StoreCall struct{ Method, Store, Key string }

// StoreOutcome is a Decider's answer for a StoreCall.
type StoreOutcome struct {
	Latency Ticks
	// Fails makes the call raise an error and change nothing.
	Fails bool
}

// Conditions is the default Decider. Nothing is slow and nothing fails until a scenario says so.
type Conditions struct {
	NetworkLatency Ticks
	StoreLatency   Ticks
	StoreFaults    []StoreFault
}

// StoreFault makes the next Times calls that match it fail. An empty field matches every call.
type StoreFault struct {
	StoreCall
	Times int
}

func (f StoreFault) matches(call StoreCall) bool {
	return call == StoreCall{cmp.Or(f.Method, call.Method), cmp.Or(f.Store, call.Store), cmp.Or(f.Key, call.Key)}
}

// MessageDelay is the same for every message.
func (c *Conditions) MessageDelay(_, _ *Side) Ticks { return c.NetworkLatency }

// StoreOutcome uses up the first fault that matches.
func (c *Conditions) StoreOutcome(_ *Side, call StoreCall) StoreOutcome {
	for n, fault := range c.StoreFaults {
		if fault.Times != 0 && fault.matches(call) {
			c.StoreFaults[n].Times--
			return StoreOutcome{Latency: c.StoreLatency, Fails: true}
		}
	}
	return StoreOutcome{Latency: c.StoreLatency}
}
