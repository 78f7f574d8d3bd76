package mcp

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/rbxls/rbxls/internal/sim/explore"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/hunt"
)

const (
	// usualHuntSeconds leaves time to shrink the findings within the minute after which many clients give up.
	usualHuntSeconds = 20
	maxHuntSeconds   = 3600
	maxHuntRuns      = 1_000_000
	// The bytes that the parts of a hunt's reply may take.
	maxFindingsBytes  = 8 << 10
	maxFindingMessage = 600
	maxStepBytes      = 200
	maxNamesBytes     = 400
)

func (s *server) addHuntTool() {
	add(s, tool{"hunt", "Hunt for bugs", adds, "Finds bugs that no test was written for. It plays the game many times in the simulator, with honest and cheating players and failing data stores. " +
		"Returns each finding's line, steps and scenario file, and what was never reached."}, runHunt)
}

type huntArguments struct {
	where
	Duration *float64 `json:"duration,omitempty" jsonschema:"Real seconds (20)."`
	Runs     *int     `json:"runs,omitempty" jsonschema:"Instead of duration, for the same findings every time."`
	Players  *int     `json:"players,omitempty"`
	Scenario string   `json:"scenario,omitempty" jsonschema:"One that sets the stage and calls world:Explore."`
}

type huntReply struct {
	from
	Status   event.Status `json:"status"` // fail if a finding is an error
	Findings []finding    `json:"findings"`
	Omitted  int          `json:"omitted,omitempty"`
	Runs     int          `json:"runs"`
	Lines    int          `json:"lines"`
	LinesRun int          `json:"linesRun"`
	// NeverReached has lists named files, remotes, buttons and goals.
	NeverReached map[string][]string `json:"neverReached,omitempty"`
	Unsupported  []string            `json:"unsupported,omitempty"`
	NotSimulated []string            `json:"notSimulated,omitempty"`
	Warnings     []string            `json:"warnings,omitempty"` // about the project and the hunt itself
	Note         string              `json:"note,omitempty"`
}

type finding struct {
	Severity event.Severity    `json:"severity"`
	Kind     string            `json:"kind"`
	Message  string            `json:"message"`
	File     string            `json:"file,omitempty"`
	Line     int               `json:"line,omitempty"`
	Side     event.Side        `json:"side,omitempty"`
	Locals   map[string]string `json:"locals,omitempty"`
	Steps    []string          `json:"steps"`
	Scenario string            `json:"scenario"`
}

func (in huntArguments) limits() (limits hunt.Limits, err error) {
	limits.Runs, err = within("runs", in.Runs, 0, 1, maxHuntRuns)
	if err != nil {
		return limits, err
	}
	limits.Players, err = within("players", in.Players, 0, 1, explore.MaxPlayers)
	if err != nil {
		return limits, err
	}
	seconds, err := within("duration", in.Duration, usualHuntSeconds, 1, maxHuntSeconds)
	if in.Runs == nil || in.Duration != nil {
		limits.For = duration(seconds)
	}
	return limits, err
}

func runHunt(ctx context.Context, c *call, in huntArguments) (reply huntReply, err error) {
	if in.StudioID != "" && in.StudioID != simulator.ID {
		return reply, mistake("Leave out studioId.", "a hunt plays new games in the simulator, where it can harm no real place or data store")
	}
	request := workspace.HuntRequest{Scenario: in.Scenario, Settings: c.Settings}
	request.On = simulator.Target
	request.Limits, err = in.limits()
	if err != nil {
		return reply, err
	}
	began := time.Now()
	request.OnProgress = func(now hunt.Progress) {
		c.report(100*request.Limits.Used(now.Runs, time.Since(began)), 0, now.String())
	}
	end, err := c.Hunt(ctx, request, reply.add)
	reply.from = fromSource(simulator)
	reply.Status = end.Status
	reply.NotSimulated = someNames(end.NotSimulated)
	reply.Warnings = keepSome(reply.Warnings, maxMessage, &reply.Omitted)
	reply.Findings = keep(reply.Findings, maxFindingsBytes, &reply.Omitted)
	if len(reply.Findings) > 0 {
		reply.Note = "To check a fix, copy the finding's scenario into Scenarios/ and call run_specs. It fails until the bug is fixed."
	}
	return reply, err
}

func (r *huntReply) add(e event.Event) {
	switch e := e.(type) {
	case event.Finding:
		r.Findings = append(r.Findings, briefFinding(e))
	case event.Log:
		r.Warnings = append(r.Warnings, errorText(event.Error{Message: clip(e.Message, maxFindingMessage), File: e.File, Line: e.Line}))
	case event.Reach:
		r.Runs = e.Runs
		r.Lines = e.Lines
		r.LinesRun = e.LinesRun
		r.Unsupported = someNames(e.Unsupported)
		r.NeverReached = map[string][]string{}
		for kind, names := range map[string]event.Reached{"files": e.Files, "remotes": e.Remotes, "buttons": e.Buttons, "goals": e.Goals} {
			if len(names.Never) > 0 {
				r.NeverReached[kind] = someNames(names.Never)
			}
		}
	}
}

// someNames ends a list that is too long with how many it leaves out.
func someNames(names []string) []string {
	omitted := 0
	kept := slices.Clip(keep(names, maxNamesBytes, &omitted))
	if omitted > 0 {
		kept = append(kept, fmt.Sprintf("and %d more", omitted))
	}
	return kept
}

func briefFinding(found event.Finding) finding {
	frame := event.FrameAt(found.Stack, found.File, found.Line)
	brief := finding{
		Severity: found.Severity, Kind: found.Check, Message: clip(found.Message, maxFindingMessage),
		File: found.File, Line: found.Line, Side: found.Side, Locals: someLocals(frame, frame.Uses), Scenario: found.Scenario,
	}
	for _, step := range found.Steps {
		brief.Steps = append(brief.Steps, clip(step, maxStepBytes))
	}
	return brief
}
