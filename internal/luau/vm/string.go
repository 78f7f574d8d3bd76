package vm

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unsafe"

	"github.com/rbxls/rbxls/internal/luau/number"
)

// A string has no header: ptr is to its bytes, and the tag word holds its
// length and, when it is short, its hash. So a table lookup tells two keys
// apart without reading memory. Constants are interned, which makes a hit a
// comparison of pointers; other strings need no table of their own.
const (
	stringShift    = 47
	stringTag      = 1 << stringShift
	longStringFlag = 1 << 46
	maxShortString = 63
)

// MaxStringSize is the longest string or buffer that Luau allows.
const MaxStringSize = 1 << 30

// String returns a string that shares the bytes of s. For text that a script
// has just made, use VM.NewString, which counts it towards the memory limit.
func String(s string) Value {
	data := unsafe.Pointer(unsafe.StringData(s))
	if len(s) > maxShortString {
		return Value{bits: stringTag | longStringFlag | uint64(len(s)), ptr: data}
	}
	return Value{bits: stringTag | uint64(len(s))<<32 | uint64(hashString(s)), ptr: data}
}

// NewString is String for newly allocated text.
func (v *VM) NewString(s string) Value {
	v.Charge(len(s))
	return String(s)
}

// Substring returns s[start:end]. It copies when sharing would keep much more
// memory alive than the VM could account for. Lengths between the same two powers
// of two share, so that not even a part of a part keeps twice its size.
func (v *VM) Substring(s string, start, end int) Value {
	part := s[start:end]
	switch {
	case len(part) == 1:
		return singleBytes[part[0]]
	case len(s) <= maxShortString || bits.Len(uint(len(part))) == bits.Len(uint(len(s))):
		return String(part)
	}
	return v.NewString(strings.Clone(part))
}

var singleBytes = func() (all [256]Value) {
	for b := range all {
		all[b] = String(string([]byte{byte(b)}))
	}
	return all
}()

// Intern returns the VM's one copy of s, which is the fastest kind of table key.
func (v *VM) Intern(s string) Value {
	interned, ok := v.interned[s]
	if !ok {
		interned = String(s)
		v.interned[s] = interned
	}
	return interned
}

func (v Value) isString() bool      { return v.bits>>stringShift == 1 }
func (v Value) isShortString() bool { return v.bits>>(stringShift-1) == 2 }

func (v Value) textLength() int {
	if v.bits&longStringFlag != 0 {
		return int(v.bits & (longStringFlag - 1))
	}
	return int(uint8(v.bits >> 32))
}

func (v Value) text() string { return unsafe.String((*byte)(v.ptr), v.textLength()) }

// AsString returns the value if it is a string. It converts nothing: see ToText.
func (v Value) AsString() (string, bool) {
	if !v.isString() {
		return "", false
	}
	return v.text(), true
}

// ToText returns a string as it is and a number as text, as concatenation does.
func (v Value) ToText() (string, bool) {
	if v.isNumber() {
		return number.Format(v.float()), true
	}
	return v.AsString()
}

// ToNumber returns a number as it is and reads a string as one, as arithmetic does.
func (v Value) ToNumber() (float64, bool) {
	if v.isString() {
		return number.Parse(v.text())
	}
	return v.AsNumber()
}

// hashString must give the reference VM's hash, which decides iteration order:
// lookup3 rounds while 32 bytes remain, then Lua 5.1's hash of the rest.
func hashString(s string) uint32 {
	hash := uint32(len(s))
	if len(s) >= 32 {
		hash, s = hashBlocks(hash, s)
	}
	for i := len(s) - 1; i >= 0; i-- {
		hash ^= hash<<5 + hash>>2 + uint32(s[i])
	}
	return hash
}

func hashBlocks(hash uint32, s string) (uint32, string) {
	mix := func(into, from uint32, turn int) uint32 { return into ^ from - bits.RotateLeft32(from, -turn) }
	var a, b uint32
	for ; len(s) >= 32; s = s[12:] {
		block := []byte(s[:12])
		hash += binary.LittleEndian.Uint32(block[8:])
		a = mix(a+binary.LittleEndian.Uint32(block), hash, 14)
		b = mix(b+binary.LittleEndian.Uint32(block[4:]), a, 11)
		hash = mix(hash, b, 25)
	}
	return hash, s
}
