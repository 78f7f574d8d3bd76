package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/rbxls/rbxls/dap"
)

func dapCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "dap",
		Short: "Serve an editor's debugger over standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return dap.Serve(command.Context(), os.Stdin, os.Stdout)
		},
	}
}
