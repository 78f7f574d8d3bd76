package vm

import "github.com/rbxls/rbxls/internal/luau/bytecode"

// inOldIterator reports whether a loop in one of the chunks of OldIterators is calling its iterator.
func (t *Thread) inOldIterator() bool {
	for level := range t.depth {
		if f := &t.frames[t.depth-level]; f.pc != nil && f.pc.op == bytecode.Call && f.pc.plus(int32(instructionSize)).op == bytecode.IterateTest {
			if at, _ := t.Frame(level); t.vm.OldIterators(at.Chunk) {
				return true
			}
		}
	}
	return false
}
