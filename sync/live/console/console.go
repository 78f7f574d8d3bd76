// Package console shows a project's sync in a terminal. It prints only what changed since the last
// status, and offers one open question at a time, which the user answers by typing a choice.
package console

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/muesli/termenv"

	"github.com/rbxls/rbxls/sync/live"
	"github.com/rbxls/rbxls/testing/report"
)

const (
	maxChanges = 10
	maxLines   = 40
)

// Console prints what is new in each update. It is safe for concurrent use.
type Console struct {
	out     io.Writer
	profile termenv.Profile
	verbose bool

	mu       sync.Mutex
	last     live.Status
	shown    map[string]bool // the warnings, questions and their lines that have been shown
	warned   map[string]bool // the places' warnings that have been shown
	prompted *live.Question
}

// New returns a console. Unless verbose, it cuts long lists short.
func New(screen report.Screen, verbose bool) *Console {
	c := &Console{out: screen.Out, profile: termenv.Ascii, verbose: verbose, warned: map[string]bool{}}
	if screen.Color {
		c.profile = termenv.ANSI
	}
	return c
}

// The colours of a line's first words.
const (
	plain  = ""
	red    = "1"
	green  = "2"
	yellow = "3"
)

func (c *Console) print(color, head, text string) {
	clock := c.profile.String(time.Now().Format(time.TimeOnly)).Faint()
	text = strings.ReplaceAll(report.Printable(text), "\n", "\n           ")
	fmt.Fprintf(c.out, "%s %s%s\n", clock, c.profile.String(head).Foreground(c.profile.Color(color)), text)
}

func (c *Console) shorten(lines []string, limit int) []string {
	if c.verbose || len(lines) <= limit {
		return lines
	}
	return append(lines[:limit:limit], fmt.Sprintf("... and %d more (--verbose lists all)", len(lines)-limit))
}

// Show prints an update, and reports whether a question is waiting for Answer.
func (c *Console) Show(update live.Update) (asks bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if update.Status != nil {
		c.showNewPlaces(*update.Status)
	}
	for _, event := range update.Events {
		c.showEvent(event)
	}
	if update.Status != nil {
		c.showStatus(*update.Status)
		c.last = *update.Status
	}
	return c.prompted != nil
}

func (c *Console) showEvent(event live.Event) {
	if event.Warning != "" {
		c.print(yellow, "warning: ", event.Warning)
	}
	var lines []string
	for _, change := range event.Changes {
		lines = append(lines, change.String())
	}
	if len(lines) > 0 {
		head := map[live.Side]string{live.InStudio: "to Studio: ", live.InFiles: "to files: "}[event.Changes[0].Side]
		if len(lines) > 1 {
			lines = append([]string{fmt.Sprintf("%d changes", len(lines))}, c.shorten(lines, maxChanges)...)
		}
		c.print(green, head, strings.Join(lines, "\n"))
	}
	switch {
	case event.Kept != 0 && len(lines) > 0:
		c.print(plain, "", fmt.Sprintf("`rbxls restore %d` brings back what that replaced.", event.Kept))
	case event.Kept != 0:
		c.print(plain, "", fmt.Sprintf("Studio's side of a conflict is kept: `rbxls restore %d --print` shows it.", event.Kept))
	}
}

func find(places []live.Place, id string) *live.Place {
	if i := slices.IndexFunc(places, func(place live.Place) bool { return place.StudioID == id }); i >= 0 {
		return &places[i]
	}
	return nil
}

func (c *Console) showNewPlaces(now live.Status) {
	for _, place := range now.Places {
		if find(c.last.Places, place.StudioID) == nil {
			c.print(plain, "", "Studio connected: "+place.Name)
		}
	}
}

