package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rbxls/rbxls/internal/studio/install"
)

func pluginCommand() *cobra.Command {
	var options install.Options
	command := &cobra.Command{
		Use:   "plugin install|uninstall",
		Short: "Install or remove the Studio plugin",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return misuse(command, "say install or uninstall") },
	}
	command.PersistentFlags().StringVar(&options.Dir, "dir", "", "the `DIR` from which Studio loads plugins (default: Studio's own)")

	add := &cobra.Command{
		Use:   "install",
		Short: "Install or update the plugin",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			path, port, err := install.Plugin(options)
			if err == nil {
				fmt.Fprintf(command.OutOrStdout(), "Installed %s, which connects on port %d.\n", path, port)
				fmt.Fprintln(command.OutOrStdout(), "Restart Studio if it is open. The file holds your secret, so do not share it.")
			}
			return err
		},
	}
	addPortFlag(add.Flags(), &options.Port)
	add.Flags().Lookup("port").Usage = "move the plugin, and every rbxls started from now on, to port `N`"

	command.AddCommand(add, &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the plugin",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			path, removed, err := install.Remove(options)
			if removed {
				fmt.Fprintf(command.OutOrStdout(), "Removed %s.\n", path)
			} else if err == nil {
				fmt.Fprintf(command.OutOrStdout(), "There is no %s to remove.\n", path)
			}
			return err
		},
	})
	return command
}
