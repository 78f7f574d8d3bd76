package luau

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/rbxls/rbxls/internal/luau/lib"
	"github.com/rbxls/rbxls/internal/luau/vm"
)

// Bare is a script that runs with the standard library, loadstring and
// collectgarbage, on the real clock.
type Bare struct {
	Name   string // of the chunk
	Source string
	Output io.Writer
	Seed   int64
	// MemoryLimit is in bytes. Zero is bareMemoryLimit.
	MemoryLimit int
}

// bareMemoryLimit leaves room for the largest string or buffer that the language allows.
const bareMemoryLimit = vm.MaxStringSize + 64<<20

// RunError is an error that a script did not catch, or a fault in its syntax.
type RunError struct {
	Message   string
	Traceback string
	Abort     vm.AbortReason // empty unless a limit ended the script
}

func (e *RunError) Error() string { return e.Message }

// Run returns the script's results as tostring gives them. Its error is a *RunError.
// When ctx ends, the script is aborted with the context's cause as the message.
func (b Bare) Run(ctx context.Context) (results []string, err error) {
	v := vm.New(cmp.Or(b.MemoryLimit, bareMemoryLimit))
	env := b.newEnvironment(v)
	main, err := Load(v, b.Source, "="+b.Name, env)
	if err != nil {
		return nil, &RunError{Message: err.Error()}
	}
	defer context.AfterFunc(ctx, func() { v.Interrupt(vm.Timeout, context.Cause(ctx).Error()) })()

	thread := v.NewThread(main)
	thread.Globals, thread.IsMain = env, true
	values, failure := thread.Resume()
	if failure == nil && thread.Status() == vm.Suspended {
		failure = &vm.Failure{Value: vm.String("the script yielded, and nothing can resume it")}
	}
	if failure == nil {
		failure = v.Protect(func(t *vm.Thread) {
			for _, value := range values {
				results = append(results, t.ToString(value))
			}
		})
	}
	if failure == nil {
		return results, nil
	}
	stack := failure.Stack
	if failure.Abort == "" {
		stack = thread.Stack()
	}
	return nil, &RunError{Message: failure.Error(), Traceback: vm.FormatTraceback(stack), Abort: failure.Abort}
}

func (b Bare) newEnvironment(v *vm.VM) *vm.Table {
	start := time.Now()
	generator := lib.NewGenerator(b.Seed)
	builtins := lib.Open(v, lib.Options{
		Print:     func(t *vm.Thread) { fmt.Fprintln(b.Output, lib.Line(t, "\t")) },
		Clock:     func() float64 { return time.Since(start).Seconds() },
		Now:       time.Now,
		Generator: func(*vm.Thread) *lib.Generator { return generator },
	})
	env := v.NewEnvironment(builtins)
	builtins.SetField("_G", env.Value())
	builtins.SetField("loadstring", v.NewFunction("loadstring", LoadString))
	builtins.SetField("collectgarbage", v.NewFunction("collectgarbage", collectGarbage))
	builtins.Freeze()
	return env
}

// LoadString is Luau's loadstring.
func LoadString(t *vm.Thread) vm.Result {
	source := t.CheckString(1)
	t.Globals.Expose()
	function, err := Load(t.VM(), source, t.OptString(2, source), t.Globals)
	if err != nil {
		return t.Return(vm.Nil, t.VM().NewString(err.Error()))
	}
	return t.Give(function)
}

func collectGarbage(t *vm.Thread) vm.Result {
	switch option := t.OptString(1, "collect"); option {
	case "count":
		return t.Give(vm.Int(t.VM().MemoryInUse() >> 10))
	case "collect":
		t.VM().Collect()
		return t.Return()
	case "step":
		t.VM().Collect()
		return t.Give(vm.True)
	default:
		t.RaiseArg(1, "invalid option '"+option+"'")
		return t.Return()
	}
}
