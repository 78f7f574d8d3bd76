package modelfile

import (
	"crypto/md5"
	"encoding/base64"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/value"
)

type xmlWriter struct {
	*document
	xmlPrinter
	shared     sharedStrings
	properties []storedProperty
}

func encodeXML(d *document) ([]byte, error) {
	const bytesPerItem, bytesPerProperty = 160, 80
	size := 0
	for _, item := range d.items {
		size += bytesPerItem + bytesPerProperty*len(item.Properties) + len(item.Source())
	}
	w := &xmlWriter{document: d, xmlPrinter: xmlPrinter{out: make([]byte, 0, size)}}
	w.open("roblox", "version", "4")
	if !d.isPlace {
		w.leaf("Meta", "true", "name", explicitJoints)
	}
	if err := w.siblings(0, referent(len(d.items))); err != nil {
		return nil, err
	}
	if len(w.shared.list) > 0 {
		w.open("SharedStrings")
		for _, text := range w.shared.list {
			w.leaf("SharedString", base64.StdEncoding.EncodeToString([]byte(text)), "md5", sharedKey(text))
		}
		w.close("SharedStrings")
	}
	w.close("roblox")
	return w.out, nil
}

func sharedKey(text string) string {
	sum := md5.Sum([]byte(text))
	return base64.StdEncoding.EncodeToString(sum[:])
}

func (w *xmlWriter) siblings(first, end referent) error {
	for at := first; at < end; at = w.items[at].end {
		var err error
		w.properties, err = w.stored(w.properties[:0], at, func(string) bool { return false })
		if err != nil {
			return err
		}
		slices.SortFunc(w.properties[1:], func(a, b storedProperty) int { return strings.Compare(a.storedName, b.storedName) })

		w.open("Item", "class", w.items[at].Class, "referent", strconv.Itoa(int(at)))
		w.open("Properties")
		for _, p := range w.properties {
			if !w.property(p.storedName, p.value) {
				return w.unwritable(at, p)
			}
		}
		w.close("Properties")
		if err := w.siblings(at+1, w.items[at].end); err != nil {
			return err
		}
		w.close("Item")
	}
	return nil
}

// property reports whether XML has a form for the value.
func (w *xmlWriter) property(name string, v any) bool {
	if element, text := w.asText(v); element != "" {
		w.leaf(element, text, "name", name)
		return true
	}
	switch v := v.(type) {
	case value.ContentID:
		w.address("Content", "url", string(v), "name", name)
	case value.Content:
		w.address("Content", "uri", v.URI, "name", name)
	case value.Font:
		w.font(name, v)
	default:
		i := slices.IndexFunc(recordTypes, func(t recordType) bool { return sameType(t.empty, v) })
		if i < 0 {
			return false
		}
		w.open(recordTypes[i].element, "name", name)
		recordTypes[i].code(&w.xmlPrinter, v)
		w.close(recordTypes[i].element)
	}
	return true
}

// asText spells the types whose element has no children.
func (w *xmlWriter) asText(v any) (element, text string) {
	switch v := v.(type) {
	case string:
		return "string", v
	case protectedString:
		return codeElement, string(v)
	case value.BinaryString:
		return "BinaryString", base64.StdEncoding.EncodeToString([]byte(v))
	case value.SharedString:
		w.shared.add(string(v))
		return "SharedString", sharedKey(string(v))
	case value.NetAssetRef:
		w.shared.add(string(v))
		return "NetAssetRef", sharedKey(string(v))
	case bool:
		return "bool", strconv.FormatBool(v)
	case float32:
		return "float", formatFloat(float64(v), 32)
	case float64:
		return "double", formatFloat(v, 64)
	case int32:
		return "int", strconv.Itoa(int(v))
	case int64:
		return "int64", strconv.FormatInt(v, 10)
	case value.BrickColor:
		return "int", strconv.Itoa(int(v))
	case value.Enum:
		return "token", strconv.FormatUint(uint64(v), 10)
	case value.SecurityCapabilities:
		return "SecurityCapabilities", strconv.FormatUint(uint64(v), 10)
	case value.Color3uint8:
		return "Color3uint8", strconv.FormatUint(0xff<<24|uint64(v.R)<<16|uint64(v.G)<<8|uint64(v.B), 10)
	case value.UniqueID:
		return "UniqueId", fmt.Sprintf("%016x%08x%08x", uint64(v.Random), v.Time, v.Index)
	case referent:
		if v == noReferent {
			return "Ref", nullReferent
		}
		return "Ref", strconv.Itoa(int(v))
	case value.NumberRange, value.NumberSequence:
		return value.TypeName(v), formatSeries(value.Numbers(v))
	case value.ColorSequence:
		var numbers []float64
		for _, k := range v.Keypoints {
			numbers = append(append(numbers, value.Numbers(k)...), 0)
		}
		return "ColorSequence", formatSeries(numbers)
	}
	return "", ""
}

func (w *xmlWriter) font(name string, font value.Font) {
	style := "Normal"
	if font.Style == value.StyleItalic {
		style = "Italic"
	}
	w.open("Font", "name", name)
	w.address("Family", "url", font.Family)
	w.leaf("Weight", strconv.Itoa(int(font.Weight)))
	w.leaf("Style", style)
	if font.CachedFaceID != "" {
		w.address("CachedFaceId", "url", font.CachedFaceID)
	}
	w.close("Font")
}

func formatFloat(n float64, size int) string {
	switch {
	case math.IsNaN(n):
		return "NAN"
	case math.IsInf(n, 1):
		return "INF"
	case math.IsInf(n, -1):
		return "-INF"
	}
	return strconv.FormatFloat(n, 'g', -1, size)
}

func formatSeries(numbers []float64) string {
	var text strings.Builder
	for _, n := range numbers {
		text.WriteString(formatFloat(n, 32) + " ")
	}
	return text.String()
}
