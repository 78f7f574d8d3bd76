package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/lsp"
	"github.com/rbxls/rbxls/testing/report"
)

func lspCommand() *cobra.Command {
	options := lsp.Options{Version: workspace.Version()}
	command := &cobra.Command{
		Use:   "lsp",
		Short: "Serve an editor over standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := lsp.Serve(command.Context(), os.Stdin, os.Stdout, options); err != nil {
				report.NewScreen(os.Stderr).Problem(err.Error())
				return exitFailed // the code that LSP asks for when a session ends without a shutdown
			}
			return nil
		},
	}
	addPortFlag(command.Flags(), &options.Port)
	// Many LSP clients pass this to every server.
	command.Flags().Bool("stdio", true, "")
	command.Flags().Lookup("stdio").Hidden = true
	return command
}
