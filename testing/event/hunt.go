package event

// Severity is how sure a hunt is that a finding is a bug.
type Severity string

// The severities. Only an error fails a hunt.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
)

// Finding is one bug that a hunt found.
type Finding struct {
	Run string `json:"run"`
	// Check is the kind of bug, as world:Check names it.
	Check    string   `json:"kind"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Stack    []Frame  `json:"stack"`
	Side     Side     `json:"side,omitempty"`
	Player   string   `json:"player,omitempty"`
	// Seed is the hunt's.
	Seed int64 `json:"seed"`
	// Steps are short sentences that tell how to bring it about.
	Steps []string `json:"steps"`
	// PartlyShrunk is true if the time ran out before the steps were made as few as they can be.
	PartlyShrunk bool `json:"partly_shrunk,omitempty"`
	// Scenario is the file that plays them.
	Scenario string `json:"scenario"`
}

// AsError returns the finding's message and place.
func (f Finding) AsError() Error {
	return Error{Message: f.Message, File: f.File, Line: f.Line, Stack: f.Stack, Side: f.Side, Player: f.Player}
}

// Reach follows a hunt's findings, and tells how much of the game it played.
type Reach struct {
	Run  string `json:"run"`
	Runs int    `json:"runs"`
	// Stopped is true if the hunt was stopped before its runs or its time were used up.
	Stopped  bool `json:"stopped,omitempty"`
	Lines    int  `json:"lines"`
	LinesRun int  `json:"lines_run"`
	// A file is reached if any of its lines ran, and a goal of world:Sometimes if it was ever true.
	Files   Reached `json:"files"`
	Remotes Reached `json:"remotes"`
	Buttons Reached `json:"buttons"`
	Goals   Reached `json:"goals"`
	// Unsupported has the message of each unsupported call.
	Unsupported []string `json:"unsupported,omitempty"`
}

// Reached sorts the names of one kind of thing.
type Reached struct {
	Reached []string `json:"reached,omitempty"`
	// OnlyTampered has the remotes that no honest player used.
	OnlyTampered []string `json:"only_tampered,omitempty"`
	Never        []string `json:"never,omitempty"`
}

// Kind implements Event.
func (Finding) Kind() string { return "finding" }

// Kind implements Event.
func (Reach) Kind() string { return "reach" }

// MarshalJSON adds the "event" field, and writes no steps or frames as [].
func (e Finding) MarshalJSON() ([]byte, error) {
	type fields Finding
	e.Stack = append([]Frame{}, e.Stack...)
	e.Steps = append([]string{}, e.Steps...)
	return tagged(e, fields(e))
}

// MarshalJSON adds the "event" field.
func (e Reach) MarshalJSON() ([]byte, error) {
	type fields Reach
	return tagged(e, fields(e))
}
