package vm

import (
	"encoding/binary"
	"math"
	"math/bits"
	"unsafe"

	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/luau/number"
)

// This file does the usual case of some library functions without calling them. For any other
// case, such as a wrong argument, it does nothing, and the call that follows goes to package lib.

// builtinStep runs CallBuiltin. It hands back the interpreter's variables, so that none has to be saved across the call.
//
//nolint:gocyclo // one switch, on purpose
func (t *Thread) builtinStep(f *frame, pc *instruction, base unsafe.Pointer) (*frame, *instruction, unsafe.Pointer) {
	x, y := register(base, pc.b), register(base, pc.c)
	if pc.secondIsK {
		y = &pc.k
	}
	var word uint32
	var result float64
	switch builtin := pc.call().Builtin; builtin {
	case bytecode.BitAnd, bytecode.BitOr, bytecode.BitXor:
		m, n := x.float(), y.float()
		if !isInWordRange(m) || !isInWordRange(n) {
			return f, pc, base
		}
		word = combineBits(builtin, wordOf(m), wordOf(n))
		for i := 2; i < int(pc.call().Count); i++ {
			more := pc.argument(base, i).float()
			if !isInWordRange(more) {
				return f, pc, base
			}
			word = combineBits(builtin, word, wordOf(more))
		}
	case bytecode.ShiftLeft, bytecode.ShiftRight, bytecode.ShiftRightSigned, bytecode.RotateLeft, bytecode.RotateRight:
		m, by := x.float(), y.float()
		if !isInWordRange(m) || !(by >= 0 && by < 32) {
			return f, pc, base
		}
		word = shiftBits(builtin, wordOf(m), int(by)&31)
	case bytecode.BitNot:
		if !isInWordRange(x.float()) {
			return f, pc, base
		}
		word = ^wordOf(x.float())

	case bytecode.Abs:
		result = math.Abs(x.float())
		goto giveNumber
	case bytecode.Floor:
		result = floor(x.float())
		goto giveNumber
	case bytecode.Ceil:
		result = -floor(-x.float())
		goto giveNumber
	case bytecode.Sqrt:
		result = math.Sqrt(x.float())
		goto giveNumber
	case bytecode.Min, bytecode.Max:
		result = x.float()
		for i := 1; ; i++ {
			n := y.float()
			if math.IsNaN(n) {
				return f, pc, base
			}
			if builtin == bytecode.Min && n < result || builtin == bytecode.Max && n > result {
				result = n
			}
			if i+1 == int(pc.call().Count) {
				goto giveNumber
			}
			y = pc.argument(base, i+1)
		}
	default:
		return t.largerBuiltinStep(f, pc, base, x, y)
	}
	register(base, pc.a).bits = numberBits(float64(word))
	return f, pc.plus(pc.d), base

giveNumber:
	if register(base, pc.a).setNumber(result) {
		pc = pc.plus(pc.d)
	}
	return f, pc, base
}

func (pc *instruction) call() bytecode.BuiltinCall { return bytecode.UnpackBuiltinCall(pc.e) }

// argument returns one from the third on, counting from 0.
func (pc *instruction) argument(base unsafe.Pointer, index int) *Value {
	return (*Value)(base).plus(int(pc.call().Third) + index - 2)
}

// isInWordRange reports whether wordOf gives the same on every processor. It is false for what is no number.
func isInWordRange(n float64) bool { return math.Abs(n) < 1<<63 }

func wordOf(n float64) uint32 { return uint32(int64(n)) }

func combineBits(builtin bytecode.Builtin, x, y uint32) uint32 {
	switch builtin {
	case bytecode.BitAnd:
		return x & y
	case bytecode.BitOr:
		return x | y
	}
	return x ^ y
}

func shiftBits(builtin bytecode.Builtin, x uint32, by int) uint32 {
	switch builtin {
	case bytecode.ShiftLeft:
		return x << by
	case bytecode.ShiftRight:
		return x >> by
	case bytecode.RotateLeft:
		return bits.RotateLeft32(x, by)
	case bytecode.RotateRight:
		return bits.RotateLeft32(x, -by)
	}
	return uint32(int32(x) >> by)
}

// largerBuiltinStep has the builtins that call or allocate, which would slow builtinStep down.
func (t *Thread) largerBuiltinStep(f *frame, pc *instruction, base unsafe.Pointer, x, y *Value) (*frame, *instruction, unsafe.Pointer) {
	var ok bool
	switch builtin, result := pc.call().Builtin, register(base, pc.a); {
	case builtin < bytecode.ReadI8:
		ok = numberBuiltin(builtin, x.float(), y.float(), pc.argumentOr(base, y).float(), result)
	case builtin < bytecode.VectorCreate:
		ok = x.bits == tagBuffer && bufferBuiltin(builtin, (*Buffer)(x.ptr).Bytes, y.float(), pc.argumentOr(base, y).float(), result)
	case builtin < bytecode.Assert:
		ok = t.vm.vectorBuiltin(builtin, x, y, pc.argumentOr(base, y), result)
	default:
		f.pc = pc // growing a table may raise
		ok = t.vm.valueBuiltin(builtin, x, y, pc.argumentOr(base, y), result)
	}
	if ok {
		pc = pc.plus(pc.d)
	}
	return f, pc, base
}

