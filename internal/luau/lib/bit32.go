package lib

import (
	"math"
	"math/bits"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

var bitFunctions = Functions{
	{"arshift", shifting(func(x uint32, by int) uint32 {
		if by < 0 {
			return x << -by
		}
		return uint32(int32(x) >> by)
	})},
	{"band", func(t *vm.Thread) vm.Result { return giveBits(t, conjunction(t)) }},
	{"bnot", func(t *vm.Thread) vm.Result { return giveBits(t, ^checkBits(t, 1)) }},
	{"bor", func(t *vm.Thread) vm.Result {
		return giveBits(t, foldBits(t, 0, func(x, y uint32) uint32 { return x | y }))
	}},
	{"btest", func(t *vm.Thread) vm.Result { return t.Give(vm.Bool(conjunction(t) != 0)) }},
	{"bxor", func(t *vm.Thread) vm.Result {
		return giveBits(t, foldBits(t, 0, func(x, y uint32) uint32 { return x ^ y }))
	}},
	{"byteswap", func(t *vm.Thread) vm.Result { return giveBits(t, bits.ReverseBytes32(checkBits(t, 1))) }},
	{"countlz", func(t *vm.Thread) vm.Result { return t.Give(vm.Int(bits.LeadingZeros32(checkBits(t, 1)))) }},
	{"countrz", func(t *vm.Thread) vm.Result { return t.Give(vm.Int(bits.TrailingZeros32(checkBits(t, 1)))) }},
	{"extract", func(t *vm.Thread) vm.Result {
		x := checkBits(t, 1)
		mask, shift := checkBitField(t, 2)
		return giveBits(t, x&mask>>shift)
	}},
	{"lrotate", shifting(bits.RotateLeft32)},
	{"lshift", shifting(shiftLeft)},
	{"replace", func(t *vm.Thread) vm.Result {
		x := checkBits(t, 1)
		replacement := checkBits(t, 2)
		mask, shift := checkBitField(t, 3)
		return giveBits(t, x&^mask|replacement<<shift&mask)
	}},
	{"rrotate", shifting(func(x uint32, by int) uint32 { return bits.RotateLeft32(x, -by) })},
	{"rshift", shifting(func(x uint32, by int) uint32 { return shiftLeft(x, -by) })},
}

func checkBits(t *vm.Thread, n int) uint32 { return uint32(toInt64(t.CheckNumber(n))) }

func giveBits(t *vm.Thread, x uint32) vm.Result { return t.Give(vm.Int(int(x))) }

func foldBits(t *vm.Thread, result uint32, combine func(x, y uint32) uint32) uint32 {
	for n := range t.ArgCount() {
		result = combine(result, checkBits(t, n+1))
	}
	return result
}

func conjunction(t *vm.Thread) uint32 {
	return foldBits(t, math.MaxUint32, func(x, y uint32) uint32 { return x & y })
}

func shifting(shift func(x uint32, by int) uint32) vm.NativeFunc {
	return func(t *vm.Thread) vm.Result { return giveBits(t, shift(checkBits(t, 1), t.CheckInt(2))) }
}

func shiftLeft(x uint32, by int) uint32 {
	if by < 0 {
		return x >> -by
	}
	return x << by
}

func checkBitField(t *vm.Thread, n int) (mask uint32, shift int) {
	shift = t.CheckInt(n)
	width := t.OptInt(n+1, 1)
	checkArg(t, shift >= 0, n, "field cannot be negative")
	checkArg(t, width > 0, n+1, "width must be positive")
	if shift+width > 32 {
		t.Raisef("trying to access non-existent bits")
	}
	return (1<<width - 1) << shift, shift
}
