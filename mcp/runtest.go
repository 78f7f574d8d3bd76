package mcp

import (
	"context"
	"fmt"
	"strings"

	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

const maxPlaySeconds = 3600

type testMode string

func init() { enum[testMode]("Play", "Run") }

type testArguments struct {
	where
	Duration   *float64 `json:"duration,omitempty" jsonschema:"Game seconds (5)."`
	Mode       testMode `json:"mode,omitempty" jsonschema:"Run has no player."`
	Device     device   `json:"device,omitempty"`
	Background bool     `json:"background,omitempty" jsonschema:"Return at once, and leave it running."`
}

type testReply struct {
	from
	Status       event.Status `json:"status,omitempty"` // pass or fail, by the rule of rbxls play; absent while the playtest is running
	Reason       string       `json:"reason,omitempty"` // why it failed, where errors does not say
	Errors       []logEvent   `json:"errors"`           // each once, with a count if it came again
	Warnings     []logEvent   `json:"warnings"`
	Prints       []logEvent   `json:"prints"`
	Omitted      int          `json:"omitted,omitempty"` // lines left out; console pages through them
	Running      bool         `json:"running"`
	Cursor       int64        `json:"cursor"` // for console, to read on
	LogFile      string       `json:"logFile,omitempty"`
	Timeline     string       `json:"timeline,omitempty"`
	NotSimulated []string     `json:"notSimulated,omitempty"`
	Note         string       `json:"note,omitempty"`
}

func runTest(ctx context.Context, c *call, in testArguments) (reply testReply, err error) {
	seconds, err := within("duration", in.Duration, playtest.DefaultDuration, 0, maxPlaySeconds)
	if err != nil {
		return reply, err
	}
	outcome, err := c.playtests.Play(ctx, c.studio, playtest.PlayRequest{
		Start:      playtest.Start{Mode: target.Mode(strings.ToLower(string(in.Mode))), Device: string(in.Device)},
		Seconds:    seconds,
		Background: in.Background,
		Log:        reply.add,
		Progress:   func(played float64) { c.report(played, seconds, fmt.Sprintf("played %v s", played)) },
	})
	reply.from = fromSource(outcome.Source)
	reply.Status = outcome.Verdict.Status
	reply.Reason = outcome.Verdict.Reason
	reply.Running = outcome.Mode != target.ModeEdit
	reply.Cursor = outcome.Cursor
	reply.LogFile = outcome.LogFile
	reply.Timeline = c.timelineOf(outcome)
	reply.NotSimulated = outcome.NotSimulated
	reply.Note = outcome.Note
	reply.Errors = keep(reply.Errors, maxListBytes/2, &reply.Omitted)
	reply.Warnings = keep(reply.Warnings, maxListBytes/4, &reply.Omitted)
	reply.Prints = keep(reply.Prints, maxListBytes/2, &reply.Omitted)
	return reply, err
}

func (r *testReply) add(line event.Log) {
	list := &r.Prints
	switch line.Level {
	case event.LevelError:
		list = &r.Errors
	case event.LevelWarn:
		list = &r.Warnings
	}
	if len(*list) == maxHeldLines {
		r.Omitted++
	} else {
		*list = append(*list, briefLog(line))
	}
}
