package lib

import (
	"encoding/binary"
	"math"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

var littleEndian = binary.LittleEndian

var bufferFunctions = Functions{
	{"copy", bufferCopy},
	{"create", bufferCreate},
	{"fill", bufferFill},
	{"fromstring", bufferFromString},
	{"len", func(t *vm.Thread) vm.Result { return t.Give(vm.Int(len(checkBuffer(t, 1)))) }},
	{"readbits", bufferReadBits},
	{"readf32", reading(4, func(b []byte) float64 { return float64(math.Float32frombits(littleEndian.Uint32(b))) })},
	{"readf64", reading(8, func(b []byte) float64 { return math.Float64frombits(littleEndian.Uint64(b)) })},
	{"readi16", reading(2, func(b []byte) float64 { return float64(int16(littleEndian.Uint16(b))) })},
	{"readi32", reading(4, func(b []byte) float64 { return float64(int32(littleEndian.Uint32(b))) })},
	{"readi8", reading(1, func(b []byte) float64 { return float64(int8(b[0])) })},
	{"readstring", bufferReadString},
	{"readu16", reading(2, func(b []byte) float64 { return float64(littleEndian.Uint16(b)) })},
	{"readu32", reading(4, func(b []byte) float64 { return float64(littleEndian.Uint32(b)) })},
	{"readu8", reading(1, func(b []byte) float64 { return float64(b[0]) })},
	{"tostring", func(t *vm.Thread) vm.Result { return giveCopy(t, checkBuffer(t, 1)) }},
	{"writebits", bufferWriteBits},
	{"writef32", writing(4, func(b []byte, n float64) { littleEndian.PutUint32(b, math.Float32bits(float32(n))) })},
	{"writef64", writing(8, func(b []byte, n float64) { littleEndian.PutUint64(b, math.Float64bits(n)) })},
	{"writei16", write16},
	{"writei32", write32},
	{"writei8", write8},
	{"writestring", bufferWriteString},
	{"writeu16", write16},
	{"writeu32", write32},
	{"writeu8", write8},
}

var (
	write8  = writing(1, func(b []byte, n float64) { b[0] = byte(toInt64(n)) })
	write16 = writing(2, func(b []byte, n float64) { littleEndian.PutUint16(b, uint16(toInt64(n))) })
	write32 = writing(4, func(b []byte, n float64) { littleEndian.PutUint32(b, uint32(toInt64(n))) })
)

func checkBuffer(t *vm.Thread, n int) []byte { return t.CheckKind(n, vm.KindBuffer).AsBuffer().Bytes }

func within(t *vm.Thread, bytes []byte, offset, size int) []byte {
	if offset < 0 || size < 0 || offset+size > len(bytes) {
		t.Raisef("buffer access out of bounds")
	}
	return bytes[offset : offset+size]
}

func reading(size int, read func([]byte) float64) vm.NativeFunc {
	return func(t *vm.Thread) vm.Result {
		return t.Give(vm.Number(read(within(t, checkBuffer(t, 1), t.CheckInt(2), size))))
	}
}

func writing(size int, write func([]byte, float64)) vm.NativeFunc {
	return func(t *vm.Thread) vm.Result {
		bytes := checkBuffer(t, 1)
		offset := t.CheckInt(2)
		n := t.CheckNumber(3)
		write(within(t, bytes, offset, size), n)
		return t.Return()
	}
}

func giveCopy(t *vm.Thread, bytes []byte) vm.Result {
	t.VM().Reserve(len(bytes))
	return t.Give(t.VM().NewString(string(bytes)))
}

func bufferCreate(t *vm.Thread) vm.Result {
	size := t.CheckInt(1)
	checkArg(t, size >= 0, 1, "size")
	if size > vm.MaxStringSize {
		t.RaiseRuntimef("memory allocation error: block too big")
	}
	return t.Give(t.VM().NewBuffer(size).Value())
}

func bufferFromString(t *vm.Thread) vm.Result {
	text := t.CheckString(1)
	buffer := t.VM().NewBuffer(len(text))
	copy(buffer.Bytes, text)
	return t.Give(buffer.Value())
}

func bufferReadString(t *vm.Thread) vm.Result {
	bytes := checkBuffer(t, 1)
	offset := t.CheckInt(2)
	size := t.CheckInt(3)
	checkArg(t, size >= 0, 3, "size")
	return giveCopy(t, within(t, bytes, offset, size))
}

func bufferWriteString(t *vm.Thread) vm.Result {
	bytes := checkBuffer(t, 1)
	offset := t.CheckInt(2)
	text := t.CheckString(3)
	count := t.OptInt(4, len(text))
	checkArg(t, count >= 0, 4, "count")
	if count > len(text) {
		t.Raisef("string length overflow")
	}
	copy(within(t, bytes, offset, count), text)
	return t.Return()
}

func bufferCopy(t *vm.Thread) vm.Result {
	target := checkBuffer(t, 1)
	to := t.CheckInt(2)
	source := checkBuffer(t, 3)
	from := t.OptInt(4, 0)
	size := t.OptInt(5, len(source)-from)
	copy(within(t, target, to, size), within(t, source, from, size))
	return t.Return()
}

func bufferFill(t *vm.Thread) vm.Result {
	bytes := checkBuffer(t, 1)
	offset := t.CheckInt(2)
	filling := byte(checkBits(t, 3))
	part := within(t, bytes, offset, t.OptInt(4, len(bytes)-offset))
	for i := range part {
		part[i] = filling
	}
	return t.Return()
}

// bitRun is up to 32 bits of a buffer.
type bitRun struct {
	bytes []byte // those that it touches
	word  uint64 // the same, as a number
	mask  uint64
	shift int
}

func checkBitRun(t *vm.Thread) bitRun {
	bytes := checkBuffer(t, 1)
	offset := toInt64(t.CheckNumber(2))
	count := t.CheckInt(3)
	if offset >= 0 && (count < 0 || count > 32) {
		t.Raisef("bit count is out of range of [0; 32]")
	}
	shift := int(offset & 7)
	run := bitRun{bytes: within(t, bytes, int(offset>>3), (shift+count+7)/8), shift: shift, mask: (1<<count - 1) << shift}
	for i, b := range run.bytes {
		run.word |= uint64(b) << (8 * i)
	}
	return run
}

func bufferReadBits(t *vm.Thread) vm.Result {
	run := checkBitRun(t)
	return giveBits(t, uint32(run.word&run.mask>>run.shift))
}

func bufferWriteBits(t *vm.Thread) vm.Result {
	run := checkBitRun(t)
	word := run.word&^run.mask | uint64(checkBits(t, 4))<<run.shift&run.mask
	for i := range run.bytes {
		run.bytes[i] = byte(word >> (8 * i))
	}
	return t.Return()
}
