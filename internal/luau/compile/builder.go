package compile

import (
	"math"
	"slices"
	"sync"

	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/luau/syntax"
)

// builder is one function's code and registers while it is compiled.
type builder struct {
	out  *bytecode.Function
	line int32 // given to the next instruction

	top       int   // the first free register
	locals    int   // in scope and in registers
	named     []int // the indexes in out.Locals of those in scope
	upvalues  []*syntax.Local
	constants map[constantKey]int32 // those after the first fewConstants
	loop      *loop                 // the innermost one
}

// fewConstants are quicker to look through than to hash, and most functions have no more.
const fewConstants = 16

// functionPool has functions whose slices have grown already. Compiling is much of a
// short run, and growing slices would be much of compiling.
var functionPool = sync.Pool{New: func() any { return new(bytecode.Function) }}

func newBuilder(literal *syntax.FunctionExpr) *builder {
	pooled := functionPool.Get().(*bytecode.Function)
	*pooled = bytecode.Function{
		Name: literal.Name, Line: literal.Start.Line, Params: len(literal.Params), Vararg: literal.Vararg,
		Registers: 1, Code: pooled.Code[:0], Constants: pooled.Constants[:0], Locals: pooled.Locals[:0],
	}
	return &builder{out: pooled, line: literal.Start.Line}
}

// finish returns the function, and ends the builder's use.
func (b *builder) finish() *bytecode.Function {
	b.closeScope(scope{})
	done := *b.out
	done.Code = slices.Clone(done.Code)
	done.Constants = append([]bytecode.Constant(nil), done.Constants...)
	done.Locals = append([]bytecode.Local(nil), done.Locals...)
	functionPool.Put(b.out)
	return &done
}

// constantKey tells 0 from -0, and finds NaN again.
type constantKey struct {
	kind bytecode.ConstantKind
	bits uint64
	text string
}

func keyOf(constant bytecode.Constant) constantKey {
	return constantKey{constant.Kind, math.Float64bits(constant.Number), constant.String}
}

func (b *builder) emit(instruction bytecode.Instruction) int {
	instruction.Line = b.line
	b.out.Code = append(b.out.Code, instruction)
	return len(b.out.Code) - 1
}

func (b *builder) constantIndex(constant bytecode.Constant) int32 {
	key := keyOf(constant)
	known := b.out.Constants
	for index := range min(len(known), fewConstants) {
		if keyOf(known[index]) == key {
			return int32(index)
		}
	}
	if len(known) >= fewConstants {
		if index, ok := b.constants[key]; ok {
			return index
		}
		if b.constants == nil {
			b.constants = map[constantKey]int32{}
		}
		b.constants[key] = int32(len(known))
	}
	b.out.Constants = append(b.out.Constants, constant)
	return int32(len(known))
}

func (b *builder) nameIndex(name string) int32 { return b.constantIndex(stringConstant(name)) }

func (b *builder) load(target uint8, constant bytecode.Constant) {
	b.emit(bytecode.Instruction{Op: bytecode.Load, A: target, K: b.constantIndex(constant)})
}

func (b *builder) move(target, source uint8) {
	if target != source {
		b.emit(bytecode.Instruction{Op: bytecode.Move, A: target, B: source})
	}
}

// reserve takes the next count registers and returns the first.
func (b *builder) reserve(at syntax.Node, count int) uint8 {
	first := b.top
	b.top += count
	if b.top > maxRegisters || count >= bytecode.Many {
		fail(at, "Out of registers when trying to allocate %d registers: exceeded limit %d", count, maxRegisters)
	}
	b.out.Registers = max(b.out.Registers, b.top)
	return uint8(first)
}

// scope is what to go back to when a block ends.
type scope struct{ top, locals, named int }

func (b *builder) openScope() scope { return scope{b.top, b.locals, len(b.named)} }

func (b *builder) closeScope(s scope) {
	for _, index := range b.named[s.named:] {
		b.out.Locals[index].End = int32(b.here())
	}
	b.named = b.named[:s.named]
	b.top = s.top
	b.locals = s.locals
}

// name records where a local is, from the next instruction to the end of the scope.
func (b *builder) name(local *syntax.Local, where bytecode.Local) {
	where.Name = local.Name
	where.Used = local.Used
	where.Start = int32(b.here())
	b.named = append(b.named, len(b.out.Locals))
	b.out.Locals = append(b.out.Locals, where)
}

// jump is one branch of a jump instruction, whose destination is not set yet.
type jump struct {
	from      int
	whenHolds bool
}

// emitJump emits an instruction and returns the branch for when the condition is as given.
func (b *builder) emitJump(instruction bytecode.Instruction, whenHolds bool) jump {
	return jump{b.emit(instruction), whenHolds}
}

func (b *builder) emitAlways(op bytecode.Op, register uint8) jump {
	return b.emitJump(bytecode.Instruction{Op: op, A: register}, true)
}

func (b *builder) here() int { return len(b.out.Code) }

func (b *builder) aim(j jump, destination int) {
	if distance := int32(destination - j.from - 1); j.whenHolds {
		b.out.Code[j.from].D = distance
	} else {
		b.out.Code[j.from].E = distance
	}
}

// patchToHere points jumps at the next instruction.
func (b *builder) patchToHere(jumps ...jump) {
	for _, j := range jumps {
		b.aim(j, b.here())
	}
}
