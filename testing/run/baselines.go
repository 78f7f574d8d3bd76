package run

import (
	"fmt"

	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/baseline"
	"github.com/rbxls/rbxls/testing/event"
)

// Baselines says where scenarios' baselines are, and whether a run may change them.
type Baselines struct {
	Dir    string // the project's folder
	Update bool
}

// comparisons is what one scenario has compared. A mismatch does not stop it, so
// that one run shows all that an update would accept.
type comparisons struct {
	set        *baseline.Set
	mismatches []mismatch
}

type mismatch struct {
	*baseline.Mismatch
	call target.Log
}

func (c *comparisons) match(e target.Comparison) error {
	found, err := c.set.Match(e)
	if found != nil {
		c.mismatches = append(c.mismatches, mismatch{found, target.Log{Side: event.Server, Time: e.Call.Time, Stack: e.Call.Stack}})
	}
	return err
}

// settleBaselines accepts the mismatches of a scenario that has passed, if it may, or else fails it by the first.
func (p *scenarioReport) settleBaselines(c comparisons, update bool, result *event.Case) {
	passed := result.Status == event.Pass
	logAt := func(call target.Log, level event.Level, message string) {
		call.Level = level
		call.Message = message
		log := p.relay.located(call)
		log.From = event.FromScenario
		p.log(log)
	}
	for _, m := range c.mismatches {
		problem, fix := m.File+" "+m.Problem+".", FixByUpdating
		if update && passed {
			err := m.Accept()
			if err == nil {
				logAt(m.call, event.LevelInfo, "Wrote "+m.File)
				continue
			}
			problem, fix = fmt.Sprintf("%s cannot be written: %v.", m.File, err), "Check that you may write there."
		} else if update {
			problem += "\nIt is not updated, since the scenario failed."
		}
		for _, attachment := range m.Attachments {
			attachment.Case = result.ID
			p.stream.Attach(attachment)
		}
		if result.Error != nil {
			logAt(m.call, event.LevelWarn, problem)
			continue
		}
		_, result.Error = p.relay.verdict([]failure{failureAt(target.Log{Message: problem + "\n" + fix, Stack: m.call.Stack})}, p.at)
		result.Status = event.Fail
		result.Error.Expected = m.Expected
		result.Error.Actual = m.Actual
	}
	if update && passed {
		for _, file := range c.set.Unused() {
			logAt(target.Log{Side: event.Server, Time: result.VirtualSeconds}, event.LevelWarn, file+" is not used by this scenario. You can delete it.")
		}
	}
}

// FixByUpdating is in the message of a scenario that an update would fix.
const FixByUpdating = "If this run is right, accept it with --update."
