// Package artifact keeps a folder for a run, with enough in it to explain a
// failure without running it again.
package artifact

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"

	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/report"
)

// The files of every folder. The page comes first in suite_end's list.
const (
	PageFile     = "report.html"
	ManifestFile = "run.json"
	EventsFile   = "events.jsonl"
	LogFile      = "log.txt"
)

// format is the version of ManifestFile and of the folder's layout.
const format = 1

// About holds the facts of a run that its events lack.
type About struct {
	Began   time.Time
	Version string // of rbxls
	// Command is the words after `rbxls`, and Flags those of them that any part of the run would need.
	Command, Flags []string
	Settings       Settings
	// Unsaved names the files that were read from an editor's buffers.
	Unsaved []string
}

// Settings are those that held for a run, wherever they were set.
type Settings struct {
	Project string `json:"project"`
	Place   string `json:"place,omitempty"`
	Stubs   string `json:"stubs,omitempty"`
	Timeout string `json:"timeout,omitempty"`
	Signals string `json:"signals,omitempty"`
	Strict  bool   `json:"strict"`
	Jobs    int    `json:"jobs,omitempty"`
	GameID  int64  `json:"GameId,omitempty"`
	PlaceID int64  `json:"PlaceId,omitempty"`
}

type manifest struct {
	Format      int               `json:"format"`
	Run         string            `json:"run"`
	Status      event.Status      `json:"status"`
	Reason      string            `json:"reason,omitempty"`
	Started     time.Time         `json:"started"`
	DurationMS  float64           `json:"duration_ms"`
	Target      string            `json:"target"`
	Seed        int64             `json:"seed"`
	Settings    Settings          `json:"settings"`
	Versions    map[string]string `json:"versions"`
	Command     string            `json:"command"`
	Arguments   []string          `json:"arguments"`
	Unsaved     []string          `json:"unsaved,omitempty"`
	Failures    []event.Case      `json:"failures"`
	Attachments []attached        `json:"attachments"`
}

type attached struct {
	File  string `json:"file"`
	Title string `json:"title"`
	Case  string `json:"case,omitempty"`
}

// Keep writes a run that has ended to a new folder in dir, and adds the files to
// the record's suite_end. eventPath names a file as events do.
func Keep(dir string, r *report.Record, about About, files report.Files, eventPath func(path string) string) error {
	folder := filepath.Join(dir, about.Began.UTC().Format(folderTime)+"-"+r.Start.Run)
	names := []string{PageFile, ManifestFile, EventsFile, LogFile}
	contents := map[string][]byte{".gitignore": []byte("*\n")}
	m := newManifest(r, about)
	before := r.End
	for i := range r.Attachments {
		a := &r.Attachments[i]
		isTimeline := a.Name == event.TimelineFile
		a.Name = fileName(i+1, a.Name)
		if isTimeline {
			r.End.Timelines = append(r.End.Timelines, event.Timeline{Case: a.Case, Title: a.Title, File: eventPath(filepath.Join(folder, a.Name))})
		}
		names = append(names, a.Name)
		contents[a.Name] = a.Data
		m.Attachments = append(m.Attachments, attached{a.Name, a.Title, a.Case})
	}
	for _, name := range names {
		r.End.Artifacts = append(r.End.Artifacts, eventPath(filepath.Join(folder, name)))
	}

	var events, described bytes.Buffer
	write := report.JSON(&events)
	for e := range r.Events {
		write(e)
	}
	encoder := json.NewEncoder(&described)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(m)
	contents[ManifestFile] = described.Bytes()
	contents[EventsFile] = events.Bytes()
	contents[LogFile] = []byte(strings.Join(append(r.Log(), ""), "\n"))
	contents[PageFile] = report.Page(r, pageOptions(m, about, files))

	err = errors.Join(err, os.MkdirAll(folder, 0o777))
	for name, data := range contents {
		if err == nil {
			err = os.WriteFile(filepath.Join(folder, name), data, 0o666)
		}
	}
	if err != nil {
		r.End = before
	}
	return err
}

func newManifest(r *report.Record, about About) manifest {
	m := manifest{
		Format: format, Run: r.Start.Run, Status: r.End.Status, Reason: r.End.Reason,
		Started: about.Began.Truncate(time.Millisecond), DurationMS: r.End.DurationMS,
		Target: r.Start.Target, Seed: r.Start.Seed, Settings: about.Settings, Unsaved: about.Unsaved,
		Versions: map[string]string{"rbxls": about.Version, "go": runtime.Version(), "system": runtime.GOOS + "/" + runtime.GOARCH},
		Command:  commandLine(runtime.GOOS, about.Command), Arguments: about.Command,
		Failures: []event.Case{}, Attachments: []attached{},
	}
	for _, c := range r.Cases {
		if c.Error != nil {
			m.Failures = append(m.Failures, c)
		}
	}
	return m
}

func pageOptions(m manifest, about About, files report.Files) report.PageOptions {
	options := report.PageOptions{Files: files, Title: "rbxls " + about.Command[0], Command: m.Command}
	for _, fact := range [][2]any{
		{"Run", m.Run}, {"Started", m.Started.Format("2006-01-02 15:04:05 MST")}, {"Target", m.Target}, {"Seed", m.Seed},
		{"Project", m.Settings.Project}, {"Place", m.Settings.Place}, {"Stubs", m.Settings.Stubs}, {"Timeout", m.Settings.Timeout},
		{"Signals", m.Settings.Signals}, {"Strict", m.Settings.Strict}, {"Unsaved files", strings.Join(m.Unsaved, ", ")},
		{"Version", fmt.Sprintf("rbxls %s, %s, %s", m.Versions["rbxls"], m.Versions["go"], m.Versions["system"])},
	} {
		if value := fmt.Sprint(fact[1]); value != "" {
			options.Facts = append(options.Facts, report.Fact{Name: fmt.Sprint(fact[0]), Value: value})
		}
	}
	// A game's own runner cannot be told which test to run.
	if about.Command[0] != "play" {
		options.CommandFor = func(c event.Case) string {
			return commandLine(runtime.GOOS, append([]string{"test", PathArgument(c.File, lineOf(c))}, about.Flags...))
		}
	}
	return options
}

// lineOf is 0 for a case that is no test, since a whole file or script has no line to select.
func lineOf(c event.Case) int {
	if strings.Contains(c.ID, "::") {
		return c.Line
	}
	return 0
}

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)

// fileName makes a name that is unique in the folder, and harmless on every system.
func fileName(number int, wish string) string {
	wish = unsafeInName.ReplaceAllString(wish, "_")
	extension := path.Ext(wish)
	return fmt.Sprintf("%d-%.60s%.10s", number, strings.TrimSuffix(wish, extension), strings.TrimSuffix(extension, "."))
}
