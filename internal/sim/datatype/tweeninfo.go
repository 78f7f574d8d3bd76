package datatype

import (
	"fmt"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

// TweenInfo is how a tween runs. Its times are in seconds.
type TweenInfo struct {
	Time, DelayTime              float32
	EasingStyle, EasingDirection value.EnumItem
	RepeatCount                  int32
	Reverses                     bool
}

func defineTweenInfo(cat *catalog) {
	type T = TweenInfo
	d := define[T](cat, "TweenInfo", quotedName)
	d.function("new", newTweenInfo)
	d.tostring(func(i T) string {
		reverses := "False"
		if i.Reverses {
			reverses = "True"
		}
		return fmt.Sprintf("Time:%s DelayTime:%s RepeatCount:%d Reverses:%s EasingDirection:%s EasingStyle:%s",
			brief(i.Time), brief(i.DelayTime), i.RepeatCount, reverses, i.EasingDirection.Name, i.EasingStyle.Name)
	})
	d.number("Time", func(i T) float32 { return i.Time })
	d.number("DelayTime", func(i T) float32 { return i.DelayTime })
	d.property("EasingStyle", func(i T) any { return i.EasingStyle })
	d.property("EasingDirection", func(i T) any { return i.EasingDirection })
	d.property("RepeatCount", func(i T) any { return i.RepeatCount })
	d.property("Reverses", func(i T) any { return i.Reverses })
}

// newTweenInfo has defaults only for arguments that are left out: Roblox refuses a nil.
func newTweenInfo(c call) any {
	check := func(n int, ok bool, problem string) (given bool) {
		given = n <= c.ArgCount()
		if given && !ok {
			c.fail("TweenInfo.new %s", problem)
		}
		return given
	}
	number := func(n int, fallback float64, problem string) float64 {
		if number, ok := c.Arg(n).AsNumber(); check(n, ok, problem) {
			return number
		}
		return fallback
	}
	item := func(n int, enum, fallback, ordinal string) value.EnumItem {
		item, ok := toItem(c.Arg(n), enum)
		if check(n, ok && c.Arg(n).Kind() != vm.KindString, ordinal+" argument expects Enum."+enum+" input") {
			return item
		}
		return itemNamed(enum, fallback)
	}
	return TweenInfo{
		Time:            float32(number(1, 1, "first argument expects a number for time.")),
		EasingStyle:     item(2, "EasingStyle", "Quad", "second"),
		EasingDirection: item(3, "EasingDirection", "Out", "third"),
		RepeatCount:     value.ToInt32(number(4, 0, "fourth arg should be a number for RepeatCount.")),
		Reverses:        check(5, c.Arg(5).Kind() == vm.KindBoolean, "fifth arg should be a boolean for Reverses.") && c.Arg(5).Truthy(),
		DelayTime:       float32(number(6, 0, "sixth arg should be a number for DelayTime.")),
	}
}
