package engine

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

// Recorder is called with each record of a world, in order. It must run no Luau.
// One that stores records should store Side.SideID and not Side, or a side that has closed cannot be freed.
type Recorder func(Record)

// RecordID counts a world's records from 1. Zero is no record.
type RecordID uint64

// Record is one thing that happened.
type Record struct {
	ID RecordID
	// Cause is the record that led to this one, through any handlers, waits and messages between them.
	Cause RecordID
	Time  Ticks
	Side  *Side
	// Event is a StoreCall, or one of the types below or in records_servers.go.
	Event any
}

// Frames returns the stack of the script that made the record, if a script did. Call it only from within the Recorder.
func (r Record) Frames() []vm.Frame { return r.Side.World.stack() }

// RemoteSent is a script firing or invoking a remote, however many clients it is for.
type RemoteSent struct{ Remote *Instance }

// RemoteReceived is a RemoteSent arriving on one side.
type RemoteReceived struct {
	Remote *Instance
	// Args are about to go to scripts, so a recorder must copy the tables that it keeps.
	Args []vm.Value
}

// Walked is one frame's move of a client's own character.
type Walked struct{ From, To value.Vector3 }

// recording is a world's recorders and its place in the chain of causes.
type recording struct {
	recorders  []Recorder
	observers  []Observer
	lastRecord RecordID
	cause      RecordID // of the code that is running
}

// AddRecorder has the world call a recorder, after any that it calls already.
func (w *World) AddRecorder(next Recorder) { w.recorders = append(w.recorders, next) }

// Emit records an event on a side. It is generic so that nothing is allocated when there is no recorder.
func Emit[Event any](side *Side, event Event) RecordID {
	w := side.World
	if len(w.recorders) == 0 {
		return 0
	}
	w.lastRecord++
	record := Record{ID: w.lastRecord, Cause: w.cause, Time: w.now, Side: side, Event: event}
	for _, recorder := range w.recorders {
		recorder(record)
	}
	return w.lastRecord
}

// Cause returns the record that led to the running code.
func (w *World) Cause() RecordID { return w.cause }

// ContinueFrom makes a record the cause of what follows, until the enclosing CausedBy returns.
func (w *World) ContinueFrom(cause RecordID) { w.cause = cause }

// CausedBy calls run, and makes a record the cause of all that it does or schedules.
func (w *World) CausedBy(cause RecordID, run func()) {
	outer := w.cause
	defer func() { w.cause = outer }()
	w.cause = cause
	run()
}
