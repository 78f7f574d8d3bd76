package workspace

import (
	"path"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/state"
	"github.com/rbxls/rbxls/testing/scenario"
)

const findingsPath = state.Folder + "/" + findingsFolder

// isFinding reports whether an argument is the path of a scenario that a hunt wrote.
func isFinding(argument string) bool {
	return strings.HasSuffix("/"+path.Dir(strings.ReplaceAll(argument, `\`, "/")), "/"+findingsPath)
}

func (w *Workspace) readFinding(argument string) (scenario.Scenario, error) {
	name := path.Join(findingsPath, path.Base(scenarioName(argument)))
	file := name + ".luau"
	source, err := readText(w.Abs(file), w.overlays.freeze())
	if err != nil {
		return scenario.Scenario{}, &diag.Diagnostic{File: file, Message: "cannot be read: " + diag.Cause(err).Error(), Fix: "`rbxls hunt` writes one file there for each finding."}
	}
	return scenario.Scenario{Name: name, File: file, Source: source}, nil
}
