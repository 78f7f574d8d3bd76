// Package textfile reads text as users' editors save it, and writes it back in the same style.
package textfile

import (
	"bytes"
	"io"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rbxls/rbxls/internal/atomicfile"
)

// MaxSize is the most bytes that Read and ReadFrom accept.
const MaxSize = 64 << 20

// Read returns a regular file's decoded text. It refuses one over MaxSize without reading it.
func Read(name string) (string, error) {
	var content bytes.Buffer
	if _, err := atomicfile.ReadRegular(&content, name, MaxSize); err != nil {
		return "", err
	}
	return Decode(content.Bytes()), nil
}

// ReadFrom is Read for a stream, such as standard input.
func ReadFrom(stream io.Reader) (string, error) {
	var content bytes.Buffer
	if err := atomicfile.ReadAtMost(&content, stream, MaxSize); err != nil {
		return "", err
	}
	return Decode(content.Bytes()), nil
}

// buffers lets Decode allocate only its result.
var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// Decode returns text as UTF-8, with no byte order mark and with LF for CRLF.
// Bytes that are not UTF-8 pass through.
func Decode(data []byte) string {
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	buffer.Grow(len(data))
	// Neither decoder can fail: the one for UTF-16 replaces what it cannot read.
	text, _, _ := transform.Append(unicode.BOMOverride(transform.Nop), buffer.AvailableBuffer(), data)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}
