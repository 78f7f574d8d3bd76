// Package value holds Roblox's value types as plain Go.
//
// A property or attribute holds bool, string, float32, float64, int32, int64
// or one of the types here. Values are immutable, and all but the sequences,
// Tags, Attributes and MaterialColors are comparable with ==. JSON files and the
// bridge list a value's numbers in the order of its fields, so that order must stay.
//
// Arithmetic is in float32, as in Roblox. Each product is converted explicitly
// before it is added, which stops Go from fusing the two into one instruction
// on some CPUs. Sines and the like are rounded from float64.
package value

// Vector2 is a point or direction in the plane.
type Vector2 struct{ X, Y float32 }

// Vector3 is a point or direction in space.
type Vector3 struct{ X, Y, Z float32 }

// Vector2int16 is a Vector2 of small integers.
type Vector2int16 struct{ X, Y int16 }

// Vector3int16 is a Vector3 of small integers.
type Vector3int16 struct{ X, Y, Z int16 }

// Matrix3 is a 3x3 matrix, indexed by row and then column.
type Matrix3 [3][3]float32

// CFrame is a position and an orientation. Its zero value is not the identity: see IdentityCFrame.
type CFrame struct {
	Position Vector3
	Rotation Matrix3
}

// OptionalCFrame is a CFrame that may be absent.
type OptionalCFrame struct {
	CFrame  CFrame
	Present bool
}

// Color3 is a colour with components that usually run from 0 to 1.
type Color3 struct{ R, G, B float32 }

// Color3uint8 is how a part's colour is stored. Scripts see a Color3.
type Color3uint8 struct{ R, G, B uint8 }

// BrickColor is the number of a named colour.
type BrickColor uint16

// UDim is one dimension of a GUI: a share of the parent, plus pixels.
type UDim struct {
	Scale  float32
	Offset int32
}

// UDim2 is a UDim for each axis.
type UDim2 struct{ X, Y UDim }

// Rect is a rectangle in the plane.
type Rect struct{ Min, Max Vector2 }

// Ray is a half-line.
type Ray struct{ Origin, Direction Vector3 }

// Region3 is an axis-aligned box.
type Region3 struct{ Min, Max Vector3 }

// Region3int16 is an axis-aligned box with integer corners.
type Region3int16 struct{ Min, Max Vector3int16 }

// NumberRange is a closed interval.
type NumberRange struct{ Min, Max float32 }

// NumberSequenceKeypoint is one point of a NumberSequence.
type NumberSequenceKeypoint struct{ Time, Value, Envelope float32 }

// NumberSequence is a number that varies over the times 0 to 1.
type NumberSequence struct{ Keypoints []NumberSequenceKeypoint }

// ColorSequenceKeypoint is one point of a ColorSequence.
type ColorSequenceKeypoint struct {
	Time  float32
	Value Color3
}

// ColorSequence is a colour that varies over the times 0 to 1.
type ColorSequence struct{ Keypoints []ColorSequenceKeypoint }

// Font is a typeface.
type Font struct {
	Family string
	// Weight is the value of an Enum.FontWeight: 400 is Regular, 700 is Bold.
	Weight uint16
	// Style is the value of an Enum.FontStyle: 0 is Normal, 1 is Italic.
	Style uint8
	// CachedFaceID is a hint that Studio saves in files. Scripts never see it.
	CachedFaceID string
}

// Axes is a set of axes. Bit n is the Enum.Axis of value n.
type Axes uint8

// The members of Axes.
const (
	AxisX Axes = 1 << iota
	AxisY
	AxisZ
)

// Faces is a set of a box's faces. Bit n is the Enum.NormalId of value n.
type Faces uint8

// The members of Faces.
const (
	FaceRight Faces = 1 << iota
	FaceTop
	FaceBack
	FaceLeft
	FaceBottom
	FaceFront
)

// PhysicalProperties overrides those of a part's material. The zero value
// overrides nothing: files call it "Default", and scripts see nil.
type PhysicalProperties struct {
	Custom             bool
	Density            float32
	Friction           float32
	Elasticity         float32
	FrictionWeight     float32
	ElasticityWeight   float32
	AcousticAbsorption float32
}

// EnumItem is an item of a known enum, such as {"Material", "Plastic", 256}.
type EnumItem struct {
	Enum  string
	Name  string
	Value int32
}

// Enum is the bare number under which files store an item, kept as it is
// where the property, and so the enum, is unknown.
type Enum uint32

// Content points at an asset. The zero value is Content.none.
type Content struct{ URI string }

// ContentID is the older form of Content. Scripts see a string.
type ContentID string

// BinaryString is bytes that need not be text. Scripts see a string.
type BinaryString string

// SharedString is a BinaryString that a model file stores once for all its users.
type SharedString string

// NetAssetRef is a SharedString that refers to an asset.
type NetAssetRef string

// UniqueID identifies an instance within a place.
type UniqueID struct {
	Index, Time uint32
	Random      int64
}

// SecurityCapabilities is a set of sandbox capabilities, as files store it.
type SecurityCapabilities uint64

// Ref points at another instance of the same tree. The zero value is nil.
type Ref struct {
	// ID is what the target is called in its source: a Rojo id, or a model file's referent.
	ID string
}

// Tags is the list of an instance's tags, in the form of a property.
type Tags []string

// Attributes is an instance's attributes, in the form of a property.
type Attributes map[string]any

// MaterialColors is Terrain's colour for each material, by the material's name.
type MaterialColors map[string]Color3uint8
