package vm

// A host can watch for writes to everything reachable from a value. The interpreter's
// fast paths skip a watched object as they do a frozen table, so a write to
// any other object costs no more than before.

// Watcher is notified of changes to the objects that it watches.
type Watcher interface {
	// Written comes before a script changes a table, an upvalue or a function's
	// globals. It reports whether to go on watching that object.
	Written() bool
	// Opaque is given each value that can change unseen: a userdata, a thread,
	// a buffer, or a native function with state.
	Opaque(value Value)
}

// Watch gives a watcher each object that root leads to, but for those that an
// earlier call has reached. With a nil watcher it only keeps them from later calls.
func (v *VM) Watch(root Value, watcher Watcher) {
	if v.watchers == nil {
		v.watchers = map[*object]Watcher{}
	}
	pending := []Value{root}
	add := func(values ...Value) {
		for _, value := range values {
			if value.isObject() {
				pending = append(pending, value)
			}
		}
	}
	for len(pending) > 0 {
		value := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if !value.isObject() {
			continue
		}
		if _, reached := v.watchers[value.object()]; reached {
			continue
		}
		v.watchers[value.object()] = watcher
		canHear := value.addReferences(add)
		switch {
		case watcher == nil:
		case canHear:
			value.object().flags |= watchedFlag
		default:
			watcher.Opaque(value)
		}
	}
}

// WatchTable is Watch for a table without what it holds. It comes after a first Watch.
func (v *VM) WatchTable(table *Table, watcher Watcher) {
	v.watchers[&table.object] = watcher
	table.flags |= watchedFlag
}

// addReferences passes on what an object refers to, and reports whether every change to it can be seen.
func (v Value) addReferences(add func(...Value)) bool {
	switch v.bits {
	case tagTable:
		table := v.table()
		if table.meta != nil {
			add(table.meta.Value())
		}
		for key, value := range table.All {
			add(key, value)
		}
	case tagClosure:
		add(v.AsClosure().env.Value())
		add(v.AsClosure().upvalues()...)
	case tagBox:
		add(*v.boxed())
	case tagNative:
		return len((*native)(v.ptr).holds) == 0
	case tagUserdata:
		if meta := v.AsUserdata().Type.Metatable; meta != nil {
			add(meta.Value())
		}
		return false
	default:
		return false
	}
	return true
}

func (v *VM) noteWrite(written *object) {
	if written.flags&watchedFlag != 0 && !v.watchers[written].Written() {
		written.flags &^= watchedFlag
	}
}

// BeforeCall calls hook before each call of a native function.
func BeforeCall(function Value, hook func()) {
	n := (*native)(function.ptr)
	call := n.call
	n.call = func(t *Thread) Result {
		hook()
		return call(t)
	}
}
