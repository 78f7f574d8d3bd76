package characters

import "github.com/rbxls/rbxls/internal/sim/engine"

// IsDefaultScript reports whether a script is one that every character gets, and so none of the game's own.
func IsDefaultScript(script *engine.Instance) bool {
	for _, given := range characterScripts() {
		if script.Name() == given.Name && engine.Get[string](script, "Source") == given.Source() {
			return true
		}
	}
	return false
}
