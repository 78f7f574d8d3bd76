package checks

import (
	"math"

	"github.com/rbxls/rbxls/internal/sim/engine"
)

// whyNaNMatters follows each message about NaN.
const whyNaNMatters = "Every comparison with NaN is false, so it passes checks such as `if coins < price then return end`."

func (c *Checker) checkNumber(change engine.Change) {
	i := change.Instance
	switch {
	case change.Kind == engine.AttributeChange:
		if isNaN(change.New) {
			c.addAt(BadNumber, Error, i.Side(), c.runningStack(), "The attribute %s of %s was set to NaN. %s", change.Name, i.FullName(), whyNaNMatters)
		}
	case !isLeaderstat(i) || change.Kind == engine.PropertyChange && change.Name != "Value":
	case isNaN(i.Get("Value")), i.Get("Value") == "nan", i.Get("Value") == "-nan":
		c.addAt(BadNumber, Error, i.Side(), c.runningStack(), "leaderstats.%s was set to NaN. %s", i.Name(), whyNaNMatters)
	case i.Get("Value") == int64(math.MinInt64):
		c.addAt(BadNumber, Error, i.Side(), c.runningStack(),
			"leaderstats.%s was set to NaN or to a number out of range, which an IntValue stores as %d.", i.Name(), int64(math.MinInt64))
	}
}

func isLeaderstat(i *engine.Instance) bool {
	return i.Parent() != nil && i.Parent().Name() == "leaderstats" && i.IsA("ValueBase")
}

func isNaN(v any) bool {
	number, ok := asNumber(v)
	return ok && math.IsNaN(number)
}

// asNumber takes the value of a property or an attribute.
func asNumber(v any) (number float64, ok bool) {
	switch v := v.(type) {
	case float64:
		return v, true
	case float32:
		return float64(v), true
	case int64:
		return float64(v), true
	}
	return 0, false
}
