package vm

// heap is the VM's account of its memory, in bytes.
type heap struct {
	limit   int
	live    int // at the last collection
	granted int // the budget then given
	budget  int // what is left of it
	epoch   uint16
	// refusals counts the allocations that were too large, which pcall can catch.
	refusals int
	// modeNamed is set once "__mode" has been a table's key or a function's constant.
	modeNamed bool
	// justAborted is set from an abort for memory until the next collection, which decides on exhausted.
	justAborted, exhausted bool
}

const (
	// minBudget keeps a small program from ever paying for a collection.
	minBudget = 32 << 20
	// growth is how many times the live bytes may be allocated between collections. Go frees the memory, so waiting costs none.
	growth = 8
	// largeAllocation is the size from which Reserve looks at the limit.
	largeAllocation = 4 << 10
	// maxRefusals is how many refusals code may catch before one is an abort.
	maxRefusals = 32
)

// schedule lets the heap grow before the next collection, or reach the limit
// if that comes first. Near the limit it still allows an eighth of it, so that
// a program that lives there does not spend its time collecting.
func (h *heap) schedule() {
	h.granted = min(max(growth*h.live, minBudget), max(h.limit-h.live, h.limit/8))
	h.budget = h.granted
}

// Charge counts bytes that were allocated on a script's behalf.
func (v *VM) Charge(bytes int) {
	v.heap.budget -= bytes
	if v.heap.budget < 0 {
		v.attention.Store(true)
	}
}

// Reserve raises "not enough memory" unless this many more bytes fit under the
// limit. Call it before an allocation whose size a script chooses. It charges nothing.
func (v *VM) Reserve(bytes int) {
	if bytes >= largeAllocation {
		v.reserveLarge(bytes)
	}
}

func (v *VM) reserveLarge(bytes int) {
	if v.fits(bytes) {
		return
	}
	v.heap.refusals++
	if v.heap.refusals%maxRefusals == 0 {
		v.running.startAbort(v.outOfMemory())
		v.raise(v.aborting)
	}
	v.raise(errNoMemory)
}

func (v *VM) fits(bytes int) bool {
	if v.running == nil || bytes <= v.heap.limit-v.MemoryInUse() {
		return true
	}
	if v.IsOutOfMemory() {
		// What a stopped script made may still be alive, and a test runner needs room to report it.
		return bytes <= v.heap.budget
	}
	if bytes <= v.heap.limit {
		// The caller may be in the middle of changing a table, so weak ones wait.
		v.mark(false)
	}
	return bytes <= v.heap.limit-v.heap.live
}

// Unrooted counts the values of something that a native function is still building,
// which no collection can find, so that the limits on time and memory hold meanwhile.
type Unrooted struct{ bytes, reserved int }

// Add counts a value and its slot, but not what it holds or shares, and returns it.
func (u *Unrooted) Add(v *VM, value Value) Value {
	u.bytes += valueSize
	switch value.Kind() {
	case KindTable:
		u.bytes += tableSize
	case KindBuffer:
		u.bytes += len(value.AsBuffer().Bytes)
	}
	if v.running != nil {
		v.running.Poll()
	}
	if u.bytes > u.reserved {
		u.reserved = 2 * u.bytes
		v.Reserve(u.reserved)
	}
	return value
}

// MemoryInUse returns the bytes that were alive at the last collection, plus those allocated since.
func (v *VM) MemoryInUse() int { return v.heap.live + v.heap.granted - v.heap.budget }

// IsOutOfMemory reports whether a script was stopped for memory, and most of the limit is still alive.
func (v *VM) IsOutOfMemory() bool {
	if v.heap.justAborted {
		v.mark(false)
	}
	return v.heap.exhausted
}

// noteLive takes the result of a collection.
func (h *heap) noteLive(bytes int) {
	h.live = bytes
	h.exhausted = (h.exhausted || h.justAborted) && bytes > h.limit/4*3
	h.justAborted = false
	h.schedule()
}
