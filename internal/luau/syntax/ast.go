package syntax

// Position is a place in source text.
type Position struct {
	Line   int32 // counts from 1
	Column int32 // bytes from the start of the line, counting from 0
}

// Before reports whether p comes earlier in the text than q.
func (p Position) Before(q Position) bool {
	return p.Line < q.Line || p.Line == q.Line && p.Column < q.Column
}

// Range is the text from Start up to, but not including, End.
type Range struct {
	Start, End Position
}

// Span returns r. Every node embeds a Range, and so is a Node.
func (r Range) Span() Range { return r }

// Node is any part of the syntax tree.
type Node interface {
	Span() Range
}

// Expr is an expression.
type Expr interface {
	Node
	expr()
}

// Stat is a statement.
type Stat interface {
	Node
	stat()
}

// File is a parsed chunk. It is whole even when the source has errors: what
// could not be read becomes a BadExpr or a BadStat.
type File struct {
	Body   *Block
	Errors []Error // in the order found; Luau reports the first
	Locals int     // how many locals the file declares
}

// Error is a syntax error, with the reference parser's message.
type Error struct {
	Range
	Message string
}

// Local is one declaration of a local variable. Every use points at it.
type Local struct {
	Range
	Name          string
	Index         int32 // unique in the file, counting from 0, so that passes can keep slices
	FunctionDepth int32 // 0 in the main chunk
	LoopDepth     int32 // loops around the declaration, within its function
	Const         bool  // declared with `const`
	Assigned      bool  // the target of an assignment or of `function name()`, after its declaration
	Used          bool  // named by any expression that runs
	Captured      bool  // used by a function nested in the one that declares it
}

// Block is a list of statements with a scope of its own. As a statement it is `do ... end`.
type Block struct {
	Range
	Stats []Stat
}

// Expressions. Types are parsed and checked for syntax, but not kept.
type (
	// NilExpr is `nil`.
	NilExpr struct{ Range }
	// VarargExpr is `...`.
	VarargExpr struct{ Range }
	// BoolExpr is `true` or `false`.
	BoolExpr struct {
		Range
		Value bool
	}
	// NumberExpr is a number literal.
	NumberExpr struct {
		Range
		Value float64
	}
	// StringExpr is a string literal, with its escapes resolved.
	StringExpr struct {
		Range
		Value string
	}
	// InterpolatedExpr is a backtick string. Strings has one entry more than Exprs.
	InterpolatedExpr struct {
		Range
		Strings []string
		Exprs   []Expr
	}
	// LocalExpr is a use of a local variable, of this function or an outer one.
	LocalExpr struct {
		Range
		Local *Local
	}
	// GlobalExpr is a name that no local declares.
	GlobalExpr struct {
		Range
		Name string
	}
	// FieldExpr is `object.name`, or `object:name` as a callee or a function's name.
	FieldExpr struct {
		Range
		Object    Expr
		Name      string
		NameRange Range
		Colon     bool
	}
	// IndexExpr is `object[key]`.
	IndexExpr struct {
		Range
		Object, Key Expr
	}
	// CallExpr is a call. In a method call, Func is a FieldExpr with Colon set.
	// Explicit type arguments, as in `f<<T>>()`, are dropped.
	CallExpr struct {
		Range
		Func Expr
		Args []Expr
	}
	// FunctionExpr is a function literal, or the function of a declaration.
	FunctionExpr struct {
		Range
		Name   string   // what tracebacks call it; empty when anonymous
		Params []*Local // begins with `self` in a method
		Vararg bool
		Body   *Block
	}
	// TableExpr is a table constructor.
	TableExpr struct {
		Range
		Items []TableItem
	}
	// ParenExpr is `(inner)`, which keeps only one value.
	ParenExpr struct {
		Range
		Inner Expr
	}
	// CastExpr is `inner :: Type`, or `inner<<T>>` outside a call.
	CastExpr struct {
		Range
		Inner Expr
	}
	// UnaryExpr is `op operand`.
	UnaryExpr struct {
		Range
		Op      UnaryOp
		Operand Expr
	}
	// BinaryExpr is `left op right`.
	BinaryExpr struct {
		Range
		Op          BinaryOp
		Left, Right Expr
	}
	// IfExpr is `if c then a else b`. An `elseif` is an IfExpr in Else.
	IfExpr struct {
		Range
		Condition, Then, Else Expr
	}
	// BadExpr replaces an expression that could not be read.
	BadExpr struct {
		Range
		Parts []Expr // what was read of it
	}
)

