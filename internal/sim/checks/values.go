package checks

import (
	"fmt"
	"iter"
	"math"
	"strconv"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

// These functions take values as a data store keeps them: trees whose keys are text or positions.

// leaf is a value that is not a table, with what another tree has in the same place.
type leaf struct {
	keys         []vm.Value
	value, other vm.Value
}

// leaves yields those of a tree. A leaf's keys are valid only until the next.
func leaves(tree, other vm.Value) iter.Seq[leaf] {
	return func(yield func(leaf) bool) { leaf{nil, tree, other}.walk(yield) }
}

func (l leaf) walk(yield func(leaf) bool) bool {
	table := l.value.AsTable()
	if table == nil {
		return yield(l)
	}
	for key, value := range table.All {
		child := leaf{keys: append(l.keys, key), value: value}
		if other := l.other.AsTable(); other != nil {
			child.other = other.Get(key)
		}
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

// path names the leaf, such as "Pets[2].Level".
func (l leaf) path() string {
	path := ""
	for _, key := range l.keys {
		if name, isText := key.AsString(); !isText {
			path += "[" + show(key) + "]"
		} else if path == "" {
			path = name
		} else {
			path += "." + name
		}
	}
	if path == "" {
		return "the value"
	}
	return path
}

func (l leaf) differs() bool {
	if buffer, other := l.value.AsBuffer(), l.other.AsBuffer(); buffer != nil && other != nil {
		return string(buffer.Bytes) != string(other.Bytes)
	}
	return !vm.RawEqual(l.value, l.other)
}

// isLost reports whether the other tree has less here: nothing, something else, or a smaller number.
func (l leaf) isLost() bool {
	before, wasNumber := l.value.AsNumber()
	after, isNumber := l.other.AsNumber()
	if wasNumber && isNumber {
		return after < before
	}
	return l.value.Truthy() && l.differs()
}

// isEmptied reports whether it is lost, and the other tree has what a new player would: nothing, false, zero or no text.
func (l leaf) isEmptied() bool {
	return l.isLost() && (!l.other.Truthy() || vm.RawEqual(l.other, vm.Int(0)) || vm.RawEqual(l.other, vm.String("")))
}

func (l leaf) isNotFinite() bool {
	number, ok := l.value.AsNumber()
	return ok && (math.IsNaN(number) || math.IsInf(number, 0))
}

// change says how the other tree differs here.
// isLaterTime reports whether the leaf looks like os.time(), and the other like a later one.
func (l leaf) isLaterTime() bool {
	before, _ := l.value.AsNumber()
	after, _ := l.other.AsNumber()
	return before > 1e9 && after > before
}

func (l leaf) change() string {
	return fmt.Sprintf("%s went from %s to %s", l.path(), show(l.value), show(l.other))
}

// findLeaf returns the first that matches.
func findLeaf(tree, other vm.Value, matches func(leaf) bool) (leaf, bool) {
	for l := range leaves(tree, other) {
		if matches(l) {
			return l, true
		}
	}
	return leaf{}, false
}

const maxShownText = 40

func show(v vm.Value) string {
	if text, ok := v.AsString(); ok {
		return fmt.Sprintf("%.*q", maxShownText, text)
	}
	if text, ok := v.ToText(); ok {
		return text
	}
	if v.Kind() == vm.KindBoolean {
		return strconv.FormatBool(v.Truthy())
	}
	return v.Kind().String()
}
