package project

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/rbxls/rbxls/internal/diag"
)

// A document is a JSON file, with comments and trailing commas, whose values
// know their lines. Reading a value as the wrong type gives a zero and keeps
// the first such error in err, so that a format's code can read straight through.
type document struct {
	file string
	text string
	err  error
	warn func(*diag.Diagnostic)

	lineEnds []int // made for the first diagnostic
	// globBytes counts towards maxGlobBytes.
	globBytes int
}

type jsonValue struct {
	doc  *document
	node *hujson.Value
	key  string // of the nearest enclosing field, for messages
}

func (l *loader) parseJSON(file, text string) (jsonValue, error) {
	doc := &document{file: file, text: text, warn: l.warn}
	if err := doc.checkLimits(); err != nil {
		return jsonValue{}, err
	}
	// The parser wants a newline after a last line comment.
	root, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		var line int
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d", &line)
		cause := cmp.Or(errors.Unwrap(err), err).Error()
		return jsonValue{}, &diag.Diagnostic{
			File: file, Line: min(line, doc.line(len(strings.TrimRight(text, "\n")))),
			Message: "invalid JSON: " + shorten(cause),
			Fix:     "Look for a missing comma, double quote or bracket here or just before.",
		}
	}
	return jsonValue{doc: doc, node: &root}, nil
}

func (l *loader) readJSON(file string) (jsonValue, error) {
	text, err := l.text(file)
	if err != nil {
		return jsonValue{}, err
	}
	return l.parseJSON(file, text)
}

// checkLimits comes before the parser, which recurses with no limit and keeps much for each value.
func (d *document) checkLimits() error {
	text, depth, commas := d.text, 0, 0
	for i := 0; i < len(text); i++ {
		switch rest := text[i:]; {
		case rest[0] == '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case strings.HasPrefix(rest, "//"):
			comment, _, _ := strings.Cut(rest, "\n")
			i += len(comment)
		case strings.HasPrefix(rest, "/*"):
			comment, _, _ := strings.Cut(rest[2:], "*/")
			i += len(comment) + len("**/")
		case rest[0] == '[' || rest[0] == '{':
			depth++
			if depth > maxDepth {
				return tooDeep(d.file, 1+strings.Count(text[:i], "\n"))
			}
		case rest[0] == ',':
			commas++
			if commas >= maxValues {
				return tooMany(d.file, "values")
			}
		case rest[0] == ']' || rest[0] == '}':
			depth--
		}
	}
	return nil
}

// shorten keeps a message that quotes the user's text to about a line.
func shorten(text string) string {
	if len(text) <= 100 {
		return text
	}
	return strings.ToValidUTF8(text[:100], "") + "…"
}

func (d *document) line(offset int) int {
	if d.lineEnds == nil {
		end := 0
		for line := range strings.SplitSeq(d.text, "\n") {
			d.lineEnds = append(d.lineEnds, end+len(line))
			end += len(line) + 1
		}
	}
	index, _ := slices.BinarySearch(d.lineEnds, offset)
	return index + 1
}

func (v jsonValue) diagnostic(fix, format string, args ...any) *diag.Diagnostic {
	return &diag.Diagnostic{File: v.doc.file, Line: v.doc.line(v.node.StartOffset), Message: fmt.Sprintf(format, args...), Fix: fix}
}

func (v jsonValue) fail(fix, format string, args ...any) {
	if v.doc.err == nil {
		v.doc.err = v.diagnostic(fix, format, args...)
	}
}

func (v jsonValue) warn(fix, format string, args ...any) {
	v.doc.warn(v.diagnostic(fix, format, args...))
}

// mismatch records that the value is not what was wanted.
func (v jsonValue) mismatch(wanted string) {
	if v.doc.err != nil {
		return
	}
	readKind := "the file"
	if v.key != "" {
		readKind = strconv.Quote(v.key)
	}
	found := strings.Join(strings.Fields(shorten(v.doc.text[v.node.StartOffset:v.node.EndOffset])), " ")
	v.fail("Write "+wanted+" here.", "%s cannot hold %s", readKind, found)
}

// kind is the value's first character: n, t, f, ", { or [; for a number, 0.
func (v jsonValue) kind() hujson.Kind { return v.node.Value.Kind() }

func (v jsonValue) literal(wanted string, kinds ...hujson.Kind) hujson.Literal {
	if !slices.Contains(kinds, v.kind()) {
		v.mismatch(wanted)
		return nil
	}
	return v.node.Value.(hujson.Literal)
}

func (v jsonValue) bool() bool { return v.literal("true or false", 't', 'f').Bool() }

func (v jsonValue) string() string { return v.literal("a string", '"').String() }

func (v jsonValue) number() float64 {
	// A number out of range is an infinity, as in Luau.
	number, _ := strconv.ParseFloat(string(v.literal("a number", '0')), 64)
	return number
}

func (v jsonValue) float32() float32 { return float32(v.number()) }

func (v jsonValue) integer(low, high int64) int64 {
	integer, err := strconv.ParseInt(string(v.literal("a whole number", '0')), 10, 64)
	if number := v.number(); err != nil && number == math.Trunc(number) && math.Abs(number) < 1<<63 {
		integer, err = int64(number), nil
	}
	if err != nil || integer < low || integer > high {
		v.mismatch(fmt.Sprintf("a whole number from %d to %d", low, high))
	}
	return integer
}

func (v jsonValue) oneOf(choices []string) string {
	text := v.string()
	if !slices.Contains(choices, text) {
		v.fail(fixByChoosing(text, choices), "%q cannot be %q", v.key, shorten(text))
	}
	return text
}

func fixByChoosing(word string, choices []string) string {
	const shown = 20
	list := strings.Join(choices[:min(shown, len(choices))], ", ")
	if len(choices) > shown {
		list += fmt.Sprintf(" or %d more", len(choices)-shown)
	}
	return cmp.Or(diag.DidYouMean(word, choices), "Use one of: "+list+".")
}

func (v jsonValue) array() []jsonValue {
	array, ok := v.node.Value.(*hujson.Array)
	if !ok {
		v.mismatch("an array")
		return nil
	}
	items := make([]jsonValue, len(array.Elements))
	for i := range items {
		items[i] = jsonValue{v.doc, &array.Elements[i], v.key}
	}
	return items
}

// tuple always returns n items, so that callers may index them.
func (v jsonValue) tuple(n int) []jsonValue {
	if array, ok := v.node.Value.(*hujson.Array); !ok || len(array.Elements) != n {
		v.mismatch(fmt.Sprintf("an array of %d items", n))
		return slices.Repeat([]jsonValue{v}, n)
	}
	return v.array()
}

// each converts every item of an array.
func each[T any](v jsonValue, convert func(jsonValue) T) []T {
	var converted []T
	for _, item := range v.array() {
		converted = append(converted, convert(item))
	}
	return converted
}
