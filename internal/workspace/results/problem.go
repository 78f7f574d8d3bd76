package results

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/trust"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
)

// origin is what found a problem, and so what replaces it.
type origin uint8

const (
	fromTests origin = iota
	fromPlaytest
	fromHunt
	fromCheck
	fromSettings
)

// Problem is an error or a warning on a line. It stays until a later run or check replaces it.
type Problem struct {
	At      Location
	Level   event.Level
	Message string
	Stack   []Call
	// Frame has the locals of the line, if the simulator raised the error.
	Frame   event.Frame
	Outcome *Outcome // of the test that failed, or nil
	Finding *Finding // or nil
	// Timeline is the path of the page that shows its run, or "".
	Timeline string
	// Cause is set for a mistake in the project or its settings, and also says how to fix it.
	Cause *diag.Diagnostic
	// In a playtest, Side logged the message Count times.
	Side  string
	Count int

	origin  origin
	project string // its project file
	// ofRun is set when this is why a run failed, and refused when that run could not start.
	ofRun   *scope
	refused bool
	isNote  bool // rbxls's own warning about a file, such as that it did not run
}

// Call is one frame of a problem's stack.
type Call struct {
	Location
	Function string
}

// Project returns the path of the project file.
func (p *Problem) Project() string { return p.project }

// testFile is the file of the test that failed, or else the problem's own.
func (p *Problem) testFile() string {
	if p.Outcome == nil {
		return p.At.File
	}
	return p.Outcome.Declared.File
}

func (p *Problem) mentions(file string) bool {
	return p.At.File == file || p.testFile() == file || slices.ContainsFunc(p.Stack, func(c Call) bool { return c.File == file })
}

// isInCode leaves out errors in the project and its settings, which may be about a missing file.
func (p *Problem) isInCode() bool {
	return p.ofRun == nil && (p.origin == fromTests || p.origin == fromPlaytest || p.origin == fromHunt)
}

// SideName reads "server" or "client Mina", and says which server if the game has had several.
func SideName(side event.Side, player string, on event.OnServer) string {
	return strings.Replace(on.SideName(side, player), ":", " ", 1)
}

// WithNote adds to a message's first line, which is all that some views show.
func WithNote(message, note string) string {
	first, _, _ := strings.Cut(message, "\n")
	return first + " (" + note + ")" + message[len(first):]
}

// collector gathers the problems of one run, playtest or check.
type collector struct {
	project  *workspace.Workspace
	origin   origin
	texts    map[string]*string // of each file, as the run read it
	problems []*Problem
}

// newCollector takes the texts that are not to be read from disk, by absolute path.
func newCollector(project *workspace.Workspace, from origin, texts map[string]string) collector {
	c := collector{project: project, origin: from, texts: map[string]*string{}}
	for file, text := range texts {
		c.texts[normalizePath(file)] = &text
	}
	return c
}

// locate takes a file as events name it. With none, it gives the project file.
func (c *collector) locate(file string, line int) Location {
	file = pathOf(c.project, cmp.Or(file, c.project.ProjectFile()))
	if c.texts[file] == nil {
		c.texts[file] = new(ReadText(file))
	}
	return Location{file, line, c.texts[file]}
}

func (c *collector) add(p Problem, file string, line int) *Problem {
	p.At = c.locate(file, line)
	p.origin = c.origin
	p.project = c.project.ProjectFile()
	c.problems = append(c.problems, &p)
	return &p
}

// addDiagnostic returns nil if no file is to blame.
func (c *collector) addDiagnostic(cause *diag.Diagnostic, level event.Level) *Problem {
	if cause.File == "" {
		return nil
	}
	return c.add(Problem{Level: level, Message: cause.Message, Cause: cause}, cause.File, cause.Line)
}

// addError is addDiagnostic for whatever a run returned. A missing consent is no fault of a file.
func (c *collector) addError(err error) *Problem {
	_, needsConsent := errors.AsType[*trust.Needed](err)
	if cause, ok := errors.AsType[*diag.Diagnostic](err); ok && !needsConsent {
		return c.addDiagnostic(cause, event.LevelError)
	}
	return nil
}

// addLine adds an error or a warning from the console.
func (c *collector) addLine(line event.Log) *Problem {
	p := Problem{Level: line.Level, Message: line.Message, Stack: c.calls(line.Stack), Frame: event.FrameAt(line.Stack, line.File, line.Line)}
	return c.add(p, line.File, line.Line)
}

func (c *collector) calls(stack []event.Frame) (calls []Call) {
	for _, frame := range stack {
		if frame.File != "" {
			calls = append(calls, Call{c.locate(frame.File, frame.Line), frame.Function})
		}
	}
	return calls
}
