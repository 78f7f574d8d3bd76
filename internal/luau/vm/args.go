package vm

import "math"

// The methods in this file are for native functions. Arguments count from 1.

// ArgCount returns how many arguments were passed.
func (t *Thread) ArgCount() int { return t.argCount }

// Arg returns an argument, or nil when there are fewer.
func (t *Thread) Arg(n int) Value {
	if n > t.argCount {
		return Value{}
	}
	return t.stack[t.argBase+n-1]
}

// ArgsFrom returns the arguments from the nth on. Copy them to keep them past the call.
func (t *Thread) ArgsFrom(n int) []Value {
	end := t.argBase + t.argCount
	return t.stack[min(t.argBase+n-1, end):end:end]
}

// AddNilArg makes the first missing argument a nil one, which errors word differently.
func (t *Thread) AddNilArg() {
	t.Push(Value{})
	t.argCount++
}

// Return gives the function's results.
func (t *Thread) Return(results ...Value) Result {
	for _, result := range results {
		t.Push(result)
	}
	return Result(len(results))
}

// Give is Return for one result.
func (t *Thread) Give(result Value) Result {
	t.Push(result)
	return 1
}

// Push adds one result, for a function that finds them one by one.
func (t *Thread) Push(value Value) {
	if t.top >= len(t.stack) {
		t.growStack(0)
	}
	t.stack[t.top] = value
	t.top++
}

// HasRoom reports whether the function may push this many more values.
func (t *Thread) HasRoom(count int) bool {
	const maxNativeValues = 8000 // the reference VM's limit
	need := t.top + count
	return need-t.argBase <= maxNativeValues && (need < len(t.stack) || t.vm.fits(t.grownSize(need)*valueSize))
}

// ReturnPushed gives the last count values pushed as the function's results.
// The arguments count as pushed, so this can also return the last of them.
func (t *Thread) ReturnPushed(count int) Result { return Result(count) }

// RaiseArg raises "invalid argument #n to 'name' (problem)".
func (t *Thread) RaiseArg(n int, problem string) {
	t.Raisef("invalid argument #%d%s (%s)", n, t.calleeSuffix(), problem)
}

// RaiseArgType raises the error for an argument that is missing or of another type.
func (t *Thread) RaiseArgType(n int, expected string) {
	if n > t.argCount {
		t.Raisef("missing argument #%d%s (%s expected)", n, t.calleeSuffix(), expected)
	}
	t.RaiseArg(n, expected+" expected, got "+t.vm.TypeName(t.Arg(n)))
}

func (t *Thread) calleeSuffix() string {
	if callee, ok := t.Frame(0); ok && callee.Name != "" {
		return " to '" + callee.Name + "'"
	}
	return ""
}

// CheckAny returns an argument, which may be nil but not missing.
func (t *Thread) CheckAny(n int) Value {
	if n > t.argCount {
		t.Raisef("missing argument #%d", n)
	}
	return t.Arg(n)
}

// CheckKind returns an argument of exactly this kind.
func (t *Thread) CheckKind(n int, kind Kind) Value {
	arg := t.Arg(n)
	if arg.Kind() != kind {
		t.RaiseArgType(n, kind.String())
	}
	return arg
}

// CheckTable returns a table argument.
func (t *Thread) CheckTable(n int) *Table {
	arg := t.Arg(n)
	if arg.bits != tagTable {
		t.RaiseArgType(n, "table")
	}
	return arg.table()
}

// CheckNumber returns an argument that is a number, or a string that reads as one.
func (t *Thread) CheckNumber(n int) float64 {
	if n <= t.argCount && t.stack[t.argBase+n-1].isNumber() {
		return t.stack[t.argBase+n-1].float()
	}
	return t.convertToNumber(n)
}

//go:noinline
func (t *Thread) convertToNumber(n int) float64 {
	converted, ok := t.Arg(n).ToNumber()
	if !ok {
		t.RaiseArgType(n, "number")
	}
	return converted
}

// CheckInt returns a number argument cut to a 32-bit integer. One that does
// not fit becomes the least such integer, as in Roblox on x86-64.
func (t *Thread) CheckInt(n int) int {
	if arg := t.CheckNumber(n); arg > math.MinInt32 && arg < math.MaxInt32+1 {
		return int(arg)
	}
	return math.MinInt32
}

// CheckString returns an argument that is a string, or a number as text.
func (t *Thread) CheckString(n int) string {
	arg := t.Arg(n)
	if arg.isString() {
		return arg.text()
	}
	converted, ok := arg.ToText()
	if !ok {
		t.RaiseArgType(n, "string")
	}
	return converted
}

// OptNumber is CheckNumber, with a fallback for an argument that is nil or missing.
func (t *Thread) OptNumber(n int, fallback float64) float64 {
	if t.Arg(n).IsNil() {
		return fallback
	}
	return t.CheckNumber(n)
}

// OptInt is CheckInt, with a fallback for an argument that is nil or missing.
func (t *Thread) OptInt(n, fallback int) int {
	if t.Arg(n).IsNil() {
		return fallback
	}
	return t.CheckInt(n)
}

// OptString is CheckString, with a fallback for an argument that is nil or missing.
func (t *Thread) OptString(n int, fallback string) string {
	if t.Arg(n).IsNil() {
		return fallback
	}
	return t.CheckString(n)
}
