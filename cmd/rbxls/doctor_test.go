package main

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/doctor"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/plugin"
)

func (d testProject) install(t *testing.T, edit *strings.Replacer) {
	expectOutput(t, d.command(t, "", "plugin", "install"), 0, "")
	path := filepath.Join(d.PluginsDir(), "rbxls.rbxmx")
	text, err := os.ReadFile(path)
	if err == nil {
		err = os.WriteFile(path, []byte(edit.Replace(string(text))), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// connect opens a window, and returns once it has joined a bridge that stays.
func (d testProject) connect(t *testing.T, options studiotest.Options) {
	d.Studio(t, options)
	studiotest.Session(t, d.Bridge(t))
}

func changingConfig(from, to string) func(*tree.Instance) {
	return func(plugin *tree.Instance) {
		config := plugin.Child("ConfigText").Properties
		config["Value"] = strings.Replace(config["Value"].(string), from, to, 1)
	}
}

func TestDoctorFindsEachFaultAndItsFix(t *testing.T) {
	t.Parallel()
	file := func(name, text string) func(*testing.T, testProject) {
		return func(t *testing.T, d testProject) { d.write(t, name, text); d.connect(t, studiotest.Options{}) }
	}
	for name, c := range map[string]struct {
		prepare func(*testing.T, testProject)
		exit    int
		want    []string
	}{
		"all is well": {func(t *testing.T, d testProject) {
			d.install(t, strings.NewReplacer())
			d.connect(t, studiotest.Options{Name: "Lobby"})
		}, 0, []string{"has 3 scripts and 0 test files", "is current", "shared with 1 other", `"Lobby" in the headless Studio is in edit mode`, "No faults."}},
		"a broken project": {file("default.project.json", "{\n\"tree\": ?"), 2, []string{"FAULT  project     default.project.json:2:", "ok     connection"}},
		"a syntax error":   {file("src/Count.luau", "\nlocal = 1"), 2, []string{"FAULT  project     src/Count.luau:2: Expected identifier"}},
		"a missing runner": {file("rbxls.toml", `runner = "run.luau"`), 2, []string{"run.luau: cannot be read", "`runner` in rbxls.toml"}},
		"newer state":      {file(".rbxls/format", "99"), 2, []string{"format 99", "Update rbxls."}},
		"unsupported members": {file("src/Count.luau", "\ngame.AssetService:SavePlaceAsync()"), 0, []string{
			"Your code mentions", "  AssetService.SavePlaceAsync\n    src/Count.luau:2\n", "stub",
		}},
		"an old plugin": {func(t *testing.T, d testProject) {
			d.install(t, strings.NewReplacer(plugin.StudioBuild(), "0ld"))
			d.connect(t, studiotest.Options{EditPlugin: changingConfig(plugin.StudioBuild(), "0lder"), Polling: true})
		}, 1, []string{"rbxls.rbxmx is build 0ld,", "is build 0lder,", "rbxls plugin install", "could open no WebSocket", "2 faults."}},
		"another secret": {func(t *testing.T, d testProject) {
			d.install(t, strings.NewReplacer(d.Settings.Secret, "theirs"))
			d.Bridge(t)
			d.Studio(t, studiotest.Options{EditPlugin: changingConfig(d.Settings.Secret, "theirs")}).WaitForWidget(t, "another secret")
		}, 1, []string{"rbxls.rbxmx was installed with another secret"}},
		"another place": {func(t *testing.T, d testProject) {
			d.write(t, "default.project.json", strings.Replace(defaultProject, "{", `{"servePlaceIds": [5], `, 1))
			d.connect(t, studiotest.Options{Name: "Scratch"})
		}, 0, []string{`note   connection  Studio has "Scratch" open, which is not the place`}},
		"a taken port": {func(t *testing.T, d testProject) {
			d.install(t, strings.NewReplacer("</roblox>", ""))
			listener, err := net.Listen("tcp4", fmt.Sprint("127.0.0.1:", d.Settings.Port))
			if err != nil {
				t.Fatal(err)
			}
			go http.Serve(listener, http.NotFoundHandler()) //nolint:errcheck // it ends with the test
			t.Cleanup(func() { listener.Close() })
		}, 1, []string{"rbxls.rbxmx is damaged", "is held by another program", "--port N"}},
		"broken settings": {func(t *testing.T, d testProject) {
			testProject{dir: d.Home}.write(t, "bridge.json", "{")
			testProject{dir: d.Home}.write(t, "playtests.json", "{")
		}, 1, []string{"bridge.json: unexpected end", "playtests.json: ", "2 faults."}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newProject(t)
			c.prepare(t, d)
			output, err := d.command(t, "", "doctor").CombinedOutput()
			if code, _ := exitStatus(err); code != c.exit {
				t.Errorf("exit code %d:\n%s", code, output)
			}
			for _, want := range c.want {
				contains(t, string(output), want)
			}
		})
	}
}

func TestDoctorOnANewMachineChangesNothing(t *testing.T) {
	t.Parallel()
	d := newProject(t)
	d.write(t, "src/Packages/Saver.luau", "return function(assets) assets:SavePlaceAsync() end")
	d.Home = filepath.Join(d.Home, "new")
	output, err := d.command(t, "", "doctor", "--json", "--port", fmt.Sprint(d.Settings.Port)).Output()
	var report doctor.Report
	if err != nil || json.Unmarshal(output, &report) != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
	var checks []string
	for _, c := range report.Checks {
		if c.Subject != doctor.Studio { // which the machine may really have
			checks = append(checks, fmt.Sprint(c.Subject, " ", c.Status, " ", c.Fix != ""))
		}
	}
	contains(t, strings.Join(checks, ", "), "project ok false, settings ok false, plugin note true, port ok false, connection note true")
	contains(t, string(output), `"unsupported":[{"member":"AssetService.SavePlaceAsync","kind":"method",`+
		`"uses":[{"file":"src/Packages/Saver.luau","line":1,"by_name":true,"in_package":true}]}]`)
	for _, path := range []string{d.Home, filepath.Join(d.dir, ".rbxls")} {
		if _, err := os.Stat(path); err == nil {
			t.Errorf("it made %s", path)
		}
	}
}

func TestFidelityPrintsEachDifference(t *testing.T) {
	t.Parallel()
	d := testProject{studiotest.NewMachine(t), t.TempDir()}
	// This Studio differs by having a tagged instance where a spec knows of none.
	d.connect(t, studiotest.Options{Place: &tree.Instance{Class: "DataModel", Children: []*tree.Instance{
		{Name: "ServerStorage", Class: "ServerStorage", Children: []*tree.Instance{{Name: "Stray", Class: "Folder", Tags: []string{"SpecCoin"}}}},
	}}})
	fidelity := func(flags ...string) *exec.Cmd {
		return d.command(t, "", append([]string{"doctor", "--fidelity", "--name"}, flags...)...)
	}
	expectOutput(t, fidelity("follows tagged"), 1, `### CollectionService follows tagged instances into and out of the game

    at:        server/Services.spec.luau:21
    code:      expect(#tags:GetTagged("SpecCoin")).to.equal(0)
    simulator: pass
    Studio:    fail: Expected value "0" (number), got "1" (number) instead
`)
	expectOutput(t, fidelity("sparse", "--json"), 0, `"differences":[],"answers":[{"question":"How does JSONEncode write sparse arrays?"`)
	expectOutput(t, fidelity("no such thing"), 2, "no spec or question")
}

func TestFidelityStartsStudio(t *testing.T) {
	t.Parallel()
	d := testProject{studiotest.NewMachine(t), t.TempDir()}
	d.install(t, strings.NewReplacer())
	expectOutput(t, d.withStudio(t, d.command(t, "", "doctor", "--fidelity", "--name", "decodes JSON")), 0, "## Specs: 0 differences in 1")
	d.expectStarts(t, 1)
}
