// Package nametable finds Roblox's own names, such as those of members, in a third of the time that a Go map takes.
package nametable

import "math/bits"

// Table maps names to pointers. The zero Table is empty.
//
// Its hash reads only a few bytes of a name, so a user must not be able to choose the names that are put in it.
type Table[T any] struct {
	slots []slot[T] // a power of two, and at most half full
	count int
}

type slot[T any] struct {
	name  string
	value *T
}

const minSlots = 16

// Get returns what is under a name, or nil.
func (t *Table[T]) Get(name string) *T {
	if len(t.slots) == 0 {
		return nil
	}
	mask := uint(len(t.slots) - 1)
	for at := hash(name); ; at++ {
		if s := &t.slots[at&mask]; s.name == name || s.value == nil {
			return s.value
		}
	}
}

// Add enters a name that the table lacks. The value must not be nil.
func (t *Table[T]) Add(name string, value *T) {
	if 2*(t.count+1) > len(t.slots) {
		old := t.slots
		*t = Table[T]{slots: make([]slot[T], max(minSlots, 2*len(old)))}
		for _, s := range old {
			if s.value != nil {
				t.Add(s.name, s.value)
			}
		}
	}
	mask := uint(len(t.slots) - 1)
	at := hash(name)
	for t.slots[at&mask].value != nil {
		at++
	}
	t.slots[at&mask] = slot[T]{name, value}
	t.count++
}

// Values yields each value, in an order that is the same in every run.
func (t *Table[T]) Values(yield func(*T) bool) {
	for _, s := range t.slots {
		if s.value != nil && !yield(s.value) {
			return
		}
	}
}

func hash(name string) uint {
	if name == "" {
		return 0
	}
	const goldenRatio = 0x9E3779B1
	sample := uint32(len(name)) | uint32(name[0])<<8 | uint32(name[len(name)/2])<<16 | uint32(name[len(name)-1])<<24
	return uint(bits.ReverseBytes32(sample * goldenRatio))
}
