package bytecode

// Builtin is a function of the standard library that the CallBuiltin operation can do without a call.
type Builtin uint8

// The builtins, in groups by the arguments that they take.
const (
	BitAnd Builtin = iota // two numbers, or for the first three, more
	BitOr
	BitXor
	BitTest
	ShiftLeft
	ShiftRight
	ShiftRightSigned
	RotateLeft
	RotateRight
	BitExtract // three numbers
	BitNot     // one number

	Abs // one number
	Ceil
	Floor
	Sqrt
	Sin
	Cos
	Min // two numbers or more
	Max
	Clamp // three numbers

	ReadI8 // a buffer and an offset
	ReadU8
	ReadI16
	ReadU16
	ReadI32
	ReadU32
	ReadF32
	ReadF64
	Write8 // the same, and a number
	Write16
	Write32
	WriteF32
	WriteF64

	VectorCreate
	VectorDot
	VectorCross
	VectorMagnitude
	VectorNormalize

	Assert
	RawGet
	SetMetatable
	StringByte
	StringSub
	TableInsert
	Type
	TypeOf
)

// BuiltinCall is the E of a CallBuiltin.
type BuiltinCall struct {
	Builtin Builtin
	// Count is how many arguments there are. Those from the third on are in registers from Third on.
	Count, Third uint8
	// SecondIsK is set when the second is the constant K, and not the register C.
	SecondIsK bool
}

// Pack returns the call as an instruction's E.
func (c BuiltinCall) Pack() int32 {
	packed := int32(c.Builtin) | int32(c.Count)<<8 | int32(c.Third)<<16
	if c.SecondIsK {
		packed |= 1 << 24
	}
	return packed
}

// UnpackBuiltinCall undoes Pack.
func UnpackBuiltinCall(packed int32) BuiltinCall {
	return BuiltinCall{Builtin(packed), uint8(packed >> 8), uint8(packed >> 16), packed>>24 != 0}
}
