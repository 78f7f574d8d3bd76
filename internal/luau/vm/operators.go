package vm

import (
	"unsafe"

	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/luau/number"
)

// arithmetic applies an operator to any two values. Negation passes its operand twice.
func (t *Thread) arithmetic(e event, a, b Value) Value {
	if a.bits == tagVector || b.bits == tagVector {
		op, x, y := bytecode.Add+bytecode.Op(e-eventAdd), asScalar(a), asScalar(b)
		if e == eventNegate {
			op = bytecode.Negate
		}
		if t.vm.vectorArithmetic(op, &x, &y, &x) {
			return x
		}
	} else if x, ok := a.ToNumber(); ok {
		if y, ok := b.ToNumber(); ok {
			return Number(numberArithmetic(e, x, y))
		}
	}
	handler := t.binaryHandler(e, a, b)
	if handler.IsNil() {
		operands := t.vm.TypeName(a)
		if other := t.vm.TypeName(b); other != operands {
			operands += " and " + other
		}
		t.RaiseRuntimef("attempt to perform arithmetic (%s) on %s", eventNames[e][len("__"):], operands)
	}
	return t.Call(handler, a, b)
}

func (t *Thread) binaryHandler(e event, a, b Value) Value {
	if handler := t.vm.metamethod(a, e); !handler.IsNil() {
		return handler
	}
	return t.vm.metamethod(b, e)
}

func numberArithmetic(e event, x, y float64) float64 {
	switch e {
	case eventAdd:
		return x + y
	case eventSubtract:
		return x - y
	case eventMultiply:
		return x * y
	case eventDivide:
		return x / y
	case eventFloorDivide:
		return number.FloorDivide(x, y)
	case eventModulo:
		return number.Modulo(x, y)
	case eventPower:
		return number.Power(x, y)
	}
	return -x
}

// asScalar returns the number that a string reads as, and any other value as it is.
func asScalar(operand Value) Value {
	if n, ok := operand.ToNumber(); ok {
		return Number(n)
	}
	return operand
}

// Equal returns a == b, with metamethods.
func (t *Thread) Equal(a, b Value) bool {
	if a.bits == b.bits && (a.bits == tagTable || a.bits == tagUserdata) {
		if handler := t.sharedHandler(eventEqual, a, b); !handler.IsNil() {
			return t.Call(handler, a, b).Truthy()
		}
	}
	return RawEqual(a, b)
}

// sharedHandler returns the handler that both values have for an event, or nil.
func (t *Thread) sharedHandler(e event, a, b Value) Value {
	if handler := t.vm.metamethod(a, e); !handler.IsNil() && RawEqual(handler, t.vm.metamethod(b, e)) {
		return handler
	}
	return Value{}
}

// Less returns a < b, with metamethods.
func (t *Thread) Less(a, b Value) bool {
	switch {
	case a.isNumber() && b.isNumber():
		return a.float() < b.float()
	case a.isString() && b.isString():
		return a.text() < b.text()
	}
	handler := t.sharedHandler(eventLess, a, b)
	if handler.IsNil() || a.Kind() != b.Kind() {
		t.raiseCompare(a, "<", b)
	}
	return t.Call(handler, a, b).Truthy()
}

func (t *Thread) lessEqual(a, b Value) bool {
	switch {
	case a.isNumber() && b.isNumber():
		return a.float() <= b.float()
	case a.isString() && b.isString():
		return a.text() <= b.text()
	case a.Kind() == b.Kind():
		if handler := t.sharedHandler(eventLessEqual, a, b); !handler.IsNil() {
			return t.Call(handler, a, b).Truthy()
		}
		if handler := t.sharedHandler(eventLess, b, a); !handler.IsNil() {
			return !t.Call(handler, b, a).Truthy()
		}
	}
	t.raiseCompare(a, "<=", b)
	return false
}

func (t *Thread) raiseCompare(a Value, operator string, b Value) {
	t.RaiseRuntimef("attempt to compare %s %s %s", t.vm.TypeName(a), operator, t.vm.TypeName(b))
}

func (t *Thread) length(operand Value) Value {
	if operand.isString() {
		return Int(operand.textLength())
	}
	handler := t.vm.metamethod(operand, eventLength)
	if handler.IsNil() {
		if operand.bits != tagTable {
			t.raiseOperand("get length of", operand)
		}
		return Int(operand.table().Len())
	}
	length := t.Call(handler, operand, Value{})
	if !length.isNumber() {
		t.RaiseRuntimef("'__len' must return a number")
	}
	return length
}

func isTextual(v Value) bool { return v.bits >= stringTag }

// concat joins the slots from first to last, right to left, using them as scratch.
func (t *Thread) concat(first, last int) Value {
	for last > first {
		start := last + 1
		for start > first && isTextual(t.stack[start-1]) {
			start--
		}
		if start < last {
			t.stack[start] = t.join(t.stack[start : last+1])
			last = start
			continue
		}
		a, b := t.stack[last-1], t.stack[last]
		handler := t.binaryHandler(eventConcat, a, b)
		if handler.IsNil() {
			t.RaiseRuntimef("attempt to concatenate %s with %s", t.vm.TypeName(a), t.vm.TypeName(b))
		}
		result := t.Call(handler, a, b)
		last--
		t.stack[last] = result
	}
	return t.stack[first]
}

// interpolate is concat for a backtick string, which takes any value.
func (t *Thread) interpolate(first, last int) Value {
	for slot := first; slot <= last; slot++ {
		if part := t.stack[slot]; !isTextual(part) {
			text := String(t.ToString(part))
			t.stack[slot] = text
		}
	}
	return t.join(t.stack[first : last+1])
}

// join makes one string of strings and numbers, in one allocation.
func (t *Thread) join(parts []Value) Value {
	var scratch [64]byte
	numbers, size := scratch[:0], 0 // the numbers' texts, each after its length
	for _, part := range parts {
		if part.isNumber() {
			at := len(numbers)
			numbers = number.Append(append(numbers, 0), part.float())
			numbers[at] = byte(len(numbers) - at - 1)
			size += int(numbers[at])
		} else {
			size += part.textLength()
		}
	}
	if size > MaxStringSize {
		t.RaiseRuntimef("string length overflow")
	}
	t.vm.Reserve(size)
	text := make([]byte, 0, size)
	for _, part := range parts {
		if part.isNumber() {
			end := 1 + int(numbers[0])
			text = append(text, numbers[1:end]...)
			numbers = numbers[end:]
		} else {
			text = append(text, part.text()...)
		}
	}
	return t.vm.NewString(unsafe.String(unsafe.SliceData(text), size))
}
