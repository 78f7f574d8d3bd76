package mcp

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"time"

	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/timeline"
)

const (
	maxLanes = 30
	// maxStaleReads is how many a first page names, whatever its filter.
	maxStaleReads = 3
)

type traceSource string

const (
	ofFailure  traceSource = "failure"
	ofPlaytest traceSource = "playtest"
)

func init() {
	enum(ofFailure, ofPlaytest)
	enum(timeline.Kinds...)
}

func (s *server) addTimelineTools() {
	add(s, tool{"trace", "Read a timeline", reads, "What happened in the simulator, in order: scenario steps, remotes with arguments, data store calls, joins, teleports, logs, and errors with locals."}, trace)
	add(s, tool{"watch_line", "Watch a line", reads, "Replays a test or a scenario in the simulator, and returns Luau expressions' values each time a line is about to run. Use it instead of adding prints."}, watchLine)
}

type traceArguments struct {
	where
	Of      traceSource     `json:"of,omitempty" jsonschema:"(the newer)"`
	Test    string          `json:"test,omitempty" jsonschema:"Part of a failure's name."`
	Lane    string          `json:"lane,omitempty" jsonschema:"A server, player or store."`
	Kinds   []timeline.Kind `json:"kinds,omitempty"`
	Pattern string          `json:"pattern,omitempty" jsonschema:"RE2."`
	From    *float64        `json:"from,omitempty" jsonschema:"Game seconds."`
	To      *float64        `json:"to,omitempty"`
	Cursor  int             `json:"cursor,omitempty"`
	Limit   *int            `json:"limit,omitempty"`
}

type traceReply struct {
	from
	Title   string       `json:"title"`
	Status  event.Status `json:"status,omitempty"` // absent while a playtest runs without a fault
	Ended   *time.Time   `json:"ended,omitempty"`
	Seconds float64      `json:"seconds"`
	Page    string       `json:"page,omitempty"` // for the user's browser
	// These are only on the first page.
	Others     []string      `json:"others,omitempty"` // the same run's other timelines, for test
	Notes      []string      `json:"notes,omitempty"`
	Lanes      []string      `json:"lanes,omitempty"`
	Failure    *traceRecord  `json:"failure,omitempty"`
	StaleReads []traceRecord `json:"staleReads,omitempty"`

	Records []traceRecord `json:"records"`
	Total   int           `json:"total"` // that pass the filter
	Cursor  int           `json:"cursor"`
	More    bool          `json:"more"`
}

type traceRecord struct {
	ID       int               `json:"id"`
	Time     float64           `json:"time"`
	End      float64           `json:"end,omitempty"`
	Lane     string            `json:"lane"`
	On       string            `json:"on,omitempty"`
	Kind     timeline.Kind     `json:"kind"`
	Text     string            `json:"text"`
	Result   string            `json:"result,omitempty"`
	Replaced string            `json:"replaced,omitempty"`
	Cause    int               `json:"cause,omitempty"`
	Missed   int               `json:"missedWrite,omitempty"`
	At       string            `json:"at,omitempty"`
	Locals   map[string]string `json:"locals,omitempty"`
}

