package explore

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/syntax"
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// An argument of a step is nil, a bool, a float64, a string, a value.Vector3, or one of these types.
// It holds nothing of a world, so it can be played in another.
type (
	// Table is a list if its keys are nil.
	Table []Entry
	// Code is a Luau expression.
	Code string
	// Path is the instance with that full name, as the step's player sees it.
	Path string
	// Buffer is the bytes of a buffer.
	Buffer string
	// Someone is a field of a tester: "Player", "Character" or "UserId".
	Someone struct{ Name, Field string }
)

// Entry is one of a Table.
type Entry struct{ Key, Value any }

// options returns a Table of names and values.
func options(pairs ...any) (table Table) {
	for pair := range slices.Chunk(pairs, 2) {
		table = append(table, Entry{pair[0], pair[1]})
	}
	return table
}

// Get returns the value of a key, or nil.
func (t Table) Get(key string) any {
	for _, entry := range t {
		if entry.Key == key {
			return entry.Value
		}
	}
	return nil
}

// writer writes values as Luau, or for a person to read.
type writer struct {
	player  string
	inWords bool
}

func (w writer) list(values []any) string {
	var texts []string
	for _, v := range values {
		texts = append(texts, w.text(v))
	}
	return strings.Join(texts, ", ")
}

func (w writer) text(v any) string {
	switch v := v.(type) {
	case bool:
		return strconv.FormatBool(v)
	case float64:
		return w.number(v, 64)
	case string:
		return syntax.Quote(v)
	case value.Vector3:
		return fmt.Sprintf("Vector3.new(%s, %s, %s)", w.number(float64(v.X), 32), w.number(float64(v.Y), 32), w.number(float64(v.Z), 32))
	case Code:
		return string(v)
	case Buffer:
		return "buffer.fromstring(" + syntax.Quote(string(v)) + ")"
	case Path:
		if w.inWords {
			return string(v)
		}
		return Variable(w.player) + ":Find(" + syntax.Quote(string(v)) + ")"
	case Someone:
		if w.inWords {
			return v.Name + "'s " + v.Field
		}
		return Variable(v.Name) + "." + v.Field
	case Table:
		return w.table(v)
	}
	return "nil"
}

func (w writer) number(n float64, bits int) string {
	switch {
	case math.IsNaN(n) && w.inWords:
		return "NaN"
	case math.IsNaN(n):
		return "0 / 0"
	case math.IsInf(n, 1):
		return "math.huge"
	case math.IsInf(n, -1):
		return "-math.huge"
	case math.Abs(n) < 1e15:
		return strconv.FormatFloat(n, 'f', -1, bits)
	}
	return strconv.FormatFloat(n, 'g', -1, bits)
}

func (w writer) table(table Table) string {
	if len(table) == 0 {
		return "{}"
	}
	var items []string
	for _, entry := range table {
		item := w.text(entry.Value)
		if name, _ := entry.Key.(string); syntax.IsName(name) {
			item = name + " = " + item
		} else if entry.Key != nil {
			item = "[" + w.text(entry.Key) + "] = " + item
		}
		items = append(items, item)
	}
	return "{ " + strings.Join(items, ", ") + " }"
}

const (
	// maxCopied is how many values of one message are copied, and longestCopied how long a string may be.
	maxCopied     = 60
	longestCopied = 1000
)

// copier turns what a client has sent into arguments.
type copier struct{ left int }

func (c *copier) copy(w *engine.World, v vm.Value) any {
	c.left--
	if instance := engine.InstanceOf(v); instance != nil {
		return referTo(instance)
	}
	switch v.Kind() {
	case vm.KindBuffer:
		return Buffer(v.AsBuffer().Bytes[:min(len(v.AsBuffer().Bytes), longestCopied)])
	case vm.KindTable:
		table := Table{}
		for key, item := range v.AsTable().All {
			if c.left <= 0 {
				break
			}
			entry := Entry{Value: c.copy(w, item)}
			if name, isText := key.AsString(); isText {
				entry.Key = name
			}
			table = append(table, entry)
		}
		return table
	}
	converted, _ := w.Types.FromLuau(v)
	switch v := converted.(type) {
	case bool, float64, value.Vector3:
		return v
	case string:
		return v[:min(len(v), longestCopied)]
	case value.CFrame:
		return cframeAt(v.Position)
	case value.Vector2:
		return Code("Vector2.new(" + writer{}.list([]any{float64(v.X), float64(v.Y)}) + ")")
	case value.Color3:
		return Code("Color3.new(" + writer{}.list([]any{float64(v.R), float64(v.G), float64(v.B)}) + ")")
	case value.EnumItem:
		return Code("Enum." + v.Enum + "." + v.Name)
	}
	return nil
}

func cframeAt(position value.Vector3) Code {
	return Code("CFrame.new(" + writer{}.text(position) + ")")
}

func referTo(instance *engine.Instance) any {
	if instance.IsA("Player") {
		return Someone{instance.Name(), "Player"}
	} else if !instance.InGame() {
		return nil
	}
	return Path(PathOf(instance, instance.Side().Game))
}

// mapValues returns a value with change applied to all that is not a table.
func mapValues(v any, change func(any) any) any {
	table, isTable := v.(Table)
	if !isTable {
		return change(v)
	}
	changed := Table{}
	for _, entry := range table {
		changed = append(changed, Entry{entry.Key, mapValues(entry.Value, change)})
	}
	return changed
}
