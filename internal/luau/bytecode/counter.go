package bytecode

// Counter says what one Count instruction counts.
type Counter struct {
	Kind CounterKind
	// Start and End are around the statement, the function, or the code that the branch runs.
	// A MissingElse has the last condition.
	Start, End Position
	// Name is a function's name as the source spells it, such as Cart:total. It is empty if it has none.
	Name string
	// Choice is the same for the branches of one `if`, or of one chain of `and` and `or`.
	Choice int
}

// Position is a place in the source: a line from 1, and a byte of that line from 0.
type Position struct{ Line, Column int32 }

// CounterKind is what a Counter is before.
type CounterKind uint8

// The kinds of counter. Those from Then on are branches.
const (
	Statement CounterKind = iota
	FileEntry
	FunctionEntry
	FunctionExit // after its results have been computed
	LoopTest     // before each test of a loop that follows its body
	Then
	Else
	MissingElse // of an `if` statement that has none
	Operand     // of `and` or `or`
)
