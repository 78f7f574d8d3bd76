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
	// announced is how many cases suite_start promised, and cases how many came.
	announced, cases int
}

func collect(ctx context.Context, p *Playtest, options PlayOptions, console *tally, stream *Stream) error {
	reading, enough := context.WithCancel(ctx)
	defer enough()
	c := &collector{playtest: p, stream: stream, console: console, enough: enough}
	options.Args = map[string]string{"run": stream.start.Run}
	console.stream() // to stay in order with the cases
	err := p.playThrough(ctx, reading, options, console, c.hear, stream)
	if noGame := p.judge.report(stream, &p.relay); noGame != nil && err == nil {
		return noGame
	}

	const fix = "\nThe runner must print `TEST {\"run\":id,\"event\":\"suite_end\",...}`, where id is StudioTestService:GetTestArgs().run."
	switch {
	case c.end != nil:
		return c.verdict()
	case c.lines > maxCollectedLines:
		return fmt.Errorf("the game printed %d lines and no suite_end for this run"+fix, maxCollectedLines)
	case err != nil:
		return err
	case p.State().Ended:
		return errors.New("the playtest ended with no suite_end for this run" + fix)
	}
	return target.TimedOut(fmt.Sprintf("%g s passed with no suite_end for this run"+fix+" If it needs longer, raise --duration.", options.Duration))
}

func (c *collector) hear(line target.Log) {
	text, isEvent := strings.CutPrefix(line.Message, collectPrefix)
	isFault := line.Level == event.LevelWarn || line.Level == event.LevelError
	isEvent = isEvent && (strings.HasPrefix(text, "{") || strings.Contains(text, c.stream.start.Run))
	if isFault && !isEvent {
		c.console.add(line)
	}
	if c.end != nil {
		return
	}
	c.lines++
	switch {
	case c.lines > maxCollectedLines:
		c.enough()
	case line.Kind == target.KindDropped:
		c.stream.fail("Studio dropped some of the game's output, which may have held a failed case. Print less.")
	case isEvent:
		if err := c.take([]byte(text), line); err != nil {
			c.takeUnreadable(text, line, err)
		}
	}
}

// studioLineLimit is the length at which Studio's console cuts a line.
const studioLineLimit = 8 << 10

// takeUnreadable fails the run, since the line may have told of a failure.
func (c *collector) takeUnreadable(text string, line target.Log, cause error) {
	line.Level, line.Kind = event.LevelError, target.KindAdvice
	line.Message = fmt.Sprintf("This TEST line cannot be read: %v\n%.200s", cause, text)
	if len(text) >= studioLineLimit-len(collectPrefix) && line.Scene == nil {
		line.Message += "\nA line in Studio is cut at 8 KB. Shorten the messages that the runner prints."
	}
	c.console.add(line)
	c.stream.fail("a TEST line cannot be read, and may have told of a failed case")
}

func (c *collector) take(text []byte, line target.Log) error {
	var head struct {
		Run, Event string
		Tests      int
	}
	err := json.Unmarshal(text, &head)
	switch {
	case head.Run != "" && head.Run != c.stream.start.Run:
		return nil
	case err != nil:
		return err
	case head.Run == "":
		return errors.New(`it has no "run"`)
	}
	switch head.Event {
	case event.SuiteStart{}.Kind():
		c.announced += max(head.Tests, 0)
		c.stream.open(c.announced)
	case event.Case{}.Kind():
		c.cases++
		return c.takeCase(text, line)
	case event.Log{}.Kind():
		log := event.Log{Level: event.LevelPrint, Side: line.Side, Player: line.Player, Time: line.Time}
		if err := json.Unmarshal(text, &log); err != nil {
			return err
		}
		c.stream.log(log)
	case event.Listed{}.Kind():
	case event.SuiteEnd{}.Kind():
		end := &event.SuiteEnd{}
		if err := json.Unmarshal(text, end); err != nil {
			return err
		}
		c.end = end
		c.enough()
	default:
		return fmt.Errorf("its event is %q, and must be suite_start, case, log or suite_end", head.Event)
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
	found := c.playtest.relay.locateText(given.Message)
	found.Expected, found.Actual = given.Expected, given.Actual
	if found.File == "" {
		found.File, found.Line = result.File, result.Line
	}
	return &found
}

// verdict takes the runner's word, except that a failure or a missing case outweighs its pass.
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
	promised := max(c.announced, said.Passed+said.Failed+said.Skipped+said.Unsupported)
	if said.Status == event.Pass && c.cases == 0 {
		c.stream.fail("the game's runner says that it passed, but printed no case")
	} else if said.Status == event.Pass && c.cases < promised {
		c.stream.fail(fmt.Sprintf("the game's runner says that it passed, but printed only %d of its %d cases", c.cases, promised))
	}
	switch said.Status {
	case event.Pass, event.Fail:
		return nil
	case event.Timeout:
		return target.TimedOut(reason)
	}
	return errors.New(reason)
}
