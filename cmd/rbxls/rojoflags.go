package main

import (
	"cmp"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/report"
)

// Flags and arguments that work as in Rojo, for the commands that replace Rojo's.

// projectArgument is a project that is named by the argument, or by --project as in the other commands.
type projectArgument struct{ flag string }

func (p *projectArgument) register(flags *pflag.FlagSet) {
	flags.StringVar(&p.flag, "project", "", "the Rojo project's `FILE|DIR`, instead of the argument")
}

func (p *projectArgument) open(command *cobra.Command, args []string, open func(workspace.Options) (*workspace.Workspace, error)) (*workspace.Workspace, error) {
	if len(args) > 0 && p.flag != "" {
		return nil, misuse(command, "the project is named twice")
	}
	return open(workspace.Options{Project: cmp.Or(append(args, p.flag)...)})
}

type colorFlag string

func (c *colorFlag) register(flags *pflag.FlagSet) {
	flags.Var(choice[colorFlag]{c, []string{"auto", "always", "never"}}, "color", "when messages are coloured (default: auto)")
}

func (c *colorFlag) apply(screen report.Screen) report.Screen {
	if *c == "always" || *c == "never" {
		screen.Color = *c == "always"
	}
	return screen
}

// ignoreFlag hides a flag of Rojo's that has no meaning here.
func ignoreFlag(flags *pflag.FlagSet, name, short string) {
	flags.CountP(name, short, "accepted as Rojo accepts it, with no effect")
	_ = flags.MarkHidden(name)
}
