package run

import (
	"cmp"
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
	*PlayReport
	lines int
	end   *event.SuiteEnd
	// announced is how many cases suite_start promised, and cases how many came.
	announced, cases int
}

// isComplete accepts nil.
func (c *collector) isComplete() bool {
	return c != nil && (c.end != nil || c.lines > maxCollectedLines)
}

// finish returns the run's error, given that of the playtest.
func (c *collector) finish(endedByItself bool, duration float64, err error) error {
	const fix = "\nThe runner must print `TEST {\"run\":id,\"event\":\"suite_end\",...}`, where id is StudioTestService:GetTestArgs().run."
	switch {
	case c.end != nil:
		return c.verdict()
	case c.lines > maxCollectedLines:
		return fmt.Errorf("the game printed %d lines and no suite_end for this run"+fix, maxCollectedLines)
	case err != nil:
		return err
	case endedByItself:
		return errors.New("the playtest ended with no suite_end for this run" + fix)
	}
	return target.TimedOut(fmt.Sprintf("%g s passed with no suite_end for this run"+fix+" If it needs longer, raise --duration.", duration))
}

// add returns nothing, since only some lines are shown.
func (c *collector) add(line target.Log) (none event.Log) {
	text, isEvent := strings.CutPrefix(line.Message, collectPrefix)
	isFault := line.Level == event.LevelWarn || line.Level == event.LevelError
	isEvent = isEvent && (strings.HasPrefix(text, "{") || strings.Contains(text, c.stream.start.Run))
	if isFault && !isEvent {
		c.console.add(line)
	}
	if c.end != nil {
		if isEvent {
			c.addLate([]byte(text), line)
		}
		return none
	}
	c.lines++
	switch {
	case c.lines > maxCollectedLines:
		c.pause()
	case line.Kind == target.KindDropped:
		c.stream.fail("Studio dropped some of the game's output, which may have held a failed case. Print less.")
	case isEvent:
		if err := c.addEvent([]byte(text), line); err != nil {
			c.addUnreadable(text, line, err)
		}
	}
	return none
}

// addLate reads a line that follows suite_end. Only a case that did not pass still counts.
func (c *collector) addLate(text []byte, line target.Log) {
	var late struct {
		Run, Event string
		Status     event.Status
	}
	_ = json.Unmarshal(text, &late) // what cannot be read matches nothing
	if late.Run == c.RunID() && late.Event == (event.Case{}).Kind() && late.Status != event.Pass && late.Status != event.Skip {
		c.addCase(text, line)
	}
}

// studioLineLimit is the length at which Studio's console cuts a line.
const studioLineLimit = 8 << 10

// addUnreadable fails the run, since the line may have reported a failure.
func (c *collector) addUnreadable(text string, line target.Log, cause error) {
	line.Level = event.LevelError
	line.Kind = target.KindAdvice
	line.Message = fmt.Sprintf("This TEST line cannot be read: %v\n%.200s", cause, text)
	if len(text) >= studioLineLimit-len(collectPrefix) && line.Scene == nil {
		line.Message += "\nA line in Studio is cut at 8 KB. Shorten the messages that the runner prints."
	}
	c.console.add(line)
	c.stream.fail("a TEST line cannot be read, and may have been a failed case")
}

func (c *collector) addEvent(text []byte, line target.Log) error {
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
		c.addCase(text, line)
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
		c.pause()
	default:
		return fmt.Errorf("its event is %q, and must be suite_start, case, log or suite_end", head.Event)
	}
	return nil
}

var caseStatuses = []event.Status{event.Pass, event.Fail, event.Skip, event.Timeout, event.Unsupported}

// parseCase counts a case that cannot be read as failed, since leaving it out could pass the run.
func parseCase(text []byte) (result event.Case) {
	err := json.Unmarshal(text, &result)
	if err == nil && !slices.Contains(caseStatuses, result.Status) {
		err = fmt.Errorf("its status is %q, and must be pass, fail, skip, timeout or unsupported", result.Status)
	}
	if err != nil {
		result.Status = event.Fail
		result.Error = &event.Error{Message: "This case's TEST line cannot be read: " + err.Error()}
	}
	return result
}

func (c *collector) addCase(text []byte, line target.Log) {
	result := parseCase(text)
	result.Name = cmp.Or(result.Name, result.ID)
	result.ID = cmp.Or(result.ID, result.Name)
	if result.File == "" {
		printed := c.relay.located(line)
		result.File, result.Line = printed.File, printed.Line
	}
	if result.Status == event.Pass || result.Status == event.Skip {
		result.Error = nil
	} else {
		result.Error = c.relay.locatePrinted(result.Error, result)
		if c.stream.failures() < maxStates {
			c.keepState(result.ID, line)
		}
	}
	c.stream.send(result)
}

// locatePrinted finds the file of an error that is only Roblox's text. Given may be nil.
func (r *relay) locatePrinted(given *event.Error, result event.Case) *event.Error {
	given = cmp.Or(given, &event.Error{Message: "The runner gave no error."})
	if given.File != "" {
		return given
	}
	found := r.locateText(given.Message)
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
		end.Passed = max(end.Passed, said.Passed)
		end.Failed = max(end.Failed, said.Failed)
		end.Skipped = max(end.Skipped, said.Skipped)
		end.Unsupported = max(end.Unsupported, said.Unsupported)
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
