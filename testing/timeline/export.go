package timeline

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

// sourceContext is how many lines a page has before and after each record's.
const sourceContext = 3

// Options are what a Recorder cannot know of its run.
type Options struct {
	Title  string
	Status event.Status
	// Failure is why the run failed, and FailedAt when, in case the console does not have it.
	// With none, a run that failed did so at its first error.
	Failure  *event.Error
	FailedAt float64
	Notes    []string
	// Locate finds the files of a line and of its whole stack. It gets the lines in order.
	Locate func(target.Log) event.Log
	// Source, unless nil, reads a file that did not run itself, such as one that was compiled to Luau.
	Source func(file string) (string, error)
	// NoPictures saves their cost.
	NoPictures bool
}

// Timeline returns what has been recorded so far.
func (r *Recorder) Timeline(options Options) *Timeline {
	t := &Timeline{
		Title: options.Title, Status: options.Status, Notes: slices.Clone(options.Notes),
		Records: []Record{}, Origins: []Origin{{}}, Pictures: []Picture{}, Shapes: []string{},
	}
	r.mu.Lock()
	entries := slices.Clone(r.entries[max(len(r.entries)-MaxRecords, 0):])
	firstError := r.firstError
	shots := slices.Clone(r.album.shots)
	sources := maps.Clone(r.sources)
	t.Seconds = r.seconds
	for _, lane := range r.lanes {
		lane.Stays = slices.Clone(lane.Stays)
		t.Lanes = append(t.Lanes, lane)
	}
	r.mu.Unlock()

	if len(entries) > 0 && entries[0].ID > 1 {
		t.Notes = append(t.Notes, fmt.Sprintf("The first %s are left out, since a timeline keeps the last %d.", diag.Count(entries[0].ID-1, "record"), MaxRecords))
		if firstError.ID != 0 && firstError.ID < entries[0].ID {
			t.Notes = append(t.Notes, fmt.Sprintf("The first error was among them, at %.3f s: %s", firstError.Time, options.Locate(*firstError.from).Message))
		}
	}
	t.nameOnlyServer()
	t.locate(entries, options.Locate)
	if options.Status != event.Pass {
		t.markFailure(options)
	}
	t.quote(sources, options.Source)
	if !options.NoPictures {
		t.draw(shots)
	}
	return t
}

// nameOnlyServer calls it "server", as the console does.
func (t *Timeline) nameOnlyServer() {
	isServer := func(lane Lane) bool {
		return lane.Kind == ServerLane && strings.HasPrefix(lane.Name, string(event.Server))
	}
	if first := slices.IndexFunc(t.Lanes, isServer); first >= 0 && !slices.ContainsFunc(t.Lanes[first+1:], isServer) {
		t.Lanes[first].Name = string(event.Server)
	}
}

var kindOfLevel = map[event.Level]Kind{event.LevelPrint: Log, event.LevelInfo: Log, event.LevelWarn: Warning, event.LevelError: Error}

func (t *Timeline) locate(entries []entry, locate func(target.Log) event.Log) {
	byText := map[string]int{}
	originOf := func(log event.Log) int {
		origin := Origin{log.File, log.Line, log.Stack}
		key := fmt.Sprint(origin)
		if byText[key] == 0 && (log.File != "" || len(log.Stack) > 0) {
			byText[key] = len(t.Origins)
			t.Origins = append(t.Origins, origin)
		}
		return byText[key]
	}
	byStack := map[*target.Log]int{nil: 0}
	for _, e := range entries {
		origin, isKnown := byStack[e.from]
		if e.at != nil {
			origin = originOf(event.Log{File: e.at.File, Line: e.at.Line, Stack: e.at.Stack})
		} else if e.Kind == Log {
			log := locate(*e.from)
			e.Kind = kindOfLevel[log.Level]
			e.Text = log.Message
			origin = originOf(log)
		} else if !isKnown {
			origin = originOf(locate(*e.from))
			byStack[e.from] = origin
		}
		e.Origin = origin
		t.Records = append(t.Records, e.Record)
	}
}

// markFailure finds the failure among the console's lines, or else adds it.
func (t *Timeline) markFailure(options Options) {
	failure := options.Failure
	at := slices.IndexFunc(t.Records, func(r Record) bool {
		if failure == nil {
			return r.Kind == Error
		}
		origin := t.Origins[r.Origin]
		isThere := origin.File == "" || origin.File == failure.File && origin.Line == failure.Line
		return (r.Kind == Error || r.Kind == Warning) && isThere && r.Text != "" && strings.HasPrefix(failure.Message, strings.TrimSuffix(r.Text, "..."))
	})
	switch {
	case at >= 0:
		t.Failure = t.Records[at].ID
	case failure != nil:
		added := Record{ID: 1, Time: min(options.FailedAt, t.Seconds), Lane: scenarioLane, Kind: Error, Text: failure.Message, Origin: len(t.Origins)}
		if len(t.Records) > 0 {
			last := t.Records[len(t.Records)-1]
			added.ID = last.ID + 1
			added.Time = max(added.Time, last.Time)
		}
		t.Origins = append(t.Origins, Origin{failure.File, failure.Line, failure.Stack})
		t.Records = append(t.Records, added)
		t.Failure = added.ID
	}
}

// quote keeps only the lines that the page shows, so that sharing it does not share the game.
func (t *Timeline) quote(sources map[string]string, read func(file string) (string, error)) {
	t.Sources = map[string]map[int]string{}
	linesOf := map[string][]string{}
	for _, origin := range t.Origins {
		if origin.File == "" {
			continue
		}
		if linesOf[origin.File] == nil {
			source, hasRun := sources[origin.File]
			if !hasRun && read != nil {
				source, _ = read(origin.File) // without it the page has only the file's name
			}
			linesOf[origin.File] = slices.Collect(strings.Lines(source))
			t.Sources[origin.File] = map[int]string{}
		}
		lines := linesOf[origin.File]
		for n := max(origin.Line-sourceContext, 1); n <= min(origin.Line+sourceContext, len(lines)); n++ {
			t.Sources[origin.File][n] = clip(strings.TrimRight(lines[n-1], "\r\n"))
		}
	}
}