func trace(_ context.Context, c *call, in traceArguments) (reply traceReply, err error) {
	limit, err := within("limit", in.Limit, 100, 1, maxPage)
	if err != nil {
		return reply, err
	}
	pattern, err := regexp.Compile(in.Pattern)
	if err != nil {
		return reply, mistake(`It is a regular expression, so put \ before punctuation that should match itself.`, "the pattern cannot be read: %v", err)
	}
	t, reply, err := c.chooseTimeline(in)
	if err != nil {
		return reply, err
	}
	chosen, err := t.Select(timeline.Filter{Lane: in.Lane, Kinds: in.Kinds, Pattern: pattern, From: in.From, To: in.To})
	if err != nil {
		return reply, err
	}
	reply.from = fromSource(simulator)
	reply.Title = clip(t.Title, maxMessage)
	reply.Status = t.Status
	reply.Seconds = toMilliseconds(t.Seconds)
	reply.Total = len(chosen)
	if in.Cursor == 0 {
		reply.summarize(t)
	} else {
		reply.Others = nil
	}

	chosen = slices.DeleteFunc(chosen, func(r timeline.Record) bool { return r.ID <= in.Cursor })
	for _, r := range chosen[:min(len(chosen), limit)] {
		reply.Records = append(reply.Records, briefRecord(t, r))
	}
	reply.Records = keep(reply.Records, maxListBytes, new(int))
	reply.More = len(reply.Records) < len(chosen)
	reply.Cursor = in.Cursor
	if count := len(reply.Records); count > 0 {
		reply.Cursor = reply.Records[count-1].ID
	}
	return reply, nil
}

// chooseTimeline also says where the timeline is from.
func (c *call) chooseTimeline(in traceArguments) (_ *timeline.Timeline, about traceReply, _ error) {
	var live *playtest.Trace
	if in.Of == ofPlaytest || in.Of == "" && in.Test == "" {
		live = c.playtests.Trace()
	}
	if in.Of != ofPlaytest {
		kept, err := c.LastTimeline(in.Test)
		if err != nil {
			return nil, about, err
		}
		if kept != nil && (live == nil || live.Ended() != nil && kept.Ended.After(*live.Ended())) {
			return kept.Timeline, traceReply{Ended: &kept.Ended, Page: kept.File, Others: keep(kept.Others, maxListBytes/8, new(int))}, nil
		}
	}
	if live == nil {
		return nil, about, mistake("Only a scenario that failed and a playtest in the simulator have one. For a spec, use watch_line.", "there is no such timeline")
	}
	options := live.Options()
	options.NoPictures = true
	return live.Timeline(options), traceReply{Ended: live.Ended()}, nil
}

func (r *traceReply) summarize(t *timeline.Timeline) {
	r.Notes = t.Notes
	r.Lanes = t.LaneNames(maxLanes)
	if failure := t.Record(t.Failure); failure != nil {
		r.Failure = new(briefRecord(t, *failure))
	}
	for _, record := range t.Records {
		if record.Missed != 0 && len(r.StaleReads) < maxStaleReads {
			r.StaleReads = append(r.StaleReads, briefRecord(t, record))
		}
	}
}

func briefRecord(t *timeline.Timeline, r timeline.Record) traceRecord {
	brief := traceRecord{
		ID: r.ID, Time: toMilliseconds(r.Time), Lane: t.Lanes[r.Lane].Name, Kind: r.Kind,
		Text: clip(r.Text, maxMessage), Result: r.Result, Replaced: r.Replaced, Cause: r.Cause, Missed: r.Missed,
	}
	if r.End != nil && *r.End > r.Time {
		brief.End = toMilliseconds(*r.End)
	}
	if r.On != 0 {
		brief.On = t.Lanes[r.On].Name
	}
	origin := t.Origins[r.Origin]
	if origin.File != "" {
		brief.At = fmt.Sprintf("%s:%d", origin.File, origin.Line)
	}
	if at := slices.IndexFunc(origin.Stack, func(f event.Frame) bool { return f.File == origin.File && f.Line == origin.Line }); at >= 0 {
		brief.Locals = origin.Stack[at].Locals
	}
	return brief
}

func toMilliseconds(seconds float64) float64 { return math.Round(seconds*1000) / 1000 }

// timelineOf keeps the page of a simulated playtest that has failed, and returns its file.
func (c *call) timelineOf(outcome playtest.Outcome) string {
	if status := outcome.Verdict.Status; status == "" || status == event.Pass || !outcome.Capabilities.Scenarios {
		return ""
	}
	file, err := c.KeepPlaytestTimeline(c.playtests)
	if err != nil {
		return "" // the verdict matters more, and trace still works
	}
	return c.Rel(file)
}
