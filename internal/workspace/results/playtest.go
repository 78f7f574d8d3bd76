package results

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
)

const (
	// updateInterval is the least time between updates of the store while a game logs, perhaps on every frame.
	updateInterval = 100 * time.Millisecond
	// MaxPerLine and maxPerPlaytest limit the problems of a game whose messages all differ. The console has the rest.
	MaxPerLine     = 10
	maxPerPlaytest = 1000
)

// Playtest adds one playtest's errors and warnings to the store as they come.
type Playtest struct {
	store    *Store
	unsynced map[string]lineMap // by file: from the lines of Studio's copy to the file's

	mu sync.Mutex
	collector
	seen             map[logKey]*Problem
	perLine          map[logKey]int
	errors, warnings int
	// otherBuilds has the TypeScript of which Studio runs other Luau, so that its lines mean nothing.
	otherBuilds []string
	update      *time.Timer // nil when the store is up to date
}

// logKey is what makes two lines of the console the same.
type logKey struct {
	file          string
	line          int
	message, side string
}

// StartPlaytest drops the problems of the project's last playtest. place is what is
// played, and may be nil. unsynced are the scripts that differ in the Studio that plays it.
func (s *Store) StartPlaytest(project *workspace.Workspace, place *tree.Instance, unsynced []workspace.UnsyncedScript) *Playtest {
	p := &Playtest{
		store: s, collector: newCollector(project, fromPlaytest, scriptTexts(project, place)),
		unsynced: map[string]lineMap{}, seen: map[logKey]*Problem{}, perLine: map[logKey]int{},
	}
	for _, script := range unsynced {
		p.unsynced[script.File] = newLineMap(script.InStudio, script.InFile)
		if script.CompiledFrom != "" {
			p.otherBuilds = append(p.otherBuilds, script.CompiledFrom)
		}
	}
	p.updateStore()
	return p
}

// scriptTexts returns what a game will play, by file, whatever is saved while it runs. place may be nil.
func scriptTexts(project *workspace.Workspace, place *tree.Instance) map[string]string {
	texts := project.TypeScriptTexts()
	if place != nil {
		place.Walk(func(path []*tree.Instance) bool {
			if script := path[len(path)-1]; script.IsScript() && script.Origin.File != "" {
				texts[project.Abs(script.Origin.File)] = script.Source()
			}
			return true
		})
	}
	return texts
}

// Add takes a line of the console, and returns it with the line numbers of the files.
func (p *Playtest) Add(line event.Log) event.Log {
	line = p.inFiles(line)
	// What the edit side says is about the project's files, which Check reports.
	if line.Side != event.Edit && (line.Level == event.LevelError || line.Level == event.LevelWarn) {
		p.count(line)
	}
	return line
}

// inFiles moves a log from Studio's lines to those of the files. A line that only Studio has gets no file.
func (p *Playtest) inFiles(log event.Log) event.Log {
	if len(p.unsynced) == 0 {
		return log
	}
	move := func(file string, line int) (string, int) {
		if now, isEdited := p.unsynced[file].find(line); !isEdited && !slices.Contains(p.otherBuilds, file) {
			return file, now
		}
		return "", 0
	}
	if _, isEdited := p.unsynced[log.File].find(log.Line); isEdited {
		log.Message = WithNote(log.Message, fmt.Sprintf("in Studio's copy of %s, on line %d, which the file no longer has", log.File, log.Line))
	}
	if slices.Contains(p.otherBuilds, log.File) {
		log.Message = WithNote(log.Message, "in Studio's copy of "+log.File+", which was compiled from another version of it")
	}
	log.File, log.Line = move(log.File, log.Line)
	log.Stack = slices.Clone(log.Stack)
	for i, frame := range log.Stack {
		log.Stack[i].File, log.Stack[i].Line = move(frame.File, frame.Line)
	}
	return log
}

func (p *Playtest) count(line event.Log) {
	p.mu.Lock()
	defer p.mu.Unlock()
	times := max(line.Count, 1)
	if line.Level == event.LevelWarn {
		p.warnings += times
	} else {
		p.errors += times
	}
	site := logKey{file: line.File, line: line.Line}
	key := logKey{line.File, line.Line, line.Message, SideName(line.Side, line.Player, line.OnServer)}
	if p.seen[key] == nil {
		if p.perLine[site] == MaxPerLine || len(p.seen) == maxPerPlaytest {
			return
		}
		p.perLine[site]++
		p.seen[key] = p.addLine(line)
		p.seen[key].Side = key.side
	}
	p.seen[key].Count += times
	if p.update == nil {
		p.update = time.AfterFunc(updateInterval, p.Flush)
	}
}

// Flush brings the store up to date at once. Call it when the playtest has ended.
func (p *Playtest) Flush() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.update != nil {
		p.updateStore()
	}
}

// updateStore stores copies, since the counts keep rising.
func (p *Playtest) updateStore() {
	var copies []*Problem
	for _, problem := range p.problems {
		copies = append(copies, new(*problem))
	}
	p.update = nil
	p.store.replaceProblems(copies, func(old *Problem) bool {
		return old.origin == fromPlaytest && filepath.Dir(old.project) == p.project.Dir()
	})
}

// Finish takes the verdict of a playtest that was not stopped. If it failed and no
// error in its console explains that, Finish stores why and reports true.
func (p *Playtest) Finish(end event.SuiteEnd, err error) (failedWithoutError bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(end.Timelines) > 0 {
		p.addTimelines(end)
		p.updateStore()
	}
	if p.addError(err) != nil {
		p.updateStore()
		return false
	}
	if end.Status == event.Pass || p.errors > 0 {
		return false
	}
	if err == nil {
		p.add(Problem{Level: event.LevelError, Message: "The playtest failed: " + cmp.Or(end.Reason, "see its console")}, "", 1)
		p.updateStore()
	}
	return true
}

// Counts returns how many errors and warnings the game has logged.
func (p *Playtest) Counts() (errors, warnings int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.errors, p.warnings
}
