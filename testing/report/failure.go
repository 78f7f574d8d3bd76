package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/rbxls/rbxls/testing/event"
)

const (
	sourceContext = 2   // lines on each side of the failing one
	sourceWidth   = 200 // characters of a source line: minified code has no end
	diffContext   = 3   // equal lines on each side of a difference
	diffLimit     = 100 // lines at each end of a diff
	stackLimit    = 12  // frames at each end of a stack
	packageLimit  = 2   // frames in packages, in a row, that are shown
)

// errorLines lays out an error: message, diff, source and stack, with a blank line between.
func (s Screen) errorLines(err *event.Error) []string {
	message := lines(err.Message)
	if err.File != "" {
		message[0] = s.paint(cyan, s.place(err.File, err.Line, err.Alternatives...)+":") + " " + message[0]
	}
	if err.Server > 0 {
		message[0] += s.paint(faint, " ("+oneLine(err.SideName(err.Side, err.Player))+")")
	}
	stack := err.Stack
	if len(stack) == 1 && stack[0].File == err.File && stack[0].Line == err.Line {
		stack = nil // it would only repeat the location
	}
	return paragraphs(message, s.diffLines(err.Expected, err.Actual), s.sourceLines(err.File, err.Line), s.localLines(err.Frame()), s.stackLines(stack))
}

// localLines shows the locals that a frame's line uses.
func (s Screen) localLines(frame event.Frame) (shown []string) {
	for _, name := range frame.Uses {
		shown = append(shown, s.paint(yellow, name)+" = "+oneLine(frame.Locals[name]))
	}
	return shown
}

func paragraphs(parts ...[]string) []string {
	var all []string
	for _, part := range parts {
		if len(all) > 0 && len(part) > 0 {
			all = append(all, "")
		}
		all = append(all, part...)
	}
	return all
}

func (s Screen) sourceLines(file string, line int) []string {
	if s.Source == nil || file == "" {
		return nil
	}
	source, known := s.sources[file]
	if !known {
		text, err := s.Source(file)
		if err != nil {
			return nil
		}
		source = strings.Split(strings.TrimSuffix(text, "\n"), "\n")
		if s.sources != nil {
			s.sources[file] = source
		}
	}
	if line < 1 || line > len(source)+1 {
		return nil
	}
	if line > len(source) {
		source = append(source, "") // a syntax error at the end of the file
	}
	first, last := max(line-sourceContext, 1), min(line+sourceContext, len(source))
	var shown []string
	for number := first; number <= last; number++ {
		code := strings.ReplaceAll(Printable(clip(strings.TrimRight(source[number-1], " \t\r"), sourceWidth)), "\t", "    ")
		numbered := strings.TrimRight(fmt.Sprintf("%*d | %s", len(strconv.Itoa(last)), number, code), " ")
		if number == line {
			shown = append(shown, s.paint(red, "> ")+s.paint(bold, numbered))
		} else {
			shown = append(shown, "  "+s.paint(faint, numbered))
		}
	}
	return shown
}

// stackLines folds runs of one frame, which is what a stack overflow leaves, and runs of frames in packages.
func (s Screen) stackLines(stack []event.Frame) []string {
	shown := excerpt{limit: stackLimit}
	for depth := len(stack); len(stack) > 0; {
		inPackages := slices.IndexFunc(stack, func(f event.Frame) bool { return !f.Dependency })
		if inPackages < 0 {
			inPackages = len(stack)
		}
		// The innermost frame stays, since it raised the error.
		if inPackages > packageLimit && len(stack) < depth {
			shown.add(s.paint(faint, fmt.Sprintf("... %d frames in packages", inPackages)))
			stack = stack[inPackages:]
			continue
		}

		frame := stack[0]
		repeats := slices.IndexFunc(stack, func(f event.Frame) bool {
			return f.File != frame.File || f.Script != frame.Script || f.Line != frame.Line
		})
		if repeats < 0 {
			repeats = len(stack)
		}
		stack = stack[repeats:]

		line := "at " + s.place(frame.File, frame.Line, frame.Alternatives...)
		if frame.File == "" {
			line = fmt.Sprintf("at %s:%d", oneLine(frame.Script), frame.Line)
		}
		if frame.Function != "" {
			line += " in " + oneLine(frame.Function)
		}
		if repeats > 1 {
			line += fmt.Sprintf(" (%d times)", repeats)
		}
		if frame.File == "" || frame.Dependency {
			line = s.paint(faint, line)
		}
		shown.add(line)
	}
	return s.excerptLines(&shown, "frame")
}

// diffLines shows how two values differ, unless each fits on a line of the message.
func (s Screen) diffLines(expected, actual string) []string {
	if expected == actual || !strings.Contains(expected+actual, "\n") {
		return nil
	}
	before, after := Printable(expected)+"\n", Printable(actual)+"\n"
	diff, err := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), diffContext)
	if err != nil {
		return nil
	}
	shown := excerpt{limit: diffLimit}
	shown.add(s.paint(green, "- expected") + "  " + s.paint(red, "+ actual"))
	gap := s.paint(faint, "  ...")
	next := 1 // the first line of the expected text not yet shown
	for _, hunk := range diff.Hunks {
		if hunk.FromLine > next {
			shown.add(gap)
		}
		next = hunk.FromLine
		for _, line := range hunk.Lines {
			text := strings.TrimSuffix(line.Content, "\n")
			switch line.Kind {
			case udiff.Insert:
				shown.add(s.paint(red, "+ "+text))
				continue
			case udiff.Delete:
				shown.add(s.paint(green, "- "+text))
			default:
				shown.add("  " + text)
			}
			next++
		}
	}
	if next <= strings.Count(before, "\n") {
		shown.add(gap)
	}
	return s.excerptLines(&shown, "line")
}

// Error shows an error that ended a script.
func (s Screen) Error(err *event.Error) {
	all := s.errorLines(err)
	s.write("", s.paint(red, "error: ")+all[0])
	s.write("  ", all[1:]...)
}

// Problem shows why rbxls could not do what it was asked.
func (s Screen) Problem(reason string) {
	s.write("", s.paint(red, "error: ")+Printable(strings.TrimRight(reason, "\n")))
}

func (s Screen) logLines(entry event.Log) []string {
	all := lines(entry.Message)
	var label string
	switch entry.Level {
	case event.LevelWarn:
		label = s.paint(yellow, "warning: ")
	case event.LevelError:
		label = s.paint(red, "error: ")
	default:
		return all
	}
	if entry.File != "" {
		label += s.place(entry.File, entry.Line) + ": "
	}
	if entry.Count > 1 {
		all[0] += s.paint(bold, fmt.Sprintf(" (%d times)", entry.Count))
	}
	all[0] = label + all[0]
	details := s.localLines(event.FrameAt(entry.Stack, entry.File, entry.Line))
	if len(entry.Stack) > 1 {
		details = append(details, s.stackLines(entry.Stack)...)
	}
	indented(details)
	return append(all, details...)
}

// NotSimulated names the API members that were used but had no effect.
func (s Screen) NotSimulated(members []string) {
	if len(members) > 0 {
		s.write("", s.paint(yellow, "Not simulated: ")+oneLine(strings.Join(members, ", "))+s.paint(faint, " (--strict makes these fail)"))
	}
}
