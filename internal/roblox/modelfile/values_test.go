package modelfile

import (
	"encoding/hex"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/testenv"
)

type props = map[string]any

func gameOf(children ...*tree.Instance) *tree.Instance {
	return &tree.Instance{Name: "Game", Class: "DataModel", Children: children}
}

func made(class string, properties props, children ...*tree.Instance) *tree.Instance {
	return &tree.Instance{Name: "It", Class: class, Properties: properties, Children: children}
}

var (
	tilted  = value.CFrameFromComponents([12]float32{1, -2, 3, 0.6, 0.8, 0, -0.8, 0.6, 0, 0, 0, 1})
	numbers = value.NumberSequence{Keypoints: []value.NumberSequenceKeypoint{{Value: 1, Envelope: 0.5}, {Time: 1, Value: 2}}}
	colors  = value.ColorSequence{Keypoints: []value.ColorSequenceKeypoint{{Value: value.Color3{R: 1}}, {Time: 1, Value: value.Color3{G: 0.1, B: 0.2}}}}
	italic  = value.Font{Family: "rbxasset://a&b", Weight: 700, Style: value.StyleItalic, CachedFaceID: "face"}
)

// sampler holds a value of every type, mostly in a class that no table knows.
func sampler() *tree.Instance {
	both := []any{
		true, "text", int32(math.MinInt32), float32(0.1), math.Inf(-1), math.NaN(), 1e300,
		value.UDim{Scale: -1, Offset: -2}, value.UDim2{X: value.UDim{Scale: 1, Offset: 2}, Y: value.UDim{Scale: 3, Offset: 4}},
		value.Color3{R: 1, G: 2, B: 3}, value.Vector2{X: 1, Y: -2}, value.Vector3{X: 1, Y: 2, Z: 3}, tilted, value.IdentityCFrame,
		numbers, colors, value.NumberRange{Min: 1, Max: 2}, value.Rect{Min: value.Vector2{X: 1, Y: 2}, Max: value.Vector2{X: 3, Y: 4}}, italic,
	}
	future := made("FromTheFuture", props{"NoneContent": value.Content{}, "SomeContent": value.Content{URI: "a<b"}})
	future.Tags = []string{"one", "two words"}
	future.Attributes = props{"brick": value.BrickColor(1004), "item": value.EnumItem{Enum: "Material", Name: "Plastic", Value: 256}, "bytes": "\xff\x00"}
	for i, v := range both {
		future.Attributes[fmt.Sprint("A", i)] = v
	}
	for i, v := range append(both,
		int64(math.MaxInt64), value.Enum(math.MaxUint32), value.FaceTop|value.FaceFront, value.AxisZ, value.Color3uint8{R: 1, G: 2, B: 3},
		value.Ray{Origin: value.Vector3{X: 1}, Direction: value.Vector3{Z: 2}}, value.Vector2int16{X: -1, Y: 2}, value.Vector3int16{X: -1, Y: 2, Z: -3},
		value.PhysicalProperties{}, value.PhysicalProperties{Custom: true, Density: 1, Friction: 2, Elasticity: 3, FrictionWeight: 4, ElasticityWeight: 5, AcousticAbsorption: 6},
		value.OptionalCFrame{}, value.OptionalCFrame{CFrame: tilted, Present: true}, value.UniqueID{Index: 1, Time: 2, Random: -3},
		value.SecurityCapabilities(math.MaxUint64), value.SharedString("shared"), value.SharedString("shared"), value.BinaryString("\x00\xff"), value.Ref{},
	) {
		future.Properties[fmt.Sprint("P", i)] = v
	}

	part := made("Part", props{"Size": value.Vector3{X: 1}, "Color": value.Color3uint8{R: 9}.Color3(), "Shape": value.EnumItem{Enum: "PartType", Name: "Ball"}})
	part.ID = "test#2"
	return gameOf(future,
		made("Model", props{"PrimaryPart": value.Ref{ID: part.ID}, "WorldPivot": tilted}, part),
		made("Script", props{"Source": "print('<&>')\n"}),
		made("SpawnLocation", props{"TeamColor": value.BrickColor(21)}),
		made("Sound", props{"SoundId": "rbxassetid://1"}),
		made("Humanoid", props{"Health": float32(5)}),
		made("UnionOperation", props{"SolidMeshHolder": value.NetAssetRef("mesh"), "MeshData": "plain"}),
		made("Terrain", props{"MaterialColors": decodeMaterialColors(encodeMaterialColors(value.MaterialColors{"Mud": {R: 1}}))}))
}

func TestEveryTypeSurvives(t *testing.T) { checkRoundTrips(t, sampler()) }

func TestAnyTextSurvives(t *testing.T) {
	piece := rapid.SampledFrom([]string{"]]>", "]", "<", "&", "&amp;", `"`, "'", " ", "\t", "\r", "\n", "\x00", "\x1b", "\xff", "é", "\uFEFF", "a", "<![CDATA["})
	testenv.Check(t, func(r *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 0, 6).Draw(r, "pieces"), "")
		script := made("Script", props{"Source": text}, made("Sound", props{"SoundId": text}), made("X"+text, props{"x" + text: true}))
		script.Name = text
		checkRoundTrips(t, gameOf(script))
	})
}

