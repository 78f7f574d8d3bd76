package robloxts

import (
	"encoding/json"
	"maps"
	"os"
	"slices"

	"github.com/rbxls/rbxls/internal/atomicfile"
	"github.com/rbxls/rbxls/internal/diag"
)

// recordVersion changes with the record's form, and with how lines are mapped. Any other record is made again.
const recordVersion = 1

// record is what the last compile that succeeded read and wrote.
type record struct {
	Version int
	// Command has the compiler's flags.
	Command         string
	Inputs, Outputs hashes
	// Read lists the inputs that tsconfig.json does not select, such as a transformer of the project's own.
	Read []string
	// Global lists the inputs for which isGlobal holds.
	Global   []string
	Files    map[string]mapped // by source
	Warnings []*diag.Diagnostic
}

type mapped struct {
	Output string
	Lines  []int
	// Why says why there are no Lines.
	Why string `json:",omitempty"`
}

// RecordName returns a name for the record of the project in a folder, which is given from the game's.
func RecordName(folder string) string {
	if folder == "." {
		return "roblox-ts.json"
	}
	return "roblox-ts-" + hashText(folder)[:8] + ".json"
}

// readRecord returns an empty one when there is none to trust.
func readRecord(file string) *record {
	var r record
	data, _ := os.ReadFile(file)
	if json.Unmarshal(data, &r) != nil || r.Version != recordVersion {
		return &record{}
	}
	return &r
}

func (r *record) write(file string) error {
	data, _ := json.Marshal(r) // plain values cannot fail
	return atomicfile.WriteDerived(file, data)
}

// recordOf returns the record after a compile, or the compiler's errors.
func (b *Build) recordOf(answer reply) (*record, error) {
	p := b.project
	next := &record{Version: recordVersion, Command: p.commandKey(), Inputs: b.inputs, Files: map[string]mapped{}}
	var failures []*diag.Diagnostic
	for _, problem := range answer.Problems {
		found := &diag.Diagnostic{Line: problem.Line, Message: colourCode.ReplaceAllString(problem.Message, "")}
		if problem.File != "" {
			found.File = p.rel(problem.File)
		}
		list := &next.Warnings
		if problem.IsError {
			list = &failures
		}
		if !slices.ContainsFunc(*list, func(other *diag.Diagnostic) bool { return *other == *found }) {
			*list = append(*list, found)
		}
	}
	if len(failures) > 0 {
		return nil, Errors(failures)
	}
	if answer.Failed {
		return nil, &diag.Diagnostic{Message: "the roblox-ts compiler wrote nothing, and did not say why"}
	}

	next.Outputs = p.hashOutputs()
	for _, file := range answer.Files {
		source := p.rel(file.Source)
		if !file.Compiled {
			known := b.last.Files[source]
			next.Files[source] = known
			next.Outputs[known.Output] = b.last.Outputs[known.Output]
			next.Warnings = append(next.Warnings, slices.DeleteFunc(slices.Clone(b.last.Warnings), func(w *diag.Diagnostic) bool { return w.File != source })...)
			continue
		}
		next.Files[source] = mapped{p.rel(file.Output), file.Lines, file.Why}
		// The disk may hold another compiler's output by now.
		if file.Text != "" {
			next.Outputs[p.rel(file.Output)] = hashText(file.Text)
		}
	}
	for _, file := range answer.Read {
		if !p.Reads(p.rel(file)) {
			next.Read = append(next.Read, p.rel(file))
		}
	}
	maps.DeleteFunc(next.Inputs, func(file, _ string) bool {
		return slices.Contains(b.last.Read, file) && !slices.Contains(next.Read, file) && !p.Reads(file)
	})
	for _, file := range slices.Sorted(maps.Keys(b.texts)) {
		if isGlobal(file, b.texts[file]) {
			next.Global = append(next.Global, file)
		}
	}
	return next, nil
}
