package vm

import "github.com/rbxls/rbxls/internal/luau/bytecode"

// maxIndexChain is how many tables __index or __newindex may lead through.
const maxIndexChain = 100

// Index returns object[key], with metamethods.
func (t *Thread) Index(object, key Value) Value { return t.index(object, key, nil) }

// index is Index. When the key is an instruction's constant, that instruction
// learns in which node it was found.
func (t *Thread) index(object, key Value, pc *instruction) Value {
	for range maxIndexChain {
		var handler Value
		switch object.bits {
		case tagTable:
			table := object.table()
			if slot := table.slotFor(key, pc); slot != nil && !slot.IsNil() {
				return *slot
			}
			handler = table.meta.event(eventIndex)
			if handler.IsNil() {
				return Value{}
			}
		case tagUserdata:
			if userdata := object.AsUserdata(); userdata.Type.Index != nil {
				return userdata.Type.Index(t, userdata, key)
			}
			handler = t.indexHandler(object, key, eventIndex)
		case tagVector:
			if axis, ok := axisOf(key); ok {
				return Number(float64(object.vector()[axis]))
			}
			if t.vm.VectorIndex != nil {
				if field := t.vm.VectorIndex(object.vector(), key); !field.IsNil() {
					return field
				}
			}
			handler = t.indexHandler(object, key, eventIndex)
		default:
			handler = t.indexHandler(object, key, eventIndex)
		}
		if handler.IsFunction() {
			return t.Call(handler, object, key)
		}
		object = handler
	}
	t.RaiseRuntimef("'__index' chain too long; possible loop")
	return Value{}
}

// axisOf reads "x", "y" or "z", in either case, as 0, 1 or 2.
func axisOf(key Value) (byte, bool) {
	name, _ := key.AsString()
	if len(name) != 1 {
		return 0, false
	}
	axis := name[0] | 0x20 - 'x'
	return axis, axis < 3
}

// SetIndex does object[key] = value, with metamethods.
func (t *Thread) SetIndex(object, key, value Value) { t.setIndex(object, key, value, nil) }

func (t *Thread) setIndex(object, key, value Value, pc *instruction) {
	for range maxIndexChain {
		var handler Value
		if table := object.AsTable(); table != nil {
			slot := table.slotFor(key, pc)
			if slot == nil || slot.IsNil() {
				handler = table.meta.event(eventNewIndex)
			}
			if handler.IsNil() {
				t.CheckWritable(table)
				table.store(slot, key, value)
				return
			}
		} else if userdata := object.AsUserdata(); userdata != nil && userdata.Type.NewIndex != nil {
			userdata.Type.NewIndex(t, userdata, key, value)
			return
		} else {
			handler = t.indexHandler(object, key, eventNewIndex)
		}
		if handler.IsFunction() {
			t.Call(handler, object, key, value)
			return
		}
		object = handler
	}
	t.RaiseRuntimef("'__newindex' chain too long; possible loop")
}

func (t *Table) slotFor(key Value, pc *instruction) *Value {
	if pc == nil {
		return t.slot(key)
	}
	n := t.findConstant(key)
	if n == nil {
		return nil
	}
	pc.e = int32(uint(t.nodes.bytesTo(n)) / uint(nodeSize))
	return &n.value
}

// indexHandler returns the handler without which a value that is no table cannot be indexed.
func (t *Thread) indexHandler(object, key Value, e event) Value {
	const maxKeyShown = 64
	handler := t.vm.metamethod(object, e)
	if handler.IsNil() {
		if name, ok := key.AsString(); ok && len(name) <= maxKeyShown {
			t.RaiseRuntimef("attempt to index %s with '%s'", t.vm.TypeName(object), name)
		}
		t.RaiseRuntimef("attempt to index %s with %s", t.vm.TypeName(object), t.vm.TypeName(key))
	}
	return handler
}

func (t *Thread) method(object Value, pc *instruction) Value {
	if userdata := object.AsUserdata(); userdata != nil && userdata.Type.Index == nil {
		if handler := userdata.Type.Metatable.event(eventNameCall); !handler.IsNil() {
			return handler
		}
	}
	method := t.index(object, pc.k, pc)
	if method.IsNil() {
		t.RaiseRuntimef("attempt to call missing method '%s' of %s", pc.k.text(), t.vm.TypeName(object))
	}
	return method
}

func (t *Thread) setGlobal(env *Table, pc *instruction, value Value) {
	if env.flags&safeEnvFlag != 0 && !inherited(env, pc.k).IsNil() {
		env.Expose() // a builtin is about to be hidden
	}
	t.setIndex(env.Value(), pc.k, value, pc)
}

// inherited returns what a safe environment (see safeEnvFlag) inherits, if that cannot change.
func inherited(env *Table, name Value) Value {
	return frozenField(env.meta.event(eventIndex), name)
}

func frozenField(object, name Value) Value {
	if table := object.AsTable(); table != nil && table.Frozen() {
		return table.Get(name)
	}
	if userdata := object.AsUserdata(); userdata != nil && userdata.Type.Constant != nil {
		return userdata.Type.Constant(userdata, name)
	}
	return Value{}
}

// resolveImport rewrites an Import, once it has run, to skip the lookups of as
// much of its path as leads through frozen tables and constant fields.
func resolveImport(env *Table, pc *instruction) {
	pc.op = bytecode.GetGlobal
	if env.flags&safeEnvFlag == 0 || !env.Get(pc.k).IsNil() {
		return
	}
	value := inherited(env, pc.k)
	if value.IsNil() {
		return
	}
	var skipped int32
	for skipped < pc.d {
		field := frozenField(value, pc.plus(skipped+int32(instructionSize)).k)
		if field.IsNil() {
			break
		}
		value = field
		skipped += int32(instructionSize)
	}
	pc.op = bytecode.Imported
	pc.k = value
	pc.d = skipped
}
