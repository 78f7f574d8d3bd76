package project

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/luau/syntax"
	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// A luauWriter writes data as the source of a module, in Rojo's layout, so that
// a place synced by either tool holds the same text.
type luauWriter struct {
	strings.Builder
	file   string
	indent int
	depth  int
	err    error // the first error; once it is set, tables are left empty
}

// dataModule makes an instance a ModuleScript that returns what write writes.
func dataModule(instance *tree.Instance, write func(*luauWriter)) error {
	w := &luauWriter{file: instance.Origin.File}
	w.WriteString("return ")
	write(w)
	instance.Class = "ModuleScript"
	instance.Properties = map[string]any{"Source": w.String()}
	return w.err
}

func (w *luauWriter) fail(line int, message, fix string) {
	if w.err == nil {
		w.err = &diag.Diagnostic{File: w.file, Line: line, Message: message, Fix: fix}
	}
}

// withinLimits is asked before each item of a table. YAML's aliases can make a
// small file endless or enormous.
func (w *luauWriter) withinLimits() bool {
	if w.err == nil && w.depth > maxDepth {
		w.err = tooDeep(w.file, 0)
	} else if w.err == nil && w.Len() > maxFileSize {
		w.fail(0, fmt.Sprintf("the data makes more than %d MiB of Luau", maxFileSize>>20), "Split the file.")
	}
	return w.err == nil
}

func (w *luauWriter) bool(b bool) { w.WriteString(strconv.FormatBool(b)) }

func (w *luauWriter) number(n float64) {
	switch {
	case math.IsNaN(n):
		w.WriteString("0/0")
	case math.IsInf(n, 1):
		w.WriteString("math.huge")
	case math.IsInf(n, -1):
		w.WriteString("-math.huge")
	default:
		w.WriteString(strconv.FormatFloat(n, 'f', -1, 64))
	}
}

// Rojo leaves a NUL as it is, which ends the script for Luau's lexer.
var luauEscapes = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\r", `\r`, "\n", `\n`, "\t", `\t`, "\x00", `\000`)

func (w *luauWriter) string(text string) {
	w.WriteString(`"` + luauEscapes.Replace(text) + `"`)
}

func (w *luauWriter) array(length int, item func(i int)) {
	w.WriteByte('{')
	w.depth++
	for i := 0; i < length && w.withinLimits(); i++ {
		if i > 0 {
			w.WriteString(", ")
		}
		item(i)
	}
	w.depth--
	w.WriteByte('}')
}

// dictionary writes an entry a line. Each call of entry writes a key and then a value.
func (w *luauWriter) dictionary(length int, entry func(i int)) {
	w.WriteString("{\n")
	w.depth++
	w.indent++
	for i := 0; i < length && w.withinLimits(); i++ {
		w.WriteString(strings.Repeat("\t", w.indent))
		entry(i)
		w.WriteString(",\n")
	}
	w.depth--
	w.indent--
	w.WriteString(strings.Repeat("\t", w.indent) + "}")
}

func (w *luauWriter) key(name string) {
	if syntax.IsName(name) {
		w.WriteString(name + " = ")
		return
	}
	w.computedKey(func() { w.string(name) })
}

func (w *luauWriter) computedKey(write func()) {
	w.WriteByte('[')
	write()
	w.WriteString("] = ")
}
