package main

import (
	"bytes"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rbxls/rbxls/internal/atomicfile"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/sync/sourcemap"
)

func sourcemapCommand() *cobra.Command {
	var (
		flags   deriveFlags
		options sourcemap.Options
		output  string
		last    []byte
	)
	write := func(p *project.Project) error {
		encoded := sourcemap.Encode(p, options)
		if bytes.Equal(encoded, last) {
			return nil
		}
		if output == "" {
			last = encoded
			_, err := fmt.Printf("%s\n", encoded)
			return err
		}
		if err := atomicfile.WriteDerived(output, encoded); err != nil {
			return unwritableOutput(output, err)
		}
		last = encoded
		fmt.Println("Created sourcemap at", output)
		return nil
	}
	command := &cobra.Command{
		Use:   "sourcemap [PROJECT]",
		Short: "Write the sourcemap that luau-lsp reads",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return flags.derive(command, args, project.Options{OmitSources: true}, workspace.Output{Kind: workspace.SourcemapOutput, Path: output}, write)
		},
	}
	command.Flags().SortFlags = false
	command.Flags().StringVarP(&output, "output", "o", "", "the `FILE` to write (default: standard output)")
	command.Flags().BoolVar(&options.IncludeNonScripts, "include-non-scripts", false, "list every instance, not just scripts and their ancestors")
	command.Flags().BoolVar(&options.Absolute, "absolute", false, "write absolute paths, not ones relative to the project")
	flags.register(command)
	return command
}
