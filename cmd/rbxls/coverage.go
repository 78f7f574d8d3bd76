package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/coverage"
	"github.com/rbxls/rbxls/testing/event"
)

// coverageFlag is the values of --coverage and --min-coverage, and what their run measured.
type coverageFlag struct {
	file, summary string
	minimum       *float64
}

func (c *coverageFlag) register(flags *pflag.FlagSet) {
	flags.StringVar(&c.file, "coverage", "", "write the coverage of lines, functions and branches to `FILE`, as lcov")
	flags.Func("min-coverage", "fail if less than `PERCENT` of the lines, the functions or the branches ran", func(text string) error {
		percent, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
		if err != nil || !(percent >= 0 && percent <= 100) {
			return errors.New("it must be a number from 0 to 100, such as 80")
		}
		c.minimum = &percent
		return nil
	})
}

func (c *coverageFlag) isOn() bool { return c.file != "" || c.minimum != nil }

// test is Workspace.Test, and measures the coverage if that was asked for.
func (c *coverageFlag) test(ctx context.Context, ws *workspace.Workspace, request workspace.TestRequest, sink event.Sink) (event.SuiteEnd, error) {
	if !c.isOn() {
		return ws.Test(ctx, request, sink)
	}
	if c.minimum != nil {
		request.MinCoverage = *c.minimum
	}
	return ws.Cover(ctx, request, sink, c.write)
}

func (c *coverageFlag) write(report coverage.Report) error {
	if c.file == "" {
		c.summary = report.String()
		return nil
	}
	if err := writeMeasure("coverage", c.file, report.LCOV()); err != nil {
		return err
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
