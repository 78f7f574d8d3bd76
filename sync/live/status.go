package live

import (
	"fmt"

	"github.com/rbxls/rbxls/internal/diag"
)

// Update is how things stand, and what has happened since the last one.
type Update struct {
	// Status is nil when the service could not be asked.
	Status *Status `json:"status"`
	Events []Event `json:"events"`
	Cursor Cursor  `json:"cursor"`
	Shared bool    `json:"-"` // another process does the work
}

// Cursor is a point in one service's history.
type Cursor struct {
	Process string `json:"process"`
	Version int    `json:"version"`
}

// Status is how a project's sync stands.
type Status struct {
	Project string `json:"project"` // its name; empty if its files have never been whole
	// Broken is why the files cannot be read. Until they can, nothing changes on either side.
	Broken   *diag.Diagnostic   `json:"broken,omitempty"`
	Warnings []*diag.Diagnostic `json:"warnings,omitempty"`
	TwoWay   bool               `json:"twoWay"`
	Places   []Place            `json:"places"`
}

// Place is one connected Studio window.
type Place struct {
	StudioID  string     `json:"studioId"`
	Name      string     `json:"name"`
	State     State      `json:"state"`
	Reason    string     `json:"reason,omitempty"` // for every state but Synced
	Questions []Question `json:"questions,omitempty"`
	// Differences are the parts of those questions that concern one file each.
	Differences []Difference `json:"differences,omitempty"`
	// Warnings say what sync cannot do and the user has to, such as set a property by hand. Each is listed for as long as it may hold.
	Warnings []string `json:"warnings,omitempty"`
}

// Difference is a file that Studio disagrees with. Its ID takes KeepFiles or KeepStudio as an answer.
type Difference struct {
	ID      string `json:"id"`
	File    string `json:"file"`
	Line    int    `json:"line"` // the first that differs, from 1
	Message string `json:"message"`
	// Conflict says that both sides changed, or that Studio's change may not be the user's.
	Conflict bool `json:"conflict,omitempty"`
}

// State says whether a place follows the files.
type State string

// The states of a place.
const (
	Starting State = "starting" // it is being compared with the files, and brought up to date
	Synced   State = "synced"   // but for its questions and warnings
	Waiting  State = "waiting"  // for an answer, a teammate or the files
	Unpaired State = "unpaired" // it is not this project's
	Failed   State = "failed"
)

// Question is something for the user to decide, in any front end.
type Question struct {
	ID      string   `json:"id"`
	Title   string   `json:"title"`
	Lines   []string `json:"lines,omitempty"`
	Choices []Choice `json:"choices"`
	// Quiet marks one that holds nothing up, and is not worth interrupting for.
	Quiet bool `json:"quiet,omitempty"`
}

// Choice is an answer, as it is typed.
type Choice string

// The choices.
const (
	Yes        Choice = "yes"
	No         Choice = "no"
	KeepFiles  Choice = "files"
	KeepStudio Choice = "studio"
)

// Label returns the text of a choice's button.
func (c Choice) Label() string {
	return map[Choice]string{Yes: "Sync", No: "Cancel", KeepFiles: "Keep the files", KeepStudio: "Keep Studio's"}[c]
}

// Event is something that has happened: changes, or a warning.
type Event struct {
	Place   string   `json:"place,omitempty"`
	Changes []Change `json:"changes,omitempty"`
	// Kept is the entry of `rbxls restore` that holds what only one side had.
	Kept    int    `json:"kept,omitempty"`
	Warning string `json:"warning,omitempty"`
}

// Change is what sync did to an instance.
type Change struct {
	Side     Side   `json:"side"`
	Action   Action `json:"action"`
	Instance string `json:"instance"`
	File     string `json:"file,omitempty"`
	Count    int    `json:"count"` // it and the descendants that came or went with it
}

// Side is where a change was made.
type Side string

// The sides.
const (
	InStudio Side = "studio"
	InFiles  Side = "files"
)

// Action is a kind of change.
type Action string

// The actions.
const (
	Created Action = "created"
	Changed Action = "changed"
	Moved   Action = "moved"
	Deleted Action = "deleted"
)

func (c Change) String() string {
	switch {
	case c.Side == InFiles && c.Action == Moved:
		return fmt.Sprintf("moved %s to %s", c.Instance, c.File)
	case c.Side == InFiles:
		return fmt.Sprintf("%s %s", c.Action, c.File)
	case c.Count > 1:
		return fmt.Sprintf("%s %s and %s", c.Action, c.Instance, diag.Count(c.Count-1, "descendant"))
	}
	return fmt.Sprintf("%s %s", c.Action, c.Instance)
}

// Result is what a requested sync did, and how each place stands after it.
type Result struct {
	Changes []Change `json:"changes"`
	Places  []Place  `json:"places"`
}
