package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/rbxls/rbxls/internal/atomicfile"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/home"
	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/sync/build"
	"github.com/rbxls/rbxls/sync/place"
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/testing/report"
)

// A builder writes one output, once or at each change.
type builder struct {
	output, plugin, place string

	format  modelfile.Format
	saved   *tree.Instance
	last    []byte
	notices notices
}

func buildCommand() *cobra.Command {
	var flags deriveFlags
	b := builder{notices: notices{screen: report.NewScreen(os.Stderr)}}
	command := &cobra.Command{
		Use:   "build [PROJECT] -o FILE",
		Short: "Write the project as a place or model file",
		Example: `  rbxls build -o game.rbxl
  rbxls build plugin.project.json --plugin MyPlugin.rbxm --watch`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if err := b.prepare(command); err != nil {
				return err
			}
			output := workspace.Output{Kind: workspace.BuildOutput, Path: b.output, Others: map[string]string{b.place: "the place that --place reads"}}
			return flags.derive(command, args, project.Options{}, output, b.write)
		},
	}
	command.Flags().SortFlags = false
	command.Flags().StringVarP(&b.output, "output", "o", "", "the `FILE` to write: .rbxl, .rbxlx, .rbxm or .rbxmx")
	command.Flags().StringVarP(&b.plugin, "plugin", "p", "", "write this .rbxm or .rbxmx `FILE` in Studio's plugins folder")
	command.Flags().StringVar(&b.place, "place", "", "add the project to the saved place in `FILE`")
	flags.register(command)
	return command
}

func (b *builder) prepare(command *cobra.Command) (err error) {
	var known bool
	b.format, known = modelfile.FormatOf(cmp.Or(b.output, b.plugin))
	switch {
	case (b.output == "") == (b.plugin == ""):
		return misuse(command, "build needs either --output or --plugin")
	case b.plugin != "" && (!known || b.format.IsPlace() || !filepath.IsLocal(b.plugin)):
		return misuse(command, "--plugin must be a name inside the plugins folder that ends in .rbxm or .rbxmx")
	case !known:
		return misuse(command, "--output must end in .rbxl, .rbxlx, .rbxm or .rbxmx")
	case b.place != "" && !b.format.IsPlace():
		return misuse(command, "with --place, --output must end in .rbxl or .rbxlx")
	case b.place != "":
		b.saved, err = place.Read(b.place, b.place, modelfile.Decoder{Warn: b.warn})
	case b.plugin != "":
		var dir string
		dir, err = home.PluginsDir()
		if err == nil {
			b.output = filepath.Join(dir, b.plugin)
			err = unwritableOutput(b.output, os.MkdirAll(filepath.Dir(b.output), 0o755))
		}
	}
	return err
}

func (b *builder) warn(warning *diag.Diagnostic) { b.notices.warn([]*diag.Diagnostic{warning}) }

func (b *builder) write(p *project.Project) error {
	var warnings []*diag.Diagnostic
	data, err := build.File(p, b.saved, b.format, func(warning *diag.Diagnostic) { warnings = append(warnings, warning) })
	b.notices.warn(warnings)
	// Writing the same bytes would make Studio reload a plugin, and a watched output rebuild itself.
	if err != nil || bytes.Equal(data, b.last) {
		return err
	}
	if err := atomicfile.WriteDerived(b.output, data); err != nil {
		return unwritableOutput(b.output, err)
	}
	b.last = data
	fmt.Println("Built project to", b.output)
	return nil
}
