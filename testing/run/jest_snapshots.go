package run

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/lazymap"
	"github.com/rbxls/rbxls/internal/state"
	"github.com/rbxls/rbxls/internal/textfile"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/jestsnap"
)

// FixByAccepting is in the message of a Jest test that an update would fix.
const FixByAccepting = "If the received value is right, accept it with --update."

// jestSnapshots gathers what plugin/runtime/Jest/Snapshots.luau reports.
type jestSnapshots struct {
	// differing has those of the running test, by key. They have texts only in an update.
	differing map[string]string
	// accepted has those of the tests that passed, and unused the keys that no test has. Both are by spec file.
	accepted map[string]map[string]string
	unused   map[string][]string
}

// unescaped undoes the encoding in which any bytes cross the channel.
func unescaped(text string) string {
	bytes, _ := url.PathUnescape(text) // the runtime escaped it
	return bytes
}

// follow takes every message of a launch.
func (j *jestSnapshots) follow(m message) {
	switch m.Kind {
	case "begin":
		j.differing = nil
	case "snapshot":
		lazymap.Set(&j.differing, unescaped(m.Text), unescaped(strings.Join(m.Values, "")))
	case "unusedSnapshots":
		lazymap.Set(&j.unused, m.Site.File, m.Values)
	}
}

// settle takes the result of the running test. Only one that passed changes a snapshot.
func (j *jestSnapshots) settle(at site, failed *event.Error, update bool) {
	differing := j.differing
	j.differing = nil
	switch {
	case len(differing) == 0:
	case failed != nil && update:
		failed.Message += "\n\nIts snapshots are not updated, since it failed."
	case failed != nil:
		failed.Message += "\n\n" + FixByAccepting
	case update && j.accepted[at.File] == nil:
		lazymap.Set(&j.accepted, at.File, differing)
	case update:
		maps.Copy(j.accepted[at.File], differing)
	}
}

// write stores the accepted snapshots. One that cannot be stored fails the run.
func (j *jestSnapshots) write(p *plan, stream *Stream) {
	for _, spec := range slices.Sorted(maps.Keys(j.accepted)) {
		file, err := p.writeSnapshots(spec, j.accepted[spec])
		if err != nil {
			stream.fail(fmt.Sprintf("the snapshots of %s cannot be written: %v", spec, err))
			continue
		}
		stream.log(event.Log{Level: event.LevelInfo, Side: event.Edit, From: event.FromRbxls, File: file, Message: "Wrote " + file})
	}
	for _, spec := range slices.Sorted(maps.Keys(j.unused)) {
		stream.Warn(&diag.Diagnostic{
			File: spec, Message: fmt.Sprintf("No test in %s uses these snapshots: %q.", spec, j.unused[spec]), Fix: "You can delete them.",
		})
	}
}

func (p *plan) writeSnapshots(spec string, snapshots map[string]string) (string, error) {
	file, isLoaded, err := p.snapshotFile(spec)
	if err != nil {
		return "", err
	}
	dir, err := state.Open(p.options.Baselines.Dir)
	if err != nil {
		return "", err
	}
	writer := dir.Writer("test --update", []string{path.Dir(file)})
	old, err := textfile.Read(filepath.Join(p.options.Baselines.Dir, filepath.FromSlash(file)))
	isNew := errors.Is(err, fs.ErrNotExist)
	switch {
	case isNew:
		old = jestsnap.Empty
	case err != nil:
		return "", err
	case !isLoaded:
		return "", fmt.Errorf("%s exists, but the project leaves it out", file)
	}
	text, err := jestsnap.Set(old, snapshots)
	switch {
	case err != nil:
		return "", fmt.Errorf("%s: %w. Fix or delete that file", file, err)
	case isNew:
		return file, writer.CreateText(file, text)
	}
	return file, writer.ReplaceText(file, old, text)
}

// snapshotFile returns where Jest will look for a spec's snapshots, and whether the place has that file.
func (p *plan) snapshotFile(spec string) (file string, isLoaded bool, err error) {
	at := findFile(p.surveyed, spec)
	if spec == "" || len(at) < 2 {
		return "", false, errors.New("it is not a file of the project")
	}
	name, parent := at.instance().Name+jestsnap.Suffix, at[len(at)-2]
	switch stored, folder := parent.Find(jestsnap.Folder, name), parent.Child(jestsnap.Folder); {
	case stored != nil && !IsLuauFile(stored.Origin.File):
		return "", false, fmt.Errorf("the project has %s, but not from a Luau file", name)
	case stored != nil:
		file = stored.Origin.File
		isLoaded = true
	case folder != nil && folder.Origin.Dir != "":
		file = path.Join(folder.Origin.Dir, name+".lua")
	case folder == nil && parent.Origin.Dir != "":
		file = path.Join(parent.Origin.Dir, jestsnap.Folder, name+".lua")
	default:
		return "", false, fmt.Errorf("%s would have to go in %s, which is not a folder on disk. Give it a $path", jestsnap.Folder, parent.Name)
	}
	// A compiler copies the file from beside the spec's source, and deletes any other.
	for _, each := range p.options.Compiled.Files() {
		if inside, isBeside := strings.CutPrefix(file, path.Dir(spec)+"/"); isBeside && each.Output == spec {
			return path.Join(path.Dir(each.Source), inside), isLoaded, nil
		}
	}
	return file, isLoaded, nil
}
