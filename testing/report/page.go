package report

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/timeline"
)

// A browser slows down past these. The folder has the rest.
const (
	pageLogLimit     = 2500 // lines at each end
	maxPageFailures  = 200
	maxPageLine      = 2000    // characters
	maxPageTimelines = 8 << 20 // bytes
)

//go:embed page.html
var pageSource string

var pageTemplate = sync.OnceValue(func() *template.Template { return template.Must(template.New("page").Parse(pageSource)) })

var pictureTypes = map[string]string{".png": "image/png", ".jpg": "image/jpeg", ".svg": "image/svg+xml"}

// Fact is a line in the table that describes a run.
type Fact struct{ Name, Value string }

// PageOptions is what a page shows beside the events.
type PageOptions struct {
	Files
	Title, Command string
	Facts          []Fact
	// CommandFor returns the command that runs one test alone. It may be nil.
	CommandFor func(event.Case) string
}

type page struct {
	Title, Command, Counts, Took, NotSimulated string
	Status                                     event.Status
	ScriptPolicy                               string
	Facts                                      []Fact
	Failures                                   []pageFailure
	MoreFailures                               int
	Files                                      []*pageFile
	Attachments                                []pageAttachment
	Log                                        []pageLine
}

type pageFailure struct {
	Anchor                               int
	Status                               event.Status
	Name, Declared, Place, Command       string
	Message, Diff, Source, Stack, Output []pageLine
	Attachments                          []pageAttachment
	Frames                               []pageFrame
}

// pageFrame is a call that has locals. The one that failed starts open.
type pageFrame struct {
	Place, Function string
	Open            bool
	Locals          []pageLine
}

type pageFile struct {
	Name, Counts string
	Failed       bool
	Cases        []pageCase
	totals       event.SuiteEnd
}

type pageCase struct {
	Anchor      int // 0 when it has no entry among the failures
	Status      event.Status
	Name, Took  string
	Attachments []pageAttachment
}

type pageLine struct{ Class, Text string }

type pageAttachment struct {
	Title, Name string
	Picture     template.URL
	Text        []pageLine
	IsTimeline  bool
	// Timeline is its page, unless the report has no room for that.
	Timeline string
}

// Page returns one HTML file that needs no other. It forbids itself any script but that of its timelines.
func Page(r *Record, options PageOptions) []byte {
	s := options.screen()
	p := page{
		Title: oneLine(options.Title), Command: oneLine(options.Command), Status: r.End.Status,
		Counts: s.counts(r.End), Took: elapsed(r.End.DurationMS), NotSimulated: oneLine(strings.Join(r.End.NotSimulated, ", ")),
	}
	for _, fact := range options.Facts {
		p.Facts = append(p.Facts, Fact{fact.Name, oneLine(fact.Value)})
	}
	attached := map[string][]pageAttachment{}
	room := maxPageTimelines
	for _, attachment := range r.Attachments {
		shown, others := shownAttachment(attachment), attached[attachment.Case]
		if !shown.IsTimeline {
			attached[attachment.Case] = append(others, shown)
			continue
		}
		room -= len(attachment.Data)
		if room >= 0 {
			shown.Timeline = string(attachment.Data)
			p.ScriptPolicy = timeline.ScriptPolicy()
		}
		attached[attachment.Case] = slices.Insert(others, 0, shown)
	}
	take := func(id string) []pageAttachment {
		defer delete(attached, id)
		return attached[id]
	}

	for _, fault := range r.RunErrors() {
		failure := s.pageFailure(len(p.Failures)+1, r.End.Status, fault)
		failure.Name = "The run"
		failure.Attachments = take("")
		for _, finding := range r.Findings {
			if finding.File == fault.File && finding.Line == fault.Line && strings.HasPrefix(fault.Message, finding.Message) {
				failure.Attachments = append(failure.Attachments, take(finding.Scenario)...)
			}
		}
		if fault.Side != "" {
			failure.Name = "An error on " + oneLine(fault.SideName(fault.Side, fault.Player))
		}
		p.Failures = append(p.Failures, failure)
	}
	outputs := r.outputs(s)
	for i, c := range r.Cases {
		listed := pageCase{Status: c.Status, Name: oneLine(c.Name), Took: elapsed(c.DurationMS)}
		switch {
		case c.Error == nil:
			listed.Attachments = take(c.ID)
		case len(p.Failures) == maxPageFailures:
			p.MoreFailures++
		default:
			listed.Anchor = len(p.Failures) + 1
			failure := s.pageFailure(listed.Anchor, c.Status, *c.Error)
			failure.Name = listed.Name
			failure.Declared = s.place(c.File, c.Line)
			failure.Output = marked(outputs[i], nil)
			failure.Attachments = take(c.ID)
			if options.CommandFor != nil {
				failure.Command = oneLine(options.CommandFor(c))
			}
			p.Failures = append(p.Failures, failure)
		}
		p.list(s.path(c.File), listed)
	}
	for _, attachment := range r.Attachments {
		p.Attachments = append(p.Attachments, take(attachment.Case)...)
	}

	log := excerpt{limit: pageLogLimit}
	for _, line := range r.Log() {
		log.add(line)
	}
	p.Log = marked(s.excerptLines(&log, "line"), map[string]string{"----": "faint"})

	var html bytes.Buffer
	if err := pageTemplate().Execute(&html, p); err != nil {
		panic(err) // the template is ours
	}
	return html.Bytes()
}