func TestEveryQuarterTurnIsOneByte(t *testing.T) {
	seen := 0
	for id := range 256 {
		var m value.Matrix3
		read := &stream{data: []byte{byte(id)}}
		read.rotation(&m)
		if read.err != nil {
			continue
		}
		seen++
		written := &stream{writing: true}
		written.rotation(&m)
		if string(written.data) != string([]byte{byte(id)}) {
			t.Errorf("rotation %d is written as % x", id, written.data)
		}
	}
	if seen != 24 {
		t.Errorf("%d rotations, want 24", seen)
	}
}

// A round trip cannot show a layout that is wrong both ways, so these bytes were worked out from the format.
func TestColumnLayouts(t *testing.T) {
	for want, values := range map[string][]any{
		"00 00 00 00 00 00 02 03":                                        {int32(1), int32(-2)},
		"7f 80 00 00 00 00 00 01":                                        {float32(1), float32(-2)},
		"00 00 00 00 00 00 0a 03":                                        {referent(5), referent(3)},
		"01 04 02 05 03 06":                                              {value.Color3uint8{R: 1, G: 2, B: 3}, value.Color3uint8{R: 4, G: 5, B: 6}},
		"01 00 00 00 61 bc 02 01 00 00 00 00":                            {value.Font{Family: "a", Weight: 700, Style: 1}},
		"00 00 00 01 00 00 00 02 00 00 00 00 00 00 00 06":                {value.UniqueID{Index: 1, Time: 2, Random: 3}},
		"00 00 00 02 01 00 00 00 01 00 00 00 61 00 00 00 00 00 00 00 00": {value.Content{URI: "a"}},
	} {
		s := &stream{writing: true}
		columnFor(values[0]).write(s, values)
		if hex.EncodeToString(s.data) != strings.ReplaceAll(want, " ", "") {
			t.Errorf("%v is written as % x, want %s", values, s.data, want)
		}
	}
}

func TestFilesHoldStoredNamesAndTypes(t *testing.T) {
	for want, instance := range map[string]*tree.Instance{
		`<Vector3 name="size">`:                          made("Part", props{"Size": value.Vector3{}}),
		`<Color3uint8 name="Color3uint8">4294901760<`:    made("Part", props{"Color": value.Color3{R: 1}}),
		`<bool name="Disabled">true<`:                    made("Script", props{"Enabled": false}),
		"name=\"CFrame\">\n\t\t\t\t<X>7<":                made("Part", props{"Position": value.Vector3{X: 7}}),
		`<OptionalCoordinateFrame name="WorldPivotData"`: made("Model", props{"WorldPivot": tilted}),
		`<float name="Depth">0.5<`:                       made("AudioChorus", props{"Depth": 0.5}),
		`<ProtectedString name="Source"><![CDATA[a<b]]>`: made("Script", props{"Source": "a<b"}),
		`<Content name="SoundId"><url>x</url>`:           made("Sound", props{"SoundId": "x"}),
		`<Ref name="Part0Internal">null<`:                made("WeldConstraint", props{"Part0": value.Ref{ID: "elsewhere"}}),
	} {
		if data, err := Encode(instance, RBXMX); err != nil || !strings.Contains(string(data), want) {
			t.Errorf("want %s, got %v:\n%s", want, err, data)
		}
	}
}

