package worldapi

import (
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

const maxCandidatesShown = 10

// find returns the one instance of a class that has the path as its full name or as a tail of that.
func (c call) find(side *engine.Side, path, class string) *engine.Instance {
	if side.Closed() {
		c.refuseIfReplaced(side)
		c.refuse("%s has left the game", side.Player)
	}
	full := strings.TrimPrefix(path, "game.")
	first, _, _ := strings.Cut(full, ".")
	if info := api.Class(first); info != nil && info.Service && class == "Instance" {
		side.Service(first)
	}

	var exact, tails, others []*engine.Instance
	for _, i := range side.Game.Descendants() {
		if !strings.HasSuffix(path, i.Name()) {
			continue
		}
		switch name := i.FullName(); {
		case name != full && !strings.HasSuffix(name, "."+path):
			if strings.HasSuffix("."+path, "."+i.Name()) {
				others = append(others, i)
			}
		case !i.IsA(class):
			others = append(others, i)
		case name == full:
			exact = append(exact, i)
		default:
			tails = append(tails, i)
		}
	}
	found := exact
	if len(found) == 0 {
		found = liveCopies(tails)
	}
	switch {
	case len(found) > 1:
		c.refuse("%q is ambiguous on the %s. Give more of the path of one of these:%s", path, side.Role, listed(found))
	case len(found) == 0 && len(others) > 0:
		c.refuse("the %s has no %s at %q. It has:%s", side.Role, class, path, listed(others))
	case len(found) == 0 && side.Role == engine.Client && side.Service("Workspace").Get("StreamingEnabled") == true:
		c.refuse("the client has no %s at %q. Streaming is on, so far parts may not have reached it.", class, path)
	case len(found) == 0:
		c.refuse("the %s has no %s at %q", side.Role, class, path)
	}
	return found[0]
}

// liveCopies leaves out, on a client, the templates that players' copies are made from, unless nothing else is left.
func liveCopies(candidates []*engine.Instance) []*engine.Instance {
	live := slices.DeleteFunc(slices.Clone(candidates), func(i *engine.Instance) bool {
		top := i
		for top.Parent() != i.Side().Game {
			top = top.Parent()
		}
		return i.Side().Role == engine.Client && top != i && strings.HasPrefix(top.ClassName(), "Starter")
	})
	if len(live) == 0 {
		return candidates
	}
	return live
}

func listed(instances []*engine.Instance) string {
	var text strings.Builder
	for n, i := range instances {
		if n == maxCandidatesShown {
			text.WriteString("\n  and more")
			break
		}
		text.WriteString("\n  " + i.FullName() + " (" + i.ClassName() + ")")
	}
	return text.String()
}
