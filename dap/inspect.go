package dap

import (
	"errors"
	"fmt"
	"path"
	"strconv"

	"github.com/google/go-dap"

	"github.com/rbxls/rbxls/internal/debugger"
)

// stopped is a stop, with the numbers that the client has been given for its frames and values. Both count from 1.
type stopped struct {
	debugger.Stop
	frames     []*debugger.Frame
	expandable []func() []debugger.Variable
}

// reference returns zero for what does not expand.
func (at *stopped) reference(children func() []debugger.Variable) int {
	if children == nil {
		return 0
	}
	at.expandable = append(at.expandable, children)
	return len(at.expandable)
}

func (s *server) frame(id int) (*debugger.Frame, error) {
	if s.stop == nil {
		return nil, errNotStopped
	}
	if id < 1 || id > len(s.stop.frames) {
		return nil, fmt.Errorf("there is no frame %d", id)
	}
	return s.stop.frames[id-1], nil
}

func (s *server) sourceOf(file string) *dap.Source {
	return &dap.Source{Name: path.Base(file), Path: s.launched.workspace.Abs(file)}
}

func (s *server) threads(struct{}) (any, error) {
	var body dap.ThreadsResponseBody
	for _, side := range s.debugger.Sides() {
		body.Threads = append(body.Threads, dap.Thread{Id: side.ID, Name: side.Name})
	}
	return body, nil
}

// stackTrace is empty for every side but the one that stopped, since those are between scripts.
func (s *server) stackTrace(arguments dap.StackTraceArguments) (any, error) {
	if s.stop == nil {
		return nil, errNotStopped
	}
	body := dap.StackTraceResponseBody{StackFrames: []dap.StackFrame{}}
	if arguments.ThreadId != s.stop.Side {
		for _, side := range s.debugger.Sides() {
			if side.ID == arguments.ThreadId {
				return body, nil
			}
		}
		return nil, fmt.Errorf("there is no thread %d", arguments.ThreadId)
	}
	body.TotalFrames = len(s.stop.frames)
	for n, frame := range s.stop.frames {
		if n < arguments.StartFrame || arguments.Levels > 0 && len(body.StackFrames) == arguments.Levels {
			continue
		}
		shown := dap.StackFrame{Id: n + 1, Name: frame.Function, Source: s.sourceOf(frame.File), Line: s.clientLine(frame.Line), Column: s.firstColumn}
		if frame.IsLibrary {
			shown.PresentationHint = "subtle"
		}
		body.StackFrames = append(body.StackFrames, shown)
	}
	return body, nil
}

func (s *server) scopes(arguments dap.ScopesArguments) (any, error) {
	frame, err := s.frame(arguments.FrameId)
	if err != nil {
		return nil, err
	}
	return dap.ScopesResponseBody{Scopes: []dap.Scope{
		{Name: "Locals", PresentationHint: "locals", VariablesReference: s.stop.reference(frame.Locals)},
		{Name: "Upvalues", VariablesReference: s.stop.reference(frame.Upvalues)},
		{Name: "Globals", VariablesReference: s.stop.reference(frame.Globals)},
	}}, nil
}

func (s *server) variables(arguments dap.VariablesArguments) (any, error) {
	if s.stop == nil {
		return nil, errNotStopped
	}
	reference := arguments.VariablesReference
	if reference < 1 || reference > len(s.stop.expandable) {
		return nil, fmt.Errorf("there are no variables with the reference %d", reference)
	}
	body := dap.VariablesResponseBody{Variables: []dap.Variable{}}
	for _, v := range s.stop.expandable[reference-1]() {
		body.Variables = append(body.Variables, dap.Variable{Name: v.Name, Value: v.Text, Type: v.Type, VariablesReference: s.stop.reference(v.Children)})
	}
	return body, nil
}

func (s *server) evaluate(arguments dap.EvaluateArguments) (any, error) {
	if arguments.FrameId == 0 {
		arguments.FrameId = 1
	}
	frame, err := s.frame(arguments.FrameId)
	if err != nil {
		return nil, err
	}
	v, err := frame.Evaluate(arguments.Expression)
	if err != nil {
		return nil, err
	}
	if arguments.Context == "repl" && v.Whole != "" {
		v.Text = strconv.Quote(v.Whole)
	}
	return dap.EvaluateResponseBody{Result: v.Text, Type: v.Type, VariablesReference: s.stop.reference(v.Children)}, nil
}

func (s *server) exceptionInfo(struct{}) (any, error) {
	if s.stop == nil || s.stop.Reason != debugger.AtError {
		return nil, errors.New("the run is not stopped at an error")
	}
	body := dap.ExceptionInfoResponseBody{ExceptionId: "error", Description: s.stop.Message, BreakMode: "unhandled"}
	if s.stop.IsCaught {
		body.BreakMode = "always"
	}
	return body, nil
}
