package studio

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/studio/wire"
)

// ErrGone matches the error of a call whose other end disconnected. The call may or may not have run.
var ErrGone = errors.New("the other end is gone")

// ErrNoStudio matches the error of a wait during which no Studio connected, or tried to.
var ErrNoStudio = errors.New("no Studio is connected")

var (
	errStudioGone = &Error{
		Code:    codeGone,
		Message: "Studio went away before it answered",
		Fix:     "Check that the place is still open and the rbxls widget is green, then try again.",
	}
	errProcessGone = &Error{Code: codeGone, Message: "the rbxls process that was asked exited before it answered", Fix: "Try again."}
	errHubGone     = &Error{
		Code:    codeGone,
		Message: "the connection ended, because the rbxls process that hosted it exited or stopped answering",
		Fix:     "Try again: another process takes over automatically.",
	}
	errOversize = &Error{
		Code:    codeGone,
		Message: fmt.Sprintf("the other end was dropped, for a message over the bridge's limits of %d MB and 1 KB of names", wire.MaxPayload>>20),
		Fix:     Reinstall,
	}
)

// CodeUnknownMethod is the Code of a call that the other end has no handler for.
const CodeUnknownMethod = "unknown-method"

const (
	codeGone       = "gone"
	codeDiagnostic = "diagnostic"
	codeUnclaimed  = "unclaimed"
	codeNoStudio   = "no-studio"
)

// Error is an error that a handler returned, in the plugin or in another process.
type Error struct {
	Code    string `json:"code,omitempty"`
	Message string `json:"message"`
	Fix     string `json:"mend,omitempty"`
}

func (e *Error) Error() string {
	return (&diag.Diagnostic{Message: e.Message, Fix: e.Fix}).Error()
}

var sentinels = map[string]error{codeGone: ErrGone, codeUnclaimed: ErrUnclaimed, codeNoStudio: ErrNoStudio}

// Is matches the package's sentinel errors by their codes.
func (e *Error) Is(target error) bool { return target == sentinels[e.Code] }

// failure is an error as it is sent in a message.
type failure struct {
	Error
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

func failureOf(err error) failure {
	if d, ok := errors.AsType[*diag.Diagnostic](err); ok {
		return failure{Error{codeDiagnostic, d.Message, d.Fix}, d.File, d.Line}
	}
	if e, ok := errors.AsType[*Error](err); ok {
		return failure{Error: *e}
	}
	return failure{Error: Error{Message: err.Error()}}
}

func (f failure) asError() error {
	f.Message = cmp.Or(f.Message, "the call failed, and the other end gave no reason")
	if f.Code == codeDiagnostic {
		return &diag.Diagnostic{File: f.File, Line: f.Line, Message: f.Message, Fix: f.Fix}
	}
	return &f.Error
}
