package catalog_test

import (
	"testing"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/playback"
	"github.com/rbxls/rbxls/internal/sim/simtest"
)

func TestMarkersFireOnceALapAtAnySpeed(t *testing.T) {
	for seed := range int64(20) {
		w := simtest.New(t, engine.Options{Seed: seed})
		playback.SetClip(w.World, "7", playback.Clip{Length: 0.5, Looped: true, Events: []playback.Event{
			{Name: "Step", Value: "a"}, {Name: "Step", Value: "b", Time: 0.25}, {Name: "Step", Value: "c", Time: 0.251}, {Name: "Step", Value: "d", Time: 0.5},
		}})
		w.Run(w.Open(engine.Server), `
			local animation = Instance.new("Animation")
			animation.AnimationId = "rbxassetid://7"
			local track = Instance.new("AnimationController", workspace):LoadAnimation(animation)
			local RunService, heard = game:GetService("RunService"), ""
			local function adjust() track:AdjustSpeed(({0, 0.5, 1, 3, math.random() * 5})[math.random(5)]) end
			track:GetMarkerReachedSignal("Step"):Connect(function(name) heard ..= name adjust() end)
			track.DidLoop:Connect(function() heard ..= "/" end)
			RunService.Stepped:Connect(adjust)
			RunService.Heartbeat:Connect(adjust)
			track:Play()
			task.wait(4)
			print(#heard > 25, heard == string.rep("abcd/", 99):sub(1, #heard) or heard)`)
		w.Play(4.1)
		wantConsole(t, w, "true true")
	}
}

func TestAudioPlayerPlaysForASecond(t *testing.T) {
	wantPrinted(t, engine.Client, `
		local audio = Instance.new("AudioPlayer", workspace)
		audio:Play()
		task.wait(0.5)
		audio:Stop()
		task.wait(1)
		print(audio.IsPlaying, audio.TimePosition)
		audio:Play()
		audio.Ended:Wait()
		print(audio.IsPlaying, time())
		audio.Looping = true
		audio.PlaybackSpeed = 2
		audio:Play()
		audio.Looped:Wait()
		print(audio.IsPlaying, time())`,
		"false 0.5\nfalse 2\ntrue 2.5")
}

func TestServersAudioEndsOnClientsToo(t *testing.T) {
	p := newParty(t, `Instance.new("AudioPlayer", workspace)`)
	p.join("Mina", 5, `workspace.AudioPlayer.Ended:Connect(function() print("ended") end) task.wait(0.5) print(workspace.AudioPlayer.IsPlaying)`)
	p.Run(p.game.Server, `workspace.AudioPlayer:Play()`)
	p.Play(1)
	p.want("true\nended")
}
