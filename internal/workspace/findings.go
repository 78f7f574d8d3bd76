package workspace

import (
	"fmt"
	"os"
	"path"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/testing/scenario"
)

// KeepFinding copies a finding's scenario into the folder of scenarios, under a name that is free.
// If it has been kept before and not changed since, it returns that copy.
func (w *Workspace) KeepFinding(file string) (scenario.Scenario, error) {
	source, err := readText(w.Abs(file), nil)
	if err != nil {
		return scenario.Scenario{}, &diag.Diagnostic{File: file, Message: "cannot be read: " + diag.Cause(err).Error(), Fix: "Hunt again."}
	}
	base := strings.TrimSuffix(path.Base(file), ".luau")
	if !plainName.MatchString(base) {
		base = "Finding-" + base
	}
	name := base
	for number := 2; ; number++ {
		taken := path.Join(project.ScenarioFolder, name+".luau")
		if _, err := os.Lstat(w.Abs(taken)); err != nil {
			return w.SaveScenario(name, source)
		}
		if text, _ := readText(w.Abs(taken), nil); text == source {
			return scenario.Scenario{Name: name, File: taken, Source: source}, nil
		}
		name = fmt.Sprintf("%s-%d", base, number)
	}
}
