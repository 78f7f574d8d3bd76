package api

import "github.com/rbxls/rbxls/internal/roblox/value"

// Member is a property, method, event or callback.
type Member struct {
	Name  string
	Class string // the class that declares it
	Kind  Kind
	// Type is a property's type.
	Type Type
	// Read is what a script needs to index the member, and Write what it needs to assign to it.
	Read, Write Security

	ReadOnly      bool
	Yields        bool
	Deprecated    bool
	NotReplicated bool
	// NotScriptable marks a property that files and Studio's panels set, and
	// that for scripts "is not a valid member".
	NotScriptable bool
	// NotStored marks a writable property that model files do not hold, such as a part's Position.
	NotStored bool
	// ParallelCall marks a method that code in the parallel phase may call, and SerialRead a property that it may not read.
	ParallelCall, SerialRead bool

	// AliasOf names the member of which this is a deprecated spelling, as
	// "FindFirstChild" for findFirstChild. The other fields repeat that member's.
	AliasOf string
	// StoredAs is a property's name in model files, where that is known to differ.
	StoredAs string
	// Successor names a newer property for the same fact, as "ImageContent" for Image. A file may hold either.
	Successor string
}

// Kind tells the four kinds of member apart.
type Kind uint8

// The kinds of member.
const (
	Property Kind = iota
	Method
	Event
	Callback
)

var kindNames = [...]string{"property", "method", "event", "callback"}

func (k Kind) String() string { return kindNames[k] }

// Security is the capability that a script needs. Each level includes those before it.
type Security uint8

// The levels of security.
const (
	Open           Security = iota // any script
	PluginSecurity                 // plugins and the command bar
	RobloxSecurity                 // Roblox's own scripts
)

var securityNames = [...]string{"None", "Plugin", "RobloxScript"}

// String returns the name that Roblox puts after "lacking capability".
func (s Security) String() string { return securityNames[s] }

// Type is the type of a property.
type Type struct {
	Kind TypeKind
	// Name is the data type ("Vector3", "ContentId"), the enum ("Material") or
	// the class ("BasePart"). For the other kinds it is the kind's own name.
	Name string
}

func (t Type) String() string {
	if t.Kind == EnumType {
		return "Enum." + t.Name
	}
	return t.Name
}

// TypeKind groups types by how their values are held.
type TypeKind uint8

// The kinds of type.
const (
	Any      TypeKind = iota // anything, or a type that the table cannot express
	Bool                     // bool
	String                   // string; Name is "string", "ContentId", "ProtectedString" or "BinaryString"
	Number                   // float64: a number whose width is not known
	Float32                  // float32
	Float64                  // float64
	Int32                    // int32
	Int64                    // int64
	DataType                 // a type of package value
	EnumType                 // value.EnumItem
	Object                   // an instance of the class, or nil
	Table                    // an array or a dictionary
	Function                 // a function
)

// IsNumber reports whether scripts see the type as a number.
func (k TypeKind) IsNumber() bool { return Number <= k && k <= Int64 }

// Convert returns a number as the kind holds it. Kinds with no width keep the float64.
func (k TypeKind) Convert(number float64) any {
	switch k {
	case Float32:
		return float32(number)
	case Int32:
		return value.ToInt32(number)
	case Int64:
		return value.ToInt64(number)
	}
	return number
}
