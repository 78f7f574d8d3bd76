package project

import (
	"strings"
	"unicode/utf8"

	"github.com/rbxls/rbxls/internal/diag"
)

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
