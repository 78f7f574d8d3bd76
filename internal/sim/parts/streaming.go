package parts

import (
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// NoteStreaming lists streaming as not simulated if the place has it on, since a client here gets every part.
func NoteStreaming(server *engine.Side) {
	if server.Service("Workspace").Get("StreamingEnabled") == true {
		member.NoteInertOn(server, "Workspace.StreamingEnabled")
	}
}
