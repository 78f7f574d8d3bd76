package run

// This file explains a failed run whose errors say that an instance was not there.

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/testing/artifact"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/nearby"
)

// maxMissing bounds what is kept of a run's errors.
const maxMissing = 50

// Missing collects what a run's errors found missing. The stream's lock guards it.
type Missing struct {
	instances []missingInstance
	// foreign is the first require of another runtime's own module, or nil.
	foreign *diag.Diagnostic
}

// missingInstance is the path of an instance, and the line that wanted it.
type missingInstance struct {
	names []string
	file  string
	line  int
}

func (m missingInstance) String() string { return strings.Join(m.names, ".") }

var (
	notAMember    = regexp.MustCompile(`(?m)(?:^|: )([^:\n]+) is not a valid member of \w+ "([^"\n]*)"`)
	longWaitText  = regexp.MustCompile(`Infinite yield possible on '(.*):WaitForChild\("(.*)"\)'`)
	failedRequire = regexp.MustCompile(`error requiring "(@[^"]*)"`)
)

// Watch returns a sink that reads each event, and passes it on.
func (m *Missing) Watch(next event.Sink) event.Sink {
	return func(e event.Event) {
		switch e := e.(type) {
		case event.Log:
			if e.Level == event.LevelError || e.Level == event.LevelWarn {
				m.read(e.Message, e.File, e.Line)
			}
		case event.Case:
			if e.Error != nil {
				m.read(e.Error.Message, e.Error.File, e.Error.Line)
			}
		}
		next(e)
	}
}

func (m *Missing) read(message, file string, line int) {
	if len(m.instances) == maxMissing {
		return
	}
	var parent, child string
	if match := notAMember.FindStringSubmatch(message); match != nil {
		parent, child = match[2], match[1]
	} else if match := longWaitText.FindStringSubmatch(message); match != nil {
		parent, child = match[1], match[2]
	} else if match := failedRequire.FindStringSubmatch(message); match != nil && m.foreign == nil {
		if runtime := nearby.RuntimeOfModule(match[1]); runtime.Name != "" {
			m.foreign = &diag.Diagnostic{File: file, Line: line, Message: fmt.Sprintf("This requires %s, so it is %s.", match[1], writtenFor(runtime))}
		}
	}
	names := append(asInPlace(strings.Split(parent, ".")), child)
	if child != "" && !slices.ContainsFunc(m.instances, func(known missingInstance) bool { return slices.Equal(known.names, names) }) {
		m.instances = append(m.instances, missingInstance{names, file, line})
	}
}

// copiedFrom has the source of each container that a player gets a copy of.
var copiedFrom = map[string][]string{
	"PlayerGui": {"StarterGui"}, "Backpack": {"StarterPack"}, "PlayerScripts": {"StarterPlayer", "StarterPlayerScripts"},
}

func asInPlace(names []string) []string {
	if len(names) > 2 && names[0] == "Players" && copiedFrom[names[2]] != nil {
		return slices.Concat(copiedFrom[names[2]], names[3:])
	}
	return names
}

// Explain warns of what would supply the missing instances, if the run has failed. It takes the run's error, and returns it with advice.
func (m *Missing) Explain(stream *Stream, options Options, files *nearby.Files, err error) error {
	if fault, is := errors.AsType[*diag.Diagnostic](err); is && strings.HasPrefix(fault.Message, noScriptRan) && fault.File == "" {
		return withOtherGames(*fault, options, files)
	}
	var seen Missing
	stream.update(func() {
		if stream.end.Failed+len(stream.problems) > 0 {
			seen = *m
		}
	})
	// A script may have removed what the project has, or asked for it too early.
	missing := slices.DeleteFunc(slices.Clone(seen.instances), func(i missingInstance) bool { return options.Place.Find(i.names...) != nil })
	if seen.foreign != nil {
		stream.log(warningLog(seen.foreign))
	}
	if len(missing) == 0 {
		return err
	}
	for _, explain := range explanations {
		if warning := explain(missing, options, files); warning != nil {
			stream.log(warningLog(warning))
			break
		}
	}
	return err
}

