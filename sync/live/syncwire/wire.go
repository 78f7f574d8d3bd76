// Package syncwire defines the messages between package live, here called the server, and the
// plugin's Sync module. The plugin only reports what is in Studio and applies patches. The
// server makes every decision. docs/contributing/protocols.md describes the exchange.
package syncwire

import (
	"encoding/json"
	"unicode/utf8"
)

// The methods that the plugin answers.
const (
	MethodHello    = "sync.hello"
	MethodAttach   = "sync.attach"
	MethodDetach   = "sync.detach"
	MethodOpen     = "sync.open"
	MethodRead     = "sync.read"
	MethodPatch    = "sync.patch"
	MethodMark     = "sync.mark"
	MethodIdentify = "sync.identify"
	MethodStatus   = "sync.status"
	MethodClasses  = "sync.classes"
	MethodDump     = "sync.dump"
	MethodRestore  = "sync.restore"
)

// The notifications that the plugin sends. Each name is followed by ":" and the project's key.
const (
	MethodChanged = "sync.changed"
	MethodAnswer  = "sync.answer"
)

// The codes of the plugin's errors.
const (
	CodeLocked = "locked" // a teammate is syncing
	CodeBusy   = "busy"   // another project got there first
)

// ID names an instance for as long as the plugin stays loaded. The plugin gives
// odd ones and the server even ones. 0 is no instance.
type ID int

// Game is the DataModel.
const Game ID = 1

// Text is a string of any bytes. JSON takes only UTF-8, so other text travels as {"bytes": base64}.
type Text string

type rawText struct {
	Bytes []byte `json:"bytes"`
}

func (t Text) MarshalJSON() ([]byte, error) {
	if utf8.ValidString(string(t)) {
		return json.Marshal(string(t))
	}
	return json.Marshal(rawText{[]byte(t)})
}

func (t *Text) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, (*string)(t))
	}
	var raw rawText
	err := json.Unmarshal(data, &raw)
	*t = Text(raw.Bytes)
	return err
}

// Project starts every message about one project's sync.
type Project struct {
	Key string `json:"key"`
}

// Hello asks about a place, and changes nothing.
type Hello struct {
	Project
	Listens bool `json:"listens,omitempty"` // notify us when other projects attach or detach
}

// Greeting is the reply to Hello.
type Greeting struct {
	Session string `json:"session"` // new for each project, each time the plugin loads
	Mark    string `json:"mark"`    // this project's mark in the place
	Marked  bool   `json:"marked"`  // another project has left its mark
	Busy    bool   `json:"busy"`    // another project is attached
	Stamp   string `json:"stamp"`   // of the last patch to the place, from any project
}

// Attach starts a project's sync.
type Attach struct {
	Project
	Alone bool `json:"alone,omitempty"` // fail if another project is attached
}

// Attached is the reply to Attach.
type Attached struct {
	HighestID ID     `json:"highestId"`
	Stamp     string `json:"stamp"` // of the last patch to the place, from any project
}

// Open asks for the children of instances, and for reports when they change from now on.
type Open struct {
	Project
	Shallow  []ID     `json:"shallow,omitempty"`
	Deep     []ID     `json:"deep,omitempty"`
	Services []string `json:"services,omitempty"` // services to create first, since some exist only after GetService
	Sources  []ID     `json:"sources,omitempty"`  // scripts whose full source is needed
}

// Changes is everything that the plugin has not reported yet. Parents come before their children.
type Changes struct {
	States []State `json:"states"`
	Gone   []ID    `json:"gone"`
	Stamp  string  `json:"stamp"`
	// Foreign says that since the last report another project has sent a patch, or one was undone or redone.
	Foreign bool `json:"foreign,omitempty"`
}

// State is an instance as it is now.
type State struct {
	ID         ID     `json:"id"`
	Parent     ID     `json:"parent"`
	Name       Text   `json:"name"`
	Class      string `json:"class"`
	Source     Text   `json:"source,omitempty"`
	Digest     string `json:"digest,omitempty"` // sent instead of Source; see diff.Digest
	RunContext string `json:"runContext,omitempty"`
	Opened     bool   `json:"opened,omitempty"`
	Added      bool   `json:"added,omitempty"` // it appeared after its parent was opened
	Draft      bool   `json:"draft,omitempty"` // its text is not committed
}

