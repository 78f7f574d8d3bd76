// Package playback has what plays over time: tweens, sounds, animation tracks
// and visual effects.
package playback

import "github.com/rbxls/rbxls/internal/sim/engine"

// Define adds this package's classes to a catalog.
func Define(c *engine.Catalog) {
	defineAnimation(c)
	defineAudioPlayer(c)
	defineClips(c)
	defineEffects(c)
	defineGUITweens(c)
	defineMarkers(c)
	defineSound(c)
	defineTweens(c)
}
