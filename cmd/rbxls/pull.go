package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/sync/pull"
	"github.com/rbxls/rbxls/testing/report"
)

type pullFlags struct {
	project projectArgument
	dryRun  bool
	request workspace.PullRequest
}

func pullCommand() *cobra.Command {
	var f pullFlags
	command := &cobra.Command{
		Use:   "pull [PROJECT]",
		Short: "Write Studio's instances and properties, or a saved place's, to the files",
		Long: `Write the instances and properties of the place that is open in Studio, or of a
saved one, to the project's files. In a folder with no project, this makes one.
"rbxls restore" brings back whatever a pull overwrote or deleted.`,
		Example: `  rbxls pull --dry-run
  rbxls pull --input game.rbxl`,
		SuggestFor: []string{"syncback"},
		Args:       cobra.MaximumNArgs(1),
		RunE:       f.pull,
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVarP(&f.request.Input, "input", "i", "", "read this place or model `FILE`, and not Studio")
	flags.BoolVar(&f.dryRun, "dry-run", false, "list the changes, and make none")
	flags.BoolVar(&f.request.Mirror, "mirror", false, "also undo what was done in the files since the last sync")
	flags.BoolVarP(&f.request.Yes, "yes", "y", false, "pull without asking, even if another project has synced to the place")
	f.project.register(flags)
	addPortFlag(flags, &f.request.Bridge.Port)
	ignoreFlag(flags, "list", "l")
	ignoreFlag(flags, "non-interactive", "")
	return command
}

func (f *pullFlags) pull(command *cobra.Command, args []string) error {
	ws, err := f.project.open(command, args, workspace.OpenOrNew)
	if err != nil {
		return err
	}
	plan, err := ws.PlanPull(command.Context(), f.request)
	if err != nil {
		return err
	}
	(&notices{screen: screenFor(os.Stderr, ws)}).warn(plan.Warnings)
	screen := screenFor(os.Stdout, ws)
	verbs := map[pull.Kind]string{pull.Remove: "remove", pull.Create: "create", pull.CreateFolder: "create", pull.Update: "update"}
	counts := map[string]int{}
	for _, change := range plan.Changes {
		counts[verbs[change.Kind]]++
		fmt.Println(verbs[change.Kind], report.Printable(screen.Path(change.Path)))
	}
	summary := fmt.Sprintf("%d created, %d updated, %d removed", counts["create"], counts["update"], counts["remove"])
	switch {
	case len(plan.Changes) == 0:
		fmt.Println("Nothing to pull.")
		return nil
	case f.dryRun:
		fmt.Printf("Dry run, so nothing was written. It would be %s.\n", summary)
		return nil
	}

	if err := ws.CheckPull(plan, askInTerminal()); err != nil {
		return err
	}
	entry, err := plan.Apply()
	if err == nil {
		fmt.Printf("Pulled: %s.\n", summary)
	} else {
		fmt.Println("The pull stopped before its end. Once the cause is fixed, pull again.")
	}
	if entry != 0 {
		fmt.Printf("`rbxls restore %d` brings back what it replaced.\n", entry)
	}
	return err
}
