package modelfile

import (
	"bytes"
	"encoding/binary"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

// xmlWith puts properties on line 3.
func xmlWith(class, properties string) []byte {
	return []byte("<roblox version=\"4\">\n<Item class=\"" + class + "\"><Properties>\n" + properties + "\n</Properties></Item></roblox>")
}

func refuses(t *testing.T, data []byte, want string) {
	t.Helper()
	if _, err := Decode("m", data); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestOlderAndLooserXML(t *testing.T) {
	for text, want := range map[string]any{
		`<bool name="P">TRUE</bool>`:                                    true,
		`<float name='P'> -1.#INF </float>`:                             float32(math.Inf(-1)),
		`<double name = "P">-nan(ind)</double>`:                         math.NaN(),
		`<Vector3 name="P"/>`:                                           value.Vector3{},
		`<Vector2 name="P"><Y>2</Y><!-- > --><X>1</X></Vector2>`:        value.Vector2{X: 1, Y: 2},
		`<CoordinateFrame name="P"></CoordinateFrame>`:                  value.IdentityCFrame,
		`<Color3 name="P">4294901760</Color3>`:                          value.Color3{R: 1},
		`<Content name="P"><hash>ab</hash></Content>`:                   value.ContentID(""),
		"<BinaryString name=\"P\"><![CDATA[YW\n  Jj]]></BinaryString>":  value.BinaryString("abc"),
		`<string name="P">&#x41;&#66;&apos;<![CDATA[&amp;]]> </string>`: "AB'&amp; ",
		`<BrickColor name="P">21</BrickColor><X name="Q"><y>1</y></X>`:  value.BrickColor(21),
	} {
		game, err := Decode("m", xmlWith("Folder", text))
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if diff := cmp.Diff(props{"P": want}, game.Children[0].Properties, cmpopts.EquateNaNs()); diff != "" {
			t.Errorf("%s:\n%s", text, diff)
		}
	}
}

func TestXMLAsWindowsSavesIt(t *testing.T) {
	clean := encodings[2].encode(t, sampler())
	crlf := bytes.ReplaceAll(append([]byte("<?xml version=\"1.0\"?>\n"), clean...), []byte("\n"), []byte("\r\n"))
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(crlf)
	for _, data := range [][]byte{append([]byte("\uFEFF"), crlf...), utf16} {
		got, err := Decode("test", data)
		if diff := cmp.Diff(sampler(), got, cmpopts.EquateNaNs()); diff != "" {
			t.Errorf("%v:\n%s", err, diff)
		}
	}
}

func TestBrokenXML(t *testing.T) {
	for text, want := range map[string]string{
		`<float name="P">1,5</float>`:             `m:3: <float> must hold a number, written with a point, not "1,5"`,
		`<int name="P">2147483648</int>`:          "m:3: <int> must hold a whole number that fits",
		`<bool name="P">yes</bool>`:               "m:3: <bool> must hold true or false",
		"<UDim name=\"P\">\n<O>x</O></UDim>":      "m:4: <O> must hold",
		"<string name=\"P\">\n</bool>":            "m:4: </bool> cannot close the <string> of line 3",
		"<string name=\"P\">\na & b</string>":     "m:4: an & must be written as &amp;",
		`<string name="P"><![CDATA[x</string>`:    "m:3: ]]> is missing",
		`<bool>true</bool>`:                       "m:3: this <bool> has no name",
		`<SharedString name="P">k</SharedString>`: `m:3: <SharedStrings> has no entry "k"`,
		"<<<<<<< HEAD":                            "m:3: a merge conflict is not resolved",
		"oops":                                    "m:3: stray text in <Properties>",
		strings.Repeat("<a>", 100):                "m:3: a value is nested more than 16",
	} {
		refuses(t, xmlWith("Folder", text), want)
	}
	refuses(t, nil, "m: this is not a Roblox model or place")
	refuses(t, []byte("version https://git-lfs.github.com/spec/v1\n"), "git lfs pull")
	refuses(t, []byte("<roblox>\n<Item class=\"A\">\n"), "m:2: <Item> is never closed")
	refuses(t, []byte("<roblox></roblox>\n<roblox></roblox>"), "m:2: there is more after </roblox>")
	refuses(t, []byte("<roblox>"+strings.Repeat(`<Item class="A">`, 1_000_000)), "m:1: nested more than 1000 levels")
}

// binaryWith frames chunks given as name, data, name, data.
func binaryWith(chunks ...string) []byte {
	var w chunkWriter
	w.header(1, 1)
	for i := 0; i < len(chunks); i += 2 {
		w.add(chunks[i], func(s *stream) { s.data = []byte(chunks[i+1]) })
	}
	return w.end()
}

// One instance, number 0, of class 0, named A.
const (
	oneInstance = "\x00\x00\x00\x00" + "\x01\x00\x00\x00A" + "\x00" + "\x01\x00\x00\x00" + "\x00\x00\x00\x00"
	itsParent   = "\x00" + "\x01\x00\x00\x00" + "\x00\x00\x00\x00"
	atTheTop    = itsParent + "\x00\x00\x00\x01"
	itsProperty = "\x00\x00\x00\x00" + "\x01\x00\x00\x00P"
)

func TestBrokenBinary(t *testing.T) {
	whole := encodings[0].encode(t, sampler())
	for length := len(binaryMagic); length < len(whole)-len("</roblox>"); length += 7 {
		refuses(t, whole[:length], "m: the file is damaged: it ends too soon")
	}
	refuses(t, bytes.ReplaceAll(whole, []byte("\r\n"), []byte("\n")), ".gitattributes")
	refuses(t, binaryWith("INST", oneInstance, "PRNT", itsParent+"\x00\x00\x00\x00"), "their own ancestors")
	refuses(t, binaryWith("INST", oneInstance, "PRNT", atTheTop, "PRNT", atTheTop), "instance 0 cannot be a child")
	refuses(t, binaryWith("INST", oneInstance, "PROP", itsProperty+"\x01\xff\xff\xff\xff"), "chunk 2 (PROP): A.P: it ends too soon")
	refuses(t, binaryWith("INST", oneInstance, "PROP", strings.Repeat("\x00", 8)+"\x02\x01"), "a property has no name")
	refuses(t, binaryWith("INST", oneInstance, "PROP", itsProperty+"\x1c\x00\x00\x00\x05"), "shared string 5 of 0")

	for _, way := range encodings[:2] {
		for size, want := range map[uint32]string{1: "does not decompress", 1 << 20: "does not decompress", MaxSize + 1: "limit of 1024 MiB"} {
			data := way.encode(t, sampler())
			binary.LittleEndian.PutUint32(data[fileHeaderSize+8:], size)
			refuses(t, data, want)
		}
	}

	deep := made("Folder", nil)
	for range maxDepth {
		deep = made("Folder", nil, deep)
	}
	d := &document{fields: fields{}}
	_ = d.number([]*tree.Instance{deep}, noReferent, 0) // one level more than Encode allows
	tooDeep, _ := encodeBinary(d)
	refuses(t, tooDeep, "nested more than 1000 levels")
}

func TestASmallFileOfTooManyValuesIsRefusedBeforeAnyIsRead(t *testing.T) {
	const instances = 1 << 20
	count := string(binary.LittleEndian.AppendUint32(nil, instances))
	// Each instance has the same number, which only the reader would notice.
	chunks := []string{"INST", "\x00\x00\x00\x00\x01\x00\x00\x00A\x00" + count + strings.Repeat("\x00", 4*instances)}
	for range maxValues/instances + 1 {
		chunks = append(chunks, "PROP", itsProperty)
	}
	refuses(t, binaryWith(chunks...), "more than the limit of 2000000 instances or 100000000 property values")
}

func TestWhatIsNotUnderstoodIsReported(t *testing.T) {
	const unknownAttribute = "\x01\x00\x00\x00" + "\x01\x00\x00\x00a" + "\x7f"
	data := binaryWith("NEW", "?", "INST", oneInstance, "PROP", itsProperty, "PROP", itsProperty+"\x7f?",
		"PROP", "\x00\x00\x00\x00\x13\x00\x00\x00"+attributesProperty+"\x01\x0a\x00\x00\x00"+unknownAttribute, "PRNT", atTheTop)
	var warnings []string
	got, err := Decoder{Warn: func(d *diag.Diagnostic) { warnings = append(warnings, d.Message) }}.Decode("test", data)
	want := gameOf(&tree.Instance{Name: "A", Class: "A", Properties: props{attributesProperty: value.BinaryString(unknownAttribute)}})
	if diff := cmp.Diff(want, got); diff != "" || len(warnings) != 2 {
		t.Fatalf("%v, warnings %q:\n%s", err, warnings, diff)
	}
	checkRoundTrips(t, got)
}
