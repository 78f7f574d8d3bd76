package vm

// A protected call is a frame of the thread, not of Go, which is what lets a
// yield cross it. An error leaves the frames as they are; drive then looks down
// them for one that catches, and cuts the stack back to it.

// catchMode is which errors a native frame catches.
type catchMode uint8

const (
	catchNothing     catchMode = iota
	catchErrors                // pcall
	catchWithHandler           // xpcall; the handler is in the frame's first slot
	catchAborts                // the same, and aborts too
)

func (f *frame) protectedSlot() int {
	if f.catchMode == catchErrors {
		return int(f.base)
	}
	return int(f.base) + 1
}

func (f *frame) catches(failure *Failure) bool {
	if failure.Abort == "" {
		return f.catchMode != catchNothing
	}
	return f.catchMode == catchAborts && failure.Abort != Cancelled
}

// PCall is Luau's pcall.
func PCall(t *Thread) Result {
	t.CheckAny(1)
	t.frame().catchMode = catchErrors
	return resultProtected
}

// XPCall is Luau's xpcall.
func XPCall(t *Thread) Result { return t.protectWithHandler(catchWithHandler) }

// Guard is an xpcall that also catches the aborts for time and memory, and
// reports them to VM.OnGuarded. Game code must never get hold of it.
func Guard(t *Thread) Result { return t.protectWithHandler(catchAborts) }

func (t *Thread) protectWithHandler(kind catchMode) Result {
	t.CheckKind(2, KindFunction)
	args := t.ArgsFrom(1)
	args[0], args[1] = args[1], args[0]
	t.frame().catchMode = kind
	return resultProtected
}

// drive runs the thread from a first step until it yields, a frame returns to
// the host, or an error finds no catching frame above the frame at floor.
func (t *Thread) drive(floor int, first func() step) step {
	v := t.vm
	nesting := v.nesting
	unyieldable := t.unyieldable
	outcome := t.attempt(first)
	for outcome == stepFail {
		if v.OnError != nil {
			v.OnError(t)
		}
		failure := v.failure
		if v.OnFailure != nil {
			v.OnFailure(t, failure)
		}
		catcher := t.depth
		for catcher > floor && !t.frames[catcher].catches(failure) {
			catcher--
		}
		if catcher == floor {
			break
		}
		failure = t.handle(catcher, failure)
		t.depth = catcher
		v.nesting = nesting
		t.unyieldable = unyieldable
		outcome = t.attempt(func() step { return t.deliver(failure) })
	}
	return outcome
}

// attempt runs the interpreter and turns a raise into stepFail. Any other panic passes.
func (t *Thread) attempt(first func() step) (outcome step) {
	defer func() {
		if t.vm.raising {
			t.vm.raising = false
			_ = recover()
			outcome = stepFail
		}
	}()
	outcome = first()
	if outcome == stepRun {
		outcome = t.execute()
	}
	return outcome
}

// handle runs the catching frame's handler, if it has one, on top of the
// stack that failed, and returns the failure as the handler leaves it.
func (t *Thread) handle(catcher int, failure *Failure) *Failure {
	if t.frames[catcher].catchMode == catchErrors {
		return failure
	}
	if failure.Abort != "" {
		t.vm.endAbort()
		if t.vm.OnGuarded != nil {
			t.vm.OnGuarded(failure)
		}
	}
	t.handling++
	results, second := t.tryCall(t.stack[t.frames[catcher].base], []Value{failure.Value}, 1)
	t.handling--
	if t.handling == 0 && len(t.frames) > maxFrames {
		t.frames = t.frames[:maxFrames]
	}
	switch {
	case second == nil:
		return &Failure{Value: results[0]}
	case second.Abort != "" || second == errNoMemory && failure == errNoMemory:
		return second
	}
	return errInHandler
}

// deliver makes the running protected call return false and the error.
func (t *Thread) deliver(failure *Failure) step {
	catcher := t.frame()
	catcher.catchMode = catchNothing
	t.top = int(catcher.base)
	if failure.Abort != "" { // it came while the handler ran
		t.vm.failure = failure
		return stepFail
	}
	t.Return(False, failure.Value)
	return t.finish(t.top-2, 2)
}
