package characters

import (
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/space"
)

// Every client gets every step of every other character, and seldom looks at any.
// So a client keeps only a character's latest step, and applies it when it is needed.

// pose is where a step has taken a humanoid, and how it is moving. All sides share one.
type pose struct {
	at         value.CFrame
	motion     motion
	teleported bool
}

// follower is a client's copy of a humanoid that has not yet been moved to its latest pose.
type follower struct {
	copy, original *humanoid
	pose           *pose
	delay          space.Delay
}

// sendPose is for the server, and moves the humanoid on each client but one, which may be nil.
func (h *humanoid) sendPose(except *engine.Side, to *pose) {
	network.ToViewers(h.self, func(client *network.Client) {
		if client.Side == except {
			return
		}
		all := crowdOf(client.Side)
		if f := all.followers[h]; f != nil && f.skipTo(to) {
			return
		}
		if twin := network.Counterpart(h.self, client.Side); twin != nil {
			humanoidOf(twin).follow(to, h)
		}
	})
}

// skipTo replaces the pose, unless an event or a touch could come of the step.
func (f *follower) skipTo(to *pose) bool {
	if to.teleported || !f.delay.Allows(f.pose.at.Position, to.at.Position) {
		return false
	}
	was, now := &f.pose.motion, &to.motion
	if (was.direction != now.direction || was.speed != now.speed || was.floor != now.floor) && f.copy.self.Watched() {
		return false
	}
	f.pose = to
	return true
}

// follow takes a step that another side has made. The original is the server's humanoid, and nil on the server itself.
func (h *humanoid) follow(to *pose, original *humanoid) {
	h.measure()
	h.at = geometry.VecOf(to.at.Position)
	if to.teleported {
		crowdOf(h.self.Side()).sortAt = 0
	}
	if h.root != nil && (original == nil || !h.delayStep(to, original)) {
		h.root.Carry(to.at, to.teleported)
	}
	if !h.dead() {
		h.setMotion(to.motion)
	}
}

func (h *humanoid) delayStep(to *pose, original *humanoid) bool {
	delay, possible := h.root.Delay()
	if !possible || to.teleported || !delay.Allows(h.root.CFrame().Position, to.at.Position) {
		return false
	}
	h.follower = &follower{copy: h, original: original, pose: to, delay: delay}
	crowdOf(h.self.Side()).followers[original] = h.follower
	h.root.Instance.Postpone(h.catchUp)
	return true
}

// catchUp applies the latest pose, if one is waiting. It runs no Luau.
func (h *humanoid) catchUp() {
	f := h.follower
	if f == nil {
		return
	}
	h.follower = nil
	delete(crowdOf(h.self.Side()).followers, f.original)
	h.root.Instance.Postpone(nil)
	h.at = geometry.VecOf(f.pose.at.Position)
	h.root.Carry(f.pose.at, true) // it passed nothing that it could touch
	if !h.dead() {
		h.motion = f.pose.motion
	}
}
