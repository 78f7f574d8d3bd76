package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/callstack"
)

const (
	requireFailed    = "Requested module experienced an error while loading"
	requireRecursive = "Requested module was required recursively"
	requireNotOne    = "Module code did not return exactly one value"
)

// module is the state of a ModuleScript that was required.
type module struct {
	job *Job // nil if it did not compile
	// cause is the innermost error behind a failure to load.
	cause *callstack.Error
	// returned is how many values it returned, if that was not one.
	returned int
	// supplied is the value of a module that has no code.
	supplied *vm.Value
}

func (m *module) Trace(marker *vm.Marker) {
	if m.job != nil {
		m.job.trace(marker)
	}
	if m.supplied != nil {
		marker.Mark(*m.supplied)
	}
}

// NewModule returns a ModuleScript with no code, for which require gives this value.
func (s *Side) NewModule(name string, result vm.Value) *Instance {
	script := s.New("ModuleScript")
	script.name = name
	StateOf[module](script).supplied = &result
	return script
}

// pluginModule is a module as plugins see it in a playtest, where they do not share the game's.
type pluginModule struct{ module }

func moduleFor(requirer *Context, script *Instance) *module {
	m := StateOf[module](script)
	if requirer.actor != nil && m.supplied == nil {
		return moduleInActor(requirer.actor, script)
	}
	if requirer.Security >= api.PluginSecurity && script.side.Role != Edit && m.supplied == nil {
		return &StateOf[pluginModule](script).module
	}
	return m
}

// LoadFailure returns the innermost error behind the last require that failed, or nil.
func (w *World) LoadFailure() *callstack.Error { return w.loadFailure }

func (w *World) require(t *vm.Thread) vm.Result {
	if w.inParallel {
		w.Fail("require can not be used during the parallel phase")
	}
	script := InstanceOf(t.Arg(1))
	if path, ok := t.Arg(1).AsString(); ok {
		script = w.resolvePath(t, path)
	} else if t.Arg(1).Kind() == vm.KindNumber {
		w.Unsupported("require of an asset by its ID")
	}
	if script == nil || !script.IsA("ModuleScript") {
		w.Fail("Attempted to call require with invalid argument(s).")
	}
	m := moduleFor(ContextOf(t), script)
	if w.usage != nil {
		w.usage.noteRequire(t, script, m.job == nil && m.cause == nil)
	}
	switch {
	case m.supplied != nil:
		return t.Return(*m.supplied)
	case m.job == nil && m.cause == nil:
		return w.runModule(t, script, m)
	case m.cause != nil:
		w.loadFailure = m.cause
		return t.Throw(vm.String(requireFailed))
	case m.job.waitsFor(t):
		w.noteStateful(script) // where a cycle breaks depends on where it was entered
		return t.Throw(vm.String(requireRecursive))
	case m.job.outcome != nil && m.job.outcome.Failure != nil:
		w.explainWrongReturn(script, m.returned)
	}
	return m.job.await(t)
}

// explainWrongReturn makes reports name the module, which Roblox's message does not.
func (w *World) explainWrongReturn(script *Instance, count int) {
	returned := "nothing"
	if count > 0 {
		returned = fmt.Sprintf("%d values", count)
	}
	w.explainAs(requireNotOne, fmt.Sprintf("%s (%s returned %s)", requireNotOne, script.FullName(), returned))
}

