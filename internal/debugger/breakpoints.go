package debugger

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rbxls/rbxls/internal/luau"
)

// Breakpoint stops before the first statement of a line, in every copy of its script.
type Breakpoint struct {
	ID   int
	Line int
	// Condition is a Luau expression.
	Condition string
	// HitCondition is a number, or one after ==, >, >=, <, <= or %. It counts the line's runs since the start.
	HitCondition string
	// LogMessage, if set, is shown instead of stopping. Each {expression} in it is replaced by its value.
	LogMessage string
	// Problem says why it is not set.
	Problem string
}

type breakpoint struct {
	Breakpoint
	condition *expression
	counts    func(hits int64) bool
	// message has the parts of the LogMessage.
	message []messagePart
}

type messagePart struct {
	text       string
	expression *expression
}

// breakpointSet has those of each file. It never changes once stored.
type breakpointSet map[string][]*breakpoint

// Place moves each breakpoint down to a line that has a statement, or sets its Problem.
func Place(source string, wanted []Breakpoint) []Breakpoint {
	return PlaceInSource(source, nil, wanted)
}

// PlaceInSource is Place for the file that some Luau was compiled from. table is its compiled.File.Lines.
func PlaceInSource(source string, table []int, wanted []Breakpoint) []Breakpoint {
	var lines []int32
	compiled, compileErr := luau.CompileCounting(source)
	if compileErr == nil {
		lines = slices.Sorted(slices.Values(sourceLines(compiled.Counted, table)))
	}
	placed := slices.Clone(wanted)
	for n := range placed {
		b := &placed[n]
		at := slices.IndexFunc(lines, func(line int32) bool { return int(line) >= b.Line })
		switch _, err := newBreakpoint(*b); {
		case compileErr != nil:
			b.Problem = "the file has a syntax error on line " + compileErr.Error()
		case at < 0 || b.Line < 1:
			b.Problem = "there is no statement on this line or below it"
		case err != nil:
			b.Problem = err.Error()
		default:
			b.Line = int(lines[at])
		}
	}
	return placed
}

// SetBreakpoints replaces a file's with those from Place.
func (d *Debugger) SetBreakpoints(file string, placed []Breakpoint) {
	d.mu.Lock()
	defer d.mu.Unlock()
	set := maps.Clone(*d.breakpoints.Load())
	set[file] = nil
	for _, each := range placed {
		if b, err := newBreakpoint(each); err == nil && each.Problem == "" {
			set[file] = append(set[file], b)
		}
	}
	d.breakpoints.Store(&set)
}

func newBreakpoint(from Breakpoint) (b *breakpoint, err error) {
	b = &breakpoint{Breakpoint: from}
	if strings.TrimSpace(from.Condition) != "" {
		b.condition, err = compileExpression(from.Condition)
		if err != nil {
			return nil, fmt.Errorf("the condition is not a Luau expression: %w", err)
		}
	}
	b.counts, err = parseHitCondition(from.HitCondition)
	if err != nil {
		return nil, err
	}
	b.message, err = parseLogMessage(from.LogMessage)
	return b, err
}

var hitCondition = regexp.MustCompile(`^\s*(==?|[<>]=?|%|)\s*(\d+)\s*$`)

func parseHitCondition(text string) (func(hits int64) bool, error) {
	if strings.TrimSpace(text) == "" {
		return func(int64) bool { return true }, nil
	}
	refusal := errors.New("a hit count is a number from 1, such as 5, >= 5 or % 5")
	match := hitCondition.FindStringSubmatch(text)
	if match == nil {
		return nil, refusal
	}
	operator := match[1]
	count, err := strconv.ParseInt(match[2], 10, 64)
	if err != nil || count == 0 && operator != ">" {
		return nil, refusal
	}
	return func(hits int64) bool {
		switch operator {
		case "%":
			return hits%count == 0
		case ">", ">=":
			return hits > count || hits == count && operator == ">="
		case "<", "<=":
			return hits < count || hits == count && operator == "<="
		}
		return hits == count
	}, nil
}

// parseLogMessage ends each expression at the first brace after which it compiles, so it may hold tables and strings.
func parseLogMessage(message string) (parts []messagePart, _ error) {
	for message != "" {
		text, rest, hasExpression := strings.Cut(message, "{")
		part := messagePart{text: text}
		message = ""
		for end := 0; hasExpression && part.expression == nil; end++ {
			if end == len(rest) {
				return nil, fmt.Errorf("the log message has a { with no Luau expression and } after it: {%s", rest)
			}
			if rest[end] == '}' {
				part.expression, _ = compileExpression(rest[:end]) // on an error, a later brace may end it
				message = rest[end+1:]
			}
		}
		parts = append(parts, part)
	}
	return parts, nil
}

func (s *script) breakpointAt(statement int) *breakpoint {
	if set := s.d.breakpoints.Load(); set != s.set {
		s.set = set
		s.byStatement = make([]*breakpoint, len(s.hits))
		for _, b := range (*set)[s.file] {
			if first := slices.Index(s.lines, int32(b.Line)); first >= 0 {
				s.byStatement[first] = b
			}
		}
	}
	return s.byStatement[statement]
}

// hit is called when the run is at a breakpoint. A condition that raises stops, with its problem.
func (d *Debugger) hit(b *breakpoint, g *goal) (stops bool, problem string) {
	r := d.run
	if !b.counts(r.script.hits[r.statement]) || b.message != nil && g.isSearch {
		return false, ""
	}
	call, _ := r.thread.Frame(0)
	frame := r.newFrame(r.thread, call)
	if b.condition != nil {
		value, err := frame.evaluate(b.condition)
		if err != nil {
			return true, "The breakpoint's condition raised an error: " + err.Error()
		}
		if !value.Truthy() {
			return false, ""
		}
	}
	if b.message == nil {
		return true, ""
	}
	d.addLogpoint(frame, frame.fill(b.message))
	return false, ""
}

func (f *Frame) fill(parts []messagePart) string {
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(part.text)
		if part.expression == nil {
			continue
		}
		value, err := f.evaluate(part.expression)
		if plain, isText := value.AsString(); isText {
			text.WriteString(plain)
		} else if err != nil {
			text.WriteString("<" + err.Error() + ">")
		} else {
			text.WriteString(f.format(value))
		}
	}
	return text.String()
}
