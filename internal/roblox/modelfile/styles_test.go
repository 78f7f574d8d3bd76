package modelfile

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rbxls/rbxls/internal/roblox/value"
)

func TestABareStyleRuleIsWrittenWithItsCount(t *testing.T) {
	styles := value.Attributes{"Text": "Hi", "Size": value.UDim2{X: value.UDim{Scale: 1}}}
	// Rojo 7.7.0 writes no bytes for the last, and Studio then refuses the place.
	for _, bare := range []props{nil, {"Properties": value.Attributes{}}, {"Properties": DecodeStyles("")}} {
		d, err := newDocument(gameOf(made("StyleRule", props{"Properties": styles}), made("StyleRule", bare)).Children, true, nil)
		if err != nil {
			t.Fatal(err)
		}
		columns, err := (&binaryWriter{document: d}).columns("StyleRule", []referent{0, 1})
		if err != nil {
			t.Fatal(err)
		}
		if c := columns[1]; c.storedName != "PropertiesSerialize" || c.values[1] != "\x00\x00\x00\x00" {
			t.Errorf("%v is written as %s = %q", bare, c.storedName, c.values[1])
		}
	}
	data, err := Encode(made("StyleRule", props{"Properties": DecodeStyles("")}), RBXMX)
	if want := `<BinaryString name="PropertiesSerialize">AAAAAA==<`; !strings.Contains(string(data), want) {
		t.Errorf("got %v and\n%s", err, data)
	}
}

func TestStylesComeBackFromBothFormats(t *testing.T) {
	for _, styles := range []any{
		value.Attributes{"Text": "$Token", "AutomaticSize": value.EnumItem{Enum: "AutomaticSize", Name: "XY", Value: 3}},
		value.BinaryString("\x01\x00\x00\x00\x01\x00\x00\x00A\x7f a type from the future"),
	} {
		want := gameOf(made("StyleRule", props{"Properties": styles}))
		for _, format := range []Format{RBXL, RBXLX} {
			data, err := Encode(want, format)
			if err != nil {
				t.Fatal(err)
			}
			got, err := Decode("test", data)
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("%s: %v (-want +got):\n%s", format, err, diff)
			}
		}
	}
}

func TestAStyleThatNoFileCanHoldIsNamed(t *testing.T) {
	for _, format := range []Format{RBXM, RBXMX} {
		_, err := Encode(made("StyleRule", props{"Properties": value.Attributes{"Odd": value.Ray{}}}), format)
		if err == nil || !strings.Contains(err.Error(), `"Odd" cannot be a Ray`) {
			t.Errorf("%s: got %v", format, err)
		}
	}
}
