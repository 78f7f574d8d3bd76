package simstudio

import (
	"fmt"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/sim/core"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// maxWaypoints bounds what a long session holds on to.
const maxWaypoints = 250

// history is the state of ChangeHistoryService. Taking a change back is itself
// a change, so undoing a waypoint yields the waypoint that redoes it.
type history struct {
	undo, redo []waypoint
	// changes are those since the last waypoint, or in the recording.
	changes   []engine.Change
	recording *recording
	replaying bool
	serial    int
	// unrecorded is the script whose Source the editor is changing.
	unrecorded *engine.Instance
}

type waypoint struct {
	name    string
	changes []engine.Change
}

type recording struct {
	id, name    string
	displayName vm.Value
}

func historyOf(side *engine.Side) *history {
	return engine.StateOf[history](side.Service("ChangeHistoryService"))
}

func (h *history) Trace(m *vm.Marker) {
	for _, w := range slices.Concat(h.undo, h.redo, []waypoint{{changes: h.changes}}) {
		for _, change := range w.changes {
			m.Mark(change.Instance.Value())
		}
	}
}

func (h *history) note(change engine.Change) {
	if change.Instance != h.unrecorded || change.Name != "Source" {
		h.changes = append(h.changes, change)
	}
}

func (h *history) cut() []engine.Change {
	changes := h.changes
	h.changes = nil
	return changes
}

func (h *history) commit(name string) {
	if changes := h.cut(); len(changes) > 0 {
		h.undo = append(h.undo[max(len(h.undo)+1-maxWaypoints, 0):], waypoint{name, changes})
		h.redo = nil
	}
}

// revert takes changes back, and returns those that doing so made.
func (h *history) revert(changes []engine.Change) []engine.Change {
	h.changes, h.replaying = nil, true
	defer func() { h.replaying = false }()
	for _, change := range slices.Backward(changes) {
		undoChange(change)
	}
	return h.cut()
}

func undoChange(change engine.Change) {
	switch i := change.Instance; {
	case change.Kind == engine.AttributeChange:
		i.SetAttribute(change.Name, change.Old)
	case change.Kind == engine.TagChange:
		core.SetTag(i, change.Name, change.Old.(bool))
	case change.Kind == engine.ParentChange && i.Locked():
		// As in Studio, only a removal by Parent = nil can be undone.
		i.Side().Log(engine.LevelWarn, "The Parent property of "+i.Name()+" is locked, so it was not restored")
	case change.Kind == engine.ParentChange:
		i.SetParent(change.Old.(*engine.Instance))
	case change.Old == nil && i.Class().Member(change.Name).Type.Kind != api.Object:
		i.Unset(change.Name)
	default:
		i.Assign(change.Name, change.Old)
	}
}

func defineHistory(c *engine.Catalog) {
	of := func(c engine.Call) *history { return historyOf(c.Self.Side()) }
	can := func(stack func(*history) []waypoint) engine.Behaviour {
		return engine.Behaviour{Call: func(c engine.Call) vm.Result {
			if waypoints := stack(of(c)); len(waypoints) > 0 {
				return c.Return(vm.True, vm.String(waypoints[len(waypoints)-1].name))
			}
			return c.Return(vm.False)
		}}
	}
	c.Override("ChangeHistoryService", engine.Model{Members: engine.Members{
		"TryBeginRecording": member.Query(beginRecording),
		"FinishRecording":   member.Action(finishRecording),
		"IsRecordingInProgress": member.Query(func(c engine.Call) any {
			return of(c).recording != nil && (c.Arg(1).IsNil() || c.Text(1) == of(c).recording.id)
		}),
		"SetWaypoint": member.Action(func(c engine.Call) {
			if h := of(c); h.recording == nil && !h.replaying {
				h.commit(c.Text(1))
			}
		}),
		"ResetWaypoints": member.Action(func(c engine.Call) { h := of(c); h.undo, h.redo, h.changes = nil, nil, nil }),
		"Undo":           member.Action(func(c engine.Call) { replay(c, &of(c).undo, &of(c).redo, "OnUndo") }),
		"Redo":           member.Action(func(c engine.Call) { replay(c, &of(c).redo, &of(c).undo, "OnRedo") }),
		"GetCanUndo":     can(func(h *history) []waypoint { return h.undo }),
		"GetCanRedo":     can(func(h *history) []waypoint { return h.redo }),
	}.With(member.Modelled, "OnUndo", "OnRedo", "OnRecordingStarted", "OnRecordingFinished")})
}

func beginRecording(c engine.Call) any {
	h := historyOf(c.Self.Side())
	name := c.Text(1)
	if test := studioOf(c.Self).test; h.recording != nil || h.replaying || test != nil && !test.multiplayer {
		return nil
	}
	h.serial++
	started := &recording{fmt.Sprint("recording-", h.serial), name, c.Arg(2)}
	h.recording, h.changes = started, nil
	c.Self.Fire("OnRecordingStarted", vm.String(name), started.displayName)
	return started.id
}

func finishRecording(c engine.Call) {
	h := historyOf(c.Self.Side())
	operation := member.EnumItem("FinishRecordingOperation", member.ItemArg(c, 2, "FinishRecordingOperation", ""))
	finished := h.recording
	switch {
	case finished == nil:
		c.World.Fail("FinishRecording was called with no recording in progress")
	case operation.Name == "Cancel":
		h.revert(h.changes)
	case c.Text(1) != finished.id:
		c.World.Fail("FinishRecording was called with the identifier of another recording")
	case operation.Name == "Append" && len(h.undo) > 0:
		last := &h.undo[len(h.undo)-1]
		last.changes = append(last.changes, h.cut()...)
		h.redo = nil
	default:
		h.commit(finished.name)
	}
	h.recording = nil
	c.Self.Fire("OnRecordingFinished", vm.String(finished.name), finished.displayName, vm.String(finished.id), c.World.ToLuau(operation), c.Arg(3))
}

func replay(c engine.Call, from, to *[]waypoint, event string) {
	h := historyOf(c.Self.Side())
	switch {
	case h.recording != nil || h.replaying:
		c.World.Fail("Cannot undo or redo while a change is in progress")
	case len(*from) == 0:
		c.World.Fail("There is nothing to undo or redo")
	}
	last := (*from)[len(*from)-1]
	*from = (*from)[:len(*from)-1]
	*to = append(*to, waypoint{last.name, h.revert(last.changes)})
	c.Self.Fire(event, vm.String(last.name))
}
