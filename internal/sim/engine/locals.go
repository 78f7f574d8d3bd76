package engine

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/callstack"
	"github.com/rbxls/rbxls/internal/roblox/packages"
)

// These bound what an error costs, in a deep recursion or a script with hundreds of locals.
const (
	maxFramesWithLocals  = 10
	maxLocalsPerFrame    = 60
	maxRepeatsWithLocals = 8
	// maxErrorsRemembered is how many different errors get locals in the console before the count starts again.
	maxErrorsRemembered = 1000
)

// FramesWithLocals is Frames, with the variables of each call of the project's scripts that has not moved on.
func (w *World) FramesWithLocals(stack []vm.Frame) callstack.Stack {
	frames := Frames(stack)
	if len(frames) == 0 {
		return frames
	}
	calls := slices.DeleteFunc(slices.Clone(stack), func(call vm.Frame) bool { return call.Native })
	// If a value cannot be written, the frames after it go without.
	_ = w.VM.Look(func(t *vm.Thread) {
		filled := 0
		for n := 0; n < len(frames) && filled < maxFramesWithLocals; n++ {
			// A package's frames must not use up the count before the user's own. The innermost raised the error.
			if file := frames[n].File; file != "" && (n == 0 || !packages.InFolder(file)) {
				frames[n].Locals = localsOf(t, calls[n])
				filled++
			}
		}
	})
	return frames
}

// localsOf leaves out functions, which are most of a module's locals and say nothing.
func localsOf(t *vm.Thread, call vm.Frame) (texts map[string]string) {
	variables := call.Locals()
	if call.IsCurrent() {
		closure := call.Function.AsClosure()
		constants, _ := closure.OuterLocals()
		variables = slices.Concat(constants, closure.Upvalues(), variables)
	}
	for _, variable := range slices.Backward(variables) {
		_, isHidden := texts[variable.Name]
		if !isHidden && !variable.Value.IsFunction() && variable.Name != "_" && len(texts) < maxLocalsPerFrame {
			Put(&texts, variable.Name, FormatShort(t, variable.Value))
		}
	}
	return texts
}

// errorCounts has how often each error has been given locals.
type errorCounts map[errorKey]int

type errorKey struct {
	message string
	line    int
}

// addLocals gives an error's line its locals, but only its first few times, since a handler may fail in every frame.
func (w *World) addLocals(line *Log, stack []vm.Frame) {
	if line.Level != LevelError || len(line.Frames) == 0 {
		return
	}
	counts, key := WorldState[errorCounts](w), errorKey{line.Message, line.Frames[0].Line}
	if len(*counts) == maxErrorsRemembered {
		clear(*counts)
	}
	if count := (*counts)[key]; count < maxRepeatsWithLocals {
		Put(counts, key, count+1)
		line.Frames = w.FramesWithLocals(stack)
	}
}