// Setting is a property, an "@attribute" or a "#tag". With no value, it is unset or back at its default.
type Setting struct {
	Key   string `json:"key"`
	Value Value  `json:"value,omitempty"`
	// Unreadable is set in replies, for a property that plugins cannot read.
	Unreadable bool `json:"unreadable,omitempty"`
}

// Read asks for settings. The reply is a [][]Setting of the same shape.
type Read struct {
	Project
	Queries []Query `json:"queries"`
}

// Query names some settings of an instance.
type Query struct {
	ID   ID       `json:"id"`
	Keys []string `json:"keys"`
}

// Patch is one undo step. With More it is only a part, and the plugin waits for the rest.
type Patch struct {
	Project
	Label string `json:"label"`
	Ops   []Op   `json:"ops"`
	More  bool   `json:"more,omitempty"`
}

// The kinds of Op.
const (
	Create    = "create"
	Replace   = "replace" // by an instance of another class, which takes over the id and the children
	Move      = "move"
	SetSource = "source"
	Set       = "set"
	Remove    = "remove"
)

// Op is one change to an instance. With no Kind, it describes an instance in a dump.
type Op struct {
	Kind     string    `json:"op,omitempty"`
	ID       ID        `json:"id"`
	Parent   ID        `json:"parent,omitempty"`
	Name     Text      `json:"name,omitempty"`
	Class    string    `json:"class,omitempty"`
	Source   Text      `json:"source,omitempty"`
	Settings []Setting `json:"settings,omitempty"`
	// Model is an .rbxm of this instance alone, given when it holds what no script can set.
	Model []byte `json:"model,omitempty"`
}

// Weight is roughly the size of the op's JSON.
func (op Op) Weight() int {
	const fields = 64
	weight := fields + len(op.Source) + len(op.Model)
	for _, setting := range op.Settings {
		text, _ := setting.Value.(string)
		weight += fields + len(text)
	}
	return weight
}

// Patched is the reply to a Patch. Every op that it does not list was applied.
type Patched struct {
	Refusals []Refusal `json:"refusals"`
	Changes  Changes   `json:"changes"`
}

// Refusal is an op that was not applied. With a Key, only that setting was not.
type Refusal struct {
	Op      int    `json:"op"` // counts from 1
	Key     string `json:"key,omitempty"`
	Message string `json:"message"`
	// Stale is true if the instance had changed in Studio. Changes says how.
	Stale bool `json:"stale,omitempty"`
}

// Mark stores in the place which base and revision describe it.
type Mark struct {
	Project
	Mark string `json:"mark"`
}

// Identify sets the place's ids. 0 leaves one alone.
type Identify struct {
	PlaceID int64 `json:"placeId"`
	GameID  int64 `json:"gameId"`
}

// Status is what the widget shows for a project. With no State, it shows nothing.
type Status struct {
	Project
	Name     string `json:"project"`
	State    string `json:"state,omitempty"`
	Text     string `json:"text,omitempty"`
	LastSync int64  `json:"lastSync,omitempty"`
	Cards    []Card `json:"cards,omitempty"`
}

// Card is a question in the widget.
type Card struct {
	ID      string   `json:"id"`
	Title   string   `json:"title"`
	Lines   []string `json:"lines,omitempty"`
	Choices []string `json:"choices"`
}

// Answer is a click on a Card.
type Answer struct {
	ID     string `json:"id"`
	Choice string `json:"choice"`
}

// Dump asks for whole instances. The reply to classes is a []string, and to dump a Dumped.
type Dump struct {
	Project        // whose ids these are; the game needs none
	Roots   []Root `json:"roots"`
	// Properties lists what to read, by class. One that has the value given here is left out.
	Properties map[string][]Setting `json:"properties,omitempty"`
	// Sealed lists the classes that hold what no script can read, and so come with a Model too.
	Sealed []string `json:"sealed,omitempty"`
	// Services limits the children of the game to these classes.
	Services []string `json:"services,omitempty"`
}

// Root is an instance to dump, with its descendants unless Alone.
type Root struct {
	ID    ID   `json:"id"`
	Alone bool `json:"alone,omitempty"`
}

// Dumped holds a list for each root: the root, then its descendants, parents first. Ids are
// valid only within the dump, and references to instances outside it are dropped.
type Dumped [][]Op

// Restore puts something back at a path of names, as a user would.
type Restore struct {
	Path      []Text    `json:"path"`
	Instances []Op      `json:"instances,omitempty"`
	Settings  []Setting `json:"settings,omitempty"`
	Source    *Text     `json:"source,omitempty"`
}
