package modelfile

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/value"
)

// value reads a property in its stored type. An empty element is a zero, as in Studio.
func (s *scanner) value(e *element, property string) (v any, known bool) {
	switch e.name {
	case "string", "ProtectedString":
		return strings.Clone(e.text), true
	case "bool":
		return s.bool(e), true
	case "float":
		return float32(s.float(e, e.text, 32)), true
	case "double":
		return s.float(e, e.text, 64), true
	case "int":
		return int32(s.integer(e, math.MinInt32, math.MaxInt32)), true
	case "int64":
		return s.integer(e, math.MinInt64, math.MaxInt64), true
	case "token":
		return value.Enum(s.integer(e, math.MinInt32, math.MaxUint32)), true
	case "BrickColor":
		return value.BrickColor(s.integer(e, 0, math.MaxUint16)), true
	case "BinaryString":
		return value.BinaryString(s.base64(e)), true
	case "Color3uint8":
		return s.packedColor(e), true
	case "Color3":
		if e.children == nil { // as the oldest files have it
			return s.packedColor(e).Color3(), true
		}
	case "Content", "ContentId":
		// An empty one looks the same in both types. Roblox names those of the newer one …Content.
		if uri := e.child("uri"); uri.name != "" || e.child("url").name == "" && strings.HasSuffix(property, "Content") {
			return value.Content{URI: strings.Clone(uri.text)}, true
		}
		return value.ContentID(address(e)), true
	case "SecurityCapabilities":
		bits, err := strconv.ParseUint(orZero(e.text), 10, 64)
		s.check(e, err == nil, "a whole number")
		return value.SecurityCapabilities(bits), true
	case "UniqueId":
		return s.uniqueID(e), true
	case "Font":
		return s.font(e), true
	case "NumberRange", "NumberSequence", "ColorSequence":
		return s.series(e), true
	}
	for _, t := range recordTypes {
		if t.element == e.name {
			return t.code(recordReader{s, e}, t.empty), true
		}
	}
	return nil, false
}

func (s *scanner) check(e *element, ok bool, want string) {
	if !ok {
		s.fail(e.at, "<%s> must hold %s, not %.40q", e.name, want, strings.TrimSpace(e.text))
	}
}

func orZero(text string) string {
	text = strings.TrimSpace(text)
	if text == "" {
		return "0"
	}
	return text
}

func (s *scanner) bool(e *element) bool {
	text := strings.TrimSpace(e.text)
	isTrue := strings.EqualFold(text, "true")
	s.check(e, isTrue || text == "" || strings.EqualFold(text, "false"), "true or false")
	return isTrue
}

func (s *scanner) integer(e *element, lowest, highest int64) int64 {
	n, err := strconv.ParseInt(orZero(e.text), 10, 64)
	s.check(e, err == nil && lowest <= n && n <= highest, "a whole number that fits it")
	return n
}

func (s *scanner) float(e *element, text string, size int) float64 {
	n, err := strconv.ParseFloat(orZero(text), size)
	if err == nil || errors.Is(err, strconv.ErrRange) {
		return n
	}
	// Studio on Windows has written the C library's own spellings.
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "1.#inf":
		return math.Inf(1)
	case "-1.#inf":
		return math.Inf(-1)
	case "-nan", "nan(ind)", "-nan(ind)", "1.#qnan", "-1.#qnan", "-1.#ind":
		return math.NaN()
	}
	s.check(e, false, "a number, written with a point")
	return 0
}

func (s *scanner) base64(e *element) string {
	data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(e.text), ""))
	s.check(e, err == nil, "base64 text")
	return string(data)
}

func (s *scanner) packedColor(e *element) value.Color3uint8 {
	n := s.integer(e, math.MinInt32, math.MaxUint32)
	return value.Color3uint8{R: uint8(n >> 16), G: uint8(n >> 8), B: uint8(n)}
}

func (s *scanner) uniqueID(e *element) value.UniqueID {
	data, err := hex.DecodeString(strings.TrimSpace(e.text))
	s.check(e, err == nil && len(data)%16 == 0, "32 hexadecimal digits")
	if len(data) != 16 {
		return value.UniqueID{}
	}
	order := binary.BigEndian
	return value.UniqueID{Random: int64(order.Uint64(data)), Time: order.Uint32(data[8:]), Index: order.Uint32(data[12:])}
}

func address(e *element) string { return e.child("url").text + e.child("uri").text }

func (s *scanner) font(e *element) value.Font {
	if e.children == nil {
		return emptyValue(value.Font{}).(value.Font)
	}
	font := value.Font{
		Family:       strings.Clone(address(e.child("Family"))),
		Weight:       uint16(s.integer(e.child("Weight"), 0, math.MaxUint16)),
		CachedFaceID: strings.Clone(address(e.child("CachedFaceId"))),
	}
	if strings.TrimSpace(e.child("Style").text) == "Italic" {
		font.Style = value.StyleItalic
	}
	return font
}

// series reads the types that are numbers with spaces between them.
func (s *scanner) series(e *element) any {
	var n []float32
	for word := range strings.FieldsSeq(e.text) {
		n = append(n, float32(s.float(e, word, 32)))
	}
	switch e.name {
	case "NumberSequence":
		points := []value.NumberSequenceKeypoint{}
		for ; len(n) >= 3; n = n[3:] {
			points = append(points, value.NumberSequenceKeypoint{Time: n[0], Value: n[1], Envelope: n[2]})
		}
		s.check(e, len(n) == 0, "three numbers for each keypoint")
		return value.NumberSequence{Keypoints: points}
	case "ColorSequence":
		points := []value.ColorSequenceKeypoint{}
		for ; len(n) >= 5; n = n[5:] {
			points = append(points, value.ColorSequenceKeypoint{Time: n[0], Value: value.Color3{R: n[1], G: n[2], B: n[3]}})
		}
		s.check(e, len(n) == 0, "five numbers for each keypoint")
		return value.ColorSequence{Keypoints: points}
	}
	s.check(e, len(n) == 0 || len(n) == 2, "two numbers")
	if len(n) != 2 {
		return value.NumberRange{}
	}
	return value.NumberRange{Min: n[0], Max: n[1]}
}

type recordReader struct {
	s *scanner
	e *element
}

func (r recordReader) float(name string, v *float32) {
	child := r.e.child(name)
	*v = float32(r.s.float(child, child.text, 32))
}

func (r recordReader) int(name string, v *int32) {
	*v = int32(r.s.integer(r.e.child(name), math.MinInt32, math.MaxInt32))
}

func (r recordReader) bool(name string, v *bool)            { *v = r.s.bool(r.e.child(name)) }
func (r recordReader) group(name string, code func(record)) { code(recordReader{r.s, r.e.child(name)}) }
func (r recordReader) has(name string, _ bool) bool         { return r.e.child(name).name != "" }
