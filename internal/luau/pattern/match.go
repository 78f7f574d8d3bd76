package pattern

import "strings"

// Host is what a match runs for.
type Host interface {
	// Raisef ends the match with an error, and does not return.
	Raisef(format string, args ...any)
	// Poll is called now and then, since a match can take exponential time.
	Poll()
}

const (
	// maxDepth is how many choices may be open at once.
	maxDepth = 200
	// workPerPoll is about how many bytes are looked at between calls of Poll.
	workPerPoll = 1 << 14

	noMatch = -1
)

// Matcher finds a pattern in one text.
type Matcher struct {
	Host    Host
	Pattern *Pattern
	Text    string
	// Start and End are the offsets of the last match.
	Start, End int

	captures [MaxCaptures]struct{ start, end int32 }
	work     int
}

// MatchAt reports whether the pattern matches at this very offset.
func (m *Matcher) MatchAt(offset int) bool {
	m.Start, m.End = offset, m.match(m.Pattern.steps, offset, maxDepth)
	return m.End != noMatch
}

// Find reports whether the pattern matches at or after an offset.
func (m *Matcher) Find(offset int) bool {
	first := m.Pattern.firstClass()
	for ; offset <= len(m.Text); offset++ {
		if (first == nil || m.at(offset, first)) && m.MatchAt(offset) {
			return true
		}
	}
	return false
}

// firstClass returns the bytes with which a match can begin, or nil if that is not so simple.
func (p *Pattern) firstClass() *class {
	for i := range p.steps {
		if s := &p.steps[i]; s.operation == matchOne {
			return &s.class
		} else if s.operation != openCapture {
			break
		}
	}
	return nil
}

// Capture returns the offsets of a capture of the last match, counting from 0.
// In a pattern with none, the first is the whole match.
func (m *Matcher) Capture(n int) (start, end int, isPosition bool) {
	switch {
	case n == 0 && m.Pattern.Captures == 0:
		return m.Start, m.End, false
	case n >= m.Pattern.Captures:
		m.Host.Raisef("invalid capture index")
	case m.Pattern.unfinished&(1<<n) != 0:
		m.Host.Raisef("unfinished capture")
	}
	return int(m.captures[n].start), int(m.captures[n].end), m.Pattern.positions&(1<<n) != 0
}

func (m *Matcher) at(offset int, c *class) bool { return offset < len(m.Text) && c.has(m.Text[offset]) }

// match returns where the steps end when they start at an offset, or noMatch.
func (m *Matcher) match(steps []step, offset, depth int) int {
	if depth == 0 {
		m.Host.Raisef("pattern too complex")
	}
	m.work += len(steps)
	if m.work > workPerPoll {
		m.work = 0
		m.Host.Poll()
	}
	for ; len(steps) > 0; steps = steps[1:] {
		switch s := &steps[0]; s.operation {
		case matchOne:
			if !m.at(offset, &s.class) {
				return noMatch
			}
			offset++
		case matchOptional, matchMost, matchLeast:
			if m.at(offset, &s.class) {
				return m.choose(s, steps[1:], offset, depth-1)
			}
		case openCapture:
			m.captures[s.capture].start = int32(offset)
		case closeCapture:
			m.captures[s.capture].end = int32(offset)
		default:
			offset = m.matchRare(s, offset)
			if offset == noMatch {
				return noMatch
			}
		}
	}
	return offset
}

// choose tries the rest after each length that a repetition allows. Its class matches at offset.
func (m *Matcher) choose(s *step, rest []step, offset, depth int) int {
	if s.operation == matchLeast {
		for ; ; offset++ {
			if end := m.match(rest, offset, depth); end != noMatch || !m.at(offset, &s.class) {
				return end
			}
		}
	}
	longest := offset + 1
	for s.operation == matchMost && m.at(longest, &s.class) {
		longest++
	}
	for ; longest >= offset; longest-- {
		if end := m.match(rest, longest, depth); end != noMatch {
			return end
		}
	}
	return noMatch
}

func (m *Matcher) matchRare(s *step, offset int) int {
	switch s.operation {
	case matchEnd:
		if offset == len(m.Text) {
			return offset
		}
	case matchFrontier:
		if !s.class.has(m.byteOrZero(offset-1)) && s.class.has(m.byteOrZero(offset)) {
			return offset
		}
	case matchBalanced:
		return m.skipBalanced(s, offset)
	case matchCaptured:
		start, end, isPosition := m.Capture(int(s.capture))
		if !isPosition && strings.HasPrefix(m.Text[offset:], m.Text[start:end]) {
			return offset + end - start
		}
	case raiseFault:
		m.Host.Raisef("%s", s.fault)
	}
	return noMatch
}

func (m *Matcher) byteOrZero(offset int) byte {
	if offset < 0 || offset >= len(m.Text) {
		return 0
	}
	return m.Text[offset]
}

func (m *Matcher) skipBalanced(s *step, offset int) int {
	if offset == len(m.Text) || m.Text[offset] != s.open {
		return noMatch
	}
	for i, open := offset+1, 1; i < len(m.Text); i++ {
		m.work++
		switch m.Text[i] {
		case s.close:
			open--
			if open == 0 {
				return i + 1
			}
		case s.open:
			open++
		}
	}
	return noMatch
}