func (w *World) runModule(t *vm.Thread, script *Instance, m *module) vm.Result {
	context := script.side.NewContext(script)
	context.Security = ContextOf(t).Security
	context.enterActor(ContextOf(t).actor)
	fail := func(message string, stack []vm.Frame, logged bool) *vm.Failure {
		m.cause = new(w.errorAt(message, stack))
		if inner := w.loadFailure; message == requireFailed && inner != nil {
			m.cause = &callstack.Error{Message: inner.Message, Stack: slices.Concat(inner.Stack, m.cause.Stack), Scripts: inner.Scripts}
		}
		if logged {
			context.report(message, stack)
		}
		w.loadFailure = m.cause
		return &vm.Failure{Value: vm.String(requireFailed)}
	}

	body, broken := context.load()
	if broken != nil {
		return t.Throw(fail(broken.message, broken.stack, true).Value)
	}
	unsupportedBefore := len(w.unsupported)
	m.job = context.NewJob(body, func(outcome *Outcome) {
		if len(w.unsupported) != unsupportedBefore {
			w.noteStateful(script) // only the first test to load it reports the call
		}
		switch failure := outcome.Failure; {
		case failure != nil && failure.Abort != "":
			outcome.Failure = fail(failure.Error(), failure.Stack, false)
		case failure != nil:
			outcome.Failure = fail(context.messageOf(failure), m.job.thread.Stack(), true)
		case len(outcome.Results) != 1:
			outcome.Failure = &vm.Failure{Value: vm.String(requireNotOne)}
			m.returned = len(outcome.Results)
			w.explainWrongReturn(script, m.returned)
		default:
			w.noteLoaded(script, outcome.Results[0])
		}
	})
	return m.job.Call(t)
}

// resolvePath follows a string such as "./Sibling" from the calling script. An
// init file is its folder's instance, so its "./" is the folder's parent too.
func (w *World) resolvePath(t *vm.Thread, path string) *Instance {
	fail := func(format string, args ...any) {
		w.Fail(`error requiring "%s": `+format, append([]any{path}, args...)...)
	}
	names := strings.Split(strings.ReplaceAll(path, `\`, "/"), "/")
	at := callingScript(t)
	switch first := strings.ToLower(names[0]); {
	case first == "@game":
		at = ContextOf(t).Side.Game
		names = names[1:]
	case first == "@self":
		names = names[1:]
	case strings.HasPrefix(first, "@"):
		w.explainAlias(path, names[0])
		fail("%s is not a valid alias", names[0])
	case (first == "." || first == "..") && len(names) > 1:
		names = append([]string{".."}, names...)
	default:
		fail("require path must start with a valid prefix: ./, ../, or @")
	}
	if at == nil {
		fail("the calling code belongs to no script")
	}
	for _, name := range names {
		switch name {
		case "", ".":
		case "..":
			at = at.parent
			if at == nil {
				fail("could not get parent of requiring context")
			}
		default:
			at = at.Child(name)
			if at == nil {
				fail(`could not resolve child component "%s"`, name)
			}
		}
	}
	if !at.IsA("ModuleScript") {
		fail("%s is a %s, not a ModuleScript", at.FullName(), at.ClassName())
	}
	return at
}

func (w *World) explainAlias(path, alias string) {
	message := fmt.Sprintf(`error requiring "%s": %s is not a valid alias`, path, alias)
	w.explainAs(message, message+". Roblox knows only @game and @self, and reads no .luaurc. Other aliases work where "+
		`a darklua configuration has a convert_require rule with the target "roblox", and they lead to a module of the project.`)
}

// callingScript returns the script whose code is nearest the top of the stack.
// That may not be the thread's, when one module calls a function of another.
func callingScript(t *vm.Thread) *Instance {
	if globals := innermostGlobals(t); globals != nil {
		if script := InstanceOf(t.Index(globals.Value(), vm.String("script"))); script != nil {
			return script
		}
	}
	return ContextOf(t).Script
}

// innermostGlobals returns those of the Luau function nearest the top of the stack, or nil.
func innermostGlobals(t *vm.Thread) *vm.Table {
	for level := 0; ; level++ {
		frame, ok := t.Frame(level)
		if !ok {
			return nil
		}
		if closure := frame.Function.AsClosure(); closure != nil {
			return closure.Env()
		}
	}
}

// visiting returns the context of the module whose code a scenario's thread is in, and otherwise c.
// The scenario may still use the modules of its own side after an orderly shutdown.
func (c *Context) visiting(t *vm.Thread) *Context {
	if globals := innermostGlobals(t); globals != nil && globals != c.globals {
		if script := InstanceOf(globals.GetField("script")); script != nil && (script.side != c.Side || !c.Side.Stopped() || c.Side.crashed) {
			if m := FindState[module](script); m != nil && m.job != nil {
				return m.job.context
			}
		}
	}
	return c
}
