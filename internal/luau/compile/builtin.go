package compile

import (
	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/luau/syntax"
)

// builtin is a function for which CallBuiltin goes in front of the ordinary call.
type builtin struct {
	id          bytecode.Builtin
	least, most int // arguments
	gives       resultCount
}

type resultCount uint8

const (
	givesOne     resultCount = iota
	givesUpToOne             // so it is a builtin only where one value is taken
	givesOther               // so it is a builtin only as a statement
)

const manyArguments = 16

type builtinName struct{ library, function string }

var builtins = map[builtinName]*builtin{
	{"bit32", "band"}:    {bytecode.BitAnd, 2, manyArguments, givesOne},
	{"bit32", "bor"}:     {bytecode.BitOr, 2, manyArguments, givesOne},
	{"bit32", "bxor"}:    {bytecode.BitXor, 2, manyArguments, givesOne},
	{"bit32", "btest"}:   {bytecode.BitTest, 2, 2, givesOne},
	{"bit32", "lshift"}:  {bytecode.ShiftLeft, 2, 2, givesOne},
	{"bit32", "rshift"}:  {bytecode.ShiftRight, 2, 2, givesOne},
	{"bit32", "arshift"}: {bytecode.ShiftRightSigned, 2, 2, givesOne},
	{"bit32", "lrotate"}: {bytecode.RotateLeft, 2, 2, givesOne},
	{"bit32", "rrotate"}: {bytecode.RotateRight, 2, 2, givesOne},
	{"bit32", "extract"}: {bytecode.BitExtract, 3, 3, givesOne},
	{"bit32", "bnot"}:    {bytecode.BitNot, 1, 1, givesOne},

	{"math", "abs"}:   {bytecode.Abs, 1, 1, givesOne},
	{"math", "ceil"}:  {bytecode.Ceil, 1, 1, givesOne},
	{"math", "floor"}: {bytecode.Floor, 1, 1, givesOne},
	{"math", "sqrt"}:  {bytecode.Sqrt, 1, 1, givesOne},
	{"math", "sin"}:   {bytecode.Sin, 1, 1, givesOne},
	{"math", "cos"}:   {bytecode.Cos, 1, 1, givesOne},
	{"math", "min"}:   {bytecode.Min, 2, manyArguments, givesOne},
	{"math", "max"}:   {bytecode.Max, 2, manyArguments, givesOne},
	{"math", "clamp"}: {bytecode.Clamp, 3, 3, givesOne},

	{"buffer", "readi8"}:   {bytecode.ReadI8, 2, 2, givesOne},
	{"buffer", "readu8"}:   {bytecode.ReadU8, 2, 2, givesOne},
	{"buffer", "readi16"}:  {bytecode.ReadI16, 2, 2, givesOne},
	{"buffer", "readu16"}:  {bytecode.ReadU16, 2, 2, givesOne},
	{"buffer", "readi32"}:  {bytecode.ReadI32, 2, 2, givesOne},
	{"buffer", "readu32"}:  {bytecode.ReadU32, 2, 2, givesOne},
	{"buffer", "readf32"}:  {bytecode.ReadF32, 2, 2, givesOne},
	{"buffer", "readf64"}:  {bytecode.ReadF64, 2, 2, givesOne},
	{"buffer", "writei8"}:  {bytecode.Write8, 3, 3, givesOther},
	{"buffer", "writeu8"}:  {bytecode.Write8, 3, 3, givesOther},
	{"buffer", "writei16"}: {bytecode.Write16, 3, 3, givesOther},
	{"buffer", "writeu16"}: {bytecode.Write16, 3, 3, givesOther},
	{"buffer", "writei32"}: {bytecode.Write32, 3, 3, givesOther},
	{"buffer", "writeu32"}: {bytecode.Write32, 3, 3, givesOther},
	{"buffer", "writef32"}: {bytecode.WriteF32, 3, 3, givesOther},
	{"buffer", "writef64"}: {bytecode.WriteF64, 3, 3, givesOther},

	{"vector", "create"}:    {bytecode.VectorCreate, 3, 3, givesOne},
	{"vector", "dot"}:       {bytecode.VectorDot, 2, 2, givesOne},
	{"vector", "cross"}:     {bytecode.VectorCross, 2, 2, givesOne},
	{"vector", "magnitude"}: {bytecode.VectorMagnitude, 1, 1, givesOne},
	{"vector", "normalize"}: {bytecode.VectorNormalize, 1, 1, givesOne},

	{"string", "byte"}:  {bytecode.StringByte, 2, 2, givesUpToOne},
	{"string", "sub"}:   {bytecode.StringSub, 3, 3, givesOne},
	{"table", "insert"}: {bytecode.TableInsert, 2, 2, givesOther},

	{"", "assert"}:       {bytecode.Assert, 1, 2, givesOther},
	{"", "rawget"}:       {bytecode.RawGet, 2, 2, givesOne},
	{"", "setmetatable"}: {bytecode.SetMetatable, 2, 2, givesOne},
	{"", "type"}:         {bytecode.Type, 1, 1, givesOne},
	{"", "typeof"}:       {bytecode.TypeOf, 1, 1, givesOne},
}

