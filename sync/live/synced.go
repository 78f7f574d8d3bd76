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

// Agreed is what the files and a place last agreed on: for each instance, by its
// names from a service down joined with "/", the digests of its and its namesakes' sources.
type Agreed = map[string][]string

// AgreedWithStudio returns nil for a place that the project has not synced with.
// foreign reports whether another project has synced to the place since this one did.
func AgreedWithStudio(ctx context.Context, session *studio.Session, projectFile string) (agreed Agreed, foreign bool, err error) {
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

// AgreedWithSaved is AgreedWithStudio for a saved place, which carries its mark.
func AgreedWithSaved(game *tree.Instance, projectFile string) Agreed {
	for _, service := range game.Children {
		if mark, isMarked := service.Attributes[markPrefix+keyOf(projectFile)].(string); isMarked {
			records, _ := pairingsOf(projectFile).readMark(mark)
			return byPath(records)
		}
	}
	return nil
}

func byPath(records map[int]record) Agreed {
	if records == nil {
		return nil
	}
	children := map[int][]record{}
	for _, r := range records {
		children[r.Parent] = append(children[r.Parent], r)
	}
	agreed := Agreed{}
	var visit func(parent int, above string)
	visit = func(parent int, above string) {
		for _, r := range children[parent] {
			path := above + string(r.Name)
			agreed[path] = append(agreed[path], r.Text)
			visit(r.Key, path+"/")
		}
	}
	for _, game := range children[0] {
		visit(game.Key, "")
	}
	return agreed
}
