package run

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/testing/locate"
)

// This file finds the likely reason why a game's scripts did not run.

const noScriptRan = "none of the game's scripts ran"

// scriptContainers are the paths of the containers in which scripts start. Each has its name as its class.
var scriptContainers = [][]string{
	{"ServerScriptService"}, {"Workspace"}, {"ReplicatedFirst"}, {"StarterGui"}, {"StarterPack"}, {"StarterPlayer"},
	{"StarterPlayer", "StarterPlayerScripts"}, {"StarterPlayer", "StarterCharacterScripts"},
}

// replacedContainer finds a container that an init script has turned into a script, so that nothing in it runs. It may return nil.
func replacedContainer(place *tree.Instance) *diag.Diagnostic {
	for _, path := range scriptContainers {
		if found := place.Find(path...); found != nil && found.IsScript() {
			name := strings.Join(path, ".")
			return &diag.Diagnostic{
				File:    found.Origin.File,
				Message: fmt.Sprintf("the scripts in %s never ran: this file turns %s itself into a %s", name, name, found.Class),
				Fix:     fmt.Sprintf(`In the project file, put the "$path" on a child, as in %q: {"Main": {"$path": ...}}. Or give the file a name other than init.`, found.Name),
			}
		}
	}
	return nil
}

// hasScriptInContainer reports whether an enabled script lies where scripts start.
func hasScriptInContainer(place *tree.Instance) (found bool) {
	place.Walk(func(path []*tree.Instance) bool {
		last := path[len(path)-1]
		found = found || startsByItself(last) && isEnabled(last)
		return !found && holdsScripts(path[0].Class)
	})
	return found
}

func holdsScripts(service string) bool {
	return slices.ContainsFunc(scriptContainers, func(path []string) bool { return path[0] == service })
}

func startsByItself(i *tree.Instance) bool { return i.Class == "Script" || i.Class == "LocalScript" }

// whyNoScriptRan returns a fault in the project that explains it, or nil if the project only has no script to start.
func whyNoScriptRan(options Options, scripts startScripts) *diag.Diagnostic {
	for _, absent := range options.Absent {
		if len(absent.Instance) > 0 && !holdsScripts(absent.Instance[0]) {
			continue
		}
		return absentPath(noScriptRan, absent)
	}
	if scripts.misplaced != nil && !scripts.hasClient {
		script := scripts.misplaced[len(scripts.misplaced)-1]
		return &diag.Diagnostic{
			File:    script.Origin.File,
			Message: fmt.Sprintf("%s: Roblox does not run a %s in %s", noScriptRan, script.Class, scripts.misplaced[0].Name),
			Fix:     "Put server scripts in ServerScriptService, and client scripts in StarterPlayer.StarterPlayerScripts.",
		}
	}
	return nil
}

func absentPath(problem string, absent project.Absent) *diag.Diagnostic {
	fault := &diag.Diagnostic{
		Message: fmt.Sprintf(`%s, probably because the "$path" %q does not exist`, problem, absent.Path),
		Fix:     "Build or create it, or correct the path.",
	}
	if warning := absent.Fault; warning != nil { // it knows the line, and the tool that makes the folder
		fault.File, fault.Line = warning.File, warning.Line
		fault.Fix = warning.Fix
	}
	return fault
}

// missingServer finds a required "$path" that is absent, and leaves ServerScriptService with no script to start. It may return nil.
func missingServer(options Options) *diag.Diagnostic {
	const service = "ServerScriptService"
	for _, absent := range options.Absent {
		if absent.Optional || len(absent.Instance) == 0 || absent.Instance[0] != service || locate.IsDependency(absent.Path+"/*", options.Dependencies) {
			continue
		}
		server := options.Place.Child(service)
		if server == nil || !hasScriptInContainer(&tree.Instance{Children: []*tree.Instance{server}}) {
			return absentPath(service+" has no script", absent)
		}
	}
	return nil
}

// whyNothingWasPlayed is whyNoScriptRan for a playtest, which makes no sense without scripts.
func whyNothingWasPlayed(options Options) *diag.Diagnostic {
	scripts := findStartScripts(options)
	if fault := whyNoScriptRan(options, scripts); fault != nil {
		return fault
	}
	switch {
	case scripts.hasClient:
		return &diag.Diagnostic{Message: noScriptRan + ": it has only client scripts, and no client started one", Fix: "Play it with at least one player."}
	case scripts.disabled != nil:
		return &diag.Diagnostic{File: scripts.disabled.Origin.File, Message: noScriptRan + ": this one is disabled", Fix: "Enable it in its meta file."}
	}
	return &diag.Diagnostic{
		Message: noScriptRan + ": the project has no Script or LocalScript of its own",
		Fix:     "Name a server script NAME.server.luau, and a client script NAME.client.luau.",
	}
}

// startScripts describes the Scripts and LocalScripts of a place in which none ran.
type startScripts struct {
	// hasClient is true if one would run on a client.
	hasClient bool
	disabled  *tree.Instance
	// misplaced is the path of the first that would run nowhere.
	misplaced []*tree.Instance
}

// findStartScripts leaves out packages and TestService, whose scripts are not the game's.
func findStartScripts(options Options) (found startScripts) {
	options.Place.Walk(func(path []*tree.Instance) bool {
		script := path[len(path)-1]
		context, _ := script.Properties["RunContext"].(value.EnumItem)
		isClientContainer := path[0].Class == "ReplicatedFirst" || strings.HasPrefix(path[0].Class, "Starter")
		switch {
		case script.Class == "TestService":
			return false
		case !startsByItself(script), locate.IsDependency(script.Origin.File, options.Dependencies):
		case !isEnabled(script):
			found.disabled = script
		case isClientContainer && script.Class == "LocalScript", context.Name == "Client" && !slices.Contains(serverServices, path[0].Class):
			found.hasClient = true
		case found.misplaced == nil:
			found.misplaced = slices.Clone(path)
		}
		return true
	})
	return found
}
