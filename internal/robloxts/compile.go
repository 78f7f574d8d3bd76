package robloxts

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/rbxls/rbxls/internal/diag"
)

const (
	// maxAttempts allows for saves during a compile, and for the user's own `rbxtsc --watch`.
	maxAttempts = 4
	// idleTimeout is how long a compiler keeps its memory for the next edit.
	idleTimeout = time.Hour
)

// Errors are those that the compiler found. There is at least one.
type Errors []*diag.Diagnostic

func (e Errors) Error() string { return e.Unwrap().Error() }

// Unwrap returns the first.
func (e Errors) Unwrap() error {
	first := *e[0]
	first.Fix = "The TypeScript does not compile, so nothing ran."
	if len(e) > 1 {
		first.Fix = fmt.Sprintf("The TypeScript has %d errors, so nothing ran.", len(e))
	}
	return &first
}

// slot holds the warm compiler of one project, for every run of this process.
type slot struct {
	sync.Mutex
	compiler *compiler
	idle     *time.Timer
	// errors are those of its last compile, which hold until an input changes.
	errors Errors
}

var slots sync.Map // by the absolute path of tsconfig.json

func (p *Project) slot() *slot {
	s, _ := slots.LoadOrStore(p.realPath(p.command.configFile), &slot{})
	return s.(*slot)
}

func (s *slot) stop() {
	if s.compiler != nil {
		s.compiler.stop()
		s.compiler = nil
	}
	s.errors = nil
}

func (s *slot) stopIdle() {
	s.Lock()
	defer s.Unlock()
	s.stop()
}

// Compile runs the project's own code, so the caller must have the user's consent. It returns a build that is
// not stale and has lines. With warm, it leaves a compiler running even when there is nothing to compile.
func (p *Project) Compile(recordFile string, warm bool) (*Build, error) {
	s := p.slot()
	s.Lock()
	defer s.Unlock()
	if s.idle == nil {
		s.idle = time.AfterFunc(idleTimeout, s.stopIdle)
	}
	s.idle.Reset(idleTimeout)
	otherProcesses := flock.New(recordFile + ".lock")
	if err := otherProcesses.Lock(); err != nil {
		return nil, err
	}
	defer otherProcesses.Close()

	for attempt := 0; ; attempt++ {
		b := p.Check(recordFile)
		if b.HasLines && (!warm || s.compiler != nil) {
			return b, nil
		}
		if attempt == maxAttempts {
			return nil, &diag.Diagnostic{Message: "the project keeps changing while it is compiled: " + b.differenceFromRecord(), Fix: "Stop whatever writes that file."}
		}
		next, err := s.compile(b)
		if err != nil {
			return nil, err
		}
		if err := next.write(recordFile); err != nil {
			return nil, err
		}
	}
}

func (s *slot) compile(b *Build) (_ *record, err error) {
	p := b.project
	if err := p.CheckInstalled(); err != nil {
		return nil, err
	}
	edited := b.inputs.differences(b.last.Inputs)
	if s.compiler != nil {
		// Another process, or a compile that failed, may have come between the record and what this one has seen.
		unseen := b.inputs.differences(s.compiler.seen)
		if s.errors != nil && len(unseen) == 0 {
			return nil, s.errors
		}
		edited = append(edited, unseen...)
		if s.compiler.command != p.commandKey() || slices.ContainsFunc(unseen, b.isSetting) {
			s.stop()
		}
	}
	asked := request{Edited: []string{}, All: b.needsAll(edited, s.compiler == nil)}
	for source, known := range b.last.Files {
		if b.outputs[known.Output] != b.last.Outputs[known.Output] {
			edited = append(edited, source)
		}
	}
	for _, file := range edited {
		asked.Edited = append(asked.Edited, p.realPath(file))
	}
	if s.compiler == nil {
		s.compiler, err = p.startCompiler()
		if err != nil {
			return nil, err
		}
	}
	answer, err := s.compiler.ask(asked)
	if err != nil {
		s.stop()
		return nil, err
	}
	for _, file := range answer.Read {
		b.addInput(p, p.rel(file))
	}
	s.compiler.seen = b.inputs
	next, err := b.recordOf(answer)
	s.errors, _ = errors.AsType[Errors](err)
	return next, err
}

// isSetting reports whether a compiler reads a file only as it starts.
func (b *Build) isSetting(file string) bool {
	return !b.project.Reads(file) && !isTypeScript(file)
}

// needsAll reports whether edits can change more than the files that import them.
func (b *Build) needsAll(edited []string, isCold bool) bool {
	p := b.project
	// Flamework gives out its ids afresh at each start, unless the project is incremental and has been built.
	if isCold && p.hasTransformers() && !(p.incremental && p.exists(p.buildInfo)) {
		return true
	}
	return b.last.Command != p.commandKey() || slices.ContainsFunc(edited, func(file string) bool {
		return b.inputs[file] == "" || b.isSetting(file) || slices.Contains(b.last.Global, file) || isGlobal(file, b.texts[file])
	})
}
