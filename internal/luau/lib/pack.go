package lib

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

func stringPack(t *vm.Thread) vm.Result {
	out := newBuilder(t)
	t.AddNilArg()
	for l, arg := newLayout(t), 1; l.rest != ""; {
		f, padding := l.next(len(out.bytes))
		out.pad(0, padding)
		switch f.kind {
		case noField, alignmentField, paddingField:
			out.pad(0, f.size)
		case signedField, unsignedField, floatField:
			arg++
			l.packNumber(&out, f, arg)
		default:
			arg++
			l.packText(&out, f, arg)
		}
	}
	return t.Give(out.value())
}

func (l *layout) packNumber(out *builder, f field, arg int) {
	n := l.thread.CheckNumber(arg)
	whole := toInt64(n)
	bits := 8 * f.size
	switch {
	case f.kind == signedField:
		checkArg(l.thread, bits >= 64 || whole>>(bits-1) == whole>>63, arg, "integer overflow")
		l.writeWord(out, uint64(whole), f.size, whole < 0)
	case f.kind == unsignedField:
		checkArg(l.thread, uint64(whole)>>bits == 0, arg, "unsigned overflow")
		l.writeWord(out, uint64(whole), f.size, false)
	case f.size == 4:
		l.writeWord(out, uint64(math.Float32bits(float32(n))), f.size, false)
	default:
		l.writeWord(out, math.Float64bits(n), f.size, false)
	}
}

func (l *layout) packText(out *builder, f field, arg int) {
	text := l.thread.CheckString(arg)
	zeros := 0
	switch f.kind {
	case fixedTextField:
		zeros = f.size - len(text)
		checkArg(l.thread, zeros >= 0, arg, "string longer than given size")
	case countedTextField:
		checkArg(l.thread, len(text)>>(8*f.size) == 0, arg, "string length does not fit in given size")
		l.writeWord(out, uint64(len(text)), f.size, false)
	default:
		zeros = 1
		checkArg(l.thread, !strings.Contains(text, "\x00"), arg, "string contains zeros")
	}
	out.add(text)
	out.pad(0, zeros)
}

func (l *layout) writeWord(out *builder, word uint64, size int, negative bool) {
	var wide [maxIntegerSize]byte
	binary.LittleEndian.PutUint64(wide[:], word)
	if negative {
		binary.LittleEndian.PutUint64(wide[8:], math.MaxUint64)
	}
	if l.bigEndian {
		slices.Reverse(wide[:size])
	}
	out.add(string(wide[:size]))
}

func (l *layout) readWord(data string, signed bool) uint64 {
	var wide [maxIntegerSize]byte
	copy(wide[:], data)
	if l.bigEndian {
		slices.Reverse(wide[:len(data)])
	}
	word := binary.LittleEndian.Uint64(wide[:])
	extension := byte(0)
	if signed {
		unused := max(64-8*len(data), 0)
		extended := int64(word) << unused >> unused
		word = uint64(extended)
		extension = byte(extended >> 63)
	}
	for i := 8; i < len(data); i++ {
		if wide[i] != extension {
			l.thread.Raisef("%d-byte integer does not fit into Lua Integer", len(data))
		}
	}
	return word
}

func stringPackSize(t *vm.Thread) vm.Result {
	size := 0
	for l := newLayout(t); l.rest != ""; {
		f, padding := l.next(size)
		checkArg(t, f.kind != countedTextField && f.kind != terminatedTextField, 1, "variable-length format")
		size += padding + f.size
		checkArg(t, size <= vm.MaxStringSize, 1, "format result too large")
	}
	return t.Give(vm.Int(size))
}

func stringUnpack(t *vm.Thread) vm.Result {
	l := newLayout(t)
	data := t.CheckString(2)
	offset := max(fromStart(t.OptInt(3, 1), len(data))-1, 0)
	checkArg(t, offset <= len(data), 3, "initial position out of string")
	take := func(size uint64) string {
		checkArg(t, size <= uint64(len(data)-offset), 2, "data string too short")
		offset += int(size)
		return data[offset-int(size) : offset]
	}
	giveLast := func(text string) vm.Result { return t.Give(t.VM().Substring(data, offset-len(text), offset)) }

	var results vm.Result
	for l.rest != "" {
		f, padding := l.next(offset)
		bytes := take(uint64(padding + f.size))[padding:]
		if !t.HasRoom(2) {
			t.Raisef("stack overflow (too many results)")
		}
		switch f.kind {
		case signedField, unsignedField, floatField:
			results += t.Give(vm.Number(l.unpackNumber(f, bytes)))
		case fixedTextField:
			results += giveLast(bytes)
		case countedTextField:
			results += giveLast(take(l.readWord(bytes, false)))
		case terminatedTextField:
			length := strings.IndexByte(data[offset:], 0)
			checkArg(t, length >= 0, 2, "unfinished string for format 'z'")
			results += giveLast(take(uint64(length)))
			offset++
		}
	}
	return results + t.Give(vm.Int(offset+1))
}

func (l *layout) unpackNumber(f field, bytes string) float64 {
	switch word := l.readWord(bytes, f.kind == signedField); {
	case f.kind == signedField:
		return float64(int64(word))
	case f.kind == unsignedField:
		return float64(word)
	case f.size == 4:
		return float64(math.Float32frombits(uint32(word)))
	default:
		return math.Float64frombits(word)
	}
}
