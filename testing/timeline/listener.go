package timeline

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/callstack"
	"github.com/rbxls/rbxls/internal/sim/checks"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/web"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/internal/target/simtarget"
	"github.com/rbxls/rbxls/testing/event"
)

const (
	maxFrames    = 12
	maxArguments = 12
)

// listener turns a world's records into a Recorder's entries. The world calls it, on its own goroutine.
type listener struct {
	*Recorder
	world *engine.World
	// idOf has the entry of each of the world's records that has one.
	idOf map[engine.RecordID]int
	// servers has the lane of each server, by its number.
	servers map[int]int
	stacks  map[stackKey]*target.Log
	steps
	stores
	errors int // so far
}

type stackKey struct {
	server int
	calls  [maxFrames]call
}

type call struct {
	script callstack.Script
	line   int
}

func listen(r *Recorder, w *engine.World) *listener {
	l := &listener{Recorder: r, world: w, idOf: map[engine.RecordID]int{}, servers: map[int]int{}, stacks: map[stackKey]*target.Log{}}
	l.stores = newStores()
	w.AddRecorder(l.record)
	w.Instrument(l.instrument)
	w.Observe(engine.Observer{Changed: changed})
	w.AfterFrame(func() (done bool) {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.endReturned()
		l.seconds = l.now()
		l.takePictures(whenDue)
		return false
	})
	return l
}

func (l *listener) now() float64 { return l.world.Now().Seconds() }

// add keeps something that happens now.
func (l *listener) add(e entry, cause engine.RecordID) int {
	l.endReturned()
	l.keepSteps()
	e.Time = l.now()
	e.Cause = l.idOf[cause]
	l.seconds = e.Time
	return l.keep(e)
}

