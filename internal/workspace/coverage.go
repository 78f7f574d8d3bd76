package workspace

import (
	"context"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/testing/coverage"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
)

// Cover is Test, and also counts the lines, functions and branches that ran. If the run reaches
// its end, take gets the report before suite_end is sent, and its error becomes the run's.
func (w *Workspace) Cover(ctx context.Context, request TestRequest, sink event.Sink, take func(coverage.Report) error) (event.SuiteEnd, error) {
	return w.report(ctx, w.testCommand(request), request.Settings, sink, func(s *snapshot, stream *run.Stream) error {
		if !s.options.Target.Capabilities().Coverage {
			return &diag.Diagnostic{Message: "only the simulator can measure coverage", Fix: "Use --on sim."}
		}
		meter, err := coverage.MeterFor(s.options)
		if err != nil {
			return err
		}
		s.options.Engine.Probe = &meter.Probe
		if err := w.runTests(ctx, request, s, stream); err != nil {
			return err
		}
		report := meter.Report()
		stream.Covered(report.Totals(), report.Shortfall(request.MinCoverage))
		return take(report)
	})
}
