package live

import (
	"fmt"

	"github.com/rbxls/rbxls/internal/diag"
)

// Update is the current status, and the events since the last Update.
type Update struct {
	// Status is nil if the leader could not be reached.
	Status *Status `json:"status"`
	Events []Event `json:"events"`
	Cursor Cursor  `json:"cursor"`
	Shared bool    `json:"-"` // another process is the leader
}

// Cursor is a position in one leader's event log.
type Cursor struct {
	Process string `json:"process"`
	Version int    `json:"version"`
}

// Status is the state of a project's sync.
type Status struct {
	Project string `json:"project"` // its name; empty if it has never loaded
	// Broken says why the project does not load. Until it does, nothing is synced.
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
	// Warnings list what the user must do because sync cannot, such as set a property by hand.
	Warnings []string `json:"warnings,omitempty"`
}

// Difference is a file that differs from Studio. Pass its ID to Answer, with KeepFiles or KeepStudio.
type Difference struct {
	ID      string `json:"id"`
	File    string `json:"file"`
	Line    int    `json:"line"` // the first line that differs, counting from 1
	Message string `json:"message"`
	// Conflict is true if both sides changed, or if Studio's change may not be the user's.
	Conflict bool `json:"conflict,omitempty"`
}

// State says whether a place is in sync with the files.
type State string

// The states of a place.
const (
	Starting State = "starting" // it is being compared with the files, and brought up to date
	Synced   State = "synced"   // except for its questions and warnings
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
	// Quiet is true for a question that blocks nothing, and so should not interrupt the user.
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
	// Kept is the number of the `rbxls restore` entry with the backup, or 0.
	Kept    int    `json:"kept,omitempty"`
	Warning string `json:"warning,omitempty"`
}

// Change is what sync did to an instance.
type Change struct {
	Side     Side   `json:"side"`
	Action   Action `json:"action"`
	Instance string `json:"instance"`
	File     string `json:"file,omitempty"`
	Count    int    `json:"count"` // the instance, plus the descendants that were created or deleted with it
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

// Result lists the changes of a requested sync, and each place's status after it.
type Result struct {
	Changes []Change `json:"changes"`
	Places  []Place  `json:"places"`
}
