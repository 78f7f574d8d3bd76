package vm

import "unsafe"

// object begins everything that has an identity.
type object struct {
	serial uint32 // used instead of an address, so that hashes and tostring repeat from run to run
	mark   uint16 // the last collection that reached it
	flags  uint8  // here because the space is otherwise padding
	absent uint8  // tables only: the events that it is known to lack as a metatable
}

func (v *VM) newObject(size int) object {
	v.serial++
	v.Charge(size)
	return object{serial: v.serial}
}

// box holds a local variable that is both captured and reassigned.
type box struct {
	object
	value Value
}

// Result is what a native function returns. Get one from Thread.Return,
// ReturnPushed, Yield or Throw.
type Result int

// NativeFunc is a function written in Go. It reads its arguments from the
// thread, and fails through Thread.Throw or the Raise methods.
type NativeFunc func(t *Thread) Result

type native struct {
	object
	call   NativeFunc
	name   string
	holds  []Value
	simple bool   // see NewSimpleFunction
	cursor uint64 // for next and the step of ipairs: the tag that lets a loop skip calling them
}

// NewFunction returns a native function. The name appears in argument errors.
// Values that fn keeps alive go in holds, so that weak tables see them as used.
func (v *VM) NewFunction(name string, fn NativeFunc, holds ...Value) Value {
	function := &native{object: v.newObject(int(unsafe.Sizeof(native{}))), call: fn, name: name, holds: holds}
	return Value{bits: tagNative, ptr: unsafe.Pointer(function)}
}

// NewSimpleFunction is NewFunction for one that never uses Thread.Yield or Thread.Throw. It is quicker as a metamethod.
func (v *VM) NewSimpleFunction(name string, fn NativeFunc) Value {
	function := v.NewFunction(name, fn)
	(*native)(function.ptr).simple = true
	return function
}

// UserType is what the userdata of one host type have in common.
type UserType struct {
	Name string // what typeof gives
	// NameValue is Name from VM.Intern, which makes typeof quicker. It may be nil.
	NameValue Value
	// Metatable has the type's operators, __tostring, __metatable and so on. It may be nil.
	Metatable *Table
	// Index and NewIndex, when set, serve in place of __index and __newindex.
	// They run with no frame of their own: they may raise and call, but have no
	// arguments to read and cannot yield.
	Index    func(t *Thread, self *Userdata, key Value) Value
	NewIndex func(t *Thread, self *Userdata, key, value Value)
	// Constant, when set, gives a field that never changes and that the host keeps alive, or else nil.
	// Compiled code may then look it up once.
	Constant func(self *Userdata, key Value) Value
}

// Userdata is a host object. If Data refers to Luau values, it implements Tracer.
type Userdata struct {
	object
	Type *UserType
	Data any
}

// NewUserdata returns a userdata with a new identity.
func (v *VM) NewUserdata(of *UserType, data any) *Userdata {
	return &Userdata{object: v.newObject(userdataSize), Type: of, Data: data}
}

// InitUserdata is NewUserdata for one that is a field of its own Data, which saves an allocation.
func (v *VM) InitUserdata(u *Userdata, of *UserType, data any) {
	*u = Userdata{object: v.newObject(userdataSize), Type: of, Data: data}
}

// userdataSize allows for a small Data beside the userdata itself.
const userdataSize = 64

// Value returns the userdata as a value.
func (u *Userdata) Value() Value { return Value{bits: tagUserdata, ptr: unsafe.Pointer(u)} }

// Buffer is a fixed run of mutable bytes.
type Buffer struct {
	object
	Bytes []byte
}

// NewBuffer returns a buffer of zeros, or raises when memory would run out.
func (v *VM) NewBuffer(size int) *Buffer {
	v.Reserve(size)
	return &Buffer{object: v.newObject(int(unsafe.Sizeof(Buffer{})) + size), Bytes: make([]byte, size)}
}

// NewBufferOf returns a buffer that holds a copy of the bytes.
func (v *VM) NewBufferOf(bytes []byte) Value {
	buffer := v.NewBuffer(len(bytes))
	copy(buffer.Bytes, bytes)
	return buffer.Value()
}

// Value returns the buffer as a value.
func (b *Buffer) Value() Value { return Value{bits: tagBuffer, ptr: unsafe.Pointer(b)} }
