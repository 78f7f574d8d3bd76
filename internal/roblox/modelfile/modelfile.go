// Package modelfile reads and writes Roblox's model and place files, in their
// binary and XML forms.
//
// A tree holds a property by the name and type that scripts see, and a file by
// those that Roblox stores. Package api tells the two apart; what it does not
// know passes through as it is. Every error is a *diag.Diagnostic.
package modelfile

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/atomicfile"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// MaxSize bounds a file, and also the sum of its chunks once decompressed.
const MaxSize = 1 << 30

const (
	maxInstances = 2_000_000
	maxValues    = 100_000_000
	maxDepth     = 1000
)

// Format is a kind of file, named by its extension.
type Format string

// The four formats.
const (
	RBXM  Format = "rbxm"
	RBXMX Format = "rbxmx"
	RBXL  Format = "rbxl"
	RBXLX Format = "rbxlx"
)

// FormatOf returns the format that a path's extension names, in any case.
func FormatOf(path string) (Format, bool) {
	format := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
	return format, slices.Contains([]Format{RBXM, RBXMX, RBXL, RBXLX}, format)
}

// IsPlace reports whether the format holds a game's services, and not a model.
func (f Format) IsPlace() bool { return f == RBXL || f == RBXLX }

// An Encoder writes files. The same tree always gives the same bytes.
type Encoder struct {
	// Warn, if set, is called for each thing that the file cannot hold.
	Warn func(*diag.Diagnostic)
}

// Encode is Encoder.Encode with no options.
func Encode(root *tree.Instance, format Format) ([]byte, error) {
	return Encoder{}.Encode(root, format)
}

// Encode returns a model that holds root, or a place that holds its children.
// A reference to an instance outside the file becomes nil.
func (e Encoder) Encode(root *tree.Instance, format Format) ([]byte, error) {
	roots := []*tree.Instance{root}
	if format.IsPlace() {
		roots = root.Children
	}
	doc, err := newDocument(roots, format.IsPlace(), e.Warn)
	if err != nil {
		return nil, err
	}
	if format == RBXMX || format == RBXLX {
		return encodeXML(doc)
	}
	return encodeBinary(doc)
}

// A Decoder reads files.
type Decoder struct {
	// OmitDefaults leaves out each property that has its class's default, which
	// makes a large place several times smaller in memory.
	OmitDefaults bool
	// Warn, if set, is called for each thing that had to be left out.
	Warn func(*diag.Diagnostic)
}

// Decode is Decoder.Decode with no options.
func Decode(name string, data []byte) (*tree.Instance, error) { return Decoder{}.Decode(name, data) }

// Decode returns a DataModel whose children are the file's top-level instances.
// The format is found from the content. The name is for messages, and starts the ID of
// each instance that a reference points at. The tree keeps no part of data.
func (d Decoder) Decode(name string, data []byte) (*tree.Instance, error) {
	b := newBuilder(name, d)
	var err error
	switch {
	case len(data) > MaxSize:
		err = tooLarge(name)
	case bytes.HasPrefix(data, []byte(binaryMagic)):
		err = decodeBinary(b, data)
	case bytes.HasPrefix(data, []byte("version https://git-lfs")):
		err = &diag.Diagnostic{File: name, Message: "this is a Git LFS pointer, not the file itself", Fix: "Run `git lfs pull`."}
	default:
		err = decodeXML(b, data)
	}
	if err != nil {
		return nil, err
	}
	return b.finish()
}

// ReadFile is Decoder.ReadFile with no options.
func ReadFile(path string) (*tree.Instance, error) { return Decoder{}.ReadFile(path, path) }

// ReadFile decodes the file at path, under the given name.
func (d Decoder) ReadFile(path, name string) (*tree.Instance, error) {
	var content bytes.Buffer
	_, err := atomicfile.ReadRegular(&content, path, MaxSize)
	if errors.As(err, new(atomicfile.TooLargeError)) {
		return nil, tooLarge(name)
	}
	if err != nil {
		return nil, &diag.Diagnostic{File: name, Message: "cannot be read: " + diag.Cause(err).Error(), Fix: "Check the path and its permissions."}
	}
	return d.Decode(name, content.Bytes())
}

const (
	fixBySaving    = "Save it again from Studio, or restore it from version control."
	fixBySplitting = "Split it into several files."
)

func tooLarge(name string) error {
	return &diag.Diagnostic{File: name, Message: fmt.Sprintf("its content is larger than the limit of %d MiB", MaxSize>>20), Fix: fixBySplitting}
}
