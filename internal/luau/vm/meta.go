package vm

import (
	"fmt"

	"github.com/rbxls/rbxls/internal/luau/number"
)

// event is a field of a metatable that the VM itself looks for.
type event uint8

// A metatable remembers which of the first eight it lacks. The arithmetic ones
// are in the order of their operations.
const (
	eventIndex event = iota
	eventNewIndex
	eventEqual
	eventLength
	eventIterate
	eventCall
	eventMode
	eventProtection
	eventToString
	eventAdd
	eventSubtract
	eventMultiply
	eventDivide
	eventFloorDivide
	eventModulo
	eventPower
	eventNegate
	eventLess
	eventLessEqual
	eventConcat
	eventType
	eventNameCall
	eventCount
)

var eventNames = [eventCount]string{
	"__index", "__newindex", "__eq", "__len", "__iter", "__call", "__mode", "__metatable",
	"__tostring", "__add", "__sub", "__mul", "__div", "__idiv", "__mod", "__pow", "__unm",
	"__lt", "__le", "__concat", "__type", "__namecall",
}

// lacks reports whether a metatable, which may be nil, is known not to handle an event.
func (t *Table) lacks(e event) bool { return t == nil || t.absent&(1<<e) != 0 }

// event returns a metatable's handler, or nil. The metatable may be nil.
func (t *Table) event(e event) Value {
	if t.lacks(e) {
		return Value{}
	}
	if n := t.findConstant(t.vm.eventNames[e]); n != nil && !n.value.IsNil() {
		return n.value
	}
	t.absent |= 1 << e
	return Value{}
}

// Protection returns the __metatable field of a metatable, which may be nil.
func (t *Table) Protection() Value { return t.event(eventProtection) }

// findConstant is find for an interned key. The node adopts that copy of the
// text, so that the interpreter can tell it by its pointer from then on.
func (t *Table) findConstant(key Value) *node {
	n := t.find(key)
	if n != nil && n.key.ptr != key.ptr {
		n.key.ptr = key.ptr
	}
	return n
}

// Metatable returns any value's metatable, or nil. It ignores __metatable.
func (v *VM) Metatable(value Value) *Table {
	switch value.bits {
	case tagTable:
		return value.table().meta
	case tagUserdata:
		return value.AsUserdata().Type.Metatable
	}
	return v.kindMetatables[value.Kind()]
}

func (v *VM) metamethod(value Value, e event) Value { return v.Metatable(value).event(e) }

// TypeName returns what typeof gives.
func (v *VM) TypeName(value Value) string {
	if userdata := value.AsUserdata(); userdata != nil {
		return userdata.Type.Name
	}
	return v.TypeOf(value).text()
}

// KindOf returns what type gives.
func (v *VM) KindOf(value Value) Value { return v.kindNames[value.Kind()] }

// TypeOf is TypeName as a value.
func (v *VM) TypeOf(value Value) Value {
	if userdata := value.AsUserdata(); userdata != nil {
		if name := userdata.Type.NameValue; !name.IsNil() {
			return name
		}
		return String(userdata.Type.Name)
	}
	return v.kindTypeNames[value.Kind()]
}

// ToStringValue is ToString as a value.
func (t *Thread) ToStringValue(value Value) Value {
	if value.isString() {
		return value
	}
	return t.vm.NewString(t.ToString(value))
}

// ToString returns what tostring gives, through __tostring where there is one.
func (t *Thread) ToString(value Value) string {
	if handler := t.vm.metamethod(value, eventToString); !handler.IsNil() {
		text, ok := t.Call(handler, value).ToText()
		if !ok {
			t.Raisef("'__tostring' must return a string")
		}
		return text
	}
	if text, ok := value.ToText(); ok {
		return text
	}
	switch value.bits {
	case tagNil:
		return "nil"
	case tagFalse:
		return "false"
	case tagTrue:
		return "true"
	case tagVector:
		v := value.vector()
		return number.Format(float64(v[0])) + ", " + number.Format(float64(v[1])) + ", " + number.Format(float64(v[2]))
	}
	return fmt.Sprintf("%s: 0x%016x", t.vm.TypeName(value), scramble(value.object().serial))
}
