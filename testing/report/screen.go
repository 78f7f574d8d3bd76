package report

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/mattn/go-isatty"
	"github.com/muesli/termenv"

	"github.com/rbxls/rbxls/internal/diag"
)

// Screen is where a report for people goes, and how it finds their files.
type Screen struct {
	Out      io.Writer
	Terminal bool // Out shows escape sequences, so a line can be redrawn
	Color    bool
	// InActions is set when GitHub Actions reads Out, and would obey a command in it.
	InActions bool
	Files
	// sources has the lines of each file quoted so far. If it is nil, each quote reads its file.
	sources map[string][]string
}

// Files is how a report finds the files that events name.
type Files struct {
	// Source returns a file's text. It may be nil.
	Source func(file string) (string, error)
	// Path returns how to show a file's path. It may be nil.
	Path func(file string) string
}

// screen returns a Screen with no styles, for a report that is no terminal.
func (f Files) screen() Screen { return Screen{Files: f}.forOneRun() }

// forOneRun returns a screen that reads each source file once, however many errors quote it.
func (s Screen) forOneRun() Screen {
	s.sources = map[string][]string{}
	return s
}

// NewScreen learns what out can show from its kind and from the environment
// (NO_COLOR, CLICOLOR_FORCE, TERM). It never queries the terminal, which can stall.
func NewScreen(out *os.File) Screen {
	output := termenv.NewOutput(out)
	screen := Screen{Out: out, InActions: InActions()}
	// Windows consoles print escape sequences as text until they are told not to.
	if _, err := termenv.EnableVirtualTerminalProcessing(output); err == nil {
		screen.Terminal = isatty.IsTerminal(out.Fd()) && os.Getenv("TERM") != "dumb"
		screen.Color = output.EnvColorProfile() != termenv.Ascii
	}
	return screen
}

// style is the parameter of an SGR sequence.
type style string

const (
	bold   style = termenv.BoldSeq
	faint  style = termenv.FaintSeq
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

func (s Screen) paint(look style, text string) string {
	if !s.Color || text == "" {
		return text
	}
	return termenv.CSI + string(look) + "m" + text + termenv.CSI + termenv.ResetSeq + "m"
}

func (s Screen) path(file string) string {
	if s.Path != nil && file != "" {
		file = s.Path(file)
	}
	return oneLine(file)
}

// place writes `file:line`, with the alternatives.
func (s Screen) place(file string, line int, alternatives ...string) string {
	var places []string
	for _, file := range append([]string{file}, alternatives...) {
		if line > 0 {
			places = append(places, fmt.Sprintf("%s:%d", s.path(file), line))
		} else {
			places = append(places, s.path(file))
		}
	}
	return strings.Join(places, " or ")
}

// write prints lines that are already safe, each after the indent.
func (s Screen) write(indent string, lines ...string) {
	var text strings.Builder
	for _, line := range lines {
		if line != "" {
			text.WriteString(indent + line)
		}
		text.WriteByte('\n')
	}
	shown := text.String()
	if s.InActions {
		shown = withoutCommands(shown)
	}
	_, _ = io.WriteString(s.Out, shown)
}

// Kept prints where a run's page is.
func (s Screen) Kept(page string) { s.write("", s.paint(faint, "Report: ")+s.path(page)) }

// excerptLines joins an excerpt's two ends with a note of what is missing.
func (s Screen) excerptLines(e *excerpt, noun string) []string {
	all := e.head
	if e.dropped > 0 {
		all = append(all, s.paint(faint, fmt.Sprintf("... %s left out", diag.Count(e.dropped, noun))))
	}
	return append(all, e.tail...)
}
