package run

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/schematic"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/internal/target/simtarget"
	"github.com/rbxls/rbxls/testing/artifact"
	"github.com/rbxls/rbxls/testing/event"
)

// maxStates is how many failures of one world get the game's state, which costs as much as the place is large.
const maxStates = 3

// statePatience is how long a playtest in Studio gets to outline its game.
const statePatience = 10 * time.Second

// stateAttachments shows the game's state at a case's failure, or at the run's when id is empty.
func stateAttachments(id string, place *tree.Instance, state target.State) []event.Attachment {
	lines := []string{fmt.Sprintf("%.3f s into the game. Since its start: + made, - removed, ~ changed. All else is as it was, but for characters' plain limbs and joints.", state.Seconds)}
	starts := map[event.Side]*tree.Instance{}
	for _, side := range state.Sides {
		if starts[side.Side] == nil {
			starts[side.Side] = simtarget.AtStart(place, side.Side)
		}
		lines = append(lines, "", sideHeading(side.Side, side.Player))
		changes := artifact.Changes(starts[side.Side], side.Game)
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
func (s *Stream) attachState(id string, place *tree.Instance, state target.State) {
	if len(state.Sides) > 0 {
		for _, attachment := range stateAttachments(id, place, state) {
			s.Attach(attachment)
		}
	}
}

// stateAt captures the game as a line is being heard, on a target that can.
func stateAt(line target.Log) target.State {
	if line.Scene == nil {
		return target.State{}
	}
	return line.Scene.State(line.Player)
}

// wantedState is a failure on a target that shows its game only when asked.
type wantedState struct {
	id     string
	side   event.Side
	player string
}

// keepState attaches the game's state at a line that is being heard: at once if
// the target can show it, and otherwise as soon as the playtest can be asked.
func (p *Playtest) keepState(id string, line target.Log, stream *Stream) {
	if line.Scene != nil {
		stream.attachState(id, p.options.Place, stateAt(line))
		return
	}
	p.wanted = append(p.wanted, wantedState{id, line.Side, line.Player})
	if p.pause != nil {
		p.pause()
	}
}

// askForStates outlines the server, and the client that failed. A game that has
// ended, or that does not answer, gives none.
func (p *Playtest) askForStates(ctx context.Context, stream *Stream) {
	ctx, cancel := context.WithTimeout(ctx, statePatience)
	defer cancel()
	for ; len(p.wanted) > 0; p.wanted = p.wanted[1:] {
		wanted := p.wanted[0]
		text := p.outline(ctx, event.Server, "")
		if wanted.side == event.Client {
			text += p.outline(ctx, event.Client, wanted.player)
		}
		if text != "" {
			stream.Attach(stateText(wanted.id, "A moment after the failure.\n"+text))
		}
	}
}

func (p *Playtest) outline(ctx context.Context, side event.Side, player string) (text string) {
	game, takesJobs := p.game.(target.Host)
	if !takesJobs {
		return ""
	}
	options := p.options
	options.Stubs = nil // the game has them
	l := newLaunch(options.Place, side, job{Kind: stateJob, Live: true}, options)
	_ = game.Run(ctx, l.targetJob(options), player, func(emitted string) {
		if m := (message{}); json.Unmarshal([]byte(emitted), &m) == nil && m.Kind == "state" {
			text = "\n" + sideHeading(side, player) + "\n" + m.Text
		}
	})
	return text
}

func sideHeading(side event.Side, player string) string {
	return "==== " + strings.TrimSuffix(string(side)+":"+player, ":")
}
