package timeline

import "github.com/rbxls/rbxls/testing/event"

// BeginTest makes a step of a spec. Call it while the world runs, on its goroutine.
func (r *Recorder) BeginTest(name, file string, line int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lanes[scenarioLane].Name = "tests"
	r.test = r.listener.add(entry{Record: Record{Lane: scenarioLane, Kind: Step, Text: name}, at: &Origin{File: file, Line: line}}, 0)
}

// EndTest ends that step, with its failure unless that is nil.
func (r *Recorder) EndTest(failure *event.Error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.test != 0 {
		r.entry(r.test).End = new(r.listener.now())
	}
	r.test = 0
	if failure != nil {
		r.listener.add(entry{Record: Record{Lane: scenarioLane, Kind: Error, Text: failure.Message}, at: &Origin{failure.File, failure.Line, failure.Stack}}, 0)
	}
}