func (p *page) list(file string, c pageCase) {
	if len(p.Files) == 0 || p.Files[len(p.Files)-1].Name != file {
		p.Files = append(p.Files, &pageFile{Name: file})
	}
	last := p.Files[len(p.Files)-1]
	last.Cases = append(last.Cases, c)
	last.totals.Count(c.Status)
	last.Counts = Screen{}.counts(last.totals)
	last.Failed = last.totals.Failed+last.totals.Unsupported > 0
}

func (s Screen) pageFailure(anchor int, status event.Status, err event.Error) pageFailure {
	failure := pageFailure{
		Anchor: anchor, Status: status, Message: marked(lines(err.Message), nil),
		Diff:   marked(s.diffLines(err.Expected, err.Actual), map[string]string{"- expected  +": "faint", "- ": "good", "+ ": "bad"}),
		Source: marked(s.sourceLines(err.File, err.Line), map[string]string{"> ": "here"}),
	}
	if err.File != "" {
		failure.Place = s.place(err.File, err.Line, err.Alternatives...)
	}
	if len(err.Stack) > 1 {
		failure.Stack = marked(s.stackLines(err.Stack), nil)
	}
	failure.Frames = s.pageFrames(err)
	return failure
}

func (s Screen) pageFrames(err event.Error) (frames []pageFrame) {
	hasOpened := false
	for _, frame := range err.Stack {
		if len(frame.Locals) == 0 {
			continue
		}
		shown := pageFrame{Place: s.place(frame.File, frame.Line), Function: oneLine(frame.Function)}
		shown.Open = !hasOpened && frame.File == err.File && frame.Line == err.Line
		hasOpened = hasOpened || shown.Open
		for n, local := range frame.AllLocals() {
			line := pageLine{Text: oneLine(local)}
			if n < len(frame.Uses) {
				line.Class = "changed"
			}
			shown.Locals = append(shown.Locals, line)
		}
		frames = append(frames, shown)
	}
	return frames
}

func shownAttachment(a event.Attachment) pageAttachment {
	shown := pageAttachment{Title: oneLine(a.Title), Name: a.Name, IsTimeline: strings.HasSuffix(a.Name, event.TimelineFile)}
	if mediaType, isPicture := pictureTypes[path.Ext(a.Name)]; isPicture {
		shown.Picture = template.URL(fmt.Sprintf("data:%s;base64,%s", mediaType, base64.StdEncoding.EncodeToString(a.Data)))
	} else if path.Ext(a.Name) == ".txt" {
		shown.Text = marked(lines(string(a.Data)), map[string]string{"+ ": "good", "- ": "bad", "~ ": "changed"})
	}
	return shown
}

// marked gives each line the class of the longest prefix that it has.
func marked(lines []string, classes map[string]string) []pageLine {
	shown := make([]pageLine, len(lines))
	for i, line := range lines {
		shown[i].Text = clip(line, maxPageLine)
		longest := 0
		for prefix, class := range classes {
			if len(prefix) > longest && strings.HasPrefix(line, prefix) {
				shown[i].Class = class
				longest = len(prefix)
			}
		}
	}
	return shown
}
