package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rbxls/rbxls/internal/atomicfile"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/coverage"
	"github.com/rbxls/rbxls/testing/event"
)

// coverageFlag is the value of --coverage, and what its run measured.
type coverageFlag struct{ file, summary string }

// test is Workspace.Test, and writes the coverage if that was asked for.
func (c *coverageFlag) test(ctx context.Context, ws *workspace.Workspace, request workspace.TestRequest, sink event.Sink) (event.SuiteEnd, error) {
	if c.file == "" {
		return ws.Test(ctx, request, sink)
	}
	return ws.Cover(ctx, request, sink, c.write)
}

func (c *coverageFlag) write(report coverage.Report) error {
	err := os.MkdirAll(filepath.Dir(c.file), 0o777)
	if err == nil {
		err = atomicfile.WriteDerived(c.file, report.LCOV())
	}
	if err != nil {
		return &diag.Diagnostic{Message: "the coverage cannot be written: " + err.Error(), Fix: "Give --coverage a file that you may write."}
	}
	c.summary = fmt.Sprintf("%s, in %s", report, c.file)
	return nil
}

// tell follows the run's own summary.
func (c *coverageFlag) tell() {
	if c.summary != "" {
		fmt.Fprintln(os.Stderr, c.summary)
	}
}