// globalPath returns the global, or the field of one, that an expression is. It sees through
// locals that keep their first value, as in `local floor = math.floor`. The result may be empty.
func (c *compiler) globalPath(e syntax.Expr) builtinName {
	switch e := bare(e).(type) {
	case *syntax.GlobalExpr:
		return builtinName{function: e.Name}
	case *syntax.LocalExpr:
		if alias := c.variable(e.Local).alias; alias != nil {
			return *alias
		}
	case *syntax.FieldExpr:
		if _, isField := e.Object.(*syntax.FieldExpr); !isField && !e.Colon {
			if object := c.globalPath(e.Object); object.library == "" && object.function != "" {
				return builtinName{object.function, e.Name}
			}
		}
	}
	return builtinName{}
}

// noteAliases is called with each local statement.
func (c *compiler) noteAliases(s *syntax.LocalStat) {
	for i, local := range s.Locals[:min(len(s.Locals), len(s.Values))] {
		if path := c.globalPath(s.Values[i]); path.function != "" && !local.Assigned {
			c.variable(local).alias = &path
		}
	}
}

// builtinOf returns the builtin that a call is of, if its count of arguments is known and fits, or else nil.
func (c *compiler) builtinOf(e *syntax.CallExpr) *builtin {
	path := c.globalPath(e.Func)
	if path.function == "" {
		return nil
	}
	b := builtins[path]
	if b == nil || len(e.Args) < b.least || len(e.Args) > b.most {
		return nil
	}
	switch last := e.Args[len(e.Args)-1].(type) {
	case *syntax.VarargExpr:
		return nil
	case *syntax.CallExpr:
		if !c.givesOneValue(last) {
			return nil
		}
	}
	return b
}

// givesOneValue reports whether a call is of a builtin that always does. Its own arguments do not matter to that.
func (c *compiler) givesOneValue(e *syntax.CallExpr) bool {
	path := c.globalPath(e.Func)
	return path.function != "" && builtins[path] != nil && builtins[path].gives == givesOne
}

// callBuiltin computes the arguments, tries the builtin, and otherwise makes the call. With results
// of 1 the value goes to target, which only the last instruction that runs writes to.
func (c *compiler) callBuiltin(e *syntax.CallExpr, b *builtin, target, results uint8) {
	c.line = e.Start.Line
	slot := c.reserve(e, 1)
	call := bytecode.BuiltinCall{Builtin: b.id, Count: uint8(len(e.Args)), Third: slot + 3}
	attempt := bytecode.Instruction{Op: bytecode.CallBuiltin, A: target}
	sources := make([]uint8, len(e.Args))
	for i, arg := range e.Args {
		own := c.reserve(arg, 1)
		sources[i] = own
		if register, isPlain := c.plainRegister(arg); isPlain && i < 2 {
			sources[i] = register
		} else if constant, isConstant := c.fold(arg); isConstant && i == 1 {
			call.SecondIsK = true
			attempt.K = c.constantIndex(constant)
		} else {
			c.fresh(arg, own)
		}
	}
	attempt.B = sources[0]
	attempt.C = sources[min(1, len(sources)-1)]
	attempt.E = call.Pack()
	c.line = e.Func.Span().End.Line
	done := c.emitJump(attempt, true)

	for i, source := range sources {
		c.move(slot+1+uint8(i), source)
	}
	if call.SecondIsK {
		c.emit(bytecode.Instruction{Op: bytecode.Load, A: slot + 2, K: attempt.K})
	}
	c.fresh(e.Func, slot)
	c.line = e.Func.Span().End.Line
	c.emit(bytecode.Instruction{Op: bytecode.Call, A: slot, B: call.Count, C: results})
	if results == 1 {
		c.move(target, slot)
	}
	c.patchToHere(done)
	c.top = int(slot)
}
