package catalog_test

import (
	"testing"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/simtest"
)

func wantConsole(t *testing.T, w *simtest.World, want string) {
	t.Helper()
	if got := w.Console(); got != want {
		t.Errorf("the console has\n%s\nwant\n%s", got, want)
	}
}

// wantPrinted runs code for ten seconds on a side that stands alone.
func wantPrinted(t *testing.T, role engine.Role, code, want string) {
	t.Helper()
	w := simtest.New(t, engine.Options{})
	w.Run(w.Open(role), code)
	w.Play(10)
	wantConsole(t, w, want)
}

func TestSoundPlaysForASecond(t *testing.T) {
	wantPrinted(t, engine.Client, `
		local sound = Instance.new("Sound", workspace)
		sound:Play()
		task.wait(0.5)
		sound:Pause()
		task.wait(1)
		print(sound.IsPlaying, sound.TimePosition)
		sound:Resume()
		sound.Ended:Wait()
		print(sound.Playing, sound.TimePosition, time())
		sound.Looped = true
		sound:Play()
		sound.DidLoop:Wait()
		print(select(2, sound.DidLoop:Wait()), sound.IsPlaying)`,
		"false 0.5\nfalse 0 2\n2 true")
}

func TestTrackPlaysFadesAndStops(t *testing.T) {
	wantPrinted(t, engine.Server, `
		local controller = Instance.new("AnimationController", workspace)
		local animator = Instance.new("Animator", controller)
		local track = animator:LoadAnimation(Instance.new("Animation"))
		animator.AnimationPlayed:Connect(function(played) print("played", played == track) end)
		track:Play(0.1, 1, 2)
		print(track.IsPlaying, #animator:GetPlayingAnimationTracks())
		track.Stopped:Wait()
		print(track.IsPlaying, time())
		track.Ended:Wait()
		print(track.WeightCurrent, #controller:GetPlayingAnimationTracks())
		track.Looped = true
		track:Play()
		task.wait(5)
		print(track.IsPlaying)`,
		"played true\ntrue 1\nfalse 0.5\n0 0\nplayed true\ntrue")
}
