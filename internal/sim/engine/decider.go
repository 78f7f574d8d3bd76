package engine

import (
	"cmp"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

// Decider chooses whatever could go more than one way in a live game. A world
// asks it in a fixed order, so the same answers give the same run.
type Decider interface {
	// MessageDelay is how long a message takes. Only an unreliable event overtakes an earlier one between the same sides.
	MessageDelay(from, to *Side) Ticks
	// MessageLost is whether an unreliable event never arrives.
	MessageLost(from, to *Side) bool
	// StoreOutcome is how a server's call to a data store goes.
	StoreOutcome(caller *Side, call StoreCall) StoreOutcome
	// WriteLands is whether a write takes effect though its server stops before the answer.
	WriteLands(caller *Side, call StoreCall) bool
	// TopicDelivery is how a message of MessagingService gets to one server that subscribes.
	TopicDelivery(to *Side, topic string) TopicDelivery
	// TeleportOutcome is how one player's teleport goes.
	TeleportOutcome(from *Side, teleport Teleport) TeleportOutcome
}

// StoreCall is a script's call to a data store. It is also the event that is recorded for one.
type StoreCall struct {
	Method, Store, Key string
	Scope              string
	Ordered            bool
	// Transform is the function of an UpdateAsync.
	Transform vm.Value
}

// StoreOutcome is a Decider's answer for a StoreCall.
type StoreOutcome struct {
	Latency Ticks
	// Fails makes the call raise an error. It changes nothing unless Applied is set too.
	Fails, Applied bool
}

// TopicDelivery is a Decider's answer for a message of MessagingService.
type TopicDelivery struct {
	// Delay is on top of the least time that a message takes.
	Delay Ticks
	Lost  bool
}

// TeleportOutcome is a Decider's answer for a Teleport.
type TeleportOutcome struct {
	// Delay is the time until the player leaves or the teleport fails, and Travel the time from leaving to arriving.
	Delay, Travel Ticks
	// Failure is the name of an Enum.TeleportResult. It is empty if the teleport may succeed.
	Failure string
	// Raises makes a call that yields raise the failure, instead of firing TeleportInitFailed.
	Raises bool
}

// DefaultTeleportDelay is half a second.
const DefaultTeleportDelay = 30 * Frame

// Conditions is the default Decider. Nothing is slow and nothing fails until a scenario says so.
type Conditions struct {
	Links
	StoreLatency Ticks
	StoreFaults  []StoreFault
	// Teleport is the outcome of each teleport that meets no fault.
	Teleport       TeleportOutcome
	TeleportFaults []TeleportFault
}

// TeleportFault makes the next Times teleports fail, counting each player.
type TeleportFault struct {
	Failure string
	Raises  bool
	Times   int
}

// StoreFault makes the next Times calls that match it fail. Its Method, Store and Key must match, unless they are empty.
type StoreFault struct {
	StoreCall
	Times   int
	Applied bool
}

func (f StoreFault) matches(call StoreCall) bool {
	return call.Method == cmp.Or(f.Method, call.Method) && call.Store == cmp.Or(f.Store, call.Store) && call.Key == cmp.Or(f.Key, call.Key)
}

// StoreOutcome uses up the first fault that matches.
func (c *Conditions) StoreOutcome(_ *Side, call StoreCall) StoreOutcome {
	for n, fault := range c.StoreFaults {
		if fault.Times != 0 && fault.matches(call) {
			c.StoreFaults[n].Times--
			return StoreOutcome{Latency: c.StoreLatency, Fails: true, Applied: fault.Applied}
		}
	}
	return StoreOutcome{Latency: c.StoreLatency}
}

// WriteLands is true of a write that has its value. UpdateAsync has yet to read the old one.
func (c *Conditions) WriteLands(_ *Side, call StoreCall) bool { return call.Method != "UpdateAsync" }

// TopicDelivery loses and delays nothing.
func (c *Conditions) TopicDelivery(*Side, string) TopicDelivery { return TopicDelivery{} }

// TeleportOutcome uses up the oldest fault.
func (c *Conditions) TeleportOutcome(*Side, Teleport) TeleportOutcome {
	outcome := c.Teleport
	if len(c.TeleportFaults) > 0 {
		fault := &c.TeleportFaults[0]
		outcome.Failure = fault.Failure
		outcome.Raises = fault.Raises
		fault.Times--
		if fault.Times == 0 {
			c.TeleportFaults = c.TeleportFaults[1:]
		}
	}
	return outcome
}
