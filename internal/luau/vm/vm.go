package vm

import (
	"cmp"
	"sync/atomic"
)

// DefaultMemoryLimit is how many bytes a VM may keep alive by default. The program may lower it as it starts.
var DefaultMemoryLimit = 1 << 30

// VM is one Luau heap and the threads that run in it.
type VM struct {
	// attention is the one flag that running code reads, at calls and loops. It
	// is set when a collection is due or an interrupt has come.
	attention atomic.Bool
	interrupt atomic.Pointer[Interruption]
	aborting  *Failure // an abort on its way out to a guard or the host

	// OnError, if set, is called with each error before its stack unwinds. It must run no Luau.
	OnError func(*Thread)
	// OnFailure is OnError for a debugger, and may use Look.
	OnFailure func(*Thread, *Failure)
	// OnRaise, if set, is called with each value that Go code raises with Thread.Raise. It must run no Luau.
	OnRaise func(*Thread, Value)
	// OnGuarded, if set, is called with each abort that Guard catches. It must run no Luau.
	OnGuarded func(*Failure)

	// VectorIndex, if set, is asked for a vector's field before __index is. It gives nil to leave the key to __index.
	VectorIndex func(vector [3]float32, key Value) Value

	// Profiler, if set, is told who has control.
	Profiler Profiler

	running *Thread  // nil while the host has control
	nesting int      // calls and resumes in progress on Go's stack
	failure *Failure // the error being raised
	raising bool     // the panic in flight is ours

	// OldIterators, if set, selects the chunks whose loops cannot yield in an iterator, as before Luau 0.722.
	OldIterators func(chunk string) bool

	serial uint32
	heap   heap
	block  vectorBlock
	roots  []Tracer
	spares []spare
	// endedFrames stands in for the frames that a thread has handed on.
	endedFrames [1]frame
	// watchers has each object that Watch has reached.
	watchers map[*object]Watcher

	interned                 map[string]Value
	eventNames               [eventCount]Value
	kindMetatables           [kindCount]*Table
	kindNames, kindTypeNames [kindCount]Value // as type and typeof give them
	stringMethods            *Table           // the __index of strings, for the interpreter
}

// Profiler follows control as it passes between threads. It must run no Luau.
type Profiler interface {
	// Enter is called when a thread is resumed, or with nil when work begins that is no thread's, such as a collection.
	Enter(*Thread)
	// Leave ends the latest Enter.
	Leave()
}

// New returns a VM with no globals, which may keep memoryLimit bytes alive. Zero is the default.
func New(memoryLimit int) *VM {
	v := &VM{interned: make(map[string]Value, 1024)}
	v.heap.limit = cmp.Or(memoryLimit, DefaultMemoryLimit)
	v.heap.schedule()
	for event, name := range eventNames {
		v.eventNames[event] = v.Intern(name)
	}
	for kind, name := range kindNames {
		v.kindTypeNames[kind] = v.Intern(name)
	}
	v.kindNames = v.kindTypeNames
	return v
}

// Running returns the thread that is running, or nil when the host has control.
func (v *VM) Running() *Thread { return v.running }

// SetKindMetatable sets the metatable that all strings, or all vectors, share.
// A __type field in it changes what typeof gives. It is frozen, so fill it first.
func (v *VM) SetKindMetatable(kind Kind, meta *Table) {
	meta.Freeze()
	v.kindMetatables[kind] = meta
	if name := meta.event(eventType); name.isString() {
		v.kindTypeNames[kind] = name
	}
	if kind == KindString {
		v.stringMethods = meta.event(eventIndex).AsTable()
	}
}

// NewEnvironment returns the globals of one script: a table of its own, which
// reads through to builtins. Freeze builtins and its libraries to let compiled
// code cache them.
func (v *VM) NewEnvironment(builtins *Table) *Table {
	meta := v.NewTable(0, 1)
	meta.Set(v.eventNames[eventIndex], builtins.Value())
	meta.Freeze()
	env := v.NewTable(0, 0)
	env.meta = meta
	env.flags |= safeEnvFlag
	return env
}

// Expose records that a script can reach this environment as a table, as through
// getfenv, so that code running in it must no longer cache builtins.
func (t *Table) Expose() { t.flags &^= safeEnvFlag }
