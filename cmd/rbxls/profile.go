package main

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/rbxls/rbxls/internal/atomicfile"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
)

// checkProfile refuses the flags with which no profile would be written, or a wrong one.
func checkProfile(command *cobra.Command) error {
	flags := command.Flags()
	if !flags.Changed("profile") {
		return nil
	}
	for _, other := range []string{"watch", "list", "types", "coverage", "min-coverage"} {
		if flags.Changed(other) {
			return misuse(command, "--profile does not go with --"+other)
		}
	}
	if command.Name() == "run" && flags.NArg() == 0 {
		return misuse(command, "--profile needs the names of scenarios, or all")
	}
	return nil
}

// profileFlag is the value of --profile, and what its run measured.
type profileFlag struct {
	file    string
	summary *event.Profile
}

// apply returns a workspace that writes the profile of its run, if that was asked for.
func (p *profileFlag) apply(ws *workspace.Workspace) *workspace.Workspace {
	if p.file == "" {
		return ws
	}
	return ws.Profiling(func(summary *event.Profile, pprof []byte) error {
		err := writeMeasure("profile", p.file, pprof)
		if err == nil {
			p.summary = summary
		}
		return err
	})
}

// writeMeasure writes the file of --profile or --coverage.
func writeMeasure(flag, file string, content []byte) error {
	err := os.MkdirAll(filepath.Dir(file), 0o777)
	if err == nil {
		err = atomicfile.WriteDerived(file, content)
	}
	if err != nil {
		return &diag.Diagnostic{Message: "the " + flag + " cannot be written: " + err.Error(), Fix: "Give --" + flag + " a file that you may write."}
	}
	return nil
}
