package core

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

const secondsPerDay = 24 * 3600

func defineLighting(c *engine.Catalog) {
	c.Define("Lighting", engine.Model{
		Members: engine.Members{
			"ClockTime":               {Set: func(i *engine.Instance, v any) { setTimeOfDay(i, float64(v.(float32))*3600) }},
			"TimeOfDay":               {Get: clockText, Set: setClockText},
			"GetMinutesAfterMidnight": member.Query(func(c engine.Call) any { return timeOfDay(c.Self) / 60 }),
			"SetMinutesAfterMidnight": member.Action(func(c engine.Call) { setTimeOfDay(c.Self, c.Number(1)*60) }),
		},
		Derived: []string{"TimeOfDay"},
	})
}

// timeOfDay is in seconds after midnight, less the noise of a float32's hours.
func timeOfDay(lighting *engine.Instance) float64 {
	return math.Round(float64(engine.Get[float32](lighting, "ClockTime"))*360_000) / 100
}

func setTimeOfDay(lighting *engine.Instance, seconds float64) {
	seconds -= float64(math.Floor(seconds/secondsPerDay) * secondsPerDay)
	if lighting.Store("ClockTime", float32(seconds/3600)) {
		lighting.Changed("ClockTime", "TimeOfDay")
	}
}

func clockText(lighting *engine.Instance) any {
	seconds := int(timeOfDay(lighting))
	return fmt.Sprintf("%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
}

func setClockText(lighting *engine.Instance, v any) {
	seconds, unit := 0.0, 3600.0
	for field := range strings.SplitSeq(v.(string), ":") {
		count, _ := strconv.ParseFloat(field, 64)
		seconds, unit = seconds+float64(count*unit), unit/60
	}
	setTimeOfDay(lighting, seconds)
}
