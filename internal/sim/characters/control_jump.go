package characters

import "github.com/rbxls/rbxls/internal/sim/engine"

// ownJump is the state of a client's DataModel. Roblox's control script assigns Humanoid.Jump before each
// frame is drawn, so a client's own Jump = true is lost unless it comes between that and the physics step.
type ownJump struct {
	task     engine.Sleeper
	humanoid *humanoid // nil unless a script has just set its Jump
}

func (j *ownJump) watch(h *humanoid) {
	j.humanoid = h
	j.task.Wake()
}

func (j *ownJump) busy() bool { return j.humanoid != nil }

func (j *ownJump) overwrite(float64) {
	h := j.humanoid
	j.humanoid = nil
	if h.controlled() && hasDefaultControls(h.player()) && engine.Get[bool](h.self, "Jump") {
		h.jumping = false
		h.self.Set("Jump", false)
	}
}
