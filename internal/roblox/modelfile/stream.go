package modelfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/value"
)

// A stream either reads or writes the variables that it is shown, so that one
// function describes a layout for both directions. After an error it reads zeros.
type stream struct {
	data    []byte // what is left to read, or what has been written
	writing bool
	err     error
	shared  *sharedStrings
	// spill, if set, takes what has been written once that is long, and returns an empty buffer.
	spill func([]byte) []byte
}

var errShort = errors.New("it ends too soon")

func (s *stream) fail(err error) {
	if s.err == nil {
		s.err = err
		s.data = nil
	}
}

// next returns the n bytes to read from, or to write to.
func (s *stream) next(n int) []byte {
	if s.writing {
		s.data = slices.Grow(s.data, n)[:len(s.data)+n]
		return s.data[len(s.data)-n:]
	}
	if n > len(s.data) {
		s.fail(errShort)
		return make([]byte, n)
	}
	taken := s.data[:n]
	s.data = s.data[n:]
	return taken
}

// little codes an integer of so many bytes, the lowest first.
func little[T ~uint8 | ~uint16 | ~int16 | ~uint32 | ~int32 | ~uint64](s *stream, size int, v *T) {
	var word [8]byte
	if s.writing {
		binary.LittleEndian.PutUint64(word[:], uint64(*v))
		s.data = append(s.data, word[:size]...)
		return
	}
	copy(word[:], s.next(size))
	*v = T(binary.LittleEndian.Uint64(word[:]))
}

func (s *stream) bool(v *bool) {
	var b uint8
	if *v {
		b = 1
	}
	little(s, 1, &b)
	*v = b != 0
}

func (s *stream) floats(fields ...*float32) {
	for _, v := range fields {
		word := math.Float32bits(*v)
		little(s, 4, &word)
		*v = math.Float32frombits(word)
	}
}

func (s *stream) double(v *float64) {
	word := math.Float64bits(*v)
	little(s, 8, &word)
	*v = math.Float64frombits(word)
}

// count codes the length of a list whose members take at least so many bytes
// each. It refuses one that the data cannot hold, before anything is allocated.
func (s *stream) count(n, memberSize int) int {
	word := uint32(n)
	little(s, 4, &word)
	if !s.writing && uint64(word)*uint64(memberSize) > uint64(len(s.data)) {
		s.fail(errShort)
		return 0
	}
	return int(word)
}

func (s *stream) string(v *string) {
	n := s.count(len(*v), 1)
	if !s.writing {
		*v = string(s.next(n))
		return
	}
	s.data = append(s.data, *v...)
	if len(s.data) >= partSize && s.spill != nil {
		s.data = s.spill(s.data)
	}
}

// list codes a length and then each member. It writes from copies, since trees are shared.
func list[T any](s *stream, members *[]T, memberSize int, code func(*T)) {
	if n := s.count(len(*members), memberSize); !s.writing {
		*members = make([]T, n)
	} else {
		*members = slices.Clone(*members)
	}
	for i := range *members {
		code(&(*members)[i])
	}
}

// constant codes a byte that has only one right value.
func (s *stream) constant(want uint8, what string) {
	got := want
	little(s, 1, &got)
	if got != want {
		s.fail(fmt.Errorf("its %s is %d, not %d", what, got, want))
	}
}

// interleaved codes n big-endian words: all their first bytes, then all their second, and so on.
func (s *stream) interleaved(n, size int, get func(i int) uint64, set func(i int, word uint64)) {
	data := s.next(n * size)
	for i := range n {
		if s.writing {
			for b, word := size-1, get(i); b >= 0; b, word = b-1, word>>8 {
				data[b*n+i] = byte(word)
			}
			continue
		}
		var word uint64
		for b := range size {
			word = word<<8 | uint64(data[b*n+i])
		}
		set(i, word)
	}
}

// words codes one unsigned field of each value.
func words[T any, W ~uint8 | ~uint16 | ~uint32](s *stream, size int, values []T, field func(*T) *W) {
	s.interleaved(len(values), size,
		func(i int) uint64 { return uint64(*field(&values[i])) },
		func(i int, word uint64) { *field(&values[i]) = W(word) })
}

// signed codes one integer field of each value, with the sign in the lowest bit.
func signed[T any, W ~int32 | ~int64 | ~uint64](s *stream, size int, values []T, field func(*T) *W) {
	s.interleaved(len(values), size,
		func(i int) uint64 { n := int64(*field(&values[i])); return uint64(n<<1 ^ n>>63) },
		func(i int, word uint64) { *field(&values[i]) = W(int64(word>>1) ^ -int64(word&1)) })
}

// floats codes a field of each value, then the next field of each, with the sign in the lowest bit.
func floats[T any](s *stream, values []T, fields ...func(*T) *float32) {
	for _, field := range fields {
		s.interleaved(len(values), 4,
			func(i int) uint64 { return uint64(bits.RotateLeft32(math.Float32bits(*field(&values[i])), 1)) },
			func(i int, word uint64) {
				*field(&values[i]) = math.Float32frombits(bits.RotateLeft32(uint32(word), -1))
			})
	}
}

func itself[T any](v *T) *T { return v }

// referents codes each as its distance from the one before.
func referents(s *stream, values []referent) {
	if s.writing {
		values = slices.Clone(values)
		for i := len(values) - 1; i > 0; i-- {
			values[i] -= values[i-1]
		}
	}
	signed(s, 4, values, itself)
	for i := 1; i < len(values); i++ {
		values[i] += values[i-1]
	}
}

// normals are the directions in the order of Enum.NormalId.
var normals = []value.Vector3{{X: 1}, {Y: 1}, {Z: 1}, {X: -1}, {Y: -1}, {Z: -1}}

// rotation codes one that is square to the axes as a byte, which names the
// directions of its first two columns, and any other as a zero and its rows.
func (s *stream) rotation(m *value.Matrix3) {
	var id uint8
	if s.writing {
		x, y := slices.Index(normals, m.Column(0)), slices.Index(normals, m.Column(1))
		if x >= 0 && y >= 0 && x%3 != y%3 && normals[x].Cross(normals[y]) == m.Column(2) {
			id = uint8(6*x + y + 1)
		}
	}
	little(s, 1, &id)
	switch x, y := (int(id)-1)/6, (int(id)-1)%6; {
	case id == 0:
		for row := range m {
			s.floats(&m[row][0], &m[row][1], &m[row][2])
		}
	case x >= len(normals) || x%3 == y%3:
		s.fail(fmt.Errorf("%d is not the number of a rotation", id))
	default:
		// Adding zero turns a negative zero positive.
		*m = value.MatrixFromColumns(normals[x], normals[y], normals[x].Cross(normals[y]).Add(value.Vector3{}))
	}
}
