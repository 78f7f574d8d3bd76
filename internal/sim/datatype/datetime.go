package datatype

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

// DateTime is a moment, in milliseconds since 1970. Local time is UTC, so that
// a run is the same wherever it happens.
type DateTime int64

// The first and last seconds of the years 1400 to 9999.
const (
	firstTimestamp = -17987443200
	lastTimestamp  = 253402300799
)

// Time returns the moment in UTC.
func (d DateTime) Time() time.Time { return time.UnixMilli(int64(d)).UTC() }

func inDateRange(millis float64) bool {
	return millis >= firstTimestamp*1000 && millis < (lastTimestamp+1)*1000
}

func defineDateTime(cat *catalog) {
	const localIsUniversal = "local time is UTC"
	d := define[DateTime](cat, "DateTime", plainName)
	d.function("now", func(c call) any { return DateTime(c.types.host.Now().UnixMilli()) })
	d.function("fromUnixTimestamp", func(c call) any { return fromTimestamp(c, "UnixTimestamp", 1000) })
	d.function("fromUnixTimestampMillis", func(c call) any { return fromTimestamp(c, "UnixTimestampMillis", 1) })
	d.function("fromUniversalTime", fromCalendar)
	d.function("fromLocalTime", fromCalendar)
	d.limit(localIsUniversal)
	d.function("fromIsoDate", fromISODate)
	d.tostring(func(moment DateTime) string { return fmt.Sprint(int64(moment)) })

	d.property("UnixTimestamp", func(moment DateTime) any { return int64(moment) / 1000 })
	d.property("UnixTimestampMillis", func(moment DateTime) any { return int64(moment) })

	d.method("ToIsoDate", func(_ call, moment DateTime) any { return moment.Time().Format(time.RFC3339) })
	d.method("ToUniversalTime", toCalendar)
	d.method("ToLocalTime", toCalendar)
	d.limit(localIsUniversal)
	for _, name := range []string{"FormatUniversalTime", "FormatLocalTime"} {
		d.method(name, func(c call, moment DateTime) any {
			text, localised := formatDate(moment.Time(), c.CheckString(2))
			if locale := c.CheckString(3); localised && !strings.EqualFold(locale, "en-us") {
				c.unsupported(fmt.Sprintf("DateTime.%s in the locale %q", name, locale))
			}
			return text
		})
		d.limit("words and composite tokens are unsupported in locales other than en-us")
	}
}

func fromTimestamp(c call, unit string, millisPerUnit int64) any {
	millis := math.Trunc(c.CheckNumber(1)) * float64(millisPerUnit)
	if !inDateRange(millis) {
		c.fail("Error interpreting timestamp as a precise point in time. Fields out of range. %s should be between %d and %d.",
			unit, firstTimestamp*1000/millisPerUnit, (lastTimestamp+1)*1000/millisPerUnit-1)
	}
	return DateTime(millis)
}

// fromCalendar needs a real date, but lets the time of day run over into other days.
func fromCalendar(c call) any {
	year := c.OptInt(1, 1970)
	month := time.Month(c.OptInt(2, 1))
	day := c.OptInt(3, 1)
	date := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	millis := float64(date.Unix() * 1000)
	for i, unit := range [...]float64{3_600_000, 60_000, 1000, 1} {
		millis += float64(math.Floor(c.OptNumber(4+i, 0)) * unit)
	}
	if date.Year() != year || date.Month() != month || date.Day() != day || !inDateRange(millis) {
		c.fail("Error interpreting year, month, day, hour, minute, second as a precise point in time. Fields out of range.")
	}
	return DateTime(millis)
}

func fromISODate(c call) any {
	text := strings.Replace(strings.ToUpper(strings.TrimSpace(c.CheckString(1))), " ", "T", 1)
	for _, layout := range [...]string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04", time.DateOnly} {
		if moment, err := time.Parse(layout, text); err == nil && inDateRange(float64(moment.UnixMilli())) {
			return DateTime(moment.UnixMilli())
		}
	}
	return nil
}

func toCalendar(c call, moment DateTime) any {
	t := moment.Time()
	units := [...]int{t.Year(), int(t.Month()), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond() / 1e6}
	table := c.VM().NewTable(0, len(units))
	for i, name := range [...]string{"Year", "Month", "Day", "Hour", "Minute", "Second", "Millisecond"} {
		table.SetField(name, vm.Int(units[i]))
	}
	return table.Value()
}
