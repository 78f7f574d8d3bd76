package live

import (
	"cmp"
	"context"
	"math"

	"github.com/rbxls/rbxls/internal/roblox/diff"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/sync/live/syncwire"
)

// SyncedSources holds the hash of each instance's source at the last sync. A key is a
// path of names joined with "/". It has several hashes if siblings share a name.
type SyncedSources = map[string][]string

// SyncedWithStudio returns nil for a place that the project has not synced with.
// foreign reports whether another project has synced to the place since this one did.
func SyncedWithStudio(ctx context.Context, session *studio.Session, projectFile string) (synced SyncedSources, foreign bool, err error) {
	var hello syncwire.Greeting
	if err := session.Call(ctx, syncwire.MethodHello, syncwire.Project{Key: keyOf(projectFile)}, &hello); err != nil {
		return nil, false, err
	}
	records, _, stamp := readRevisions(pairingsOf(projectFile).basePath(diff.Digest(hello.Session)), math.MaxInt)
	if records == nil {
		records, stamp = pairingsOf(projectFile).readMark(hello.Mark)
	}
	// A sync that was interrupted has left a stamp, and no mark yet.
	othersSynced := hello.Marked || hello.Busy || records == nil && hello.Mark == "" && cmp.Or(hello.Stamp, noStamp) != noStamp
	return byPath(records), othersSynced && (records == nil || stamp != hello.Stamp), nil
}

// SyncedWithSaved is like SyncedWithStudio, for a place file. It uses the mark that was saved with the place.
func SyncedWithSaved(game *tree.Instance, projectFile string) SyncedSources {
	for _, leader := range game.Children {
		if mark, isMarked := leader.Attributes[markPrefix+keyOf(projectFile)].(string); isMarked {
			records, _ := pairingsOf(projectFile).readMark(mark)
			return byPath(records)
		}
	}
	return nil
}

func byPath(records map[int]record) SyncedSources {
	if records == nil {
		return nil
	}
	children := map[int][]record{}
	for _, r := range records {
		children[r.Parent] = append(children[r.Parent], r)
	}
	synced := SyncedSources{}
	var visit func(parent int, above string)
	visit = func(parent int, above string) {
		for _, r := range children[parent] {
			path := above + string(r.Name)
			synced[path] = append(synced[path], r.Text)
			visit(r.Key, path+"/")
		}
	}
	for _, game := range children[0] {
		visit(game.Key, "")
	}
	return synced
}
