package engine

import "github.com/rbxls/rbxls/internal/luau/vm"

// The events of this file are recorded on a server.

// ServerStarted is a server opening, before any of its scripts runs.
type ServerStarted struct{ Reserved bool }

// ServerClosing is the start of an orderly shutdown.
type ServerClosing struct{}

// ServerClosed is a server's end. A write that had left it may still land later.
type ServerClosed struct{ Crashed bool }

// User is who a player is, on any server.
type User struct {
	Name   string
	UserID int64
}

// PlayerJoined is a player joining, just before PlayerAdded.
type PlayerJoined struct {
	User
	Teleported bool
}

// PlayerLeft is a player leaving, just before PlayerRemoving.
type PlayerLeft struct {
	User
	Reason LeaveReason
}

// LeaveReason is why a player left a server.
type LeaveReason string

// The reasons.
const (
	Quit           LeaveReason = "quit"
	Kicked         LeaveReason = "kicked"
	Banned         LeaveReason = "banned"
	Teleported     LeaveReason = "teleported"
	ServerShutDown LeaveReason = "shutdown"
	ServerCrashed  LeaveReason = "crash"
)

// Teleport is a script's request to teleport one player. It is the cause of a
// PlayerLeft and a PlayerJoined, or of a TeleportFailed.
type Teleport struct {
	User
	PlaceID  int64
	Reserved bool
}

// TeleportFailed is a teleport that left the player where they were.
type TeleportFailed struct {
	Teleport
	// Result is the name of an Enum.TeleportResult.
	Result string
}

// StoreResult is the end of a StoreCall, which is its cause. It is the cause of what the caller does next.
type StoreResult struct {
	StoreCall
	// Failed is set if the caller gets an error, and Abandoned if its server had stopped, so that it gets nothing.
	Failed, Abandoned bool
	// Applied is set if the call changed the key, which one that failed or was abandoned may have.
	Applied bool
	// Read is what the call found under its key, perhaps in the cache, and Written what it stored if it was applied.
	Read, Written StoreVersion
}

// StoreVersion is a version of a key. The zero value is none, and a removal has an ID and a nil value.
type StoreVersion struct {
	ID string
	// Value never changes, so a recorder may keep it, but must give scripts a copy.
	Value vm.Value
}
