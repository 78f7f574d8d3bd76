package lsp

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/testing/event"
)

const (
	// playRedraw is the least time between publishings while a game logs, perhaps on every frame.
	playRedraw = 100 * time.Millisecond
	// These bound the diagnostics of a game whose messages all differ. The console has the rest.
	mostPerLine, mostPerPlaytest = 10, 1000
)

// playView shows one playtest's errors and warnings as they come.
type playView struct {
	server *server
	ctx    context.Context
	behind studioDrift

	mu               sync.Mutex
	results          *results
	seen             map[sighting]*failure
	perLine          map[sighting]int
	errors, warnings int
	redraw           *time.Timer // nil when all is published
}

// sighting is what makes two lines of the console the same.
type sighting struct {
	file          string
	line          int
	message, side string
}

// beginPlay clears what the last playtest found.
func (s *server) beginPlay(ctx context.Context, results *results, target string, behind studioDrift) *playView {
	v := &playView{server: s, ctx: ctx, behind: behind, results: results, seen: map[sighting]*failure{}, perLine: map[sighting]int{}}
	v.publish()
	s.changeStatus(ctx, func(b *statusBoard) { b.playing[v] = target })
	return v
}

func (v *playView) hear(e event.Event) {
	e = rewordEvent(e)
	line, isLog := e.(event.Log)
	if isLog {
		line = v.behind.relocate(line)
		e = line
	}
	v.server.tell(v.ctx, methodEvent, eventParams{Project: uri.File(v.results.project.ProjectFile()), Kind: "playtest", Event: e})
	if !isLog {
		return
	}
	v.server.logGameLine(v.ctx, line)
	// What the edit side says is about the project's files, which have diagnostics of their own.
	if line.Side != event.Edit && (line.Level == event.LevelError || line.Level == event.LevelWarn) {
		v.note(line)
	}
}

func (v *playView) note(line event.Log) {
	v.mu.Lock()
	defer v.mu.Unlock()
	severity, total := protocol.DiagnosticSeverityError, &v.errors
	if line.Level == event.LevelWarn {
		severity, total = protocol.DiagnosticSeverityWarning, &v.warnings
	}
	*total += max(line.Count, 1)
	site := sighting{file: line.File, line: line.Line}
	key := sighting{line.File, line.Line, line.Message, sideOf(line.Side, line.Player)}
	if v.seen[key] == nil {
		if v.perLine[site] == mostPerLine || len(v.seen) == mostPerPlaytest {
			return
		}
		v.perLine[site]++
		found := failure{origin: fromPlaytest, severity: severity, message: line.Message, side: key.side, stack: v.results.calls(line.Stack)}
		v.seen[key] = v.results.add(found, v.results.place(line.File, line.Line))
	}
	v.seen[key].count += max(line.Count, 1)
	if v.redraw == nil {
		v.redraw = time.AfterFunc(playRedraw, func() {
			v.mu.Lock()
			defer v.mu.Unlock()
			if v.redraw != nil {
				v.publish()
			}
		})
	}
}

// publish hands over copies, since the counts go on rising.
func (v *playView) publish() {
	var fresh []*failure
	for _, f := range v.results.failures {
		fresh = append(fresh, new(*f))
	}
	v.redraw = nil
	project := v.results.project.Dir()
	v.server.replaceFailures(v.ctx, fresh, func(f *failure) bool { return f.origin == fromPlaytest && projectDir(f.project) == project })
}

// conclude reports whether the playtest failed with no error in its console, and then shows why.
func (v *playView) conclude(end event.SuiteEnd, err error) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.results.addError(err, fromPlaytest) != nil || end.Status == event.Pass || v.errors > 0 {
		return false
	}
	if err == nil {
		message := "The playtest failed: " + cmp.Or(end.Reason, "see its console")
		v.results.add(failure{origin: fromPlaytest, severity: protocol.DiagnosticSeverityError, message: message}, v.results.place("", 1))
	}
	return true
}

// end returns the counts, once all is published.
func (v *playView) end() string {
	v.mu.Lock()
	if v.redraw != nil || len(v.results.failures) > len(v.seen) {
		v.publish()
	}
	v.mu.Unlock()
	v.server.changeStatus(v.ctx, func(b *statusBoard) { delete(b.playing, v) })
	return v.counts()
}

func (v *playView) counts() string {
	return fmt.Sprintf("%s, %s", plural(v.errors, "error"), plural(v.warnings, "warning"))
}
