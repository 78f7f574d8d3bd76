package lsp

// A playtest in Studio runs the scripts that Studio has, which may not be those of the
// files. This file finds out how they differ, and moves each error to its line in the file.

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
)

// mostFilesNamed is how many files the warning about an outdated Studio lists.
const mostFilesNamed = 3

// studioDrift has the files whose script differs in Studio, with the way from Studio's lines to the file's.
type studioDrift map[string]drift

// compareWithStudio warns when Studio is behind. It reads the place only if sync cannot vouch for it.
func (s *server) compareWithStudio(ctx context.Context, project *workspace.Workspace) (studioDrift, error) {
	if s.status.syncOf(project.ProjectFile()).State == inSync {
		return nil, nil
	}
	scripts, err := project.WithoutBuffers().UnsyncedScripts(ctx, s.runSettings(onStudio))
	if err != nil || len(scripts) == 0 {
		return nil, err
	}
	behind := studioDrift{}
	for _, script := range scripts {
		behind[script.File] = newDrift(script.InStudio, script.InFile)
	}
	files := slices.Sorted(maps.Keys(behind))
	if more := len(files) - mostFilesNamed; more > 0 {
		files = append(files[:mostFilesNamed], fmt.Sprint("and ", more, " more"))
	}
	s.show(ctx, protocol.MessageTypeWarning, fmt.Sprintf(
		"Studio is behind your files, so this playtest does not run the saved code of: %s. Run %s, and play again.", strings.Join(files, ", "), syncAction))
	return behind, nil
}

// follow returns no file for a line that only Studio has.
func (d studioDrift) follow(file string, line int) (string, int) {
	if d[file].rewrites(line) {
		return "", 0
	}
	return file, d[file].follow(line)
}

func (d studioDrift) relocate(log event.Log) event.Log {
	if len(d) == 0 {
		return log
	}
	if d[log.File].rewrites(log.Line) {
		log.Message = withNote(log.Message, fmt.Sprintf("in Studio's copy of %s, on line %d, which the file no longer has", log.File, log.Line))
	}
	log.File, log.Line = d.follow(log.File, log.Line)
	log.Stack = slices.Clone(log.Stack)
	for i, frame := range log.Stack {
		log.Stack[i].File, log.Stack[i].Line = d.follow(frame.File, frame.Line)
	}
	return log
}
