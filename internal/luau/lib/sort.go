package lib

import "github.com/rbxls/rbxls/internal/luau/vm"

// The sort is not stable, and tests depend by accident on where it leaves equal
// items. So it is the reference VM's kind: a quicksort on the median of three,
// which turns to a heapsort when partitions stay lopsided.

func tableSort(t *vm.Thread) vm.Result {
	table := t.CheckTable(1)
	t.CheckWritable(table)
	s := sorter{thread: t, table: table, items: table.Array()}
	if !t.Arg(2).IsNil() {
		s.order = t.CheckKind(2, vm.KindFunction)
	}
	length := table.Len()
	s.quicksort(0, length-1, length)
	return t.Return()
}

type sorter struct {
	thread *vm.Thread
	table  *vm.Table
	items  []vm.Value
	order  vm.Value // nil for <
}

func (s *sorter) before(i, j int) (less bool) {
	if s.order.IsNil() {
		s.thread.Poll()
		less = s.thread.Less(s.items[i], s.items[j])
	} else {
		less = s.thread.Call(s.order, s.items[i], s.items[j]).Truthy()
	}
	if now := s.table.Array(); len(now) != len(s.items) {
		s.thread.Raisef("table modified during sorting")
	} else {
		s.items = now
	}
	return less
}

func (s *sorter) swap(i, j int) { s.items[i], s.items[j] = s.items[j], s.items[i] }

// putInOrder reports whether it had to swap the two items.
func (s *sorter) putInOrder(i, j int) bool {
	reversed := s.before(j, i)
	if reversed {
		s.swap(i, j)
	}
	return reversed
}

// quicksort sorts from low to high, both included. Each split takes a quarter off depthLimit.
func (s *sorter) quicksort(low, high, depthLimit int) {
	for low < high {
		if depthLimit == 0 {
			s.heapsort(low, high-low+1)
			return
		}
		s.putInOrder(low, high)
		middle := low + (high-low)/2
		if middle > low && !s.putInOrder(low, middle) {
			s.putInOrder(middle, high)
		}
		if high-low <= 2 {
			return
		}
		split := s.partition(low, middle, high)
		depthLimit = depthLimit/2 + depthLimit/4
		if split-low < high-split {
			s.quicksort(low, split-1, depthLimit)
			low = split + 1
		} else {
			s.quicksort(split+1, high, depthLimit)
			high = split - 1
		}
	}
}

// partition returns where the item at middle belongs. The two ends are
// sentinels, which only an inconsistent order lets a scan pass.
func (s *sorter) partition(low, middle, high int) int {
	pivot := high - 1
	s.swap(middle, pivot)
	for up, down := low+1, pivot-1; ; up, down = up+1, down-1 {
		for ; s.before(up, pivot); up++ {
			s.checkOrder(up < high)
		}
		for ; s.before(pivot, down); down-- {
			s.checkOrder(down > low)
		}
		if down < up {
			s.swap(pivot, up)
			return up
		}
		s.swap(up, down)
	}
}

func (s *sorter) checkOrder(consistent bool) {
	if !consistent {
		s.thread.Raisef("invalid order function for sorting")
	}
}

func (s *sorter) heapsort(start, count int) {
	sink := func(parent, size int) {
		for {
			largest := parent
			for child := 2*parent + 1; child < min(2*parent+3, size); child++ {
				if s.before(start+largest, start+child) {
					largest = child
				}
			}
			if largest == parent {
				return
			}
			s.swap(start+parent, start+largest)
			parent = largest
		}
	}
	for parent := count/2 - 1; parent >= 0; parent-- {
		sink(parent, count)
	}
	for size := count - 1; size > 0; size-- {
		s.swap(start, start+size)
		sink(0, size)
	}
}
