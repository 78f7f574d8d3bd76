package vm

// Most threads run one short handler, and allocating their stacks would be most of their cost.
// So a thread that ends hands its stack and its frames on to a later one.

const (
	maxSpares = 16
	// A stack that has grown past these is left to Go's collector.
	maxSpareStack  = 1024
	maxSpareFrames = 256
)

// spare is the memory of a thread that has ended. Every value in its stack is nil.
type spare struct {
	stack  []Value
	frames []frame
}

// takeStack gives a new thread its stack and frames. They have the same lengths whether or not they are new.
func (t *Thread) takeStack() {
	v := t.vm
	last := len(v.spares) - 1
	if last < 0 {
		t.stack = make([]Value, initialStack)
		t.frames = make([]frame, initialFrames)
		return
	}
	t.stack = v.spares[last].stack[:initialStack]
	t.frames = v.spares[last].frames[:initialFrames]
	v.spares = v.spares[:last]
}

// releaseStack is for a thread that has returned. It gives the results, which are at the bottom of the stack.
func (t *Thread) releaseStack() (results []Value) {
	v := t.vm
	if t.top > 0 {
		results = t.stack[:t.top]
	} else if len(v.spares) < maxSpares && cap(t.stack) <= maxSpareStack && cap(t.frames) <= maxSpareFrames {
		clear(t.stack)
		clear(t.frames) // their code may hold what the host wants freed
		v.spares = append(v.spares, spare{t.stack, t.frames})
		t.frames = v.endedFrames[:]
	}
	t.stack = nil
	t.top = 0
	return results
}