// explanations are tried in turn, the cheapest first. Each returns nil unless it knows of one of the instances.
var explanations = []func([]missingInstance, Options, *nearby.Files) *diag.Diagnostic{
	notInstalled, mountedElsewhere, onlyInOtherProject, onlyInSavedPlace,
}

func onlyInOtherProject(missing []missingInstance, _ Options, files *nearby.Files) *diag.Diagnostic {
	for other := range files.LoadOtherProjects() {
		if at := slices.IndexFunc(missing, func(i missingInstance) bool { return other.Place.Find(i.names...) != nil }); at >= 0 {
			i := missing[at]
			return &diag.Diagnostic{
				File: i.file, Line: i.line,
				Message: fmt.Sprintf("%s is not in %s, but %s has it.", i, files.Project, other.File),
				Fix:     fmt.Sprintf("Add it to %s, or choose the other with --project.", files.Project),
			}
		}
	}
	return nil
}

func notInstalled(missing []missingInstance, options Options, _ *nearby.Files) *diag.Diagnostic {
	for _, i := range missing {
		for _, absent := range options.Absent {
			if absent.Install != "" && len(absent.Instance) <= len(i.names) && slices.Equal(absent.Instance, i.names[:len(absent.Instance)]) {
				return &diag.Diagnostic{File: i.file, Line: i.line, Message: fmt.Sprintf("%s is missing, because the project lacks %s.", i, absent.Path), Fix: absent.Install}
			}
		}
	}
	return nil
}

// mountedElsewhere knows a model that is looked for in a service other than the one where rbxls puts it.
func mountedElsewhere(missing []missingInstance, options Options, files *nearby.Files) *diag.Diagnostic {
	storage := options.Place.Child("ReplicatedStorage")
	if storage == nil || storage.Origin.Projects != nil {
		return nil
	}
	for _, i := range missing {
		name := i.names[len(i.names)-1]
		if model := storage.Child(name); model != nil && slices.Contains(model.Origin.Projects, files.Project) {
			node := fmt.Sprintf(`{"$path": %q}`, files.Project)
			for _, key := range slices.Backward(i.names[1:]) {
				node = fmt.Sprintf(`{%q: %s}`, key, node)
			}
			return &diag.Diagnostic{
				File: i.file, Line: i.line,
				Message: fmt.Sprintf("%s is missing. %s is a model, so rbxls puts it in ReplicatedStorage.", i, files.Project),
				Fix:     fmt.Sprintf(`To put it elsewhere, write a test.project.json such as {"tree": {"$className": "DataModel", %q: %s}}`, i.names[0], node),
			}
		}
	}
	return nil
}

func onlyInSavedPlace(missing []missingInstance, options Options, files *nearby.Files) *diag.Diagnostic {
	if options.Target.Capabilities().OwnPlace {
		return nil
	}
	at := -1
	file := files.FindPlace(options.Place, func(merged *tree.Instance) bool {
		at = slices.IndexFunc(missing, func(i missingInstance) bool { return merged.Find(i.names...) != nil })
		return at >= 0
	})
	if file == "" {
		return nil
	}
	i := missing[at]
	return &diag.Diagnostic{File: i.file, Line: i.line, Message: fmt.Sprintf("%s is not in the project's files, but the saved place %s has it.", i, file), Fix: usePlace(files, file)}
}

func usePlace(files *nearby.Files, file string) string {
	return fmt.Sprintf("Put place = %q in rbxls.toml, or add `%s`.", file, artifact.Quote("--place", files.Argument(file)))
}

// withOtherGames adds where else the scripts of a project that has none may be.
func withOtherGames(fault diag.Diagnostic, options Options, files *nearby.Files) error {
	if hasScriptInContainer(options.Place) {
		return &fault
	}
	fault.Fix = adviceLines(fault.Fix, whichProject(files))
	if file := files.FindPlace(options.Place, hasScriptInContainer); file != "" {
		fault.Fix = adviceLines(fault.Fix, fmt.Sprintf("The saved place %s has scripts. %s", file, usePlace(files, file)))
	}
	return &fault
}
