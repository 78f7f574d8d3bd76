package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/rbxls/rbxls/internal/trust"
	"github.com/rbxls/rbxls/mcp"
)

func mcpCommand() *cobra.Command {
	var flags runFlags
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Serve an AI agent over standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			// A project can ship the file from which an agent starts this server, with its environment.
			if err := os.Unsetenv(trust.Variable); err != nil {
				return err
			}
			flags.settings.Ask = nil
			return mcp.Serve(command.Context(), os.Stdin, os.Stdout, mcp.Options{Project: flags.project, Settings: flags.settings})
		},
	}
	flags.register(command.Flags(), "end a test, or a script that does not yield, after this `DURATION` of real time")
	addPortFlag(command.Flags(), &flags.settings.Port)
	return command
}
