package run

import (
	"fmt"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/schematic"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/internal/target/simtarget"
	"github.com/rbxls/rbxls/testing/artifact"
	"github.com/rbxls/rbxls/testing/event"
)

// maxStates is how many failures of one world get the game's state, which costs as much as the place is large.
const maxStates = 3

// stateAttachments shows the game's state at a case's failure, or at the run's when id is empty.
func stateAttachments(id string, places *placeLocators, state target.State) []event.Attachment {
	lines := []string{fmt.Sprintf("%.3f s into the game. Since its start: + made, - removed, ~ changed. All else is as it was, but for characters' plain limbs and joints.", state.Seconds)}
	type sideOf struct {
		side  event.Side
		place *tree.Instance
	}
	starts := map[sideOf]*tree.Instance{}
	for _, side := range state.Sides {
		key := sideOf{side.Side, places.named(side.Place).root}
		if starts[key] == nil {
			starts[key] = simtarget.AtStart(key.place, side.Side)
		}
		lines = append(lines, "", "==== "+side.SideName(side.Side, side.Player))
		changes := artifact.Changes(starts[key], side.Game)
		if len(changes) == 0 {
			changes = []string{"  Nothing has changed."}
		}
		lines = append(lines, changes...)
	}
	attachments := []event.Attachment{stateText(id, strings.Join(lines, "\n")+"\n")}
	for _, p := range state.Drawings {
		attachments = append(attachments, event.Attachment{Case: id, Title: p.Title + ", at the failure", Name: p.Name + ".png", Data: schematic.PNG(p.Draw())})
	}
	return attachments
}

func stateText(id, text string) event.Attachment {
	return event.Attachment{Case: id, Title: "The game's state at the failure", Name: "state.txt", Data: []byte(text)}
}

// attachState adds a state to the run's artifacts, unless it is empty.
func (s *Stream) attachState(id string, places *placeLocators, state target.State) {
	if len(state.Sides) > 0 {
		for _, attachment := range stateAttachments(id, places, state) {
			s.Attach(attachment)
		}
	}
}

// stateAt captures the game while a line is being logged, on a target that can.
func stateAt(line target.Log) target.State {
	if line.Scene == nil {
		return target.State{}
	}
	return line.Scene.State(line.Player, line.Server)
}

// wantedState is a failure on a target that shows its game only when asked.
type wantedState struct {
	id     string
	side   event.Side
	player string
}

// keepState attaches the game's state at the line that is being added: at once
// if the target can show it, and otherwise at the next AttachStates.
func (r *PlayReport) keepState(id string, line target.Log) {
	if line.Scene != nil {
		r.stream.attachState(id, r.relay.places, stateAt(line))
		return
	}
	r.wanted = append(r.wanted, wantedState{id, line.Side, line.Player})
	r.pause()
}

// AttachStates outlines the server, and the client that failed, for each failure that has no state yet.
// A game that has ended, or that does not answer, gives none.
func (r *PlayReport) AttachStates(call ModuleCaller) {
	r.mu.Lock()
	wanted := r.wanted
	r.wanted = nil
	r.mu.Unlock()
	for _, failure := range wanted {
		text := call.outline(event.Server, "")
		if failure.side == event.Client {
			text += call.outline(event.Client, failure.player)
		}
		if text != "" {
			r.stream.Attach(stateText(failure.id, "A moment after the failure.\n"+text))
		}
	}
}

func (call ModuleCaller) outline(side event.Side, player string) (text string) {
	call(side, player, "Outline", nil, &text)
	if text == "" {
		return ""
	}
	return "\n" + "==== " + event.OnServer{}.SideName(side, player) + "\n" + text
}
