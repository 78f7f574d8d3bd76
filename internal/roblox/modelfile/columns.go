package modelfile

// The binary format stores a property as a column: its value in every instance of one class.

import (
	"fmt"
	"math/bits"
	"reflect"
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/value"
)

// A columnType reads and writes the columns of one stored type.
type columnType struct {
	id    uint8
	empty any
	read  func(s *stream, n int, emit func(i int, v any))
	write func(s *stream, values []any)
}

func columnOf[T any](id uint8, code func(*stream, []T)) *columnType {
	return &columnType{
		id:    id,
		empty: *new(T),
		read: func(s *stream, n int, emit func(int, any)) {
			if n > len(s.data) {
				s.fail(errShort)
				return
			}
			values := make([]T, n)
			code(s, values)
			if s.err == nil {
				for i, v := range values {
					emit(i, v)
				}
			}
		},
		write: func(s *stream, boxed []any) {
			values := make([]T, len(boxed))
			for i, v := range boxed {
				values[i] = v.(T)
			}
			code(s, values)
		},
	}
}

// inSequence is for the types whose values simply follow each other.
func inSequence[T any](id uint8, code func(*stream, *T)) *columnType {
	return columnOf(id, func(s *stream, values []T) {
		for i := range values {
			code(s, &values[i])
		}
	})
}

const (
	boolID   = 0x02
	cframeID = 0x10
)

var columnTypes = []*columnType{
	inSequence(0x01, (*stream).string),
	inSequence(boolID, (*stream).bool),
	columnOf(0x03, func(s *stream, v []int32) { signed(s, 4, v, itself) }),
	columnOf(0x04, func(s *stream, v []float32) { floats(s, v, itself) }),
	inSequence(0x05, (*stream).double),
	columnOf(0x06, func(s *stream, v []value.UDim) {
		floats(s, v, func(u *value.UDim) *float32 { return &u.Scale })
		signed(s, 4, v, func(u *value.UDim) *int32 { return &u.Offset })
	}),
	columnOf(0x07, func(s *stream, v []value.UDim2) {
		floats(s, v, func(u *value.UDim2) *float32 { return &u.X.Scale }, func(u *value.UDim2) *float32 { return &u.Y.Scale })
		signed(s, 4, v, func(u *value.UDim2) *int32 { return &u.X.Offset })
		signed(s, 4, v, func(u *value.UDim2) *int32 { return &u.Y.Offset })
	}),
	inSequence(0x08, func(s *stream, r *value.Ray) { s.vector3(&r.Origin); s.vector3(&r.Direction) }),
	inSequence(0x09, func(s *stream, v *value.Faces) { little(s, 1, v) }),
	inSequence(0x0a, func(s *stream, v *value.Axes) { little(s, 1, v) }),
	columnOf(0x0b, func(s *stream, v []value.BrickColor) { words(s, 4, v, itself) }),
	columnOf(0x0c, func(s *stream, v []value.Color3) {
		floats(s, v, func(c *value.Color3) *float32 { return &c.R }, func(c *value.Color3) *float32 { return &c.G }, func(c *value.Color3) *float32 { return &c.B })
	}),
	columnOf(0x0d, func(s *stream, v []value.Vector2) { vector2s(s, v, itself) }),
	columnOf(0x0e, func(s *stream, v []value.Vector3) { vector3s(s, v, itself) }),
	inSequence(0x0f, func(s *stream, v *value.Vector2int16) { little(s, 2, &v.X); little(s, 2, &v.Y) }),
	columnOf(cframeID, func(s *stream, v []value.CFrame) { cframes(s, v, itself) }),
	columnOf(0x12, func(s *stream, v []value.Enum) { words(s, 4, v, itself) }),
	columnOf(0x13, referents),
	inSequence(0x14, func(s *stream, v *value.Vector3int16) { little(s, 2, &v.X); little(s, 2, &v.Y); little(s, 2, &v.Z) }),
	inSequence(0x15, func(s *stream, v *value.NumberSequence) {
		list(s, &v.Keypoints, 12, func(k *value.NumberSequenceKeypoint) { s.floats(&k.Time, &k.Value, &k.Envelope) })
	}),
	inSequence(0x16, func(s *stream, v *value.ColorSequence) {
		list(s, &v.Keypoints, 20, func(k *value.ColorSequenceKeypoint) {
			s.floats(&k.Time, &k.Value.R, &k.Value.G, &k.Value.B, new(float32))
		})
	}),
	inSequence(0x17, (*stream).numberRange),
	columnOf(0x18, func(s *stream, v []value.Rect) {
		vector2s(s, v, func(r *value.Rect) *value.Vector2 { return &r.Min })
		vector2s(s, v, func(r *value.Rect) *value.Vector2 { return &r.Max })
	}),
	inSequence(0x19, physicalProperties),
	columnOf(0x1a, func(s *stream, v []value.Color3uint8) {
		words(s, 1, v, func(c *value.Color3uint8) *uint8 { return &c.R })
		words(s, 1, v, func(c *value.Color3uint8) *uint8 { return &c.G })
		words(s, 1, v, func(c *value.Color3uint8) *uint8 { return &c.B })
	}),
	columnOf(0x1b, func(s *stream, v []int64) { signed(s, 8, v, itself) }),
	columnOf(0x1c, sharedIndexes),
	columnOf(0x1e, optionalCFrames),
	columnOf(0x1f, uniqueIDs),
	inSequence(0x20, func(s *stream, f *value.Font) {
		s.string(&f.Family)
		little(s, 2, &f.Weight)
		little(s, 1, &f.Style)
		s.string(&f.CachedFaceID)
	}),
	columnOf(0x21, func(s *stream, v []value.SecurityCapabilities) { signed(s, 8, v, itself) }),
	columnOf(0x22, contents),
}

