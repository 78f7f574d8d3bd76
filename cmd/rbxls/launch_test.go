package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/rbxls/rbxls/internal/home"
	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/simstudio"
	"github.com/rbxls/rbxls/internal/studio/headless"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/plugin"
)

// standInLog names the file in which this test program, started as Studio, notes each
// place that it opens. It holds a lock on the file for as long as it lives.
const standInLog = "STAND_IN_LOG"

func init() {
	if log := os.Getenv(standInLog); log != "" {
		fmt.Fprintln(os.Stderr, standInForStudio(log, os.Args[1:]))
		os.Exit(7)
	}
}

// standInForStudio takes Studio's documented arguments, and loads the plugin that is installed.
func standInForStudio(log string, args []string) error {
	if len(args) != 4 || !slices.Equal(args[:3], []string{"--task", "EditFile", "--localPlaceFile"}) || !filepath.IsAbs(args[3]) {
		return fmt.Errorf("Studio does not take %q", args)
	}
	lock := flock.New(log + ".lock")
	defer lock.Close()
	earlier, _ := os.ReadFile(log)
	if err := errors.Join(lock.Lock(), os.WriteFile(log, fmt.Appendln(earlier, args[3]), 0o644)); err != nil {
		return err
	}
	place, placeErr := modelfile.ReadFile(args[3])
	file, pluginErr := modelfile.ReadFile(filepath.Join(os.Getenv("RBXLS_PLUGINS_DIR"), "rbxls.rbxmx"))
	if err := errors.Join(placeErr, pluginErr); err != nil {
		return err
	}
	config, err := plugin.StudioConfigIn(file)
	if err != nil {
		return err
	}
	headless.Open(home.Bridge{Port: config.Port}, simstudio.Options{Place: place, Plugin: file.Children[0], ScriptTimeout: studiotest.Timeout})
	time.Sleep(2 * studiotest.Timeout) // so that it cannot outlive a failed test for long
	return errors.New("nobody closed it")
}

// withStudio gives a command an installed Studio.
func (d testProject) withStudio(t *testing.T, command *exec.Cmd) *exec.Cmd {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	command.Env = append(command.Env, "ROBLOX_STUDIO_PATH="+program, standInLog+"="+filepath.Join(d.Home, "opened"))
	return command
}

// expectStarts checks how often Studio was started, and that nothing is left of it.
func (d testProject) expectStarts(t *testing.T, want int) {
	t.Helper()
	log, _ := os.ReadFile(filepath.Join(d.Home, "opened"))
	places := slices.Collect(strings.Lines(string(log)))
	lock := flock.New(filepath.Join(d.Home, "opened.lock"))
	defer lock.Close()
	if ended, _ := lock.TryLock(); len(places) != want || !ended {
		t.Errorf("Studio opened %q, and has ended: %v", places, ended)
	}
	for _, place := range places {
		if _, err := os.Stat(filepath.Dir(place)); err == nil {
			t.Errorf("the folder of %s is still there", place)
		}
	}
}

func TestOneStudioIsStartedForAWholeRunAndThenClosed(t *testing.T) {
	t.Parallel()
	d := newProject(t)
	d.write(t, "default.project.json", strings.Replace(playableProject, "{", `{"servePlaceIds": [5], `, 1))
	const spec = "return function() it('has the map', function() assert(workspace.Bridge) end) end"
	d.write(t, "server/A.spec.luau", spec)
	d.write(t, "client/B.spec.luau", spec)
	d.write(t, "map/default.project.json", `{"name": "Map", "tree": {"$className": "DataModel", "Workspace": {"Bridge": {"$className": "Part"}}}}`)
	d.write(t, "rbxls.toml", `place = "map.rbxl"`)
	expectOutput(t, d.command(t, "", "build", "map", "-o", "map.rbxl"), 0, "")
	expectOutput(t, d.command(t, "", "plugin", "install"), 0, "")

	expectOutput(t, d.withStudio(t, d.command(t, "", "test", "--on", "studio", "--timeout", "1m")), 0, "2 passed")
	d.expectStarts(t, 1)
}

func TestAWindowThatOpensMeanwhileIsNotTakenForTheOneThatWasStarted(t *testing.T) {
	t.Parallel()
	d := newProject(t)
	expectOutput(t, d.command(t, "", "plugin", "install"), 0, "")
	gate := flock.New(filepath.Join(d.Home, "opened.lock"))
	if err := gate.Lock(); err != nil {
		t.Fatal(err)
	}
	var output strings.Builder
	command := d.withStudio(t, d.exec(t, "return game.ReplicatedStorage:FindFirstChild('Count')"))
	command.Stdout = &output
	startUntilOn(t, command, command.StderrPipe, "starting one")

	d.Studio(t, studiotest.Options{Place: &tree.Instance{Class: "DataModel"}}).WaitForWidget(t, "Connected")
	gate.Close()
	if err := command.Wait(); err != nil || output.String() != "Count\n" {
		t.Errorf("it gave %q, %v", &output, err)
	}
	d.expectStarts(t, 1)
}

func TestStudioIsNotStartedInVain(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		prepare func(*testing.T, testProject, *exec.Cmd)
		exit    int
		want    string
	}{
		"one is open": {func(t *testing.T, d testProject, _ *exec.Cmd) {
			d.Bridge(t)
			d.Studio(t, studiotest.Options{Name: "Mine"}).WaitForWidget(t, "Connected")
		}, 0, "Mine"},
		"the user says no": {func(_ *testing.T, _ testProject, c *exec.Cmd) { c.Args = append(c.Args, "--no-launch") }, 3, "no Studio is connected"},
		"it has no plugin": {func(t *testing.T, d testProject, _ *exec.Cmd) {
			expectOutput(t, d.command(t, "", "plugin", "uninstall"), 0, "")
		}, 3, "the plugin is not installed"},
		"it ends at once": {func(_ *testing.T, d testProject, c *exec.Cmd) {
			c.Env = append(c.Env, standInLog+"="+filepath.Join(d.Home, "absent", "opened"))
		}, 3, "ended before it had connected (exit status 7)"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newProject(t)
			expectOutput(t, d.command(t, "", "plugin", "install"), 0, "")
			command := d.withStudio(t, d.exec(t, "return game.Name"))
			c.prepare(t, d, command)
			expectOutput(t, command, c.exit, c.want)
			d.expectStarts(t, 0)
		})
	}
}