func (c *Console) showStatus(now live.Status) {
	switch was := c.last.Broken; {
	case now.Broken != nil && (was == nil || *was != *now.Broken):
		c.print(red, "error: ", now.Broken.Error()+"\nNothing is synced until this is fixed.")
	case now.Broken == nil && was != nil:
		c.print(green, "The project loads again.", "")
	}
	shown := map[string]bool{}
	isNew := func(key string) bool {
		shown[key] = true
		return !c.shown[key]
	}
	for _, warning := range now.Warnings {
		if isNew(warning.Error()) {
			c.print(yellow, "warning: ", warning.Error())
		}
	}
	for _, place := range c.last.Places {
		if find(now.Places, place.StudioID) == nil {
			c.print(yellow, "", "Studio disconnected: "+place.Name)
		}
	}
	var questions []live.Question
	for _, place := range now.Places {
		c.showPlace(place, find(c.last.Places, place.StudioID), now.Broken != nil)
		warnings := slices.DeleteFunc(slices.Clone(place.Warnings), func(warning string) bool { return !c.isFirstTime(place, warning) })
		for _, warning := range c.shorten(warnings, maxLines) {
			c.print(yellow, "warning: ", warning)
		}
		for _, question := range place.Questions {
			c.showQuestion(question, isNew)
		}
		questions = append(questions, place.Questions...)
	}
	c.shown = shown
	c.prompt(questions)
}

// isFirstTime remembers warnings for good, because a place lists none while the project or the connection is broken.
func (c *Console) isFirstTime(place live.Place, warning string) bool {
	key := place.StudioID + warning
	first := !c.warned[key]
	c.warned[key] = true
	return first
}

func (c *Console) showPlace(place live.Place, was *live.Place, broken bool) {
	switch {
	case place.State == live.Synced && len(place.Questions) == 0 && (was == nil || was.State != live.Synced || len(was.Questions) > 0):
		if len(place.Warnings) == 0 {
			c.print(green, "In sync with ", place.Name)
		} else {
			c.print(yellow, "In sync with ", place.Name+", except for what has to be done by hand")
		}
	case place.State == live.Synced, place.State == live.Starting, was != nil && was.Reason == place.Reason: // nothing new
	case broken, len(place.Questions) > 0 && place.State != live.Failed: // the error or the question explains it
	case place.State == live.Failed:
		c.print(red, "error: ", place.Name+": "+place.Reason)
	default:
		c.print(yellow, "Not syncing to ", place.Name+": "+place.Reason)
	}
}

// showQuestion prints only the new lines of a quiet question, since its list grows with each edit in Studio.
func (c *Console) showQuestion(question live.Question, isNew func(string) bool) {
	var lines []string
	for _, line := range question.Lines {
		if isNew(line) || !question.Quiet {
			lines = append(lines, line)
		}
	}
	if isNew(question.ID) && (len(lines) > 0 || !question.Quiet) {
		c.print(yellow, report.Printable(question.Title), strings.Join(append([]string{""}, c.shorten(lines, maxLines)...), "\n"))
	}
}

// prompt keeps offering the same question while it is open, so that an answer never goes to the wrong one.
func (c *Console) prompt(questions []live.Question) {
	if len(questions) == 0 {
		c.prompted = nil
		return
	}
	next := questions[max(0, slices.IndexFunc(questions, func(q live.Question) bool { return !q.Quiet }))]
	if was := c.prompted; was != nil && (next.Quiet || !was.Quiet) && slices.ContainsFunc(questions, func(q live.Question) bool { return q.ID == was.ID }) {
		return
	}
	c.prompted = &next
	text := promptText(next)
	if len(questions) > 1 {
		text = next.Title + "\n" + text
	}
	c.print(plain, "", text)
}

func promptText(question live.Question) string {
	if question.Choices[0] == live.Yes {
		return "Type yes or no, or answer in Studio's rbxls widget."
	}
	return "Type files or studio for the side to keep, or answer in Studio's rbxls widget. `rbxls restore` can bring the other back."
}

// Answer reads a line that the user typed, which may be the start of a choice.
func (c *Console) Answer(line string) (questionID string, choice live.Choice, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	line = strings.ToLower(strings.TrimSpace(line))
	if c.prompted == nil || line == "" {
		return "", "", false
	}
	for _, choice := range c.prompted.Choices {
		if strings.HasPrefix(string(choice), line) {
			return c.prompted.ID, choice, true
		}
	}
	c.print(plain, "", promptText(*c.prompted))
	return "", "", false
}
