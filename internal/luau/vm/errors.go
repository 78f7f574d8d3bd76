package vm

import "fmt"

// Failure is an error that Luau code raised, or an abort.
type Failure struct {
	Value Value
	// Abort is empty for an ordinary error, whose stack is that of the dead thread.
	Abort AbortReason
	// Stack is where an abort happened, which may be in a thread that this one resumed.
	Stack []Frame
}

// Error returns the failure's message, or says what it is in place of one.
func (f *Failure) Error() string {
	if text, ok := f.Value.ToText(); ok {
		return text
	}
	return fmt.Sprintf("error object is a %s value", f.Value.Kind())
}

var (
	errNoMemory  = &Failure{Value: String("not enough memory")}
	errInHandler = &Failure{Value: String("error in error handling")}
)

// raise unwinds Go's stack to the nearest Thread.drive.
func (v *VM) raise(failure *Failure) {
	v.failure = failure
	v.raising = true
	panic(failure)
}

// Throw fails the native function that returns its result. Unlike the Raise
// methods it does not panic, which makes it the one for error and assert.
func (t *Thread) Throw(value Value) Result {
	t.vm.failure = &Failure{Value: value}
	return resultFailed
}

// Raise raises a value as it is. Like every Raise method, it does not return.
func (t *Thread) Raise(value Value) {
	if t.vm.OnRaise != nil {
		t.vm.OnRaise(t, value)
	}
	t.vm.raise(&Failure{Value: value})
}

// Raisef raises a message that begins with the place of the calling Luau code,
// as a library function's errors do.
func (t *Thread) Raisef(format string, args ...any) {
	level := 0
	if t.frame().pc == nil {
		level = 1
	}
	t.Raise(String(t.Where(level) + fmt.Sprintf(format, args...)))
}

// RaiseRuntimef raises a message as the VM's own errors are raised: with a
// place only when Luau code, not a native function, is running.
func (t *Thread) RaiseRuntimef(format string, args ...any) {
	t.Raise(String(t.Where(0) + fmt.Sprintf(format, args...)))
}

// CheckWritable comes before each write that a script makes to a table, and raises if it may not.
func (t *Thread) CheckWritable(table *Table) {
	if table.Frozen() {
		t.RaiseRuntimef("attempt to modify a readonly table")
	}
	t.vm.noteWrite(&table.object)
}

func (t *Thread) raiseOperand(action string, operand Value) {
	t.RaiseRuntimef("attempt to %s a %s value", action, t.vm.TypeName(operand))
}
