package hunt

import (
	"github.com/rbxls/rbxls/internal/luau/syntax"
	"github.com/rbxls/rbxls/testing/event"
)

// placeOnLoop moves a spin to the loop that does not end, since the line at which it was stopped is chance.
func (g *game) placeOnLoop(spin *event.Finding) {
	for at, frame := range spin.Stack {
		if line := g.loopAround(frame); line > 0 {
			spin.File = frame.File
			spin.Line = line
			spin.Stack = spin.Stack[at:]
			spin.Stack[0].Line = line
			spin.Message = "This loop does not end and does not wait, so the game freezes."
			return
		}
	}
}

// loopAround returns the line of the innermost while or repeat loop that holds a frame in its own function, or 0.
func (g *game) loopAround(frame event.Frame) (line int) {
	for script := range g.code.chunks {
		if script.Origin.File != frame.File || !g.code.meter.Probe.Counts(script) {
			continue
		}
		syntax.Inspect(syntax.Parse(script.Source()).Body, func(node syntax.Node) bool {
			span := node.Span()
			if frame.Line < int(span.Start.Line) || frame.Line > int(span.End.Line) {
				return false
			}
			switch node.(type) {
			case *syntax.WhileStat, *syntax.RepeatStat:
				line = int(span.Start.Line)
			case *syntax.FunctionExpr:
				line = 0
			}
			return true
		})
		break
	}
	return line
}
