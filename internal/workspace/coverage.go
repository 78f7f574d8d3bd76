package workspace

import (
	"context"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/testing/coverage"
	"github.com/rbxls/rbxls/testing/event"
)

// Cover is Test, and also counts the lines that ran. If the run reaches its end,
// take gets the report before suite_end is sent, and its error becomes the run's.
func (w *Workspace) Cover(ctx context.Context, request TestRequest, sink event.Sink, take func(coverage.Report) error) (event.SuiteEnd, error) {
	metered := *w
	metered.adjust = func(s *snapshot) error {
		if !s.options.Target.Capabilities().Coverage {
			return &diag.Diagnostic{Message: "only the simulator can measure coverage", Fix: "Use --on sim."}
		}
		meter, err := coverage.MeterFor(s.options)
		if err != nil {
			return err
		}
		s.options.Engine.Probe = &meter.Probe
		s.conclude = func() error { return take(meter.Report()) }
		return nil
	}
	return metered.Test(ctx, request, sink)
}
