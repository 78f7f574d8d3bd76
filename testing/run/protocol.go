package run

import (
	"github.com/rbxls/rbxls/internal/roblox/callstack"
	"github.com/rbxls/rbxls/testing/event"
)

// This file is the Go side of what passes between rbxls and plugin/runtime.

// job is plugin/runtime/Job.luau, which explains the fields.
type job struct {
	Kind          jobKind   `json:"kind"`
	Timeout       float64   `json:"timeout"`
	Grace         float64   `json:"grace"`
	Settle        float64   `json:"settle"`
	FileAttribute string    `json:"fileAttribute"`
	Stubs         address   `json:"stubs,omitzero"`
	Specs         []address `json:"specs,omitzero"`
	Entry         address   `json:"entry,omitzero"`
	Calls         int       `json:"calls"`
	Live          bool      `json:"live,omitzero"`
	List          bool      `json:"list,omitzero"`
	Name          string    `json:"name,omitzero"`
	Picks         []pick    `json:"picks,omitzero"` // nil selects everything, and empty nothing
	Part          *part     `json:"part,omitzero"`
	Jest          *jestCopy `json:"jest,omitzero"`
}

// jestCopy says where the project's Jest is.
type jestCopy struct {
	Cores    []address `json:"cores"`
	Circuses []address `json:"circuses"`
	Foreign  []string  `json:"foreign,omitzero"` // the files of TestEZ's specs
	Update   bool      `json:"update,omitzero"`
}

type jobKind string

const (
	specsJob  jobKind = "specs"
	jestJob   jobKind = "jest"
	runnerJob jobKind = "runner"
	stubsJob  jobKind = "stubs"
	evalJob   jobKind = "eval"
)

// pick selects a spec file, what lies under Path in it, or what is declared at Line.
type pick struct {
	File     string   `json:"file"`
	Path     []string `json:"path,omitzero"`
	Ordinals []int    `json:"ordinals,omitzero"`
	Line     int      `json:"line,omitzero"`
	Within   []int    `json:"within,omitzero"`
}

// message is what the runtime gives to host.emit.
type message struct {
	Kind            string    `json:"kind"`
	Site            site      `json:"site"`            // begin, case, skip, listed, focus
	Failures        []failure `json:"failures"`        // case, script, leftovers, result, badStubs
	Expected        expected  `json:"expected"`        // case, script
	Tests           int       `json:"tests"`           // plan
	Files           []string  `json:"files"`           // found: those that other worlds are responsible for
	Ours            []string  `json:"ours"`            // found
	RanTests        bool      `json:"ranTests"`        // script
	AfterTests      []failure `json:"afterTests"`      // script
	Waiting         *failure  `json:"waiting"`         // script: a thread of it that has not ended
	HasCallsLeft    bool      `json:"hasCallsLeft"`    // script
	ReturnedResults bool      `json:"returnedResults"` // script
	Values          []string  `json:"values"`          // result
	Text            string    `json:"text"`            // crash, state; why a test is skipped, for skip and listed
}

// site is plugin/runtime/Site.luau.
type site struct {
	File     string   `json:"file"`
	Script   string   `json:"script"`
	Path     []string `json:"path"`
	Ordinals []int    `json:"ordinals"`
	Lines    []int    `json:"lines"`
	Hook     string   `json:"hook"`
}

// failure is plugin/runtime/Failure.luau.
type failure struct {
	callstack.Error
	Status        string `json:"status"`
	Label         string `json:"label"`
	Expected      string `json:"expected"`
	Actual        string `json:"actual"`
	InOtherThread bool   `json:"inOtherThread"`
}

func (f failure) isTimeout() bool { return f.Status == string(event.Timeout) }
