package dap

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/google/go-dap"

	"github.com/rbxls/rbxls/internal/debugger"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/report"
)

// resultEvent has one of a run's events as its body.
const resultEvent = "rbxls/event"

var errNotStopped = errors.New("the run is not stopped")

// move ignores the thread that the client names: a world's sides all stop and go together.
func move(motion debugger.Motion) handler {
	return func(s *server, _ json.RawMessage) (any, error) {
		if s.stop == nil {
			return nil, errNotStopped
		}
		s.afterResponse = func() { s.begin(motion) }
		if motion == debugger.Continue {
			return dap.ContinueResponseBody{AllThreadsContinued: true}, nil
		}
		return nil, nil
	}
}

func (s *server) begin(motion debugger.Motion) {
	s.stop = nil
	s.isMoving = true
	go func() { s.stops <- s.debugger.Move(motion) }()
}

func (s *server) pause(struct{}) (any, error) {
	if s.isMoving {
		s.debugger.Pause()
	} else if s.stop == nil {
		return nil, errors.New("nothing is running")
	}
	return nil, nil
}

func (s *server) stopped(stop debugger.Stop) {
	if stop.Reason == debugger.Ended {
		s.ended(stop)
		return
	}
	s.stop = &stopped{Stop: stop, frames: s.debugger.Frames()}
	body := dap.StoppedEventBody{Reason: string(stop.Reason), ThreadId: stop.Side, AllThreadsStopped: true, Text: stop.Message}
	if stop.Reason == debugger.AtBreakpoint {
		body.HitBreakpointIds = []int{stop.Breakpoint}
		if stop.Message != "" {
			s.say(stop.Message + "\n")
		}
	}
	s.notify("stopped", body)
}

// ended shows the results as the terminal does, and gives the exit code that it would.
func (s *server) ended(stop debugger.Stop) {
	var text strings.Builder
	screen := report.Screen{Out: &text, Files: report.Files{Source: func(file string) (string, error) {
		return s.launched.workspace.ReadFile(s.launched.workspace.Abs(file))
	}}}
	show := report.Terminal(screen, screen)
	if s.launched.Play.options != nil {
		show = report.Playtest(screen, screen)
	}
	code := 3
	for _, e := range stop.Events {
		show(e)
		if _, isAttachment := e.(event.Attachment); s.launched.Events && !isAttachment {
			s.notify(resultEvent, e)
		}
		if end, isEnd := e.(event.SuiteEnd); isEnd {
			code = map[event.Status]int{event.Fail: 1, event.Crash: 3, event.Timeout: 3}[end.Status]
		}
	}
	if _, isUsersMistake := errors.AsType[*diag.Diagnostic](stop.Err); isUsersMistake {
		code = 2
	}
	s.say(text.String())
	s.notify("exited", dap.ExitedEventBody{ExitCode: code})
	s.notify("terminated", nil)
}

// say shows a text of rbxls's own.
func (s *server) say(text string) {
	s.notify("output", dap.OutputEventBody{Category: "console", Output: text})
}

func (s *server) showOutput(line debugger.Output) {
	body := dap.OutputEventBody{Category: "stdout", Output: line.Text + "\n"}
	if line.FromLogpoint {
		body.Category = "console"
	} else if line.Level == event.LevelError || line.Level == event.LevelWarn {
		body.Category = "stderr"
	}
	if line.Side != "" {
		body.Output = "[" + line.Side + "] " + body.Output
	}
	if line.File != "" {
		body.Source = s.sourceOf(line.File)
		body.Line = s.clientLine(line.Line)
	}
	s.notify("output", body)
}
