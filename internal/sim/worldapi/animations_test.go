package worldapi_test

import (
	"strings"
	"testing"
	"time"
)

func TestSetAnimation(t *testing.T) {
	const swing = `local player, client = world:AddPlayer("Mina")
		local animation = Instance.new("Animation")
		animation.AnimationId = "http://www.roblox.com/asset/?id=77"
		local track = player.Character.Humanoid.Animator:LoadAnimation(animation)
		local began = time()
		local function log(what) return function(value) world.Log(what, value, math.round((time() - began) * 60)) end end
		track:GetMarkerReachedSignal("Hit"):Connect(log("hit"))
		track.KeyframeReached:Connect(log("keyframe"))
		track.Stopped:Connect(log("stopped"))
		`
	const playIt = ` world.Log(track.Length) track:Play() world:Step(3)`
	for name, c := range map[string]struct{ body, want string }{
		"by name":      {`world:SetAnimation("rbxassetid://77", {Length = 2, Markers = {Hit = 0.5, Other = 1}})` + playIt, "2|hit  30|stopped nil 120"},
		"at its ends":  {`world:SetAnimation(77, {Length = 0.5, Markers = {Hit = {0.5, 0}}})` + playIt, "0.5|hit  1|hit  30|stopped nil 30"},
		"with values":  {`world:SetAnimation(77, {Length = 1, Markers = {{Name = "Hit", Time = 0.1, Value = "left"}}, Keyframes = {Top = 0.2}})` + playIt, "1|hit left 6|keyframe Top 12|stopped nil 60"},
		"looped":       {`world:SetAnimation(77, {Length = 2, Looped = true, Markers = {Hit = 0.5}})` + playIt, "2|hit  30|hit  150"},
		"no length":    {`world:SetAnimation(77, {Length = 0, Markers = {Hit = 0}})` + playIt, "0|hit  1|stopped nil 1"},
		"after a seek": {`world:SetAnimation(77, {Length = 2, Markers = {Hit = {0.5, 1.5}}}) track:Play() track.TimePosition = 1 world:Step(3)`, "hit  30|stopped nil 60"},
		"another id":   {`world:SetAnimation(78, {Length = 2, Markers = {Hit = 0.5}})` + playIt, "1|stopped nil 60"},
	} {
		if got, _, err := play(t.Context(), swing+c.body, time.Minute); err != nil || !strings.HasSuffix("|"+got, "|"+c.want) {
			t.Errorf("%s: got %v and %q, want %q", name, err, got, c.want)
		}
	}
}

func TestSetAnimationRefusesMistakes(t *testing.T) {
	for arguments, want := range map[string]string{
		`nil, {Length = 1}`:                     "an animation's id",
		`77, {}`:                                "the Length in seconds",
		`77, {Length = 0 / 0}`:                  "the Length in seconds",
		`77, {Length = 1, markers = {}}`:        "Markers",
		`77, {Length = 1, Markers = {Hit = 2}}`: "the time of Hit to be from 0 to the Length, 1",
		`77, {Length = 1, Markers = "Hit"}`:     "a table such as",
	} {
		if got, _, _ := play(t.Context(), "world:SetAnimation("+arguments+")", time.Minute); !strings.Contains(got, "FAILED") || !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", arguments, got, want)
		}
	}
}
