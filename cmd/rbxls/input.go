package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/sync/project"
)

const (
	stdinArgument = "-"
	maxInput      = 64 << 20
)

func oneFileOrStdin(command *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("%s takes one file, or %s for standard input", command.Name(), stdinArgument)
	}
	return nil
}

func readArgument(file string) (string, error) {
	data, err := readAtMost(file, maxInput+1)
	if err != nil {
		return "", &diag.Diagnostic{Message: err.Error(), Fix: "Give a file, or - for standard input."}
	}
	if len(data) > maxInput {
		return "", &diag.Diagnostic{Message: fmt.Sprintf("the input is over the limit of %d MiB", maxInput>>20), Fix: "Give a part of it."}
	}
	return project.Decode(data), nil
}

func readAtMost(file string, size int64) ([]byte, error) {
	if file == stdinArgument {
		return io.ReadAll(io.LimitReader(os.Stdin, size))
	}
	input, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer input.Close()
	return io.ReadAll(io.LimitReader(input, size))
}
