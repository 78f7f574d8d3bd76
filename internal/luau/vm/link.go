package vm

import (
	"unsafe"

	"github.com/rbxls/rbxls/internal/luau/bytecode"
)

// function is one VM's own copy of a compiled function, made when its first
// closure is. The copy is laid out for the interpreter and may be rewritten as
// it runs: that is where caches live, and where a breakpoint can go at no
// cost to code that has none.
type function struct {
	entry     *instruction
	params    int
	registers int
	vararg    bool

	source    *bytecode.Function
	chunk     *loadedChunk
	children  []*function // each nil until needed
	templates []*Table    // likewise
	shared    *Closure    // see bytecode.Function.Shareable
	mark      uint16
}

type loadedChunk struct {
	name          string
	script        *Script
	shareClosures bool
	counts        []int64
	main          *bytecode.Function
	onStatement   StatementHook
}

// instruction is a bytecode.Instruction with registers and jumps as distances
// in bytes, and its constant inline, so that the interpreter needs nothing
// but the instruction and the frame's base.
type instruction struct {
	op        bytecode.Op
	secondIsK bool // for CallBuiltin
	a, b, c   uint16
	d         int32
	e         int32 // for a constant key: the node in which it was last found
	k         Value
}

const instructionSize = int(unsafe.Sizeof(instruction{}))

func (pc *instruction) plus(bytes int32) *instruction {
	return (*instruction)(unsafe.Add(unsafe.Pointer(pc), int(bytes)))
}

func (fn *function) indexOf(pc *instruction) int {
	return int(uintptr(unsafe.Pointer(pc))-uintptr(unsafe.Pointer(fn.entry))) / instructionSize
}

func (fn *function) sourceOf(pc *instruction) *bytecode.Instruction {
	return &fn.source.Code[fn.indexOf(pc)]
}

// Load returns a chunk as a function that runs in env. See ChunkName for the name.
func (v *VM) Load(chunk *bytecode.Chunk, name string, env *Table) Value {
	return v.LoadCounting(chunk, name, env, make([]int64, len(chunk.Counted)))
}

// LoadCounting is Load, and adds one to counts[i] whenever the statement at chunk.Counted[i] runs.
func (v *VM) LoadCounting(chunk *bytecode.Chunk, name string, env *Table, counts []int64) Value {
	loaded := &loadedChunk{name: ChunkName(name), shareClosures: !chunk.UsesSetfenv, counts: counts, main: chunk.Main}
	return v.newClosure(v.link(chunk.Main, loaded), env).Value()
}

func (v *VM) link(source *bytecode.Function, chunk *loadedChunk) *function {
	constants := make([]Value, 0, 32)
	for _, constant := range source.Constants {
		value := v.constant(constant)
		v.noteKey(value)
		constants = append(constants, value)
	}
	code := make([]instruction, len(source.Code))
	for i, from := range source.Code {
		code[i] = linkInstruction(from)
		if int(from.K) < len(constants) {
			code[i].k = constants[from.K]
		}
		if from.Op == bytecode.GetField {
			code[i].d = axisOffset(code[i].k)
		}
	}
	v.Charge(codeSize(source))
	return &function{
		entry: &code[0], params: source.Params, registers: source.Registers, vararg: source.Vararg,
		source: source, chunk: chunk,
		children: make([]*function, len(source.Children)), templates: make([]*Table, len(source.Templates)),
	}
}

// axisOffset returns where in a vector the field of a name is, or -1.
func axisOffset(name Value) int32 {
	if axis, ok := axisOf(name); ok {
		return 4 * int32(axis)
	}
	return -1
}

// codeSize leaves out the counting, so that a counted run collects when a plain one does.
func codeSize(source *bytecode.Function) int {
	return (len(source.Code) - source.Counts) * instructionSize
}

func linkInstruction(from bytecode.Instruction) instruction {
	const register = uint16(valueSize)
	to := instruction{
		op: from.Op, d: from.D, e: from.E,
		a: uint16(from.A) * register, b: uint16(from.B) * register, c: uint16(from.C) * register,
	}
	switch op := from.Op; {
	case op >= bytecode.Call: // Call, Return and Vararg have counts
		to.b, to.c = uint16(from.B), uint16(from.C)
	case op == bytecode.CallBuiltin:
		to.d = from.D * int32(instructionSize)
		to.secondIsK = to.call().SecondIsK
	case op >= bytecode.Jump || op == bytecode.Import:
		to.d = from.D * int32(instructionSize)
		to.e = from.E * int32(instructionSize)
		to.c = uint16(from.C)
	case op == bytecode.SetList:
		to.c = uint16(from.C)
	}
	return to
}

func (v *VM) constant(constant bytecode.Constant) Value {
	if constant.Kind == bytecode.String && len(constant.String) <= maxShortString {
		return v.Intern(constant.String)
	}
	return plainConstant(constant)
}

func plainConstant(constant bytecode.Constant) Value {
	switch constant.Kind {
	case bytecode.False, bytecode.True:
		return Bool(constant.Kind == bytecode.True)
	case bytecode.Number:
		return Number(constant.Number)
	case bytecode.String:
		return String(constant.String)
	}
	return Value{}
}

func (v *VM) template(fn *function, index int32) *Table {
	if fn.templates[index] == nil {
		fields := fn.source.Templates[index]
		table := v.NewTable(0, len(fields))
		// Every key takes its node first: one with a nil value would give it up to the next.
		for _, field := range fields {
			table.SetField(field.Key, True)
		}
		for _, field := range fields {
			table.SetField(field.Key, v.constant(field.Value))
		}
		fn.templates[index] = table
	}
	return fn.templates[index]
}
