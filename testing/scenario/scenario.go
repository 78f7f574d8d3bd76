// Package scenario reads scenario files, which lie in the folder Scenarios beside the project file.
package scenario

import (
	"path"
	"strings"

	"github.com/rbxls/rbxls/sync/project"
)

// Scenario is one file, or one test in it.
type Scenario struct {
	Name   string
	File   string // relative to the project's folder, with "/"
	Source string
	// Test is the key of one function in the table that the file returns, and Line is where that is.
	Test string
	Line int
	// Broken is true if the file failed before its tests could be listed.
	Broken bool
	// Replaces is the line of an earlier test with the same name, or 0.
	Replaces int
}

// HelperFolder holds modules for scenarios, which are no scenarios themselves.
const HelperFolder = project.ScenarioFolder + "/lib"

// IsHelper reports whether a file, which is relative to the project's folder, lies in HelperFolder.
func IsHelper(file string) bool { return strings.HasPrefix(file, HelperFolder+"/") }

// LooksLikeOne reports whether a user could take a file for a scenario, whether or not it is one.
func LooksLikeOne(file string) bool {
	top, inside, _ := strings.Cut(file, "/")
	name := strings.TrimSuffix(strings.TrimSuffix(inside, ".luau"), ".lua")
	isHidden := strings.Contains("/"+inside, "/.")
	isHelper := IsHelper(project.ScenarioFolder + "/" + inside)
	return strings.EqualFold(top, project.ScenarioFolder) && name != inside && !strings.HasSuffix(name, ".d") && !isHidden && !isHelper
}

// NameOf returns the name of the scenario in a file, which is relative to the
// project's folder, or false when the file is none. One in a subfolder is named like "Shop/Buy".
func NameOf(file string) (string, bool) {
	inside, isInFolder := strings.CutPrefix(file, project.ScenarioFolder+"/")
	isSetAside := strings.Contains("/"+inside, "/_")
	return strings.TrimSuffix(inside, path.Ext(inside)), isInFolder && LooksLikeOne(file) && !isSetAside
}

// Summary returns the comment at the top of the file as one line, without the
// scenario's name where the comment begins with it.
func (s Scenario) Summary() string {
	var words []string
	for rest := strings.TrimSpace(s.Source); strings.HasPrefix(rest, "--"); rest = strings.TrimLeft(rest, " \t") {
		var comment string
		if block, isBlock := strings.CutPrefix(rest, "--[["); isBlock {
			comment, rest, _ = strings.Cut(block, "]]")
			rest = strings.TrimPrefix(rest, "\n")
		} else {
			comment, rest, _ = strings.Cut(strings.TrimLeft(rest, "-"), "\n")
		}
		if !strings.HasPrefix(comment, "!") {
			words = append(words, strings.Fields(comment)...)
		} else if len(words) == 0 {
			rest = strings.TrimSpace(rest)
		}
	}
	return strings.TrimPrefix(strings.Join(words, " "), s.Name+": ")
}
