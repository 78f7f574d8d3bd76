package lib

import (
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/norm"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

func openUTF8(v *vm.VM) *vm.Table {
	step := v.NewFunction("", nextCodePoint)
	library := newLibrary(v, Functions{
		{"char", utf8Char},
		{"codepoint", utf8CodePoint},
		{"codes", func(t *vm.Thread) vm.Result { return t.Return(step, vm.String(t.CheckString(1)), vm.Int(0)) }},
		{"graphemes", utf8Graphemes},
		{"len", utf8Len},
		{"nfcnormalize", normalizing(norm.NFC)},
		{"nfdnormalize", normalizing(norm.NFD)},
		{"offset", utf8Offset},
	})
	library.SetField("charpattern", vm.String("[\x00-\x7F\xC2-\xF4][\x80-\xBF]*"))
	return library
}

// decode returns a size of 0 for bytes that are no character.
func decode(text string) (code rune, size int) {
	code, size = utf8.DecodeRuneInString(text)
	if code == utf8.RuneError && size == 1 {
		return 0, 0
	}
	return code, size
}

func continuesAt(text string, offset int) bool {
	return offset < len(text) && !utf8.RuneStart(text[offset])
}

func utf8Char(t *vm.Thread) vm.Result {
	var bytes []byte
	for n := 1; n <= t.ArgCount(); n++ {
		code := rune(t.CheckInt(n))
		checkArg(t, code >= 0 && code <= unicode.MaxRune, n, "value out of range")
		if utf8.ValidRune(code) {
			bytes = utf8.AppendRune(bytes, code)
		} else { // Luau writes a surrogate, though it will not read one
			bytes = append(bytes, 0xED, 0x80|byte(code>>6&0x3F), 0x80|byte(code&0x3F))
		}
	}
	return t.Give(adopt(t, bytes))
}

func utf8CodePoint(t *vm.Thread) vm.Result {
	text := t.CheckString(1)
	first := fromStart(t.OptInt(2, 1), len(text))
	last := fromStart(t.OptInt(3, first), len(text))
	checkArg(t, first >= 1, 2, "out of range")
	checkArg(t, last <= len(text), 3, "out of range")
	checkSliceFits(t, last-first+1)
	var results vm.Result
	for offset := first - 1; offset < last; {
		code, size := decode(text[offset:])
		if size == 0 {
			t.Raisef("invalid UTF-8 code")
		}
		results += t.Give(vm.Int(int(code)))
		offset += size
	}
	return results
}

func utf8Len(t *vm.Thread) vm.Result {
	text := t.CheckString(1)
	offset := fromStart(t.OptInt(2, 1), len(text)) - 1
	last := fromStart(t.OptInt(3, -1), len(text))
	checkArg(t, offset >= 0 && offset <= len(text), 2, "initial position out of string")
	checkArg(t, last <= len(text), 3, "final position out of string")
	count := 0
	for ; offset < last; count++ {
		_, size := decode(text[offset:])
		if size == 0 {
			return t.Return(vm.Nil, vm.Int(offset+1))
		}
		offset += size
	}
	return t.Give(vm.Int(count))
}

// nextCodePoint is the iterator of utf8.codes.
func nextCodePoint(t *vm.Thread) vm.Result {
	text := t.CheckString(1)
	offset := max(t.OptInt(2, 0), 0)
	for offset > 0 && continuesAt(text, offset) {
		offset++
	}
	if offset >= len(text) {
		return t.Return()
	}
	code, size := decode(text[offset:])
	if size == 0 || continuesAt(text, offset+size) {
		t.Raisef("invalid UTF-8 code")
	}
	return t.Return(vm.Int(offset+1), vm.Int(int(code)))
}

func utf8Offset(t *vm.Thread) vm.Result {
	text := t.CheckString(1)
	count := t.CheckInt(2)
	position := 1
	if count < 0 {
		position = len(text) + 1
	}
	offset := fromStart(t.OptInt(3, position), len(text)) - 1
	checkArg(t, offset >= 0 && offset <= len(text), 3, "position out of range")
	if count != 0 && continuesAt(text, offset) {
		t.Raisef("initial position is a continuation byte")
	}
	direction := -1
	if count > 0 {
		direction, count = 1, count-1 // the first character is the one at the position
	}
	for {
		for offset > 0 && continuesAt(text, offset) {
			offset += direction
		}
		if count == 0 {
			return t.Give(vm.Int(offset + 1))
		}
		offset += direction
		count -= direction
		if offset < 0 || offset > len(text) {
			return t.Give(vm.Nil)
		}
	}
}

func utf8Graphemes(t *vm.Thread) vm.Result {
	text := t.CheckString(1)
	offset, end := span(t.OptInt(2, 1), t.OptInt(3, -1), len(text))
	return t.Give(t.VM().NewFunction("", func(t *vm.Thread) vm.Result {
		if offset >= end {
			return t.Return()
		}
		cluster, _, _, _ := uniseg.FirstGraphemeClusterInString(text[offset:end], -1)
		offset += len(cluster)
		return t.Return(vm.Int(offset-len(cluster)+1), vm.Int(offset))
	}, t.Arg(1)))
}

func normalizing(form norm.Form) vm.NativeFunc {
	return func(t *vm.Thread) vm.Result {
		var segments norm.Iter
		out := newBuilder(t)
		segments.InitString(form, t.CheckString(1))
		for !segments.Done() {
			out.add(string(segments.Next()))
		}
		return t.Give(out.value())
	}
}
