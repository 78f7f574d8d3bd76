package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/internal/testenv"
)

// inTerminal runs a command line in a terminal in which an answer is typed, and returns what that showed.
func (g *game) inTerminal(wantCode int, line, answer string) string {
	g.t.Helper()
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	g.check(err)
	defer keyboard.Close()
	g.check(unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	g.check(err)
	terminal, err := os.OpenFile(fmt.Sprintf("/dev/pts/%d", number), os.O_RDWR|unix.O_NOCTTY, 0)
	g.check(err)

	command := exec.CommandContext(studiotest.Context(g.t), testenv.Binary(g.t), strings.Fields(line)...)
	command.Dir, command.Env = g.dir, append(append(os.Environ(), g.env...), "CI=", "TERM=dumb")
	command.Stdin, command.Stdout, command.Stderr = terminal, terminal, terminal
	g.check(command.Start())
	terminal.Close()
	fmt.Fprintln(keyboard, answer)
	var shown bytes.Buffer
	_, _ = io.Copy(&shown, keyboard) // it ends in an error once the command has left
	if code, err := exitStatus(command.Wait()); err != nil || code != wantCode {
		g.t.Fatalf("%s: exit code %d, want %d, %v\n%s", line, code, wantCode, err, &shown)
	}
	return shown.String()
}

func TestATerminalIsAskedOnce(t *testing.T) {
	t.Parallel()
	g, machine := gameOnMachine(t, map[string]string{
		"src/A.luau": "", "rbxls.toml": `place = "../map.rbxlx"`, "../map.rbxlx": placeWithTerrain("AQUAAAAAAAAAAAAAAACC/w=="),
	})
	machine.Studio(t, studiotest.Options{})
	const question = "Let this project change ../map.rbxlx, which is outside its repository? [y/N]"
	contains(t, g.inTerminal(2, "snapshot", ""), question)
	contains(t, g.inTerminal(2, "snapshot", "y\nn"), question, "has terrain, which a snapshot cannot save. Replace it?")
	contains(t, g.read("../map.rbxlx"), "AQUAAAA")
	lacks(t, g.inTerminal(0, "snapshot", "yes"), question)
	lacks(t, g.read("../map.rbxlx"), "AQUAAAA")
}

func TestATargetThatOnlyTheProjectChoseIsConfirmed(t *testing.T) {
	g, server := cloudGame(t, map[string]string{"src/A.spec.luau": passingSpec})
	g.env = append(g.env, "RBXLS_HOME="+t.TempDir())
	contains(t, g.inTerminal(2, "test", "n"), "Let this project save over place")
	if sent := server.Requests(); len(sent) > 0 {
		t.Errorf("sent %v", sent)
	}
	lacks(t, g.inTerminal(0, "test --on cloud", "n"), "Let this project")
}
