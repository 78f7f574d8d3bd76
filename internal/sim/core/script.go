package core

import (
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineScripts(c *engine.Catalog) {
	c.Define("BaseScript", engine.Model{
		Members: engine.Members{
			"Disabled": {Set: func(i *engine.Instance, v any) { setDisabled(i, v.(bool)) }},
			"Enabled": {
				Get: func(i *engine.Instance) any { return !engine.Get[bool](i, "Disabled") },
				Set: func(i *engine.Instance, v any) { setDisabled(i, !v.(bool)) },
			},
		},
		Derived: []string{"Enabled"},
		Moved:   scriptMoved,
	})
}

func setDisabled(script *engine.Instance, disabled bool) {
	if !script.Store("Disabled", disabled) {
		return
	}
	if disabled {
		script.StopScript()
	} else {
		startSoon(script)
	}
	script.Changed("Disabled", "Enabled")
}

// scriptMoved stops a script that was taken from where it runs. As Roblox
// documents, one whose own Parent is set to nil goes on.
func scriptMoved(script *engine.Instance) {
	if !script.ScriptRunning() {
		startSoon(script)
	} else if script.Parent() != nil && !runsWhereItIs(script) {
		script.StopScript()
	}
}

// startSoon starts a script if, by the next resumption point, it is in a place where it runs.
func startSoon(script *engine.Instance) {
	if script.Side().Live && script.InGame() {
		script.World().Later(func() {
			if WouldStart(script) {
				script.StartScript()
			}
		}, script.Value())
	}
}

// StartScripts starts the scripts under an instance that its side would run, in the order of the tree.
func StartScripts(under *engine.Instance) {
	for _, script := range under.DescendantsThatAre("BaseScript") {
		if WouldStart(script) {
			script.StartScript()
		}
	}
	under.World().Drain()
}

// WouldStart reports whether an instance is a script that its side would run where it is, and has not started.
func WouldStart(script *engine.Instance) bool {
	return script.IsA("BaseScript") && !script.ScriptRunning() && !engine.Get[bool](script, "Disabled") && runsWhereItIs(script)
}

func runsWhereItIs(script *engine.Instance) bool {
	if !script.InGame() {
		return false
	}
	side := script.Side()
	context := engine.Get[value.EnumItem](script, "RunContext").Name
	switch local := script.IsA("LocalScript"); {
	case local:
		return side.Role == engine.Client && member.Ancestor(script, runsLocalScripts) != nil
	case context == "Legacy":
		return side.Role == engine.Server && member.Ancestor(script, runsServerScripts) != nil
	}
	return context == "Server" && side.Role == engine.Server || context == "Client" && side.Role == engine.Client
}

func runsServerScripts(container *engine.Instance) bool {
	return container.IsA("Workspace") || container.IsA("ServerScriptService") || container.IsA("Backpack") || container.IsA("PlayerGui")
}

func runsLocalScripts(container *engine.Instance) bool {
	player := engine.Get[*engine.Instance](container.Side().Service("Players"), "LocalPlayer")
	if container.IsA("PlayerScripts") || container.IsA("PlayerGui") || container.IsA("Backpack") {
		return container.Parent() == player
	}
	return container.IsA("ReplicatedFirst") || player != nil && container == engine.Get[*engine.Instance](player, "Character")
}

// IsClientScript reports whether a script is one that only clients run.
func IsClientScript(script *engine.Instance) bool {
	return script.IsA("LocalScript") || engine.Get[value.EnumItem](script, "RunContext").Name == "Client"
}
