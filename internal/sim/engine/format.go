package engine

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

const (
	maxFormatDepth   = 32
	maxFormatEntries = 10_000

	maxShortText    = 120
	maxShortEntries = 16
	maxShortRead    = 200
)

var (
	identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	fraction   = regexp.MustCompile(`-?\d+(\.\d+(e[-+]\d+)?|e-\d+)|-0\b`)
)

// Format is world.Fmt. Its text depends on no address and no order of insertion. It runs none of the game's code.
func Format(t *vm.Thread, v vm.Value) string {
	return (&formatter{t: t, budget: maxFormatEntries, mostRead: math.MaxInt}).text(v)
}

// FormatShort is Format cut to one short line. It takes no longer for a large value.
func FormatShort(t *vm.Thread, v vm.Value) string {
	text := (&formatter{t: t, budget: maxShortEntries, mostRead: maxShortRead}).text(v)
	if len(text) > maxShortText {
		return strings.ToValidUTF8(text[:maxShortText], "") + "..."
	}
	return text
}

type formatter struct {
	t    *vm.Thread
	open []*vm.Table
	// budget is how many more entries may be written. mostRead bounds the entries of a table, and the bytes of a string.
	budget, mostRead int
}

func (f *formatter) text(v vm.Value) string {
	if instance := InstanceOf(v); instance != nil {
		return instance.FullName()
	}
	switch kind := f.t.VM().TypeName(v); v.Kind() {
	case vm.KindString:
		text, _ := v.AsString()
		return strconv.Quote(text[:min(len(text), f.mostRead)])
	case vm.KindNumber:
		number, _ := v.AsNumber()
		if math.Abs(number) < 1e15 {
			return rounded(number)
		}
	case vm.KindTable:
		return f.table(v.AsTable())
	case vm.KindFunction, vm.KindThread, vm.KindBuffer:
		return "<" + kind + ">"
	case vm.KindVector, vm.KindUserdata:
		if kind == "userdata" {
			return "<userdata>"
		} else if !strings.HasPrefix(kind, "Enum") {
			return kind + "(" + fraction.ReplaceAllStringFunc(f.t.ToString(v), roundedText) + ")"
		}
	}
	return f.t.ToString(v)
}

func roundedText(text string) string {
	number, _ := strconv.ParseFloat(text, 64) // the pattern matches only numbers
	return rounded(number)
}

func rounded(number float64) string {
	text := strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(number, 'f', 4, 64), "0"), ".")
	if text == "-0" {
		return "0"
	}
	return text
}

func (f *formatter) table(table *vm.Table) string {
	if slices.Contains(f.open, table) {
		return "<cycle>"
	} else if len(f.open) == maxFormatDepth {
		return "{...}"
	}
	f.open = append(f.open, table)
	defer func() { f.open = f.open[:len(f.open)-1] }()

	type entry struct {
		key, value vm.Value
		label      string
	}
	var entries []entry
	for key, value := range table.All {
		if len(entries) == f.mostRead {
			break
		}
		entries = append(entries, entry{key: key, value: value})
	}
	for i, e := range entries {
		if name, ok := e.key.AsString(); ok && identifier.MatchString(name) {
			entries[i].label = name
		} else if f.budget > 0 {
			entries[i].label = "[" + f.text(e.key) + "]"
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int {
		x, _ := a.key.AsNumber()
		y, _ := b.key.AsNumber()
		return cmp.Or(cmp.Compare(a.key.Kind(), b.key.Kind()), cmp.Compare(x, y), cmp.Compare(a.label, b.label))
	})

	var parts []string
	inList := true
	for i, e := range entries {
		f.budget--
		if f.budget < 0 {
			parts = append(parts, "...")
			break
		}
		inList = inList && vm.RawEqual(e.key, vm.Number(float64(i+1)))
		if inList {
			parts = append(parts, f.text(e.value))
		} else {
			parts = append(parts, e.label+" = "+f.text(e.value))
		}
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