// TableItem is one entry of a table constructor.
type TableItem struct {
	Kind  ItemKind
	Key   Expr // nil for a ListItem, a StringExpr for a RecordItem
	Value Expr
}

// ItemKind tells how a TableItem is written.
type ItemKind uint8

// The forms of a table item.
const (
	ListItem    ItemKind = iota // value
	RecordItem                  // name = value
	GeneralItem                 // [key] = value
)

// UnaryOp is a prefix operator.
type UnaryOp uint8

// The prefix operators.
const (
	Not UnaryOp = iota
	Negate
	Length
)

// BinaryOp is an infix operator.
type BinaryOp uint8

// The infix operators.
const (
	Add BinaryOp = iota
	Subtract
	Multiply
	Divide
	FloorDivide
	Modulo
	Power
	Concat
	NotEqual
	Equal
	Less
	LessEqual
	Greater
	GreaterEqual
	And
	Or
)

// Statements.
type (
	// LocalStat is `local a, b = x, y`, or the same with `const`.
	LocalStat struct {
		Range
		Locals []*Local
		Values []Expr
	}
	// LocalFunctionStat is `local function name() end`, or the same with `const`.
	LocalFunctionStat struct {
		Range
		Local *Local
		Func  *FunctionExpr
	}
	// FunctionStat is `function target() end`.
	FunctionStat struct {
		Range
		Target Expr // a LocalExpr, GlobalExpr or FieldExpr
		Func   *FunctionExpr
	}
	// AssignStat is `a, b = x, y`.
	AssignStat struct {
		Range
		Targets, Values []Expr
	}
	// CompoundAssignStat is `target op= value`.
	CompoundAssignStat struct {
		Range
		Op            BinaryOp
		Target, Value Expr
	}
	// CallStat is a call whose results are dropped.
	CallStat struct {
		Range
		Call *CallExpr
	}
	// IfStat is `if`. Else is nil, a Block, or an IfStat for `elseif`.
	IfStat struct {
		Range
		Condition Expr
		Then      *Block
		Else      Stat
	}
	// WhileStat is `while condition do ... end`.
	WhileStat struct {
		Range
		Condition Expr
		Body      *Block
	}
	// RepeatStat is `repeat ... until condition`. The condition sees the body's locals.
	RepeatStat struct {
		Range
		Body      *Block
		Condition Expr
	}
	// ForStat is `for i = from, to, step do ... end`. Step may be nil.
	ForStat struct {
		Range
		Local          *Local
		From, To, Step Expr
		Body           *Block
	}
	// ForInStat is `for a, b in values do ... end`.
	ForInStat struct {
		Range
		Locals []*Local
		Values []Expr
		Body   *Block
	}
	// ReturnStat is `return values`.
	ReturnStat struct {
		Range
		Values []Expr
	}
	// BreakStat is `break`.
	BreakStat struct{ Range }
	// ContinueStat is `continue`.
	ContinueStat struct{ Range }
	// TypeStat is a type alias or a type function, neither of which runs.
	TypeStat struct {
		Range
		Name string
	}
	// BadStat replaces a statement that could not be read.
	BadStat struct {
		Range
		Parts []Expr // what was read of it
	}
)

func (*NilExpr) expr()          {}
func (*VarargExpr) expr()       {}
func (*BoolExpr) expr()         {}
func (*NumberExpr) expr()       {}
func (*StringExpr) expr()       {}
func (*InterpolatedExpr) expr() {}
func (*LocalExpr) expr()        {}
func (*GlobalExpr) expr()       {}
func (*FieldExpr) expr()        {}
func (*IndexExpr) expr()        {}
func (*CallExpr) expr()         {}
func (*FunctionExpr) expr()     {}
func (*TableExpr) expr()        {}
func (*ParenExpr) expr()        {}
func (*CastExpr) expr()         {}
func (*UnaryExpr) expr()        {}
func (*BinaryExpr) expr()       {}
func (*IfExpr) expr()           {}
func (*BadExpr) expr()          {}

func (*Block) stat()              {}
func (*LocalStat) stat()          {}
func (*LocalFunctionStat) stat()  {}
func (*FunctionStat) stat()       {}
func (*AssignStat) stat()         {}
func (*CompoundAssignStat) stat() {}
func (*CallStat) stat()           {}
func (*IfStat) stat()             {}
func (*WhileStat) stat()          {}
func (*RepeatStat) stat()         {}
func (*ForStat) stat()            {}
func (*ForInStat) stat()          {}
func (*ReturnStat) stat()         {}
func (*BreakStat) stat()          {}
func (*ContinueStat) stat()       {}
func (*TypeStat) stat()           {}
func (*BadStat) stat()            {}
