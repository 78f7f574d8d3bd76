package target

import "github.com/rbxls/rbxls/testing/event"

// World is a Code's side for scenario code, which has `world` in scope. It needs Capabilities.Scenarios.
const World event.Side = "world"

// Activity is a call of a remote or a data store, on a target that can see those.
type Activity struct {
	// Remote is a full name. It is empty for a data store.
	Remote string
	// Player is whose client called the remote. It is empty for the server.
	Player string
	// Method, Store and Key are of a data store.
	Method, Store, Key string
}