func (l *listener) record(r engine.Record) {
	if _, walks := r.Event.(engine.Walked); walks {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if result, isResult := r.Event.(engine.StoreResult); isResult {
		l.idOf[r.ID] = l.idOf[r.Cause]
		l.endStoreCall(r.Cause, result)
		return
	}
	described, isShown := l.describe(r)
	if !isShown {
		return
	}
	id := l.add(entry{Record: described, from: l.stackOf(r.Side, r.Frames())}, r.Cause)
	if len(l.idOf) > 4*MaxRecords {
		maps.DeleteFunc(l.idOf, func(_ engine.RecordID, kept int) bool { return kept < id-MaxRecords })
	}
	l.idOf[r.ID] = id
	if call, isCall := r.Event.(engine.StoreCall); isCall {
		l.beginStoreCall(r.ID, id, call)
	}
}

// describe also follows servers and players as they come and go.
func (l *listener) describe(r engine.Record) (_ Record, isShown bool) {
	server := l.serverLane(r.Side)
	onSide := func(kind Kind, text string) Record { return Record{Lane: l.sideLane(r.Side), Kind: kind, Text: text} }
	ofPlayer := func(name string, kind Kind, text string) Record {
		return Record{Lane: l.lane(ClientLane, name), On: server, Kind: kind, Text: text}
	}
	var described Record
	switch e := r.Event.(type) {
	case engine.RemoteSent:
		described = onSide(Remote, l.sending(e.Remote))
	case engine.RemoteReceived:
		described = onSide(Remote, fmt.Sprintf("%s receives (%s)", e.Remote.Name(), l.format(e.Args...)))
		described.Arrives = true
	case engine.RemoteAnswered:
		described = onSide(Remote, fmt.Sprintf("gets the answer (%s)", l.format(e.Results...)))
		described.Arrives = true
		if e.Error != "" {
			described.Text = "gets an error for an answer: " + e.Error
			described.Failed = true
		}
	case engine.StoreCall:
		described = Record{Lane: l.lane(StoreLane, storeName(e)), On: server, Kind: Store, Text: callText(e)}
	case engine.ServerStarted:
		described = onSide(Server, "starts")
		if e.Reserved {
			described.Text = "starts, as a reserved server"
		}
	case engine.ServerClosing:
		l.takePictures(whenChanged)
		described = onSide(Server, "begins to shut down")
	case engine.ServerClosed:
		l.endStay(server, server, l.now())
		described = onSide(Server, "closes")
		if e.Crashed {
			described.Text = "crashes"
			described.Failed = true
		}
	case engine.PlayerJoined:
		described = ofPlayer(e.Name, Player, "joins")
		if e.Teleported {
			described.Text = "arrives by teleport"
		}
		l.beginStay(described.Lane, server, l.now())
	case engine.PlayerLeft:
		described = ofPlayer(e.Name, Player, "leaves: "+string(e.Reason))
		l.endStay(described.Lane, server, l.now())
	case engine.Teleport:
		described = ofPlayer(e.Name, Teleport, "teleport to "+l.placeName(e.PlaceID))
	case engine.TeleportFailed:
		described = ofPlayer(e.Name, Teleport, fmt.Sprintf("teleport to %s fails: %s", l.placeName(e.PlaceID), e.Result))
		described.Failed = true
	case web.ReceiptDelivered:
		described = ofPlayer(e.Player.Name(), Player, fmt.Sprintf("receipt %s for product %d goes to the game", e.PurchaseID, e.ProductID))
	case checks.Tampered:
		described = onSide(Warning, "tampers: sends what no honest player could")
	default:
		return described, false
	}
	return described, true
}

// sending reads the method and its arguments from the call that is running.
func (l *listener) sending(remote *engine.Instance) string {
	t := l.world.VM.Running()
	method, _ := t.Frame(0)
	return fmt.Sprintf("%s:%s(%s)", remote.Name(), method.Name, l.format(t.ArgsFrom(2)...))
}

func (l *listener) placeName(id int64) string {
	if id == l.world.Options.PlaceID {
		return engine.MainPlace
	}
	for _, place := range l.world.Options.Places {
		if place.ID == id {
			return place.Name
		}
	}
	return fmt.Sprint("place ", id)
}

// format runs none of the game's code.
func (l *listener) format(values ...vm.Value) string {
	var texts []string
	failure := l.world.VM.Look(func(t *vm.Thread) {
		for _, v := range values[:min(len(values), maxArguments)] {
			texts = append(texts, engine.FormatShort(t, v))
		}
	})
	if failure != nil || len(values) > maxArguments {
		texts = append(texts, "...")
	}
	return strings.Join(texts, ", ")
}

func (l *listener) serverLane(side *engine.Side) int {
	lane, isKnown := l.servers[side.ServerNumber]
	if !isKnown {
		name := onServer(side).ServerName()
		if side.Server.Role != engine.Server {
			name = string(side.Role) // specs may run on a side that has no server
		}
		lane = l.lane(ServerLane, name)
		l.servers[side.ServerNumber] = lane
		l.beginStay(lane, lane, l.now())
	}
	return lane
}

func (l *listener) sideLane(side *engine.Side) int {
	if side.Player != "" {
		return l.lane(ClientLane, side.Player)
	}
	return l.serverLane(side)
}

func onServer(side *engine.Side) event.OnServer {
	return event.OnServer{Server: max(side.ServerNumber, 1), Place: side.Place.Name}
}

// stackOf gives the same value for the same calls, so that each stack is kept and located once.
func (l *listener) stackOf(side *engine.Side, stack []vm.Frame) *target.Log {
	frames := engine.Frames(stack[:min(len(stack), maxFrames)])
	if len(frames) == 0 {
		return nil
	}
	key := stackKey{server: side.ServerNumber}
	for n, frame := range frames {
		key.calls[n] = call{frame.Script, frame.Line}
	}
	if l.stacks[key] == nil {
		l.stacks[key] = &target.Log{Level: event.LevelPrint, OnServer: onServer(side), Stack: frames}
	}
	return l.stacks[key]
}

// logged takes each line that the run's user is shown.
func (l *listener) logged(line engine.Log) {
	l.mu.Lock()
	defer l.mu.Unlock()
	from := simtarget.LogOf(line)
	from.Message = clip(from.Message)
	from.Stack = slices.Clone(from.Stack[:min(len(from.Stack), maxFrames)])
	e := entry{Record: Record{Lane: l.servers[max(line.Server, 1)], Kind: Log}, from: &from}
	switch {
	case line.Player != "":
		e.Lane = l.lane(ClientLane, line.Player)
	case l.isFromScenario(line.Frames):
		e.Lane = scenarioLane
	}
	id := l.add(e, l.world.Cause())
	if line.Level == engine.LevelError {
		if l.errors == 0 {
			l.firstError = *l.entry(id)
		}
		l.takePicturesAtError()
	}
}

func (l *listener) isFromScenario(stack callstack.Stack) bool {
	for _, frame := range stack {
		if frame.File != "" {
			return l.isScenario(frame.File)
		}
	}
	return false
}
