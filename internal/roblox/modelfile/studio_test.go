package modelfile

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/klauspost/compress/zstd"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/testenv"
)

func TestStudiosModels(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(testenv.SharedData(t, "models"), "*", "binary.rbxm"))
	if len(files) == 0 {
		t.Fatal("no models")
	}
	for _, file := range files {
		dir := filepath.Dir(file)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			fromBinary, fromXML := readStudios(t, file), readStudios(t, filepath.Join(dir, "xml.rbxmx"))
			if filepath.Base(dir) == "default-inserted-part" {
				// These two files were saved with the part in different places.
				fromXML.Children[0].Properties["CFrame"] = value.CFrameAt(value.Vector3{X: -6, Y: 0.500001, Z: -12})
			}
			// Studio's XML rounds the numbers in sequences and ranges to six digits.
			if diff := cmp.Diff(fromBinary, fromXML, cmpopts.EquateNaNs(), cmpopts.EquateApprox(1e-5, 0)); diff != "" {
				t.Errorf("the formats differ (-binary +XML):\n%s", diff)
			}
			checkRoundTrips(t, fromBinary)
			checkRoundTrips(t, fromXML)
		})
	}
}

func readStudios(t *testing.T, file string) *tree.Instance {
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	game, err := Decoder{Warn: func(d *diag.Diagnostic) { t.Error(d) }}.Decode("test", data)
	if err != nil {
		t.Fatal(err)
	}
	return game
}

// checkRoundTrips writes a game in each encoding, and wants it back exactly.
func checkRoundTrips(t *testing.T, game *tree.Instance) {
	t.Helper()
	for _, way := range encodings {
		if diff := cmp.Diff(game, way.roundTrip(t, game), cmpopts.EquateNaNs()); diff != "" {
			t.Errorf("through %s (-written +read):\n%s", way.name, diff)
		}
	}
}

type encoding struct {
	name   string
	format Format
	zstd   bool
}

var encodings = []encoding{{"LZ4", RBXL, false}, {"zstd", RBXL, true}, {"XML", RBXLX, false}}

func (e encoding) encode(t testing.TB, game *tree.Instance) []byte {
	t.Helper()
	data, err := Encode(game, e.format)
	if err != nil {
		t.Fatal(err)
	}
	if e.zstd {
		return withZstd(t, data)
	}
	return data
}

var zstdEncoder, _ = zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false))

// withZstd compresses a binary file's chunks as newer versions of Studio do.
func withZstd(t testing.TB, data []byte) []byte {
	t.Helper()
	chunks, err := splitChunks(newBuilder("test", Decoder{}), data)
	if err != nil {
		t.Fatal(err)
	}
	file := slices.Clone(data[:fileHeaderSize])
	for _, c := range chunks {
		content, err := c.content(new([]byte))
		if err != nil {
			t.Fatal(err)
		}
		packed := zstdEncoder.EncodeAll(content, nil)
		header := make([]byte, chunkHeaderSize)
		copy(header, c.name)
		binary.LittleEndian.PutUint32(header[4:], uint32(len(packed)))
		binary.LittleEndian.PutUint32(header[8:], uint32(len(content)))
		file = append(append(file, header...), packed...)
	}
	return (&chunkWriter{file: file}).end()
}

func (e encoding) roundTrip(t testing.TB, game *tree.Instance) *tree.Instance {
	t.Helper()
	read, err := Decode("test", e.encode(t, game))
	if err != nil {
		t.Fatal(err)
	}
	return read
}
