package lib

import (
	"strings"

	"github.com/rbxls/rbxls/internal/luau/pattern"
	"github.com/rbxls/rbxls/internal/luau/vm"
)

// searcher has the string functions that take a pattern, and remembers the patterns.
type searcher struct {
	compiled map[string]*pattern.Pattern
	bytes    int // of the sources in compiled
}

const (
	// maxRememberedPatterns is in bytes of source. Past it, they are all forgotten.
	maxRememberedPatterns = 1 << 15
	// compiledBytesPerByte is the most that a pattern grows by when compiled.
	compiledBytesPerByte = 128
)

func (s *searcher) compile(t *vm.Thread, source string) *pattern.Pattern {
	compiled := s.compiled[source]
	if compiled == nil {
		if s.compiled == nil || s.bytes > maxRememberedPatterns {
			s.compiled = map[string]*pattern.Pattern{}
			s.bytes = 0
		}
		t.VM().Reserve(len(source) * compiledBytesPerByte)
		compiled = pattern.Compile(source)
		s.compiled[source] = compiled
		s.bytes += len(source)
	}
	return compiled
}

// search is a pattern and the text in which it is sought.
type search struct {
	pattern.Matcher
	thread   *vm.Thread
	anchored bool
}

func (s *searcher) begin(into *search, t *vm.Thread, text, source string) {
	source, into.anchored = strings.CutPrefix(source, "^")
	into.thread, into.Host, into.Text, into.Pattern = t, t, text, s.compile(t, source)
}

func (s *search) from(offset int) bool {
	if s.anchored {
		return s.MatchAt(offset)
	}
	return s.Find(offset)
}

func (s *search) capture(n int) vm.Value {
	start, end, isPosition := s.Capture(n)
	if isPosition {
		return vm.Int(start + 1)
	}
	return s.thread.VM().Substring(s.Text, start, end)
}

func (s *search) pushCaptures(atLeast int) vm.Result {
	count := max(s.Pattern.Captures, atLeast)
	for n := range count {
		s.thread.Push(s.capture(n))
	}
	return s.thread.ReturnPushed(count)
}

// searchArguments returns those of find and match. The offset may lie past the text.
func searchArguments(t *vm.Thread) (text, source string, offset int) {
	text, source = t.CheckString(1), t.CheckString(2)
	return text, source, max(fromStart(t.OptInt(3, 1), len(text)), 1) - 1
}

func (s *searcher) find(t *vm.Thread) vm.Result {
	text, source, offset := searchArguments(t)
	switch {
	case offset > len(text):
	case t.Arg(4).Truthy() || pattern.IsLiteral(source):
		if at := strings.Index(text[offset:], source); at >= 0 {
			return t.Return(vm.Int(offset+at+1), vm.Int(offset+at+len(source)))
		}
	default:
		var found search
		s.begin(&found, t, text, source)
		if found.from(offset) {
			return t.Return(vm.Int(found.Start+1), vm.Int(found.End)) + found.pushCaptures(0)
		}
	}
	return t.Give(vm.Nil)
}

func (s *searcher) match(t *vm.Thread) vm.Result {
	text, source, offset := searchArguments(t)
	var found search
	s.begin(&found, t, text, source)
	if offset <= len(text) && found.from(offset) {
		return found.pushCaptures(1)
	}
	return t.Give(vm.Nil)
}

func (s *searcher) gmatch(t *vm.Thread) vm.Result {
	var found search
	found.Text, found.Pattern = t.CheckString(1), s.compile(t, t.CheckString(2))
	offset := 0
	return t.Give(t.VM().NewFunction("", func(t *vm.Thread) vm.Result {
		found.thread = t
		found.Host = t
		if !found.Find(offset) {
			return t.Return()
		}
		offset = max(found.End, found.Start+1)
		return found.pushCaptures(1)
	}, t.Arg(1)))
}

func (s *searcher) gsub(t *vm.Thread) vm.Result {
	text := t.CheckString(1)
	source := t.CheckString(2)
	replacement := t.Arg(3)
	most := t.OptInt(4, len(text)+1)
	template, isText := replacement.ToText()
	if !isText && !replacement.IsFunction() && replacement.AsTable() == nil {
		t.RaiseArgType(3, "string/function/table")
	}
	var found search
	s.begin(&found, t, text, source)
	if found.anchored {
		most = min(most, 1)
	}
	result := newBuilder(t)
	count := 0
	copied := 0
	for offset := 0; count < most && found.from(offset); offset = max(found.End, found.Start+1) {
		count++
		if count == 1 {
			result.reserve(len(text))
		}
		result.add(text[copied:found.Start])
		copied = found.End
		if isText {
			found.expand(&result, template)
		} else {
			found.substitute(&result, replacement)
		}
	}
	if count == 0 {
		return t.Return(vm.String(text), vm.Int(0))
	}
	result.add(text[copied:])
	return t.Return(result.value(), vm.Int(count))
}

// expand adds a replacement text, in which %1 and the like mean captures.
func (s *search) expand(result *builder, template string) {
	for {
		plain, rest, hasEscape := strings.Cut(template, "%")
		result.add(plain)
		switch {
		case !hasEscape:
			return
		case strings.HasPrefix(rest, "%"):
			result.addByte('%')
		case rest == "" || rest[0] < '0' || rest[0] > '9':
			s.thread.Raisef("invalid use of '%%' in replacement string")
		case rest[0] == '0':
			result.add(s.Text[s.Start:s.End])
		default:
			result.addTextual(s.capture(int(rest[0] - '1')))
		}
		template = rest[1:]
	}
}

// substitute adds what a function or a table gives for the match.
func (s *search) substitute(result *builder, replacement vm.Value) {
	var given vm.Value
	if replacement.IsFunction() {
		captures := make([]vm.Value, 0, 4)
		for n := range max(s.Pattern.Captures, 1) {
			captures = append(captures, s.capture(n))
		}
		given = s.thread.Call(replacement, captures...)
	} else {
		given = s.thread.Index(replacement, s.capture(0))
	}
	if !given.Truthy() {
		result.add(s.Text[s.Start:s.End])
	} else if !result.addTextual(given) {
		s.thread.Raisef("invalid replacement value (a %s)", s.thread.VM().TypeName(given))
	}
}
