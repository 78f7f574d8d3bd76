package robloxts

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/compiled"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// Build is the state of a project's output at one moment.
type Build struct {
	// Stale says why the output may not be what the sources would compile to. It is empty if it is.
	Stale string
	// HasLines is false for output that is up to date, but that rbxls did not see being compiled.
	HasLines bool

	project *Project
	last    *record
	scan
}

// Check compares the project's files with the record in a file, and runs nothing.
func (p *Project) Check(recordFile string) *Build {
	b := &Build{project: p, last: readRecord(recordFile)}
	b.scan = p.scan(b.last)
	b.Stale = b.differenceFromRecord()
	b.HasLines = b.Stale == ""
	if b.Stale != "" && b.matchesBuildInfo() {
		b.Stale = ""
	}
	return b
}

func (p *Project) commandKey() string { return fmt.Sprint(p.command.configFile, p.command.options) }

func (b *Build) differenceFromRecord() string {
	outDir := b.project.outDir
	if !slices.ContainsFunc(slices.Collect(maps.Keys(b.outputs)), b.project.IsOutput) {
		return "the TypeScript has not been compiled to " + outDir
	}
	if b.last.Version == 0 {
		return "rbxls cannot tell whether " + outDir + " was compiled from the TypeScript as it is now"
	}
	if b.last.Command != b.project.commandKey() {
		return outDir + " was compiled with other flags"
	}
	if files := slices.Concat(b.inputs.differences(b.last.Inputs), b.outputs.differences(b.last.Outputs)); len(files) > 0 {
		return fmt.Sprintf("%s has changed since rbxls last compiled %s", files[0], outDir)
	}
	return ""
}

// Warnings returns the compiler's own.
func (b *Build) Warnings() []*diag.Diagnostic {
	if !b.HasLines {
		return nil
	}
	return b.last.Warnings
}

// Files returns each compiled file. One has its lines only if its script in a tree is the very
// Luau that they were found for. Otherwise a warning says why, unless the whole build lacks lines.
func (b *Build) Files(root *tree.Instance) (files []compiled.File, warnings []*diag.Diagnostic) {
	scripts := map[string]string{}
	root.Walk(func(path []*tree.Instance) bool {
		if script := path[len(path)-1]; script.IsScript() && inFolder(script.Origin.File, b.project.outDir) {
			scripts[script.Origin.File] = script.Source()
		}
		return true
	})
	counts := map[string]int{}
	for _, source := range slices.Sorted(maps.Keys(b.texts)) {
		if isLuau(source) {
			files = append(files, b.copied(source, scripts))
			continue
		}
		known, isKnown := b.last.Files[source]
		if !isKnown && !b.project.Compiles(source) {
			continue
		}
		file := compiled.File{Source: source, Output: known.Output, Text: b.texts[source]}
		if !isKnown {
			file.Output = b.project.existingOutput(source)
		}
		if b.inputs[source] == b.last.Inputs[source] && b.hashOfOutput(file.Output, scripts) == b.last.Outputs[file.Output] {
			file.Lines = known.Lines
		}
		if file.Output == "" {
			continue
		}
		files = append(files, file)
		if file.Lines != nil || !b.HasLines {
			continue
		}
		why := cmp.Or(known.Why, "something changed that file after the compile")
		counts[why]++
		if counts[why] <= maxWarnings {
			warnings = append(warnings, &diag.Diagnostic{File: source, Line: 1, Message: fmt.Sprintf("results are on the lines of %s, since %s", file.Output, why)})
		}
	}
	return files, warnings
}

// copied maps a file of Luau among the sources to its copy, line for line.
func (b *Build) copied(source string, scripts map[string]string) compiled.File {
	file := compiled.File{Source: source, Output: b.project.OutputPath(source), Text: b.texts[source]}
	if b.hashOfOutput(file.Output, scripts) == b.inputs[source] {
		for line := range strings.Count(file.Text, "\n") + 1 {
			file.Lines = append(file.Lines, line+1)
		}
	}
	return file
}

// hashOfOutput prefers the text that a tree has, which is what will run.
func (b *Build) hashOfOutput(file string, scripts map[string]string) string {
	if text, isInTree := scripts[file]; isInTree {
		return hashText(text)
	}
	return b.outputs[file]
}

// maxWarnings is how many files are named for one reason.
const maxWarnings = 3
