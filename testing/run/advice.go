package run

// This file says what to try when a run found nothing to do, from the files around the project.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/testing/artifact"
	"github.com/rbxls/rbxls/testing/nearby"
)

// maxListed is how many files a sentence names.
const maxListed = 3

// adviceLines makes one Fix of sentences, and leaves out those that are empty.
func adviceLines(lines ...string) string {
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n  ")
}

func listFiles(files []string) string {
	if len(files) > maxListed {
		return fmt.Sprintf("%s and %d more", strings.Join(files[:maxListed], ", "), len(files)-maxListed)
	}
	return strings.Join(files, ", ")
}

// useRunner also gives the setting, which is all that editors and agents have.
func useRunner(files *nearby.Files, file string) string {
	words := []string{"rbxls", "test", "--runner", files.Argument(file)}
	if len(files.OtherProjects()) > 0 || files.Argument(files.Project) != files.Project {
		words = append(words, "--project", files.Argument(files.Project))
	}
	return fmt.Sprintf("run `%s`, or put runner = %q in rbxls.toml", artifact.Quote(words...), file)
}

func writtenFor(runtime nearby.Runtime) string {
	return "written for " + runtime.Name + ", which rbxls does not run"
}

func runWith(runtime nearby.Runtime, file string) string {
	return fmt.Sprintf("Run it with `%s %s`.", runtime.Command, artifact.Quote(file))
}

// whichProject names the project file that was read, and the others.
func whichProject(files *nearby.Files) string {
	others := files.OtherProjects()
	if len(others) == 0 {
		return "rbxls read " + files.Project + "."
	}
	return fmt.Sprintf("rbxls read %s, and not %s. Choose another with --project.", files.Project, listFiles(others))
}

// whereTestsMayBe is the advice for a project in which no framework found a test.
func (t *testRun) whereTestsMayBe() string {
	files := t.options.Nearby
	if files == nil {
		return addSpec
	}
	included := filesOf(t.surveyed)
	var scripts, forCommands []string
	var foreign []nearby.Script
	for _, script := range files.TestScripts() {
		switch instance := included[script.File]; {
		case script.Runtime.Name != "":
			foreign = append(foreign, script)
		case IsNamedLikeTest(script.File), scenarioFolder.holds(script.File): // it has had its own warning
		case instance == nil && script.UsesFiles:
			forCommands = append(forCommands, script.File)
		case instance == nil, startsByItself(instance), script.IsRunner():
			scripts = append(scripts, script.File)
		}
	}

	inOtherProject := projectWithTests(files, included, scripts)
	if inOtherProject != "" {
		scripts = slices.DeleteFunc(scripts, func(file string) bool { return included[file] == nil })
	}
	var forOtherRuntime, byScript, byPlaying string
	if len(foreign) > 0 {
		forOtherRuntime = fmt.Sprintf("%s is %s. %s", foreign[0].File, writtenFor(foreign[0].Runtime), runWith(foreign[0].Runtime, foreign[0].File))
	} else if len(forCommands) > 0 {
		forOtherRuntime = forCommands[0] + " requires files by path and never uses the game. It seems to be for Lune, Lute or the `luau` command, which rbxls does not run."
	}
	if len(scripts) > 0 {
		byScript = fmt.Sprintf("Named like a test script: %s. If it runs tests by itself, %s.", listFiles(scripts), useRunner(files, scripts[0]))
	} else if hasScriptInContainer(t.surveyed) {
		byPlaying = "To try the game without tests, run `rbxls play`. To search it for bugs, run `rbxls hunt`."
	}
	leads := cmp.Or(adviceLines(inOtherProject, forOtherRuntime, byScript), addSpec)
	return adviceLines(whichProject(files), t.options.howToInstall(), leads, byPlaying)
}

const addSpec = "Add a spec, such as Cart.spec.luau, where the project file includes it, or name a test script with --runner."

func filesOf(place *tree.Instance) map[string]*tree.Instance {
	instances := map[string]*tree.Instance{}
	place.Walk(func(path []*tree.Instance) bool {
		instances[found(path).file()] = found(path).instance()
		return true
	})
	return instances
}

// howToInstall has the command for the first path that the project requires, and that a tool makes.
func (o Options) howToInstall() string {
	for _, absent := range o.Absent {
		if !absent.Optional && absent.Install != "" {
			return fmt.Sprintf("The project lacks %s. %s", absent.Path, absent.Install)
		}
	}
	return ""
}

// projectWithTests names the nearest other project that includes tests, or test scripts, which this one lacks.
func projectWithTests(files *nearby.Files, included map[string]*tree.Instance, scripts []string) string {
	for other := range files.LoadOtherProjects() {
		tests := slices.DeleteFunc(other.Scripts, func(file string) bool {
			return included[file] != nil || !IsNamedLikeTest(file) && !slices.Contains(scripts, file)
		})
		if len(tests) > 0 {
			return fmt.Sprintf("%s includes %s. Run `%s`.", other.File, listFiles(tests), artifact.Quote("rbxls", "test", "--project", files.Argument(other.File)))
		}
	}
	return ""
}
