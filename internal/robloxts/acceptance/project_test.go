// Package acceptance runs the real binary on real roblox-ts projects. Each compile takes seconds, so its tests share them.
package acceptance

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/internal/testenv"
)

type tsProject struct {
	*studiotest.Machine
	t   *testing.T
	dir string
}

func open(t *testing.T, name string) tsProject {
	return tsProject{studiotest.NewMachine(t), t, testenv.RobloxTS(t, name)}
}

func (p tsProject) in(t *testing.T) tsProject {
	p.t = t
	return p
}

func (p tsProject) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p tsProject) command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(p.t.Context(), program, args...)
	command.Dir = p.dir
	command.Env = p.Env()
	return command
}

// run checks the exit code, and that the output has each text, or lacks each one that begins with "!".
func (p tsProject) run(arguments string, code int, texts ...string) {
	p.t.Helper()
	command := p.command(testenv.Binary(p.t), strings.Fields(arguments)...)
	output, _ := command.CombinedOutput()
	if got := command.ProcessState.ExitCode(); got != code {
		p.t.Fatalf("rbxls %s exits with %d, want %d:\n%s", arguments, got, code, output)
	}
	p.expect(string(output), texts...)
}

func (p tsProject) expect(output string, texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		if text, isUnwanted := strings.CutPrefix(text, "!"); strings.Contains(output, text) == isUnwanted {
			p.t.Fatalf("unwanted is %t for %q in:\n%s", isUnwanted, text, output)
		}
	}
}

func (p tsProject) read(file string) string {
	p.t.Helper()
	data, err := os.ReadFile(filepath.Join(p.dir, file))
	p.must(err)
	return string(data)
}

func (p tsProject) write(file, text string) {
	p.t.Helper()
	p.must(os.WriteFile(filepath.Join(p.dir, file), []byte(text), 0o644))
}

// edit returns a function that takes the edit back.
func (p tsProject) edit(file, before, after string) (undo func()) {
	p.t.Helper()
	text := p.read(file)
	p.expect(text, before)
	p.write(file, strings.Replace(text, before, after, 1))
	return func() { p.write(file, text) }
}

// watch returns a function that gives the output of each run.
func (p tsProject) watch(flags ...string) (nextRun func() string) {
	command := p.command(testenv.Binary(p.t), append([]string{"test", "--watch"}, flags...)...)
	output, err := command.StdoutPipe()
	p.must(err)
	command.Stderr = command.Stdout
	p.must(command.Start())
	p.t.Cleanup(func() { _ = command.Wait() }) // its context has ended it
	lines := bufio.NewScanner(output)
	return func() (text string) {
		for lines.Scan() && !strings.HasPrefix(lines.Text(), "Watching") {
			text += lines.Text() + "\n"
		}
		return text
	}
}

// runSpecsAsAgent returns the reply of the MCP server.
func (p tsProject) runSpecsAsAgent(env string) string {
	server := p.command(testenv.Binary(p.t), "mcp")
	server.Env = append(server.Env, env)
	in, err := server.StdinPipe()
	p.must(err)
	out, err := server.StdoutPipe()
	p.must(err)
	p.must(server.Start())
	_, err = in.Write([]byte(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"a","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"run_specs","arguments":{}}}
`))
	p.must(err)
	lines := bufio.NewScanner(out)
	for lines.Scan() && !strings.Contains(lines.Text(), `"id":2`) {
	}
	p.must(in.Close())
	p.must(server.Wait())
	return lines.Text()
}
