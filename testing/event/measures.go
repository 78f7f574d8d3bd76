package event

// Coverage is how much of the user's code ran.
type Coverage struct {
	Lines     Covered `json:"lines"`
	Functions Covered `json:"functions"`
	Branches  Covered `json:"branches"`
}

// Covered is how many of something ran.
type Covered struct {
	Covered int `json:"covered"`
	Total   int `json:"total"`
}

// Profile is the summary of a profiled run. Its times are real ones, of Luau and of the calls that it made.
type Profile struct {
	LuauMS float64 `json:"luau_ms"`
	// GameSeconds adds up the game's time in all the run's worlds.
	GameSeconds float64 `json:"game_seconds"`
	// Functions has the costliest, by SelfMS.
	Functions []FunctionCost `json:"functions"`
	// WorstFrame is nil if no time passed in the game. If a script started in it, WorstLaterFrame is the worst in which none did.
	WorstFrame      *FrameCost `json:"worst_frame,omitempty"`
	WorstLaterFrame *FrameCost `json:"worst_later_frame,omitempty"`
	// Remotes has each that sent anything, by BytesPerSecond.
	Remotes []RemoteCost `json:"remotes"`
}

// Function is a function in a file, or in a script that has none.
type Function struct {
	Name   string `json:"name"`
	File   string `json:"file,omitempty"`
	Script string `json:"script,omitempty"`
	Line   int    `json:"line"`
}

// FunctionCost is what a function took on the servers, or on the clients.
type FunctionCost struct {
	Function
	Side  Side  `json:"side"`
	Calls int64 `json:"calls"`
	// TotalMS includes the functions that it called, and SelfMS does not.
	SelfMS  float64 `json:"self_ms"`
	TotalMS float64 `json:"total_ms"`
}

// FrameCost is the Luau of one frame on one server or client.
type FrameCost struct {
	LuauMS float64 `json:"luau_ms"`
	Time   float64 `json:"time"` // seconds into its world
	Side   Side    `json:"side"`
	Player string  `json:"player,omitempty"`
	// Scenario is the file of the one that was playing, if any.
	Scenario       string   `json:"scenario,omitempty"`
	ScriptsStarted bool     `json:"scripts_started,omitempty"`
	Costliest      Function `json:"costliest"`
}

// RemoteCost is what a remote sent from the servers, or from the clients. A call counts once for each receiver.
type RemoteCost struct {
	Remote         string  `json:"remote"`
	From           Side    `json:"from"`
	Messages       int     `json:"messages"`
	Bytes          int     `json:"bytes"`
	BytesPerSecond float64 `json:"bytes_per_second"`
	// PeakBytes is the most in one second of the game's clock.
	PeakBytes int `json:"peak_bytes"`
}