func columnWithID(id uint8) *columnType {
	if i := slices.IndexFunc(columnTypes, func(t *columnType) bool { return t.id == id }); i >= 0 {
		return columnTypes[i]
	}
	return nil
}

func columnFor(v any) *columnType {
	if i := slices.IndexFunc(columnTypes, func(t *columnType) bool { return sameType(t.empty, v) }); i >= 0 {
		return columnTypes[i]
	}
	return nil
}

func sameType(a, b any) bool { return reflect.TypeOf(a) == reflect.TypeOf(b) }

// forColumn merges the types that only XML tells apart.
func forColumn(v any) any {
	switch v := v.(type) {
	case protectedString:
		return string(v)
	case value.BinaryString:
		return string(v)
	case value.ContentID:
		return string(v)
	case value.NetAssetRef:
		return value.SharedString(v)
	}
	return v
}

func (s *stream) vector3(v *value.Vector3)         { s.floats(&v.X, &v.Y, &v.Z) }
func (s *stream) numberRange(r *value.NumberRange) { s.floats(&r.Min, &r.Max) }

func vector2s[T any](s *stream, values []T, field func(*T) *value.Vector2) {
	floats(s, values, func(v *T) *float32 { return &field(v).X }, func(v *T) *float32 { return &field(v).Y })
}

func vector3s[T any](s *stream, values []T, field func(*T) *value.Vector3) {
	floats(s, values, func(v *T) *float32 { return &field(v).X }, func(v *T) *float32 { return &field(v).Y }, func(v *T) *float32 { return &field(v).Z })
}

func cframes[T any](s *stream, values []T, field func(*T) *value.CFrame) {
	for i := range values {
		s.rotation(&field(&values[i]).Rotation)
	}
	vector3s(s, values, func(v *T) *value.Vector3 { return &field(v).Position })
}

func optionalCFrames(s *stream, values []value.OptionalCFrame) {
	setAbsent := func(to value.CFrame) {
		for i := range values {
			if !values[i].Present {
				values[i].CFrame = to
			}
		}
	}
	setAbsent(value.IdentityCFrame)
	s.constant(cframeID, "inner type")
	cframes(s, values, func(v *value.OptionalCFrame) *value.CFrame { return &v.CFrame })
	s.constant(boolID, "inner type")
	for i := range values {
		s.bool(&values[i].Present)
	}
	setAbsent(value.CFrame{})
}

func physicalProperties(s *stream, p *value.PhysicalProperties) {
	const custom, acoustic = 1, 2
	var flags uint8
	if p.Custom {
		flags = custom | acoustic
	}
	little(s, 1, &flags)
	p.Custom = flags&custom != 0
	if !p.Custom {
		return
	}
	s.floats(&p.Density, &p.Friction, &p.Elasticity, &p.FrictionWeight, &p.ElasticityWeight)
	if flags&acoustic != 0 {
		s.floats(&p.AcousticAbsorption)
	} else {
		p.AcousticAbsorption = 1
	}
}

func sharedIndexes(s *stream, values []value.SharedString) {
	s.interleaved(len(values), 4,
		func(i int) uint64 { return uint64(s.shared.add(string(values[i]))) },
		func(i int, index uint64) {
			if index >= uint64(len(s.shared.list)) {
				s.fail(fmt.Errorf("it names shared string %d of %d", index, len(s.shared.list)))
				return
			}
			values[i] = value.SharedString(s.shared.list[index])
		})
}

func uniqueIDs(s *stream, values []value.UniqueID) {
	words(s, 4, values, func(id *value.UniqueID) *uint32 { return &id.Index })
	words(s, 4, values, func(id *value.UniqueID) *uint32 { return &id.Time })
	s.interleaved(len(values), 8,
		func(i int) uint64 { return bits.RotateLeft64(uint64(values[i].Random), 1) },
		func(i int, word uint64) { values[i].Random = int64(bits.RotateLeft64(word, -1)) })
}

// contents reads a Content that is an object as none. Only Studio's clipboard holds those.
func contents(s *stream, values []value.Content) {
	const fromURI = 1
	sources := make([]int32, len(values))
	var uris []string
	for i, content := range values {
		if content.URI != "" {
			sources[i], uris = fromURI, append(uris, content.URI)
		}
	}
	signed(s, 4, sources, itself)
	list(s, &uris, 4, s.string)
	for range 2 { // objects in this file, and outside it
		s.next(4 * s.count(0, 4))
	}
	for i, source := range sources {
		if source != fromURI {
			continue
		}
		if len(uris) == 0 {
			s.fail(errShort)
			return
		}
		values[i].URI = uris[0]
		uris = uris[1:]
	}
}
