package allow

import "testing"

func TestHas(t *testing.T) {
	list := List{"Part.ApplyImpulse", "Sound.play", "WaitForChild:Boss", "task.desynchronize"}
	for entry, want := range map[string]bool{
		"BasePart.ApplyImpulse": true, "Sound.Play": true, Wait("Boss"): true, "task.desynchronize": true,
		"Sound.Stop": false, "AnimationTrack.Play": false, Wait("boss"): false, "task.synchronize": false, "": false,
	} {
		if got := list.Has(entry); got != want {
			t.Errorf("%q: got %v", entry, got)
		}
	}
}
