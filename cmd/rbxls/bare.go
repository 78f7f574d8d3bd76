package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rbxls/rbxls/internal/luau"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/report"
)

func execBare(command *cobra.Command, file string, settings workspace.Settings) error {
	var stray string
	command.Flags().Visit(func(flag *pflag.Flag) {
		if flag.Name != "bare" && flag.Name != "timeout" && flag.Name != "seed" {
			stray = flag.Name
		}
	})
	if stray != "" {
		return misuse(command, "--bare runs no project, so it cannot take --"+stray)
	}
	source, err := readArgument(file)
	if err != nil {
		return err
	}
	script := luau.Bare{Name: filepath.Base(file), Source: source, Output: os.Stdout}
	if file == stdinArgument {
		script.Name = "stdin"
	}
	if settings.Seed != nil {
		script.Seed = *settings.Seed
	}
	return supervise(command.Context(), func(ctx context.Context) error {
		limited, cancel := ctx, func() {}
		if settings.Timeout > 0 {
			limited, cancel = context.WithTimeoutCause(ctx, settings.Timeout, fmt.Errorf("timed out after %s", settings.Timeout))
		}
		defer cancel()
		results, err := script.Run(limited)
		for _, result := range results {
			fmt.Println(result)
		}
		if failure, ok := errors.AsType[*luau.RunError](err); ok && ctx.Err() == nil {
			report.NewScreen(os.Stderr).Problem(failure.Message + strings.ReplaceAll(strings.TrimRight("\n"+failure.Traceback, "\n"), "\n", "\n  at "))
			return exitFailed
		}
		return err
	})
}
