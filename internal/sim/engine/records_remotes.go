package engine

import "github.com/rbxls/rbxls/internal/luau/vm"

// RemoteAnswered is the answer of a RemoteFunction arriving on its caller's side. Its cause leads to the call's RemoteReceived.
type RemoteAnswered struct {
	// Results are about to go to a script. There are none if there is an Error.
	Results []vm.Value
	Error   string
}
