package lib

import (
	"math"
	"strconv"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

func openBase(v *vm.VM, builtins *vm.Table, output func(*vm.Thread)) {
	next := v.NewNext("next")
	pairsStep := v.NewNext("")
	arrayStep := v.NewArrayStep()
	Functions{
		{"assert", assert},
		{"error", raiseError},
		{"gcinfo", func(t *vm.Thread) vm.Result { return t.Give(vm.Int(v.MemoryInUse() >> 10)) }},
		{"getfenv", getfenv},
		{"getmetatable", getmetatable},
		{"ipairs", func(t *vm.Thread) vm.Result { return t.Return(arrayStep, t.CheckTable(1).Value(), vm.Int(0)) }},
		{"newproxy", newproxy},
		{"pairs", func(t *vm.Thread) vm.Result { return t.Return(pairsStep, t.CheckTable(1).Value(), vm.Nil) }},
		{"pcall", vm.PCall},
		{"print", func(t *vm.Thread) vm.Result {
			output(t)
			return t.Return()
		}},
		{"rawequal", func(t *vm.Thread) vm.Result { return t.Give(vm.Bool(vm.RawEqual(t.CheckAny(1), t.CheckAny(2)))) }},
		{"rawget", func(t *vm.Thread) vm.Result { return t.Give(t.CheckTable(1).Get(t.CheckAny(2))) }},
		{"rawlen", rawlen},
		{"rawset", rawset},
		{"select", selectArguments},
		{"setfenv", setfenv},
		{"setmetatable", setmetatable},
		{"tonumber", tonumber},
		{"tostring", tostring},
		{"type", func(t *vm.Thread) vm.Result { return t.Give(v.KindOf(t.CheckAny(1))) }},
		{"typeof", func(t *vm.Thread) vm.Result { return t.Give(v.TypeOf(t.CheckAny(1))) }},
		{"unpack", tableUnpack},
		{"xpcall", vm.XPCall},
	}.AddTo(v, builtins)
	builtins.SetField("next", next)
	builtins.SetField("_VERSION", vm.String("Luau"))
}

// Line joins a native function's arguments as tostring gives them, within the VM's limits.
func Line(t *vm.Thread, separator string) string {
	texts := make([]string, t.ArgCount())
	size := 0
	for i := range texts {
		texts[i] = t.ToString(t.Arg(i + 1))
		size += len(texts[i])
		t.VM().Reserve(size)
	}
	return strings.Join(texts, separator)
}

func assert(t *vm.Thread) vm.Result {
	if t.CheckAny(1).Truthy() {
		return t.ReturnPushed(t.ArgCount())
	}
	return t.Throw(t.VM().NewString(t.Where(1) + t.OptString(2, "assertion failed!")))
}

func raiseError(t *vm.Thread) vm.Result {
	value := t.Arg(1)
	level := t.OptInt(2, 1)
	if text, ok := value.ToText(); ok && level > 0 {
		value = t.VM().NewString(t.Where(level) + text)
	}
	return t.Throw(value)
}

func getmetatable(t *vm.Thread) vm.Result {
	meta := t.VM().Metatable(t.CheckAny(1))
	if meta == nil {
		return t.Give(vm.Nil)
	}
	if shown := meta.Protection(); !shown.IsNil() {
		return t.Give(shown)
	}
	return t.Give(meta.Value())
}

func setmetatable(t *vm.Thread) vm.Result {
	table := t.CheckTable(1)
	meta := t.Arg(2).AsTable()
	if meta == nil && (t.ArgCount() < 2 || !t.Arg(2).IsNil()) {
		t.RaiseArgType(2, "nil or table")
	}
	if !table.Metatable().Protection().IsNil() {
		t.Raisef("cannot change a protected metatable")
	}
	t.CheckWritable(table)
	table.SetMetatable(meta)
	return t.Give(table.Value())
}

func newproxy(t *vm.Thread) vm.Result {
	withMetatable := t.Arg(1)
	if !withMetatable.IsNil() && withMetatable.Kind() != vm.KindBoolean {
		t.RaiseArgType(1, "nil or boolean")
	}
	of := &vm.UserType{Name: "userdata"}
	if withMetatable.Truthy() {
		of.Metatable = t.VM().NewTable(0, 0)
	}
	return t.Give(t.VM().NewUserdata(of, nil).Value())
}

func rawlen(t *vm.Thread) vm.Result {
	if text, ok := t.Arg(1).AsString(); ok {
		return t.Give(vm.Int(len(text)))
	}
	table := t.Arg(1).AsTable()
	checkArg(t, table != nil, 1, "table or string expected")
	return t.Give(vm.Int(table.Len()))
}

func rawset(t *vm.Thread) vm.Result {
	table := t.CheckTable(1)
	key := t.CheckAny(2)
	value := t.CheckAny(3)
	t.CheckWritable(table)
	table.Set(key, value)
	return t.Give(table.Value())
}

func selectArguments(t *vm.Thread) vm.Result {
	count := t.ArgCount() - 1
	if text, ok := t.Arg(1).AsString(); ok && strings.HasPrefix(text, "#") {
		return t.Give(vm.Int(count))
	}
	from := t.CheckInt(1)
	if from < 0 {
		from += count + 1
	}
	checkArg(t, from >= 1, 1, "index out of range")
	return t.ReturnPushed(max(count-from+1, 0))
}

func tostring(t *vm.Thread) vm.Result { return t.Give(t.ToStringValue(t.CheckAny(1))) }

func tonumber(t *vm.Thread) vm.Result {
	var n float64
	var ok bool
	if base := t.OptInt(2, 10); base == 10 {
		n, ok = t.CheckAny(1).ToNumber()
	} else {
		text := t.CheckString(1)
		checkArg(t, base >= 2 && base <= 36, 2, "base out of range")
		n, ok = parseInBase(text, base)
	}
	if !ok {
		return t.Give(vm.Nil)
	}
	return t.Give(vm.Number(n))
}

// parseInBase reads as C's strtoull does: too large a number saturates, and a negative one wraps.
func parseInBase(text string, base int) (float64, bool) {
	text, _, _ = strings.Cut(text, "\x00")
	digits, negative := strings.CutPrefix(strings.ToLower(strings.Trim(text, " \t\n\v\f\r")), "-")
	if !negative {
		digits = strings.TrimPrefix(digits, "+")
	}
	if base == 16 {
		digits = strings.TrimPrefix(digits, "0x")
	}
	n, err := strconv.ParseUint(digits, base, 64)
	if err == nil && negative {
		n = -n
	}
	return float64(n), err == nil || n == math.MaxUint64
}
