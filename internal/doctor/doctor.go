// Package doctor checks a user's set-up, and checks the simulator against their Studio.
//
// Examine changes nothing: not the project, not the user's folder, and not the place in Studio.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/workspace"
)

// Status is how one check came out.
type Status string

// The statuses. A Note is worth knowing, and may be as the user wants it.
const (
	OK    Status = "ok"
	Note  Status = "note"
	Fault Status = "fault"
)

// Subject is what a check looked at.
type Subject string

// The subjects, in the order of a report.
const (
	Project    Subject = "project"
	Settings   Subject = "settings"
	Studio     Subject = "studio"
	Plugin     Subject = "plugin"
	Port       Subject = "port"
	Connection Subject = "connection"
)

// Check is one finding. A subject may have several.
type Check struct {
	Subject Subject `json:"subject"`
	Status  Status  `json:"status"`
	Message string  `json:"message"`
	File    string  `json:"file,omitempty"`
	Line    int     `json:"line,omitempty"`
	Fix     string  `json:"mend,omitempty"`
}

// Build says which rbxls made a report.
type Build struct {
	Version string `json:"version"`
	System  string `json:"system"`
}

func thisBuild() Build { return Build{workspace.Version(), runtime.GOOS + "/" + runtime.GOARCH} }

// Report is what Examine found.
type Report struct {
	Build
	Checks      []Check   `json:"checks"`
	Unsupported []Mention `json:"unsupported"`
}

// Examine checks the project that options find, and the way to Studio on a port, or with 0 on the user's.
func Examine(ctx context.Context, options workspace.Options, port int) (*Report, error) {
	r := &Report{Build: thisBuild(), Unsupported: []Mention{}}
	ws, err := workspace.Open(options)
	if err != nil {
		r.addError(Project, Fault, err)
	} else {
		r.examineProject(ws)
	}
	if err := r.examineBridge(ctx, ws, port); err != nil {
		return nil, err
	}
	return r, context.Cause(ctx)
}

// HasFault reports whether any of the subjects has one, or with none given whether any subject has.
func (r *Report) HasFault(subjects ...Subject) bool {
	return slices.ContainsFunc(r.Checks, func(c Check) bool {
		return c.Status == Fault && (subjects == nil || slices.Contains(subjects, c.Subject))
	})
}

func (r *Report) add(subject Subject, status Status, format string, args ...any) {
	r.Checks = append(r.Checks, Check{Subject: subject, Status: status, Message: fmt.Sprintf(format, args...)})
}

func (r *Report) addError(subject Subject, status Status, err error) {
	check := Check{Subject: subject, Status: status, Message: err.Error()}
	if d, ok := errors.AsType[*diag.Diagnostic](err); ok {
		check.Message = d.Message
		check.File = d.File
		check.Line = d.Line
		check.Fix = d.Fix
	} else if e, ok := errors.AsType[*studio.Error](err); ok {
		check.Message = e.Message
		check.Fix = e.Fix
	}
	r.Checks = append(r.Checks, check)
}
