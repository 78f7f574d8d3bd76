//go:build unix

// Package e2e drives real editors against the real binary and the headless Studio.
package e2e

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/internal/testenv"
)

// faultyScript raises on line 7 in a playtest, and spares the players of the scenarios.
const faultyScript = `local Players = game:GetService("Players")

local bonuses = {}

Players.PlayerAdded:Connect(function(player)
	if player.Name == "Player1" then
		print("welcome", bonuses[player.UserId].coins)
	end
end)
`

// user has a copy of the example with one faulty script, and its place open in a headless Studio.
type user struct {
	t          *testing.T
	ctx        context.Context
	root, game string
	env        []string
	path       string
}

func newUser(t *testing.T, folder string) *user {
	binary, machine := testenv.Binary(t), studiotest.NewMachine(t)
	ctx, cancel := context.WithTimeout(t.Context(), 9*time.Minute)
	t.Cleanup(cancel)
	u := &user{t: t, ctx: ctx, root: testenv.Root(t), game: filepath.Join(t.TempDir(), folder), env: machine.Env(), path: os.Getenv("PATH")}
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"} {
		u.env = append(u.env, name+"="+machine.Home)
	}
	u.putOnPath(filepath.Dir(binary))
	u.must(os.CopyFS(u.game, os.DirFS(filepath.Join(u.root, "examples", "shop"))))
	u.write(filepath.Join(u.game, "src", "server", "Bonus.server.luau"), faultyScript)

	place := filepath.Join(t.TempDir(), "Shop.rbxl")
	u.run(binary, "build", "-o", place)
	u.start(binary, "studio", "--headless", "--place", place)
	return u
}

func (u *user) putOnPath(dir string) {
	u.path = dir + string(os.PathListSeparator) + u.path
	u.env = append(u.env, "PATH="+u.path)
}

func (u *user) command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(u.ctx, program, args...)
	command.Dir, command.Env = u.game, slices.Clone(u.env)
	// The whole group is interrupted, since code-server's launcher passes no signal on.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel, command.WaitDelay = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGINT) }, 10*time.Second
	return command
}

func (u *user) run(program string, args ...string) string {
	u.t.Helper()
	output, err := u.command(program, args...).CombinedOutput()
	if err != nil {
		u.t.Fatalf("%s: %v\n%s", filepath.Base(program), err, output)
	}
	return string(output)
}

// start runs a program until the test ends.
func (u *user) start(program string, args ...string) {
	var output strings.Builder
	command := u.command(program, args...)
	command.Stdout, command.Stderr = &output, &output
	u.must(command.Start())
	u.t.Cleanup(func() {
		_ = command.Wait()
		if u.t.Failed() {
			u.t.Logf("%s printed:\n%s", filepath.Base(program), output.String())
		}
	})
}

func (u *user) read(path string) string {
	data, err := os.ReadFile(path)
	u.must(err)
	return string(data)
}

func (u *user) write(path, text string) {
	u.must(os.MkdirAll(filepath.Dir(path), 0o755))
	u.must(os.WriteFile(path, []byte(text), 0o644))
}

func (u *user) must(err error) {
	u.t.Helper()
	if err != nil {
		u.t.Fatal(err)
	}
}
