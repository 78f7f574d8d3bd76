package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/rbxls/rbxls/internal/atomicfile"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/textfile"
)

const stdinArgument = "-"

func oneFileOrStdin(command *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("%s takes one file, or %s for standard input", command.Name(), stdinArgument)
	}
	return nil
}

// readArgument also reads a pipe, such as the shell's <(command).
func readArgument(file string) (string, error) {
	const fix = "Give a file, or - for standard input."
	input := os.Stdin
	if file != stdinArgument {
		opened, err := os.Open(file)
		if err != nil {
			return "", &diag.Diagnostic{Message: err.Error(), Fix: fix}
		}
		defer opened.Close()
		input = opened
	}
	text, err := textfile.ReadFrom(input)
	switch {
	case errors.As(err, new(atomicfile.TooLargeError)):
		return "", &diag.Diagnostic{File: file, Message: err.Error(), Fix: "Give a part of it."}
	case err != nil:
		return "", &diag.Diagnostic{Message: err.Error(), Fix: fix}
	}
	return text, nil
}
