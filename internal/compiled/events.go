package compiled

import "github.com/rbxls/rbxls/testing/event"

// Frames maps a stack, and leaves the given one as it is.
func (m *Map) Frames(stack []event.Frame) []event.Frame {
	if m == nil || stack == nil {
		return stack
	}
	mapped := make([]event.Frame, len(stack))
	for i, frame := range stack {
		frame.File, frame.Line = m.Source(frame.File, frame.Line)
		frame.Alternatives = m.sourceFiles(frame.Alternatives)
		mapped[i] = frame
	}
	return mapped
}

func (m *Map) sourceFiles(files []string) (mapped []string) {
	for _, file := range files {
		mapped = append(mapped, m.SourceFile(file))
	}
	return mapped
}

// Error maps every place in an error, those in its message too.
func (m *Map) Error(e event.Error) event.Error {
	e.File, e.Line = m.Source(e.File, e.Line)
	e.Message = m.Rewrite(e.Message)
	e.Alternatives = m.sourceFiles(e.Alternatives)
	e.Stack = m.Frames(e.Stack)
	return e
}

// Log is Error for a line of the console.
func (m *Map) Log(log event.Log) event.Log {
	log.File, log.Line = m.Source(log.File, log.Line)
	log.Message = m.Rewrite(log.Message)
	log.Stack = m.Frames(log.Stack)
	return log
}

// Finding is Error for a hunt's finding.
func (m *Map) Finding(f event.Finding) event.Finding {
	f.File, f.Line = m.Source(f.File, f.Line)
	f.Message = m.Rewrite(f.Message)
	f.Stack = m.Frames(f.Stack)
	return f
}

// Reach maps the files that a hunt did and did not reach.
func (m *Map) Reach(r event.Reach) event.Reach {
	r.Files.Reached = m.sourceFiles(r.Files.Reached)
	r.Files.Never = m.sourceFiles(r.Files.Never)
	return r
}
