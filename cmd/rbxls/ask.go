package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/mattn/go-isatty"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/report"
)

// askInTerminal returns nil unless someone can both see a question and answer it.
func askInTerminal() workspace.Ask {
	if !isTerminal(os.Stdin) || !isTerminal(os.Stderr) || os.Getenv("CI") != "" {
		return nil
	}
	return func(question string) bool {
		fmt.Fprintf(os.Stderr, "%s [y/N] ", report.Printable(question))
		answer := strings.ToLower(strings.TrimSpace(readLine(os.Stdin)))
		return answer == "y" || answer == "yes"
	}
}

func isTerminal(file *os.File) bool {
	return isatty.IsTerminal(file.Fd()) || isatty.IsCygwinTerminal(file.Fd())
}

// readLine takes nothing past the line's end, which may be another question's answer.
func readLine(in io.Reader) string {
	var line []byte
	next := make([]byte, 1)
	for {
		if _, err := io.ReadFull(in, next); err != nil || next[0] == '\n' {
			return string(line)
		}
		line = append(line, next[0])
	}
}

// offerOutsideWrites asks, before work that cannot stop to ask, for each path that it could not write.
func offerOutsideWrites(ws *workspace.Workspace) {
	ask := askInTerminal()
	if ask == nil {
		return
	}
	for _, needed := range ws.OutsideWrites() {
		if !ask(needed.Question()) {
			continue
		}
		if err := needed.Grant(); err != nil {
			report.NewScreen(os.Stderr).Problem(err.Error())
		}
	}
}
