package web

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/core"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/network"
)

// stored is a value as it comes back from JSON, and that JSON's length. No
// script holds the value: each gets a copy.
type stored struct {
	value vm.Value
	size  int
}

var (
	errUnstorable = errors.New("JSON cannot hold the value")
	errTooLarge   = errors.New("the value is too large")
)

// serialize stops at the limit, since a small table can repeat a large part.
// Unless note is nil, it is given what will not be saved.
func serialize(w *engine.World, v vm.Value, limit int, note func(string)) (stored, error) {
	s := serializer{TableWalk: core.TableWalk{World: w}, limit: limit, takesNotes: note != nil}
	twin := s.value(v)
	if errors.Is(s.problem, errTooLarge) {
		s.notes = []string{fmt.Sprintf(unstorable+"it is over the limit of %d bytes, so nothing is saved", limit)}
	}
	if note != nil {
		for _, text := range s.notes {
			note(text)
		}
	}
	return stored{twin, s.size}, s.problem
}

// notesAt puts notes at a script's call. Games catch a store's errors and try again later, which cannot help with these.
func notesAt(c engine.Call) func(string) {
	return func(note string) {
		side, stack := c.Self.Side(), c.Thread.Stack()
		if reason, isRefusal := strings.CutPrefix(note, unstorable); isRefusal {
			engine.Emit(side, ValueRefused{reason, stack})
		}
		network.Note(side, note, stack)
	}
}

// unstorable starts the note for a value of which nothing is saved.
const unstorable = "unstorable value: "

// ValueRefused is the record of a write to a data store or a memory store that fails because of its value.
type ValueRefused struct {
	Reason string
	Stack  []vm.Frame
}

func (s stored) copy(w *engine.World) vm.Value {
	twin, _ := serialize(w, s.value, math.MaxInt, nil)
	return twin.value
}

type serializer struct {
	core.TableWalk
	size, limit int
	problem     error
	scratch     []byte

	takesNotes bool
	notes      []string
	// keys lead to the value that is being copied.
	keys []vm.Value
}

// keyPath names a value by its keys, such as "key Pets[2].Position".
func (s *serializer) keyPath(more ...vm.Value) string {
	var path strings.Builder
	for _, key := range append(s.keys, more...) {
		if name, isString := key.AsString(); isString {
			path.WriteString("." + name)
		} else {
			path.WriteString("[" + core.KeyText(s.World.VM.Running(), key) + "]")
		}
	}
	if path.Len() == 0 {
		return "the value"
	}
	return "key " + strings.TrimPrefix(path.String(), ".")
}

// refuse keeps the first problem, whose note replaces those of lesser losses.
func (s *serializer) refuse(what string) {
	if s.problem == nil {
		s.problem = errUnstorable
		s.notes = []string{fmt.Sprintf(unstorable+"%s %s, so nothing is saved", s.keyPath(), what)}
	}
}

func (s *serializer) valueAt(key, v vm.Value) vm.Value {
	s.keys = append(s.keys, key)
	twin := s.value(v)
	s.keys = s.keys[:len(s.keys)-1]
	return twin
}

// noteLostKeys reports what a table holds beside its array.
func (s *serializer) noteLostKeys(table *vm.Table, length int) {
	toldOfGap := false
	for key := range table.All {
		switch index, isNumber := key.AsNumber(); {
		case s.problem != nil || len(s.notes) == core.MaxNotesPerCall:
			return
		case !isNumber || index < 1 || index != math.Trunc(index):
			s.notes = append(s.notes, fmt.Sprintf("mixed table: %s is lost", s.keyPath(key)))
		case index > float64(length) && !toldOfGap:
			toldOfGap = true
			s.notes = append(s.notes, fmt.Sprintf("array with a gap: %s is nil, so the items after it are lost", s.keyPath(vm.Int(length+1))))
		}
	}
}

func (s *serializer) grow(bytes int) {
	s.size += bytes
	if s.size > s.limit && s.problem == nil {
		s.problem = errTooLarge
	}
}

// bufferEnvelope is the JSON around a buffer's base64.
const bufferEnvelope = len(`{"m":null,"t":"buffer","base64":""}`)

func (s *serializer) value(v vm.Value) vm.Value {
	if s.problem != nil {
		return vm.Nil
	}
	switch v.Kind() {
	case vm.KindNil:
		s.grow(len("null"))
	case vm.KindBoolean, vm.KindNumber:
		s.grow(len(s.World.VM.Running().ToString(v)))
	case vm.KindString:
		text, _ := v.AsString()
		s.text(text)
	case vm.KindBuffer:
		bytes := v.AsBuffer().Bytes
		s.grow(bufferEnvelope + base64.StdEncoding.EncodedLen(len(bytes)))
		return s.World.VM.NewBufferOf(bytes)
	case vm.KindTable:
		return s.table(v.AsTable())
	default:
		s.refuse("has the type " + s.World.VM.TypeName(v))
	}
	return v
}

func (s *serializer) text(text string) {
	var err error
	s.scratch, err = jsontext.AppendQuote(s.scratch[:0], text)
	if err != nil {
		s.refuse("has text that is not UTF-8")
	}
	s.grow(len(s.scratch))
}

func (s *serializer) table(table *vm.Table) vm.Value {
	s.Enter(table)
	defer s.Leave(table)
	twin, count := s.World.VM.NewTable(0, 0), 0
	if core.IsArray(table) {
		for item := range core.ArrayItems(table) {
			count++
			twin.SetInt(count, s.valueAt(vm.Int(count), item))
		}
		if s.takesNotes {
			s.noteLostKeys(table, count)
		}
	} else {
		for key, item := range table.All {
			name, ok := key.ToText()
			if !ok {
				s.refuse("has a key of the type " + s.World.VM.TypeName(key))
			}
			count++
			s.text(name)
			s.grow(len(":"))
			twin.SetField(name, s.valueAt(key, item))
		}
	}
	s.grow(len("{}") + max(count-1, 0))
	return twin.Value()
}
