package locate

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rbxls/rbxls/internal/roblox/callstack"
	"github.com/rbxls/rbxls/testing/event"
)

// Rewrite returns the message with `file:line` for each script and line that it mentions.
func (l *Locator) Rewrite(e callstack.Error) string {
	if !lineMark().MatchString(e.Message) {
		return e.Message
	}
	return l.forError(e).rewrite(e.Message)
}

func (l *Locator) rewrite(text string) string {
	var rewritten strings.Builder
	mentions := l.newSearch()
	for at := 0; at < len(text); {
		found, ok := mentions.mentionAt(text, at)
		if !ok {
			rewritten.WriteByte(text[at])
			at++
			continue
		}
		fmt.Fprintf(&rewritten, "%s:%d", cmp.Or(found.frame.File, found.frame.Script), found.frame.Line)
		for _, file := range found.frame.Alternatives {
			fmt.Fprintf(&rewritten, " or %s:%d", file, found.frame.Line)
		}
		at = found.end
	}
	return rewritten.String()
}

// mention is a chunk name and line number inside other text.
type mention struct {
	frame event.Frame
	end   int // the offset after the line number
}

// pattern compiles on first use, so that start-up does not pay for it.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// lineMark is what follows a chunk name in each form of frame.
var lineMark = pattern(`(?::|', Line |, line )(\d{1,9})`)

const (
	// mentionWindow is the most that one mention can span, even with a name left whole.
	mentionWindow = 1024
	// maxMisses bounds the work on a text that is full of what only looks like a mention.
	maxMisses = 10_000
)

// search looks for mentions in one text.
type search struct {
	*Locator
	heads  []string // every text with which a chunk name can begin
	misses int
}

func (l *Locator) newSearch() *search {
	heads := slices.Clone(l.index().heads)
	for chunk := range l.known {
		heads = append(heads, chunk)
	}
	return &search{Locator: l, heads: heads}
}

// mentionAt reads a mention of a script that has a file or another name in the project, if one begins at this offset.
func (s *search) mentionAt(text string, at int) (mention, bool) {
	if at > 0 && isNameByte(text[at-1]) || s.misses >= maxMisses {
		return mention{}, false
	}
	start := at
	if strings.HasPrefix(text[at:], "Script '") {
		start += len("Script '")
	}
	if !slices.ContainsFunc(s.heads, func(head string) bool { return strings.HasPrefix(text[start:], head) }) {
		return mention{}, false
	}
	window, _, _ := strings.Cut(text[start:min(start+mentionWindow, len(text))], "\n")
	// A name may itself hold ":1", so each mark is a possible end.
	for from := 0; ; s.misses++ {
		mark := lineMark().FindStringSubmatchIndex(window[from:])
		if mark == nil {
			s.misses++
			return mention{}, false
		}
		line, _ := strconv.Atoi(window[from+mark[2] : from+mark[3]])
		chunk := window[:from+mark[0]]
		call := callstack.Frame{Chunk: chunk, Line: line, Script: s.known[chunk]}
		if frame := s.frameIn(s.scriptsOf(call), call); frame.File != "" || frame.Script != chunk {
			return mention{frame, start + from + mark[1]}, true
		}
		from += mark[1]
	}
}

func isNameByte(b byte) bool {
	return b == '.' || isWordByte(b)
}

func isWordByte(b byte) bool {
	return b == '_' || '0' <= b && b <= '9' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
}
