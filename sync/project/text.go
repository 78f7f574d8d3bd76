package project

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rbxls/rbxls/internal/diag"
)

// Decode returns a file's text as the tree holds it: UTF-8, with no byte order
// mark and with LF for CRLF. Bytes that are not UTF-8 pass through.
func Decode(data []byte) string {
	room := scratch.Get().(*bytes.Buffer)
	defer scratch.Put(room)
	room.Reset()
	room.Grow(len(data))
	// Neither decoder can fail: the one for UTF-16 replaces what it cannot read.
	text, _, _ := transform.Append(unicode.BOMOverride(transform.Nop), room.AvailableBuffer(), data)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func checkUTF8(file, text string) error {
	if utf8.ValidString(text) {
		return nil
	}
	line := 1
	for content := range strings.Lines(text) {
		if !utf8.ValidString(content) {
			break
		}
		line++
	}
	return &diag.Diagnostic{File: file, Line: line, Message: "this line is not valid UTF-8", Fix: "Save the file as UTF-8."}
}
