package lib

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

func openOS(v *vm.VM, options Options) *vm.Table {
	return newLibrary(v, Functions{
		{"clock", func(t *vm.Thread) vm.Result { return giveNumber(t, options.Clock()) }},
		{"date", func(t *vm.Thread) vm.Result { return osDate(t, options.Now()) }},
		{"difftime", func(t *vm.Thread) vm.Result {
			return giveNumber(t, math.Trunc(t.CheckNumber(1))-math.Trunc(t.OptNumber(2, 0)))
		}},
		{"time", func(t *vm.Thread) vm.Result {
			if t.Arg(1).IsNil() {
				return giveNumber(t, float64(options.Now().Unix()))
			}
			return timeOfTable(t)
		}},
	})
}

// timeOfTable reads a date as UTC, as Luau does.
func timeOfTable(t *vm.Thread) vm.Result {
	const required = -1
	table := t.CheckTable(1)
	field := func(name string, fallback int) int {
		n, ok := table.GetField(name).ToNumber()
		if ok {
			return int(int32(toInt64(n)))
		}
		if fallback == required {
			t.Raisef("field '%s' missing in date table", name)
		}
		return fallback
	}
	second, minute, hour := field("sec", 0), field("min", 0), field("hour", 12)
	day, month, year := field("day", required), field("month", required), field("year", required)
	midnight := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Unix()
	moment := midnight + int64(hour*3600+minute*60+second)
	if midnight < 0 || moment < 0 {
		return t.Give(vm.Nil)
	}
	return giveNumber(t, float64(moment))
}

// lastDate is about the last second whose year fits in 32 bits.
const lastDate = 67767976233316800

func osDate(t *vm.Thread, now time.Time) vm.Result {
	format, universal := strings.CutPrefix(t.OptString(1, "%c"), "!")
	seconds := toInt64(t.OptNumber(2, float64(now.Unix())))
	if seconds < -lastDate || seconds > lastDate || seconds < 0 && !universal {
		return t.Give(vm.Nil)
	}
	date := time.Unix(seconds, 0).In(now.Location())
	if universal {
		date = date.In(time.FixedZone("GMT", 0))
	}
	if format == "*t" {
		return t.Give(dateTable(t.VM(), date).Value())
	}
	out := newBuilder(t)
	for i := 0; i < len(format); i++ {
		if format[i] != '%' || i == len(format)-1 {
			out.addByte(format[i])
			continue
		}
		i++
		part := datePart(date, format[i])
		checkArg(t, part != "", 1, "invalid conversion specifier")
		out.add(part)
	}
	return t.Give(out.value())
}

func dateTable(v *vm.VM, date time.Time) *vm.Table {
	names := [...]string{"sec", "min", "hour", "day", "month", "year", "wday", "yday"}
	table := v.NewTable(0, len(names)+1)
	for i, n := range [...]int{
		date.Second(), date.Minute(), date.Hour(), date.Day(), int(date.Month()), date.Year(),
		int(date.Weekday()) + 1, date.YearDay(),
	} {
		table.SetField(names[i], vm.Int(n))
	}
	table.SetField("isdst", vm.Bool(date.IsDST()))
	return table
}

// dateLayouts gives strftime's conversions, in the C locale, as Go's layouts.
var dateLayouts = map[byte]string{
	'a': "Mon", 'A': "Monday", 'b': "Jan", 'B': "January", 'c': time.ANSIC, 'd': "02", 'H': "15", 'I': "03",
	'j': "002", 'm': "01", 'M': "04", 'p': "PM", 'S': "05", 'x': "01/02/06", 'X': time.TimeOnly,
	'y': "06", 'Y': "2006", 'z': "-0700", 'Z': "MST", '%': "%",
}

// datePart returns nothing for a conversion that Luau lacks.
func datePart(date time.Time, conversion byte) string {
	week := func(firstDay time.Weekday) string {
		return fmt.Sprintf("%02d", (date.YearDay()+6-int(date.Weekday()+7-firstDay)%7)/7)
	}
	switch conversion {
	case 'w':
		return fmt.Sprint(int(date.Weekday()))
	case 'U':
		return week(time.Sunday)
	case 'W':
		return week(time.Monday)
	}
	return date.Format(dateLayouts[conversion])
}
