package lib

import (
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

func openString(v *vm.VM) *vm.Table {
	search := &searcher{}
	library := newLibrary(v, Functions{
		{"byte", stringByte},
		{"char", stringChar},
		{"find", search.find},
		{"format", stringFormat},
		{"gmatch", search.gmatch},
		{"gsub", search.gsub},
		{"len", func(t *vm.Thread) vm.Result { return t.Give(vm.Int(len(t.CheckString(1)))) }},
		{"lower", func(t *vm.Thread) vm.Result { return swapCase(t, 'A') }},
		{"match", search.match},
		{"pack", stringPack},
		{"packsize", stringPackSize},
		{"rep", stringRep},
		{"reverse", stringReverse},
		{"split", stringSplit},
		{"sub", stringSub},
		{"unpack", stringUnpack},
		{"upper", func(t *vm.Thread) vm.Result { return swapCase(t, 'a') }},
	})
	meta := v.NewTable(0, 1)
	meta.SetField("__index", library.Value())
	v.SetKindMetatable(vm.KindString, meta)
	return library
}

// fromStart turns a position that may count from the end into one that counts
// from the start. It is 0 when it lies before the text.
func fromStart(position, length int) int {
	if position < 0 {
		return max(position+length+1, 0)
	}
	return position
}

// span returns the part of a text between two positions, as offsets.
func span(first, last, length int) (start, end int) {
	start, end = max(fromStart(first, length), 1)-1, min(fromStart(last, length), length)
	return min(start, end), end
}

func stringSub(t *vm.Thread) vm.Result {
	text := t.CheckString(1)
	start, end := span(t.CheckInt(2), t.OptInt(3, -1), len(text))
	return t.Give(t.VM().Substring(text, start, end))
}

func stringByte(t *vm.Thread) vm.Result {
	text := t.CheckString(1)
	first := fromStart(t.OptInt(2, 1), len(text))
	start, end := span(first, t.OptInt(3, first), len(text))
	checkSliceFits(t, end-start)
	for i := start; i < end; i++ {
		t.Push(vm.Int(int(text[i])))
	}
	return t.ReturnPushed(end - start)
}

func checkSliceFits(t *vm.Thread, count int) {
	if !t.HasRoom(count) {
		t.Raisef("stack overflow (string slice too long)")
	}
}

func stringChar(t *vm.Thread) vm.Result {
	bytes := make([]byte, t.ArgCount())
	for i := range bytes {
		code := t.CheckInt(i + 1)
		checkArg(t, code >= 0 && code <= 0xFF, i+1, "invalid value")
		bytes[i] = byte(code)
	}
	return t.Give(adopt(t, bytes))
}

// checkBytes returns a copy of a string argument.
func checkBytes(t *vm.Thread, n int) []byte {
	text := t.CheckString(n)
	t.VM().Reserve(len(text))
	return []byte(text)
}

// swapCase changes the 26 letters from this one on to the other case.
func swapCase(t *vm.Thread, firstLetter byte) vm.Result {
	bytes := checkBytes(t, 1)
	for i, c := range bytes {
		if c-firstLetter < 26 {
			bytes[i] = c ^ ('a' - 'A')
		}
	}
	return t.Give(adopt(t, bytes))
}

func stringReverse(t *vm.Thread) vm.Result {
	bytes := checkBytes(t, 1)
	slices.Reverse(bytes)
	return t.Give(adopt(t, bytes))
}

func stringRep(t *vm.Thread) vm.Result {
	text := t.CheckString(1)
	count := max(t.CheckInt(2), 0)
	if len(text)*count > vm.MaxStringSize {
		t.Raisef("resulting string too large")
	}
	t.VM().Reserve(len(text) * count)
	return t.Give(t.VM().NewString(strings.Repeat(text, count)))
}

func stringSplit(t *vm.Thread) vm.Result {
	text := t.CheckString(1)
	separator := t.OptString(2, ",")
	parts := t.VM().NewTable(0, 0)
	start := 0
	for start < len(text) {
		t.Poll()
		length := 1
		if separator != "" {
			length = strings.Index(text[start:], separator)
		}
		if length < 0 {
			break
		}
		parts.Append(t.VM().Substring(text, start, start+length))
		start += length + len(separator)
	}
	if separator != "" {
		parts.Append(t.VM().Substring(text, start, len(text)))
	}
	return t.Give(parts.Value())
}
