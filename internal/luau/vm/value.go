// Package vm runs compiled Luau.
//
// It is a register machine whose coroutines are heap frames, so a yield crosses
// pcall and a thread costs a few hundred bytes. Go's collector frees memory;
// the VM marks from its own roots only to clear weak tables and to measure
// itself, at points that depend on nothing but the program. A VM and all its
// values belong to one goroutine at a time. Only Interrupt is for the others.
package vm

import (
	"math"
	"unsafe"
)

// Value is any Luau value. The zero Value is nil.
//
// A number is the complement of its IEEE bits. That leaves the words below
// 1<<48, which would be NaNs that no arithmetic makes, to tag everything else.
// Storing a number need not touch ptr, which spares Go's write barrier, and
// reading anything else as a float gives NaN, so one test of a result checks
// both operands. A number's ptr is thus meaningless, and so is Go's ==.
type Value struct {
	_    [0]func()
	bits uint64
	ptr  unsafe.Pointer
}

const (
	tagNil = iota
	tagFalse
	tagTrue
	tagVector
	tagDeadKey     // in a table, a key that was collected
	tagTableCursor // in a generic loop's iterator register: stepping as pairs does
	tagArrayCursor // the same, as ipairs does
	tagTable       // from here to tagBox, ptr is to something that begins with an object
	tagClosure
	tagNative
	tagUserdata
	tagThread
	tagBuffer
	tagBox
	tagCount

	firstNumber = 1 << 48
)

// The values that need no constructor.
var (
	Nil   = Value{}
	False = Value{bits: tagFalse}
	True  = Value{bits: tagTrue}
)

// Kind is what Luau's type function returns.
type Kind uint8

// The kinds of value.
const (
	KindNil Kind = iota
	KindBoolean
	KindNumber
	KindVector
	KindString
	KindTable
	KindFunction
	KindUserdata
	KindThread
	KindBuffer
	kindCount
)

var kindNames = [kindCount]string{
	"nil", "boolean", "number", "vector", "string", "table", "function", "userdata", "thread", "buffer",
}

var kindOfTag = [tagCount]Kind{
	tagFalse: KindBoolean, tagTrue: KindBoolean, tagVector: KindVector, tagTable: KindTable,
	tagClosure: KindFunction, tagNative: KindFunction, tagUserdata: KindUserdata,
	tagThread: KindThread, tagBuffer: KindBuffer,
}

func (k Kind) String() string { return kindNames[k] }

// Kind returns the value's type.
func (v Value) Kind() Kind {
	switch {
	case v.bits < tagCount:
		return kindOfTag[v.bits]
	case v.bits < firstNumber:
		return KindString
	}
	return KindNumber
}

// Bool returns true or false.
func Bool(b bool) Value {
	if b {
		return Value{bits: tagTrue}
	}
	return Value{bits: tagFalse}
}

// Number returns a number.
func Number(n float64) Value {
	const signAndQuietNaN = 0xFFF8 << 48
	bits := numberBits(n)
	if bits < firstNumber { // a NaN whose payload would read as a tag
		bits = ^uint64(signAndQuietNaN)
	}
	return Value{bits: bits}
}

// Int returns a whole number.
func Int(n int) Value { return Value{bits: numberBits(float64(n))} }

// Vector returns a native vector.
func Vector(x, y, z float32) Value {
	return Value{bits: tagVector, ptr: unsafe.Pointer(&[3]float32{x, y, z})}
}

func numberBits(n float64) uint64 { return ^math.Float64bits(n) }

// float is the number, or NaN for any other value.
func (v Value) float() float64 { return math.Float64frombits(^v.bits) }

func (v Value) isNumber() bool     { return v.bits >= firstNumber }
func (v Value) isObject() bool     { return v.bits-tagTable <= tagBox-tagTable }
func (v Value) object() *object    { return (*object)(v.ptr) }
func (v Value) table() *Table      { return (*Table)(v.ptr) }
func (v Value) vector() [3]float32 { return *(*[3]float32)(v.ptr) }

// IsNil reports whether the value is nil.
func (v Value) IsNil() bool { return v.bits == tagNil }

// Truthy reports whether the value is neither nil nor false.
func (v Value) Truthy() bool { return v.bits > tagFalse }

// IsFunction reports whether the value is a function, Luau or native.
func (v Value) IsFunction() bool { return v.bits == tagClosure || v.bits == tagNative }

// AsNumber returns the value if it is a number. It converts nothing: see ToNumber.
func (v Value) AsNumber() (float64, bool) { return v.float(), v.isNumber() }

// AsVector returns the value if it is a vector.
func (v Value) AsVector() ([3]float32, bool) {
	if v.bits != tagVector {
		return [3]float32{}, false
	}
	return v.vector(), true
}

// AsTable returns the value if it is a table, and otherwise nil.
func (v Value) AsTable() *Table { return pointerIf[Table](v, tagTable) }

// AsClosure returns the value if it is a Luau function, and otherwise nil.
func (v Value) AsClosure() *Closure { return pointerIf[Closure](v, tagClosure) }

// AsUserdata returns the value if it is a userdata, and otherwise nil.
func (v Value) AsUserdata() *Userdata { return pointerIf[Userdata](v, tagUserdata) }

// AsThread returns the value if it is a thread, and otherwise nil.
func (v Value) AsThread() *Thread { return pointerIf[Thread](v, tagThread) }

// AsBuffer returns the value if it is a buffer, and otherwise nil.
func (v Value) AsBuffer() *Buffer { return pointerIf[Buffer](v, tagBuffer) }

func pointerIf[T any](v Value, tag uint64) *T {
	if v.bits != tag {
		return nil
	}
	return (*T)(v.ptr)
}

// RawEqual compares two values without metamethods.
func RawEqual(a, b Value) bool {
	switch {
	case a.isNumber():
		return a.float() == b.float()
	case a.bits != b.bits:
		return false
	case a.isString():
		return a.ptr == b.ptr || a.text() == b.text()
	case a.bits == tagVector:
		return a.vector() == b.vector()
	}
	return a.bits <= tagTrue || a.ptr == b.ptr
}
