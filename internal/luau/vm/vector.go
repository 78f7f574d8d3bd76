package vm

import (
	"math"
	"unsafe"

	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/luau/number"
)

// A vector does not fit in a Value, and allocating one would be most of what its arithmetic
// costs. So they are cut from blocks. One that lives keeps its block alive, hence the small size.
const (
	vectorsPerBlock = 21 // 256 bytes
	vectorSize      = int(unsafe.Sizeof(number.Vector{}))
)

type vectorBlock struct {
	vectors *[vectorsPerBlock]number.Vector
	left    uintptr
}

// NewVector is Vector, counted towards the memory limit.
func (v *VM) NewVector(axes [3]float32) Value {
	return v.newVector(number.Vector{X: axes[0], Y: axes[1], Z: axes[2]})
}

func (v *VM) newVector(axes number.Vector) Value {
	if v.block.left == 0 {
		v.startBlock()
	}
	return v.block.take(axes)
}

// take needs a block that has a vector left.
func (b *vectorBlock) take(axes number.Vector) Value {
	b.left--
	at := unsafe.Add(unsafe.Pointer(b.vectors), b.left*uintptr(vectorSize))
	*(*number.Vector)(at) = axes
	return Value{bits: tagVector, ptr: at}
}

//go:noinline
func (v *VM) startBlock() {
	v.block = vectorBlock{new([vectorsPerBlock]number.Vector), vectorsPerBlock}
	v.Charge(vectorsPerBlock * valueSize)
}

func (v *Value) axes() number.Vector { return *(*number.Vector)(v.ptr) }

// vectorArithmetic applies an operator, named by its operation from Add to Negate, to two values of which one is a vector.
func (v *VM) vectorArithmetic(op bytecode.Op, a, b, result *Value) (ok bool) {
	var x, y number.Vector
	scales := op == bytecode.Multiply || op == bytecode.Divide || op == bytecode.FloorDivide
	switch {
	case a.bits == tagVector && b.bits == tagVector:
		x, y = a.axes(), b.axes()
	case scales && a.bits == tagVector && b.isNumber():
		n := float32(b.float())
		x, y = a.axes(), number.Vector{X: n, Y: n, Z: n}
	case scales && b.bits == tagVector && a.isNumber():
		n := float32(a.float())
		x, y = number.Vector{X: n, Y: n, Z: n}, b.axes()
	default:
		return false
	}
	switch op {
	case bytecode.Add:
		x = number.Vector{X: x.X + y.X, Y: x.Y + y.Y, Z: x.Z + y.Z}
	case bytecode.Subtract:
		x = number.Vector{X: x.X - y.X, Y: x.Y - y.Y, Z: x.Z - y.Z}
	case bytecode.Multiply:
		x = number.Vector{X: x.X * y.X, Y: x.Y * y.Y, Z: x.Z * y.Z}
	case bytecode.Divide:
		x = number.Vector{X: x.X / y.X, Y: x.Y / y.Y, Z: x.Z / y.Z}
	case bytecode.FloorDivide:
		x = number.Vector{X: floor32(x.X / y.X), Y: floor32(x.Y / y.Y), Z: floor32(x.Z / y.Z)}
	case bytecode.Negate:
		x = number.Vector{X: -x.X, Y: -x.Y, Z: -x.Z}
	default:
		return false
	}
	*result = v.newVector(x)
	return true
}

func floor32(n float32) float32 { return float32(math.Floor(float64(n))) }

// vectorStep tries an arithmetic instruction on vectors. It returns the interpreter's variables, as builtinStep does.
func (t *Thread) vectorStep(f *frame, pc *instruction, base unsafe.Pointer) (*frame, *instruction, unsafe.Pointer, bool) {
	op, left, right := pc.op, register(base, pc.b), register(base, pc.c)
	if op == bytecode.Negate {
		right = left
	} else if op >= bytecode.AddK {
		op -= bytecode.AddK - bytecode.Add
		right = &pc.k
	}
	return f, pc, base, t.vm.vectorArithmetic(op, left, right, register(base, pc.a))
}
