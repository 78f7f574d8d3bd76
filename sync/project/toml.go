package project

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// TOML has limits of its own because the decoder recurses on each part of a
// dotted key, and its time grows with the square of a table's keys.
const (
	maxTOMLSize  = 1 << 20
	maxTOMLWidth = 10_000
)

func tomlModule(instance *tree.Instance, text string) error {
	if len(text) > maxTOMLSize {
		return tooLargeFor("TOML", instance.Origin.File, maxTOMLSize)
	}
	if tomlWidth(text) > maxTOMLWidth {
		return &diag.Diagnostic{
			File:    instance.Origin.File,
			Message: fmt.Sprintf("it holds more than the limit of %d tables, or keys in one table, for TOML", maxTOMLWidth),
			Fix:     "Split it, or write it as JSON.",
		}
	}
	var data map[string]any
	if err := toml.Unmarshal([]byte(text), &data); err != nil {
		problem := &diag.Diagnostic{
			File:    instance.Origin.File,
			Message: "invalid TOML: " + shorten(strings.TrimPrefix(err.Error(), "toml: ")),
			Fix:     "Look for a missing quote or bracket, or a key that is given twice.",
		}
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			problem.Line, _ = located.Position()
		}
		return problem
	}
	return dataModule(instance, func(w *luauWriter) { w.toml(data) })
}

// tomlWidth returns the number of distinct headers, or of keys in the widest table if that is more.
func tomlWidth(text string) (width int) {
	var visit func(node *unstable.Node)
	visit = func(node *unstable.Node) {
		count := 0
		for children := node.Children(); children.Next(); count++ {
			visit(children.Node())
		}
		if node.Kind == unstable.InlineTable {
			width = max(width, count)
		}
	}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	headers := map[string]bool{}
	for keys := 0; parser.NextExpression(); width = max(width, keys, len(headers)) {
		node := parser.Expression()
		keys++
		if node.Kind == unstable.KeyValue {
			visit(node.Value())
			continue
		}
		var name []byte
		for parts := node.Key(); parts.Next(); {
			name = append(append(name, parts.Node().Data...), '.')
		}
		headers[string(name)], keys = true, 0
	}
	return width
}

func (w *luauWriter) toml(data any) {
	switch data := data.(type) {
	case map[string]any:
		keys := slices.Sorted(maps.Keys(data))
		w.dictionary(len(keys), func(i int) {
			w.key(keys[i])
			w.toml(data[keys[i]])
		})
	case []any:
		w.array(len(data), func(i int) { w.toml(data[i]) })
	case bool:
		w.bool(data)
	case int64:
		w.number(float64(data))
	case float64:
		w.number(data)
	case time.Time:
		w.string(data.Format(time.RFC3339Nano))
	default: // a string, or a local date or time
		w.string(fmt.Sprint(data))
	}
}
