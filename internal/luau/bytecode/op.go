package bytecode

// Op is an operation. Below, A, B and C are registers unless said otherwise,
// and K is a constant. A jump skips D instructions when its condition holds
// and E when it does not; both count from the next instruction.
//
// A local that is both captured and reassigned lives in a box, and every other
// capture is a copy, so no upvalue ever points into a stack.
type Op uint8

// The operations.
const (
	Enter Op = iota // never runs: where a frame stands before its first instruction

	Move // A = B
	Load // A = K

	NewBox        // A = a box that holds B
	GetBox        // A = what the box in B holds
	SetBox        // the box in B holds A
	GetUpvalue    // A = upvalue number D
	GetUpvalueBox // A = what the box in upvalue number D holds
	SetUpvalueBox // the box in upvalue number D holds A

	GetGlobal // A = env[K]
	SetGlobal // env[K] = A
	Import    // GetGlobal, which the VM may fuse with the D GetFields that follow
	Imported  // made by the VM from an Import: A = K, and skip D
	GetField  // A = B[K], for a string K
	SetField  // B[K] = A, for a string K
	GetIndex  // A = B[C]
	SetIndex  // B[C] = A
	GetItem   // A = B[D+1]
	SetItem   // B[D+1] = A
	GetMethod // A, A+1 = B[K], B

	NewTable     // A = a table with room for D items and E other keys
	CopyTemplate // A = a copy of template number D
	SetList      // A[D+1...] = the C values from B on; C is a count
	NewClosure   // A = a closure of child number D

	Add // A = B + C, and likewise down to Power
	Subtract
	Multiply
	Divide
	FloorDivide
	Modulo
	Power
	AddK // A = B + K, and likewise down to PowerK
	SubtractK
	MultiplyK
	DivideK
	FloorDivideK
	ModuloK
	PowerK
	KAdd // A = K + B, and likewise down to KDivide
	KSubtract
	KMultiply
	KDivide
	Negate      // A = -B
	Not         // A = not B
	Length      // A = #B
	Concat      // A = B .. ... .. C
	Interpolate // A = tostring(B) .. ... .. tostring(C)

	Count // statement number D begins; only in a chunk compiled for coverage

	Jump              // always D, forwards
	Loop              // always D, backwards; a safe point
	JumpTruthy        // if A
	JumpEqual         // if A == B
	JumpEqualK        // if A == K
	JumpLess          // if A < B
	JumpLessEqual     // if A <= B
	JumpLessK         // if A < K, for a number K, as are the next three
	JumpLessEqualK    // if A <= K
	JumpGreaterK      // if K < A
	JumpGreaterEqualK // if K <= A

	ForStart // A, A+1, A+2 are limit, step and index; jump D when the loop does not run
	ForNext  // step the index; jump D while it is in range

	// A generic loop keeps its iterator, state and control in A to A+2, and its
	// variables from A+3. It ends in IterateNext, Call, IterateTest: the first
	// steps through a table itself, and sets up the other two for anything else.
	IterateStart // apply __iter, then jump D
	IterateNext  // C is the count of variables; jump D with the next entry
	IterateTest  // unless A+3 is nil, make it the control and jump D

	// CallBuiltin tries A = a library function of B, C and more (see BuiltinCall in E), and jumps D if it
	// could. The ordinary call follows it.
	CallBuiltin

	Call   // call A with B arguments and keep C results, from A on; B and C are counts
	Return // return the B values from A on; B is a count
	Vararg // the B values from A on = ...; B is a count
)
