package vm

// NewNext returns Luau's next. A generic loop that is given it never calls it.
func (v *VM) NewNext(name string) Value {
	return v.newIterator(name, tagTableCursor, func(t *Thread) Result {
		table := t.CheckTable(1)
		position, ok := table.positionAfter(t.Arg(2))
		if !ok {
			t.RaiseRuntimef("invalid key to 'next'")
		}
		key, value, _ := table.entryFrom(position)
		if key.IsNil() {
			return t.Return(Nil)
		}
		return t.Return(key, value)
	})
}

// NewArrayStep returns the iterator that ipairs gives. A generic loop that is given it never calls it.
func (v *VM) NewArrayStep() Value {
	return v.newIterator("", tagArrayCursor, func(t *Thread) Result {
		index := t.CheckInt(2) + 1
		if value := t.CheckTable(1).GetInt(index); !value.IsNil() {
			return t.Return(Int(index), value)
		}
		return t.Return()
	})
}

func (v *VM) newIterator(name string, cursor uint64, fn NativeFunc) Value {
	iterator := v.NewFunction(name, fn)
	(*native)(iterator.ptr).cursor = cursor
	return iterator
}

// startIteration prepares a generic loop's iterator, state and control. Where
// the interpreter can step through a table itself, the iterator becomes a
// cursor tag, and the control its position.
func (t *Thread) startIteration(slot int) {
	iterator := t.stack[slot]
	if !iterator.IsFunction() {
		meta := t.vm.Metatable(iterator)
		if iterator.bits != tagTable && iterator.bits != tagUserdata {
			meta = nil
		}
		switch handler := meta.event(eventIterate); {
		case !handler.IsNil():
			var results [3]Value
			copy(results[:], t.CallAll(handler, iterator))
			copy(t.stack[slot:], results[:])
			iterator = results[0]
			if iterator.IsNil() {
				t.raiseOperand("call", iterator)
			}
		case !meta.event(eventCall).IsNil():
		case iterator.bits == tagTable:
			t.stack[slot] = Value{bits: tagTableCursor}
			t.stack[slot+1] = iterator
			t.stack[slot+2] = Int(0)
		default:
			t.raiseOperand("iterate over", iterator)
		}
	}
	if iterator.bits == tagNative && t.stack[slot+1].bits == tagTable {
		cursor := (*native)(iterator.ptr).cursor
		control := t.stack[slot+2]
		if cursor == tagTableCursor && control.IsNil() || cursor == tagArrayCursor && control.float() == 0 {
			t.stack[slot] = Value{bits: cursor}
			t.stack[slot+2] = Int(0)
		}
	}
}

// The position of a cursor is kept so that it reads as some number, which the
// collector passes over, but needs no conversion.
func cursorPosition(control *Value) uint32              { return ^uint32(control.bits) }
func setCursorPosition(control *Value, position uint32) { control.bits = ^uint64(position) }

// startCount turns a numeric loop's limit, step and index into numbers.
func (t *Thread) startCount(slot int) {
	for _, part := range [...]struct {
		offset int
		name   string
	}{{2, "initial value"}, {0, "limit"}, {1, "step"}} {
		value := &t.stack[slot+part.offset]
		n, ok := value.ToNumber()
		if !ok {
			t.RaiseRuntimef("invalid 'for' %s (number expected, got %s)", part.name, t.vm.TypeName(*value))
		}
		*value = Number(n)
	}
}

func inRange(index, limit, step float64) bool {
	if step > 0 {
		return index <= limit
	}
	return limit <= index
}
