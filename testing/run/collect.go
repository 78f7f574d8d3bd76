package run

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

const (
	collectPrefix = "TEST "
	// maxCollectedLines is how much of the console is read for a suite_end.
	maxCollectedLines = 100_000
)

// collector reads the events that a game's own runner prints.
type collector struct {
	playtest *Playtest
	stream   *Stream
	console  *tally
	// enough ends the playtest.
	enough func()
	lines  int
	end    *event.SuiteEnd
}

func collect(ctx context.Context, p *Playtest, options PlayOptions, console *tally, stream *Stream) error {
	reading, enough := context.WithCancel(ctx)
	defer enough()
	c := &collector{playtest: p, stream: stream, console: console, enough: enough}
	options.Args = map[string]string{"run": stream.start.Run}
	console.stream() // to stay in order with the cases
	err := p.playThrough(ctx, reading, options, console, c.hear, stream)

	const mend = "\nThe runner must print `TEST {\"run\":id,\"event\":\"suite_end\",...}`, where id is StudioTestService:GetTestArgs().run."
	switch {
	case c.end != nil:
		return c.verdict()
	case c.lines > maxCollectedLines:
		return fmt.Errorf("the game printed %d lines and no suite_end for this run"+mend, maxCollectedLines)
	case err != nil:
		return err
	case p.State().Ended:
		return errors.New("the playtest ended with no suite_end for this run" + mend)
	}
	return target.TimedOut(fmt.Sprintf("%g s passed with no suite_end for this run"+mend+" If it needs longer, raise --duration.", options.Duration))
}

func (c *collector) hear(line target.Log) {
	if c.end != nil {
		return
	}
	if c.lines++; c.lines > maxCollectedLines {
		c.enough()
		return
	}
	text, isEvent := strings.CutPrefix(line.Message, collectPrefix)
	switch {
	case isEvent && strings.Contains(text, c.stream.start.Run):
		if err := c.take([]byte(text), line); err != nil {
			line.Level, line.Message = event.LevelWarn, "This TEST line is left out: "+err.Error()
			c.console.add(line)
		}
	case !isEvent && (line.Level == event.LevelWarn || line.Level == event.LevelError):
		c.console.add(line) // it decides nothing, but may be why the runner stopped
	}
}

func (c *collector) take(text []byte, line target.Log) error {
	var head struct {
		Run, Event string
		Tests      int
	}
	if err := json.Unmarshal(text, &head); err != nil || head.Run != c.stream.start.Run {
		return err
	}
	switch head.Event {
	case event.SuiteStart{}.Kind():
		c.stream.open(max(head.Tests, 0))
	case event.Case{}.Kind():
		return c.takeCase(text, line)
	case event.Log{}.Kind():
		log := event.Log{Level: event.LevelPrint, Side: line.Side, Player: line.Player, Time: line.Time}
		if err := json.Unmarshal(text, &log); err != nil {
			return err
		}
		c.stream.log(log)
	case event.SuiteEnd{}.Kind():
		end := &event.SuiteEnd{}
		if err := json.Unmarshal(text, end); err != nil {
			return err
		}
		c.end = end
		c.enough()
	}
	return nil
}

var caseStatuses = []event.Status{event.Pass, event.Fail, event.Skip, event.Timeout, event.Unsupported}

// takeCase counts a case that cannot be read as failed, since leaving it out could pass the run.
func (c *collector) takeCase(text []byte, line target.Log) error {
	var result event.Case
	err := json.Unmarshal(text, &result)
	if err == nil && !slices.Contains(caseStatuses, result.Status) {
		err = fmt.Errorf("its status is %q, and must be pass, fail, skip, timeout or unsupported", result.Status)
	}
	if err != nil {
		result.Status, result.Error = event.Fail, &event.Error{Message: "This case's TEST line cannot be read: " + err.Error()}
	}

	result.Name = cmp.Or(result.Name, result.ID)
	result.ID = cmp.Or(result.ID, result.Name)
	if result.File == "" {
		printed := c.playtest.relay.located(line)
		result.File, result.Line = printed.File, printed.Line
	}
	if result.Status == event.Pass || result.Status == event.Skip {
		result.Error = nil
	} else {
		result.Error = c.located(cmp.Or(result.Error, &event.Error{Message: "The runner gave no error."}), result)
		if c.stream.failures() < maxStates {
			c.playtest.keepState(result.ID, line, c.stream)
		}
	}
	c.stream.send(result)
	return nil
}

// located finds the file of an error that is only Roblox's text.
func (c *collector) located(given *event.Error, result event.Case) *event.Error {
	if given.File != "" {
		return given
	}
	found := c.playtest.relay.locator.Error(given.Message, "")
	found.Expected, found.Actual = given.Expected, given.Actual
	if found.File == "" {
		found.File, found.Line = result.File, result.Line
	}
	return &found
}

// verdict takes the runner's word, except that a failure outweighs its pass.
func (c *collector) verdict() error {
	said := c.end
	reason := cmp.Or(said.Reason, fmt.Sprintf("the game's runner ended with the status %q", said.Status))
	c.stream.update(func() {
		end := &c.stream.end
		end.Passed, end.Failed = max(end.Passed, said.Passed), max(end.Failed, said.Failed)
		end.Skipped, end.Unsupported = max(end.Skipped, said.Skipped), max(end.Unsupported, said.Unsupported)
	})
	if said.Status == event.Fail && c.stream.failures() == 0 {
		c.stream.fail(reason)
	}
	switch said.Status {
	case event.Pass, event.Fail:
		return nil
	case event.Timeout:
		return target.TimedOut(reason)
	}
	return errors.New(reason)
}
