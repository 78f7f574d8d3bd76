// Package bytecode is what the compiler makes and the VM runs. All of it is
// immutable once compiled, so any number of VMs may share it at once.
package bytecode

// Chunk is one compiled source text. It has no name: the same text may be
// loaded as many scripts.
type Chunk struct {
	Main *Function
	// UsesSetfenv is set when the text mentions setfenv, in which case closures
	// are never shared, since each may be given an environment of its own.
	UsesSetfenv bool
	// Counted has the line of each Count. Unless there are Counters, each is before a statement.
	Counted []int32
	// Counters describes each Count, in a chunk that counts more than statements.
	Counters []Counter
}

// Function is one compiled function.
type Function struct {
	Name      string // empty when anonymous
	Line      int32  // where it is defined
	Params    int
	Vararg    bool
	Registers int
	// Shareable is set when evaluating the function literal twice may give one
	// closure. Scripts can observe this, so it follows the reference compiler.
	Shareable bool

	Code      []Instruction // begins with Enter
	Counts    int           // how many of Code are there only for counting
	Constants []Constant
	Templates []Template
	Captures  []Capture
	Children  []*Function
	// Locals has the parameters first, and then the rest in the order of their declarations.
	Locals []Local
}

// Local says where a local variable is, for error reports and debuggers.
type Local struct {
	Name string
	// It is in scope from the instruction at Start to the one before End.
	Start, End int32
	// Constant is set for a local whose value is known at compile time. It has no register.
	Constant *Constant
	Register uint8
	Boxed    bool
	Used     bool // by any of the code
}

// Capture tells where a new closure takes one upvalue from.
type Capture struct {
	Name        string
	FromUpvalue bool // of the enclosing closure; otherwise from its register
	Index       uint8
}

// Constant is a value known at compile time. The zero Constant is nil.
type Constant struct {
	Kind   ConstantKind
	Number float64
	String string
}

// ConstantKind is the type of a Constant.
type ConstantKind uint8

// The types of constant.
const (
	Nil ConstantKind = iota
	False
	True
	Number
	String
)

// Template is a table constructor whose keys are all names. It is built once and then copied.
type Template []TemplateField

// TemplateField is one key of a Template. Value is nil where code computes it.
type TemplateField struct {
	Key   string
	Value Constant
}

// Instruction is one operation. See Op for what each takes.
type Instruction struct {
	Op      Op
	A, B, C uint8
	D, E    int32
	K       int32 // index into Constants, for the operations that use K
	Line    int32
}

// Many, as a count of values, means all of them up to the top of the
// stack, where the instruction before left it.
const Many = 255
