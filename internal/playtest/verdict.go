package playtest

import (
	"context"
	"encoding/json"

	"github.com/rbxls/rbxls/testing/event"
)

// Inspect asks the running playtest in Studio what its verdict needs and its console cannot
// tell. It returns the errors that this finds. The simulator tells all of that by itself.
func (d *Desk) Inspect(ctx context.Context, id string) []event.Log {
	test := d.console.latest(id)
	if test == nil || id == SimID {
		return nil
	}
	return test.locator.Inspect(func(side event.Side, player, code string) (text string) {
		result, err := d.Eval(ctx, id, Eval{Code: code, Side: side, Player: player})
		if err == nil && len(result.Values) == 1 {
			_ = json.Unmarshal(result.Values[0], &text) // anything else is no answer
		}
		return text
	})
}

// Verdict returns how a studio's latest playtest stands as a run, by the rule of `rbxls play`.
func (d *Desk) Verdict(ctx context.Context, id string) event.SuiteEnd {
	test := d.console.latest(id)
	if test == nil {
		return event.SuiteEnd{Status: event.Crash, Reason: "the playtest's console never arrived"}
	}
	return test.locator.Verdict(ctx)
}
