package engine

// collector clears weak tables as time passes, since code may wait for that
// while allocating too little to set off the VM's own collection.
//
// Marking costs in proportion to the heap, so collections are paid for from an
// allowance that each frame adds to. A frame's share of the cost is then the
// same in any game, and frames that were passed over cost nothing.
type collector struct {
	codeRan   bool
	lastFrame int64
	spent     int // bytes marked, less what frames have paid off
}

const (
	minFramesBetweenCollections = 10
	bytesEarnedPerFrame         = 8 << 10
	// maxBytesOwed lets a short run collect promptly, however few frames it has.
	maxBytesOwed = 16 << 20
)

func (w *World) collectIfDue() {
	c := &w.collector
	c.spent = max(c.spent-bytesEarnedPerFrame, 0)
	if c.codeRan && w.VM.MayHaveWeakTables() && c.spent <= maxBytesOwed && w.frames-c.lastFrame >= minFramesBetweenCollections {
		w.VM.Collect()
		c.codeRan = false
		c.lastFrame = w.frames
		c.spent += w.VM.MemoryInUse()
	}
}