// argumentOr returns the third argument, if there is one.
func (pc *instruction) argumentOr(base unsafe.Pointer, otherwise *Value) *Value {
	if pc.call().Count < 3 {
		return otherwise
	}
	return pc.argument(base, 2)
}

func numberBuiltin(builtin bytecode.Builtin, x, y, z float64, result *Value) (ok bool) {
	switch builtin {
	case bytecode.Sin:
		return result.setNumber(number.Sin(x))
	case bytecode.Cos:
		return result.setNumber(number.Cos(x))
	case bytecode.Clamp:
		if x < y {
			x = y
		}
		if x > z {
			x = z
		}
		return y <= z && result.setNumber(x)
	case bytecode.BitTest:
		ok = isInWordRange(x) && isInWordRange(y)
		if ok {
			*result = Bool(wordOf(x)&wordOf(y) != 0)
		}
		return ok
	}
	return isInWordRange(x) && y >= 0 && z >= 1 && y+z <= 32 && result.setNumber(float64(uint64(wordOf(x))>>int(y)&(1<<int(z)-1)))
}

// bufferBuiltin leaves the last few bytes of a buffer to the library, so that one test serves every size.
func bufferBuiltin(builtin bytecode.Builtin, bytes []byte, offset, n float64, result *Value) (ok bool) {
	if !(offset >= 0 && offset+8 <= float64(len(bytes))) || builtin >= bytecode.Write8 && !isInWordRange(n) {
		return false
	}
	at, order := (*[8]byte)(bytes[int(offset):])[:], binary.LittleEndian
	switch builtin {
	case bytecode.ReadI8:
		return result.setNumber(float64(int8(at[0])))
	case bytecode.ReadU8:
		return result.setNumber(float64(at[0]))
	case bytecode.ReadI16:
		return result.setNumber(float64(int16(order.Uint16(at))))
	case bytecode.ReadU16:
		return result.setNumber(float64(order.Uint16(at)))
	case bytecode.ReadI32:
		return result.setNumber(float64(int32(order.Uint32(at))))
	case bytecode.ReadU32:
		return result.setNumber(float64(order.Uint32(at)))
	case bytecode.ReadF32:
		return result.setNumber(float64(math.Float32frombits(order.Uint32(at))))
	case bytecode.ReadF64:
		return result.setNumber(math.Float64frombits(order.Uint64(at)))
	case bytecode.Write8:
		at[0] = byte(wordOf(n))
	case bytecode.Write16:
		order.PutUint16(at, uint16(wordOf(n)))
	case bytecode.Write32:
		order.PutUint32(at, wordOf(n))
	case bytecode.WriteF32:
		order.PutUint32(at, math.Float32bits(float32(n)))
	case bytecode.WriteF64:
		order.PutUint64(at, math.Float64bits(n))
	}
	return true
}

// vectorBuiltin is given x again as y when there is one argument.
func (v *VM) vectorBuiltin(builtin bytecode.Builtin, x, y, z, result *Value) (ok bool) {
	if builtin == bytecode.VectorCreate {
		ok = x.isNumber() && y.isNumber() && z.isNumber()
		if ok {
			*result = v.newVector(number.Vector{X: float32(x.float()), Y: float32(y.float()), Z: float32(z.float())})
		}
		return ok
	}
	if x.bits != tagVector || y.bits != tagVector {
		return false
	}
	switch builtin {
	case bytecode.VectorDot:
		return result.setNumber(float64(x.axes().Dot(y.axes())))
	case bytecode.VectorMagnitude:
		return result.setNumber(float64(x.axes().Magnitude()))
	case bytecode.VectorCross:
		*result = v.newVector(x.axes().Cross(y.axes()))
	default:
		*result = v.newVector(x.axes().Normalize())
	}
	return true
}

func (v *VM) valueBuiltin(builtin bytecode.Builtin, x, y, z, result *Value) (ok bool) {
	switch table := x.AsTable(); {
	case builtin == bytecode.Assert:
		return x.Truthy()
	case builtin == bytecode.Type:
		*result = v.kindNames[x.Kind()]
	case builtin == bytecode.TypeOf:
		*result = v.TypeOf(*x)
	case builtin == bytecode.StringByte && x.isString() && y.float() >= 1 && y.float() <= float64(x.textLength()):
		*result = Int(int(x.text()[int(y.float())-1]))
	case builtin == bytecode.StringSub && x.isString() && y.float() >= 1 && y.float() <= z.float() && z.float() <= float64(x.textLength()):
		*result = v.Substring(x.text(), int(y.float())-1, int(z.float()))
	case table == nil:
		return false
	case builtin == bytecode.RawGet:
		*result = table.Get(*y)
	case builtin == bytecode.TableInsert && table.isPlain():
		table.Append(*y)
	case builtin == bytecode.SetMetatable && table.isPlain() && table.meta == nil && y.bits == tagTable:
		table.meta = y.table()
		*result = *x
	default:
		return false
	}
	return true
}
