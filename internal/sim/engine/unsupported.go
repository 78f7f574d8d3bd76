package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/callstack"
)

// shortfalls records the inert and unsupported members that a run has used.
type shortfalls struct {
	inert       map[string]bool
	unsupported []callstack.Error
}

// maxUnsupportedKept bounds the record of a loop that catches the error.
const maxUnsupportedKept = 100

const (
	fixByStudio = "Run this in Studio, with --on studio."
	fixByStub   = "Supply it with a stub, or run this in Studio, with --on studio."
)

// Fail raises an error as Roblox's engine does, with no place in front.
func (w *World) Fail(format string, args ...any) {
	w.VM.Running().Raise(w.VM.NewString(fmt.Sprintf(format, args...)))
}

// checkSupported lets a script use a member as far as its fidelity allows.
func (w *World) checkSupported(m *member) {
	if m.Fidelity == Modelled {
		return
	}
	fix := fixByStudio
	if m.Kind == api.Method {
		fix = fixByStub
	}
	if m.Fidelity == Inert {
		w.noteInert(m.fullName(), fix)
	} else {
		w.Refuse(m.fullName()+" is not simulated.", fix)
	}
}

// Unsupported records that a script needs something that is not modelled, and raises.
func (w *World) Unsupported(what string) { w.Refuse(what+" is not simulated.", fixByStudio) }

func (w *World) unsupportedFunction(name string) vm.NativeFunc {
	return func(t *vm.Thread) vm.Result {
		w.Unsupported(name)
		return t.Return()
	}
}

// NoteInert records that something had no effect. In a strict world it raises.
func (w *World) NoteInert(name string) { w.noteInert(name, fixByStudio) }

func (w *World) noteInert(name, fix string) {
	if w.Options.Strict && !w.inert[name] {
		if entry := w.allowEntry(name); !w.Options.Allow.Has(entry) {
			message := name + " has no effect in the simulator, which --strict does not allow. " + fix + howToAllow("To accept that", entry)
			w.VM.Running().Raisef("%s", w.record(message))
		}
	}
	Put(&w.inert, name, true)
}

// Refuse is Unsupported with its own message: what is missing, and what to do about it.
func (w *World) Refuse(problem, fix string) {
	w.VM.Running().Raisef("%s", w.recordUnsupported(problem, fix))
}

// recordUnsupported returns the error to raise. An allowed one is an ordinary error, which fails a run only if nothing catches it.
func (w *World) recordUnsupported(problem, fix string) error {
	message := problem + " " + fix
	if t := w.VM.Running(); t != nil {
		Emit(ContextOf(t).Side, UnsupportedUsed{message})
	}
	entry := w.allowEntry(problem)
	if w.Options.Allow.Has(entry) {
		Put(&w.inert, entry, true)
		return errors.New(message)
	}
	return w.record(message + howToAllow("If your code catches this error on purpose", entry))
}

func (w *World) record(message string) error {
	if t := w.VM.Running(); t != nil && w.OnUnsupported != nil {
		w.OnUnsupported(ContextOf(t).Side.Line(LevelWarn, message, t.Stack()))
	} else if len(w.unsupported) < maxUnsupportedKept {
		w.unsupported = append(w.unsupported, w.errorAt(message, w.stack()))
	}
	return errors.New(message)
}

// TakeUnsupported returns the unsupported uses since it was last called, caught or not.
func (w *World) TakeUnsupported() []callstack.Error {
	uses := w.unsupported
	w.unsupported = nil
	return uses
}

// NotSimulated returns the names of the inert members that were used, and of the unsupported ones that are allowed, sorted.
func (w *World) NotSimulated() []string { return slices.Sorted(maps.Keys(w.inert)) }
