package lib

import (
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

var debugFunctions = Functions{
	{"info", debugInfo},
	{"traceback", debugTraceback},
}

// subjectThread returns the thread that a debug function is asked about, and where its other arguments start.
func subjectThread(t *vm.Thread) (thread *vm.Thread, firstArg int) {
	thread = t.Arg(1).AsThread()
	if thread != nil {
		return thread, 2
	}
	return t, 1
}

func debugInfo(t *vm.Thread) vm.Result {
	thread, first := subjectThread(t)
	var frame vm.Frame
	found := true
	if _, isLevel := t.Arg(first).ToNumber(); isLevel {
		checkArg(t, t.CheckInt(first) >= 0, first, "level can't be negative")
		frame, found = thread.Frame(t.CheckInt(first))
	} else {
		checkArg(t, first == 1 && t.Arg(1).IsFunction(), first, "function or level expected")
		frame = vm.Describe(t.Arg(1))
	}
	options := t.CheckString(first + 1)
	if !found {
		return t.Return()
	}
	var results vm.Result
	for i := range len(options) {
		checkArg(t, strings.IndexByte(options[:i], options[i]) < 0, first+1, "duplicate option")
		switch options[i] {
		case 's':
			results += t.Give(vm.String(frame.Chunk))
		case 'l':
			results += t.Give(vm.Int(frame.Line))
		case 'n':
			results += t.Give(vm.String(frame.Name))
		case 'f':
			results += t.Give(frame.Function)
		case 'a':
			results += t.Return(vm.Int(frame.Params), vm.Bool(frame.Vararg))
		default:
			t.RaiseArg(first+1, "invalid option")
		}
	}
	return results
}

func debugTraceback(t *vm.Thread) vm.Result {
	thread, first := subjectThread(t)
	var heading string
	if !t.Arg(first).IsNil() {
		heading = t.CheckString(first) + "\n"
	}
	level := 0
	if thread == t {
		level = 1
	}
	level = t.OptInt(first+1, level)
	checkArg(t, level >= 0, first+1, "level can't be negative")
	return t.Give(t.VM().NewString(thread.Traceback(heading, level)))
}