func TestBinaryGapsTakeTheDefault(t *testing.T) {
	gotham := value.Font{Family: value.FontFamily("GothamSSm"), Weight: 700}
	for _, c := range []struct {
		class       string
		given, want [2]props
		warning     string
	}{
		{"Part", [2]props{{"CanCollide": false}}, [2]props{{"CanCollide": false}, {"CanCollide": true}}, ""},
		{"Humanoid", [2]props{{"Health": float32(1)}}, [2]props{{"Health": float32(1)}, {"Health": float32(100)}}, ""},
		{"Novel", [2]props{{"To": value.Ref{}, "N": 1.0}}, [2]props{{"To": value.Ref{}, "N": 1.0}, {"To": value.Ref{}, "N": 0.0}}, ""},
		{"Sound", [2]props{{"SoundId": "a"}, {"AudioContent": value.Content{URI: "b"}}},
			[2]props{{"AudioContent": value.Content{URI: "a"}}, {"AudioContent": value.Content{URI: "b"}}}, ""},
		{"TextLabel", [2]props{{"Font": value.EnumItem{Enum: "Font", Name: "GothamBold", Value: 19}}, {"FontFace": italic}},
			[2]props{{"FontFace": gotham}, {"FontFace": italic}}, ""},
		{"Tool", [2]props{{"GripPos": value.Vector3{X: 1}}}, [2]props{}, "GripPos is left out"},
		{"AudioChorus", [2]props{{"Depth": 0.5}}, [2]props{{"Depth": 0.5}, {"Depth": float64(float32(0.45))}}, ""},
		{"Player", [2]props{{"CameraMaxZoomDistance": float32(1)}}, [2]props{{"CameraMaxZoomDistance": float32(1)}, {"CameraMaxZoomDistance": float32(0)}},
			"does not know the default of CameraMaxZoomDistance"},
		{"Novel", [2]props{{"Blob": value.BinaryString("\x01")}}, [2]props{{"Blob": value.BinaryString("\x01")}, {"Blob": ""}}, "does not know the default of Blob"},
		{"StyleRule", [2]props{{"PropertyTransitionsSerialize": "\x01"}},
			[2]props{{"PropertyTransitionsSerialize": "\x01"}, {"PropertyTransitionsSerialize": "\x02\x00\x00\x00\x00\x00"}}, ""},
		{"Path2D", [2]props{{"PropertiesSerialize": "\x01"}}, [2]props{{"PropertiesSerialize": "\x01"}, {"PropertiesSerialize": "\x00\x00\x00\x00"}}, ""},
		{"Workspace", [2]props{{"CollisionGroupData": "\x01"}},
			[2]props{{"CollisionGroupData": "\x01"}, {"CollisionGroupData": "\x01\x01\x00\x04\xff\xff\xff\xff\x07Default"}}, ""},
		{"SkateboardPlatform", [2]props{{"Steer": 1.0}}, [2]props{{"Steer": int32(1)}, {"Steer": int32(0)}}, ""},
	} {
		var warnings string
		encoder := Encoder{Warn: func(d *diag.Diagnostic) { warnings += d.Message }}
		data, err := encoder.Encode(gameOf(made(c.class, c.given[0]), made(c.class, c.given[1])), RBXL)
		if err != nil {
			t.Fatal(err)
		}
		got, err := Decode("test", data)
		if diff := cmp.Diff(gameOf(made(c.class, c.want[0]), made(c.class, c.want[1])), got); diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", c.class, err, diff)
		}
		if !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
			t.Errorf("%s: warned %q, want %q", c.class, warnings, c.warning)
		}
	}
}

func TestAModelMountedTwicePointsIntoItsOwnCopy(t *testing.T) {
	part := &tree.Instance{Class: "Part", ID: "same"}
	model := made("Model", props{"PrimaryPart": value.Ref{ID: "same"}}, part)
	for _, way := range encodings {
		for _, read := range way.roundTrip(t, gameOf(model, model)).Children {
			if id := read.Children[0].ID; id == "" || read.Properties["PrimaryPart"] != (value.Ref{ID: id}) {
				t.Errorf("%s: PrimaryPart is %v, and the part is %q", way.name, read.Properties["PrimaryPart"], id)
			}
		}
	}
}

func TestOmitDefaults(t *testing.T) {
	data := encodings[0].encode(t, gameOf(made("Model", props{"PrimaryPart": value.Ref{}, "Scale": float32(1), "Archivable": false, "Novel": false})))
	got, err := Decoder{OmitDefaults: true}.Decode("test", data)
	if diff := cmp.Diff(gameOf(made("Model", props{"Archivable": false, "Novel": false})), got); diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestPropertiesThatEachInstanceMustShareCountTowardsTheLimit(t *testing.T) {
	d, _ := newDocument([]*tree.Instance{made("X", props{"A": true}), made("X", props{"B": true})}, false, nil)
	for room, fits := range map[int]bool{6: true, 5: false} { // Name, A and B, twice
		w := &binaryWriter{document: d, values: maxValues - room}
		if _, err := w.columns("X", []referent{0, 1}); (err == nil) != fits || !fits && !strings.Contains(err.Error(), "limit of 100000000 property values") {
			t.Errorf("with room for %d values: %v", room, err)
		}
	}
}

func TestWhatNoFileCanHoldIsRefused(t *testing.T) {
	attributed := made("Folder", nil)
	attributed.Attributes = props{"beam": value.Ray{}}
	deep := made("Folder", nil)
	for range maxDepth - 1 {
		deep = made("Folder", nil, deep)
	}
	for _, format := range []Format{RBXM, RBXMX} {
		written, _ := Encode(deep, format)
		if _, err := Decode("deep", written); err != nil {
			t.Errorf("the deepest %s that may be written: %v", format, err)
		}
	}
	for want, instance := range map[string]*tree.Instance{
		"limit of 1000 levels":         deep,
		"It.It: it has no class":       made("", nil),
		"a property has no name":       made("Folder", props{"": true}),
		"It.It: Area is a Region3":     made("Folder", props{"Area": value.Region3{}}),
		`"beam" cannot be a Ray`:       attributed,
		"has one type here, and anoth": made("X", props{"A": true}, made("X", props{"A": "text"})),
	} {
		if _, err := Encode(made("Model", nil, instance), RBXM); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestMissingAttributesAndTagsAreNoGap(t *testing.T) {
	marked := made("Folder", nil)
	marked.Attributes, marked.Tags = props{"A": true}, []string{"a", "b"}
	encoder := Encoder{Warn: func(d *diag.Diagnostic) { t.Error(d) }}
	if _, err := encoder.Encode(gameOf(marked, made("Folder", nil)), RBXL); err != nil {
		t.Fatal(err)
	}
}
