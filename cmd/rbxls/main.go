// Command rbxls syncs a Roblox project to Studio, runs its tests and playtests there
// or in a headless Roblox, and shows each error on its source line.
package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rbxls/rbxls/internal/contain"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/report"
)

// exitCode is a contract with users' scripts. As an error, it is a result that
// has already been reported.
type exitCode int

const (
	exitPassed  exitCode = 0
	exitFailed  exitCode = 1 // a test did not pass, or the code raised an error
	exitUsage   exitCode = 2 // wrong usage, a broken project or no tests
	exitCrashed exitCode = 3 // the run itself did not reach its end
)

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

func main() {
	os.Exit(int(execute(os.Args[1:])))
}

func execute(args []string) exitCode {
	root := &cobra.Command{
		Use:           "rbxls",
		Short:         "Test and playtest a Roblox project, with or without Studio, and sync it",
		Version:       workspace.Version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetVersionTemplate("rbxls {{.Version}}\n")
	root.AddCommand(testCommand(args), execCommand(), lspCommand(), mcpCommand(), dapCommand())
	root.AddCommand(runCommand(args), initCommand(), locateCommand())
	root.AddCommand(sourcemapCommand())
	root.AddCommand(buildCommand(), pullCommand())
	root.AddCommand(playCommand(args), huntCommand(args))
	root.AddCommand(pluginCommand(), studioCommand(), playtestsCommand(), doctorCommand())
	root.AddCommand(serveCommand(), restoreCommand(), snapshotCommand(), trustCommand())
	addCompletions(root)
	root.SetArgs(args)

	started := false
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }
	command := root
	err := contain.Panic(func() (err error) {
		command, err = root.ExecuteC()
		return err
	})
	if err == nil {
		return exitPassed
	}
	if code, reported := errors.AsType[exitCode](err); reported {
		return code
	}
	if !started {
		err = misuse(command, err.Error())
	}
	report.NewScreen(os.Stderr).Problem(err.Error())
	return exitCodeFor(err)
}

func exitCodeFor(err error) exitCode {
	if _, isUserError := errors.AsType[*diag.Diagnostic](err); isUserError {
		return exitUsage
	}
	return exitCrashed
}

func misuse(command *cobra.Command, message string) error {
	return &diag.Diagnostic{Message: strings.TrimSpace(message), Fix: fmt.Sprintf("Run `%s --help` for the usage.", command.CommandPath())}
}
