package workspace

import (
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/profiler"
)

// Profiling returns a workspace whose runs are profiled. If one reaches its end, take
// gets the summary and the pprof file before suite_end is sent, and its error becomes the run's.
func (w *Workspace) Profiling(take func(summary *event.Profile, pprof []byte) error) *Workspace {
	profiled := *w
	profiled.adjust = func(s *snapshot) error {
		if !s.options.Target.Capabilities().Introspection {
			return &diag.Diagnostic{Message: "only a run in the simulator can be profiled", Fix: "Use --on sim, or Studio's own Script Profiler."}
		}
		p := profiler.New()
		s.options.Engine.Attach = engine.Attach(p.Attach)
		s.conclude = func() error {
			report := p.Report(s.options.Compiled)
			pprof, err := report.Pprof()
			if err != nil {
				return err
			}
			return take(report.Summary(), pprof)
		}
		return nil
	}
	return &profiled
}
