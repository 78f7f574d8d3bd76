package playback

import (
	"slices"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
)

// What a script does to a track is done again to a copy on each other side, which then plays by itself.

// trackCount is the state of a world. It numbers the tracks that scripts load.
type trackCount int

func newTrackID(w *engine.World) int {
	count := engine.WorldState[trackCount](w)
	*count++
	return int(*count)
}

// trackChange is on its way to other sides, and so holds none of their instances.
type trackChange struct {
	id               int
	assetID          string
	looped, priority any
	// starts is set for Play, which makes the copy.
	starts bool
	apply  func(*track)
}

// everywhere applies a change to the track and to its copies.
func (t *track) everywhere(starts bool, apply func(*track)) {
	if starts {
		t.loadClip()
	}
	t.send(trackChange{t.id, t.assetID, t.owner.Get("Looped"), t.owner.Get("Priority"), starts, apply})
	apply(t)
}

// send passes on a change by the server, or by a client to its own character.
func (t *track) send(change trackChange) {
	side := t.animator.Side()
	client := network.ClientAt(side)
	if client == nil {
		network.ToReplicas(t.animator, change.receive)
		return
	}
	original := network.Counterpart(t.animator, client.Server.Side)
	if original == nil {
		return
	}
	network.ToServer(side, func(player *engine.Instance) {
		if character := engine.Get[*engine.Instance](player, "Character"); character == nil || !original.IsDescendantOf(character) {
			return
		}
		network.ToReplicas(original, func(animator *engine.Instance) {
			if network.ClientAt(animator.Side()).Player != player {
				change.receive(animator)
			}
		})
		change.receive(original)
	}, original.Value())
}

func (change trackChange) receive(animator *engine.Instance) {
	tracks := *engine.StateOf[loadedTracks](animator)
	var t *track
	if at := slices.IndexFunc(tracks, func(i *engine.Instance) bool { return trackOf(i).id == change.id }); at >= 0 {
		t = trackOf(tracks[at])
	} else if change.starts {
		t = newTrack(animator, member.NewRecord(animator.Side(), "Animation", "AnimationId", change.assetID), change.id)
	} else {
		return
	}
	t.setLooping(change.looped)
	t.owner.Set("Priority", change.priority)
	change.apply(t)
}
