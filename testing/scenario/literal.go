package scenario

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/syntax"
)

// literal returns Luau for a value as encoding/json decodes one.
func literal(v any) string {
	var items []string
	switch v := v.(type) {
	case string:
		return syntax.Quote(v)
	case float64:
		return strconv.FormatFloat(v, 'g', -1, 64)
	case bool:
		return strconv.FormatBool(v)
	case []any:
		for _, item := range v {
			items = append(items, literal(item))
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			name := key
			if !syntax.IsName(key) {
				name = "[" + syntax.Quote(key) + "]"
			}
			items = append(items, name+" = "+literal(v[key]))
		}
	default:
		return "nil"
	}
	if items == nil {
		return "{}"
	}
	return "{ " + strings.Join(items, ", ") + " }"
}

// longString returns code as a string that reads as code does.
func longString(code string) string {
	level := ""
	for strings.Contains(code+"]", "]"+level+"]") {
		level += "="
	}
	return "[" + level + "[" + code + "]" + level + "]"
}

// indent leaves alone code in which a string may run over several lines.
func indent(code, by string) string {
	code = strings.TrimSpace(code)
	if !strings.Contains(code, "[[") && !strings.Contains(code, "[=") && !strings.Contains(code, `\`) {
		code = strings.ReplaceAll(code, "\n", "\n"+by)
	}
	return by + code
}
