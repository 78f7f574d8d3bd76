package mcp

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/testing/event"
)

const (
	maxPlaySeconds = 3600
	// stopPatience is how long a cancelled run_test tries to stop its playtest.
	stopPatience = 30 * time.Second
)

type testMode string

func init() { enum[testMode]("Play", "Run") }

type testArguments struct {
	where
	Duration   *float64 `json:"duration,omitempty" jsonschema:"Seconds of the game's time. Default: 5."`
	Mode       testMode `json:"mode,omitempty" jsonschema:"Play (the default) has one player, and Run none."`
	Background bool     `json:"background,omitempty" jsonschema:"Return at once, and leave the playtest running."`
}

type testReply struct {
	from
	Status       event.Status `json:"status,omitempty" jsonschema:"pass or fail, by the rule of rbxls play; absent while the playtest is running"`
	Reason       string       `json:"reason,omitempty" jsonschema:"why it failed, where errors does not say"`
	Errors       []logEvent   `json:"errors" jsonschema:"each once, with a count if it came again"`
	Warnings     []logEvent   `json:"warnings"`
	Prints       []logEvent   `json:"prints"`
	Omitted      int          `json:"omitted,omitempty" jsonschema:"lines left out; console pages through them"`
	Running      bool         `json:"running"`
	Cursor       int64        `json:"cursor" jsonschema:"for console, to read on"`
	LogFile      string       `json:"logFile,omitempty"`
	NotSimulated []string     `json:"notSimulated,omitempty"`
	Note         string       `json:"note,omitempty"`
}

func runTest(ctx context.Context, c *call, in testArguments) (testReply, error) {
	seconds, err := within("duration", in.Duration, 5, 0, maxPlaySeconds)
	if err != nil {
		return testReply{}, err
	}
	state, err := c.desk.Start(ctx, c.studio, playtest.Start{Mode: playtest.Mode(strings.ToLower(string(in.Mode)))})
	if err != nil {
		return testReply{}, err
	}
	log := testLog{testReply: testReply{from: fromSource(state.Source), Cursor: state.Cursor, Note: state.Note}, id: state.ID, seen: map[fault]int{}}
	if !in.Background {
		err = log.follow(ctx, c, state, seconds)
		if err == nil {
			for _, line := range c.desk.Inspect(ctx, log.id) {
				log.add(line)
			}
		}
		stopping, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopPatience)
		defer cancel()
		var stopErr error
		state, stopErr = c.desk.Stop(stopping, log.id)
		err = cmp.Or(err, stopErr)
	}
	if err == nil {
		err = log.read(ctx, c.desk)
	}
	if err == nil && !in.Background {
		end := c.desk.Verdict(ctx, log.id)
		log.Status, log.Reason = end.Status, end.Reason
	}
	log.Running, log.LogFile, log.NotSimulated, log.Note = state.Mode != playtest.Edit, state.LogFile, state.NotSimulated, cmp.Or(state.Note, log.Note)
	log.Errors = keep(log.Errors, maxListBytes/2, &log.Omitted)
	log.Warnings = keep(log.Warnings, maxListBytes/4, &log.Omitted)
	log.Prints = keep(log.Prints, maxListBytes/2, &log.Omitted)
	return log.testReply, err
}

// testLog sorts one playtest's lines by level.
type testLog struct {
	testReply
	id   string
	seen map[fault]int // each one's index in its list
}

type fault struct {
	level                 event.Level
	side                  event.Side
	player, message, file string
	line                  int
}

// follow reads the console each second, before a flood can push its first lines out.
func (l *testLog) follow(ctx context.Context, c *call, state playtest.State, seconds float64) (err error) {
	for played := 0.0; played < seconds && state.Mode != playtest.Edit && err == nil; played++ {
		c.report(played, seconds, fmt.Sprintf("played %v s", played))
		state, err = c.desk.Wait(ctx, l.id, duration(min(1, seconds-played)))
		if err == nil {
			err = l.read(ctx, c.desk)
		}
	}
	return err
}

func (l *testLog) read(ctx context.Context, desk *playtest.Desk) error {
	page, err := desk.Console(ctx, l.id, playtest.Query{Cursor: l.Cursor, Instant: l.id == playtest.SimID})
	l.Cursor, l.Omitted = page.Cursor, l.Omitted+page.Dropped
	for _, line := range page.Lines {
		if line.Side != event.Edit {
			l.add(line.Log)
		}
	}
	return err
}

func (l *testLog) add(line event.Log) {
	list := &l.Prints
	switch line.Level {
	case event.LevelError:
		list = &l.Errors
	case event.LevelWarn:
		list = &l.Warnings
	}
	key := fault{line.Level, line.Side, line.Player, line.Message, line.File, line.Line}
	if at, repeats := l.seen[key]; repeats {
		(*list)[at].Count = max((*list)[at].Count, 1) + max(line.Count, 1)
	} else if len(*list) == maxHeldLines {
		l.Omitted++
	} else {
		if list != &l.Prints {
			l.seen[key] = len(*list)
		}
		*list = append(*list, briefLog(line))
	}
}
