package mcp

import (
	"cmp"
	"context"
	"math"
	"strings"

	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/testing/event"
)

func (s *server) addViewTools() {
	add(s, tool{"list_studios", "List the targets", reads, "Lists the connected Studio windows and the simulator, each with its studioId, and whether the user allows agents' playtests."}, listStudios)
	add(s, tool{"tree", "List instances", reads, "Lists the instances under a path. For more, pass the returned cursor."}, listTree)
	add(s, tool{"inspect", "Inspect an instance", reads, "Returns an instance's properties, attributes and tags, and the file that it comes from."}, inspect)
	add(s, tool{"script_read", "Read a script", reads, "Returns a script's source as the target has it, and its file. limit is in lines."}, readScript)
	add(s, tool{"performance", "Measure the game", reads, "Studio's Stats, or in the simulator the real time that each script of the playtest has taken."}, measure)
}

// maxPage is the most items that any one reply lists.
const maxPage = 1000

type paging struct {
	Cursor *int `json:"cursor,omitempty"`
	Limit  *int `json:"limit,omitempty"`
}

func (p paging) bounds(usualLimit int) (skip, limit int, err error) {
	skip, err = within("cursor", p.Cursor, 0, 0, math.MaxInt32)
	limit, limitErr := within("limit", p.Limit, usualLimit, 1, maxPage)
	return skip, limit, cmp.Or(err, limitErr)
}

type paged struct {
	More   bool `json:"more"`
	Cursor int  `json:"cursor,omitempty"` // for the next page, when there is more
}

// page cuts items, which follow those that were skipped, to what fits in a reply.
func page[T any](items []T, skip int, more bool) ([]T, paged) {
	count := fitting(items, maxListBytes)
	if more || count < len(items) {
		return items[:count], paged{true, skip + count}
	}
	return listed(items), paged{}
}

type viewpoint struct {
	where
	who
	onServer
	Context event.Side `json:"context,omitempty" jsonschema:"(server in a playtest, else edit)"`
}

// view is the request of plugin/runtime/Views.luau.
type view struct {
	View       string   `json:"view"`
	Path       string   `json:"path"`
	Skip       int      `json:"skip"`
	Limit      int      `json:"limit"`
	Depth      int      `json:"depth"`
	Properties []string `json:"properties,omitempty"`
}

type viewed struct {
	from
	Context event.Side `json:"context"`
}

func (c *call) look(ctx context.Context, at viewpoint, request view, into any) (viewed, error) {
	side, err := c.playtests.SideOrDefault(ctx, c.studio, at.Context)
	if err != nil {
		return viewed{}, err
	}
	result, err := c.playtests.Eval(ctx, c.studio, playtest.Eval{Side: side, Player: at.Player, Server: at.Server, Module: "Views", Args: request})
	if err == nil {
		err = result.Decode(into)
	}
	return viewed{fromResult(result), side}, err
}

type treeArguments struct {
	viewpoint
	paging
	Path  string `json:"path,omitempty" jsonschema:"As in ReplicatedStorage.Shared (game)."`
	Depth *int   `json:"depth,omitempty" jsonschema:"Levels (3)."`
}

type treeReply struct {
	viewed
	Instances []struct {
		Path      string `json:"path"`
		ClassName string `json:"className"`
		Children  int    `json:"children"`
	} `json:"instances"`
	paged
}

func listTree(ctx context.Context, c *call, in treeArguments) (reply treeReply, err error) {
	skip, limit, err := in.bounds(200)
	depth, depthErr := within("depth", in.Depth, 3, 1, 100)
	err = cmp.Or(err, depthErr)
	if err != nil {
		return reply, err
	}
	reply.viewed, err = c.look(ctx, in.viewpoint, view{View: "tree", Path: in.Path, Skip: skip, Limit: limit, Depth: depth}, &reply)
	reply.Instances, reply.paged = page(reply.Instances, skip, reply.More)
	return reply, err
}

type identity struct {
	Path      string `json:"path"`
	ClassName string `json:"className"`
	File      string `json:"file,omitempty"`
}

// named is an identity as the runtime gives it.
type named struct {
	identity
	Names []string
}

func (n named) in(place *tree.Instance) identity {
	if place != nil {
		if own := place.Find(n.Names...); own != nil {
			n.File = cmp.Or(own.Origin.File, own.Origin.Dir)
		}
	}
	return n.identity
}

type inspectArguments struct {
	viewpoint
	Path string `json:"path" jsonschema:"As in Workspace.Shop.Door."`
}

type inspectReply struct {
	viewed
	identity
	Properties map[string]any `json:"properties"`
	Attributes map[string]any `json:"attributes"`
	Tags       []string       `json:"tags"`
	Children   int            `json:"children"`
}

func inspect(ctx context.Context, c *call, in inspectArguments) (inspectReply, error) {
	var found named
	seen, err := c.look(ctx, in.viewpoint, view{View: "identify", Path: in.Path}, &found)
	if err != nil {
		return inspectReply{}, err
	}
	place, _ := c.PlaceNamed(seen.Place) // a broken project has no files to name
	reply := inspectReply{identity: found.in(place), Properties: map[string]any{}, Attributes: map[string]any{}}
	in.Context = seen.Context
	reply.viewed, err = c.look(ctx, in.viewpoint, view{View: "inspect", Path: in.Path, Properties: propertiesOf(found.ClassName)}, &reply)
	for _, values := range []map[string]any{reply.Properties, reply.Attributes} {
		for name, value := range values {
			if text, ok := value.(string); ok {
				values[name] = clip(text, maxMessage)
			}
		}
	}
	return reply, err
}

// propertiesOf names what any script may read. A class that is newer than the table gets what all instances have.
func propertiesOf(class string) (names []string) {
	for _, member := range cmp.Or(api.Class(class), api.Class("Instance")).Members() {
		if member.Kind == api.Property && member.Read == api.Open && !member.Deprecated && !member.NotScriptable && member.AliasOf == "" && member.Name != "Source" {
			names = append(names, member.Name)
		}
	}
	return names
}

type scriptArguments struct {
	where
	paging
	Path string `json:"path" jsonschema:"A full name, or a file."`
}

type scriptReply struct {
	from
	identity
	Source    string `json:"source"`
	FirstLine int    `json:"firstLine"`
	Lines     int    `json:"lines"` // in the whole script
	paged
}

func readScript(ctx context.Context, c *call, in scriptArguments) (reply scriptReply, err error) {
	skip, limit, err := in.bounds(400)
	if err != nil {
		return reply, err
	}
	place, _, _ := c.Place() // a broken project has no files to name
	var read struct {
		named
		Lines []string
		Total int
	}
	request := view{View: "script", Path: cmp.Or(scriptIn(place, c.Rel(in.Path)), in.Path), Skip: skip, Limit: limit}
	seen, err := c.look(ctx, viewpoint{Context: event.Edit}, request, &read)
	reply = scriptReply{from: seen.from, identity: read.in(place), FirstLine: skip + 1, Lines: read.Total}
	read.Lines, reply.paged = page(read.Lines, skip, skip+len(read.Lines) < read.Total)
	if len(read.Lines) > 0 {
		reply.Source = clip(strings.Join(read.Lines, "\n")+"\n", maxListBytes)
	}
	return reply, err
}

// scriptIn returns the full name of the script that a file holds, or "".
func scriptIn(place *tree.Instance, file string) string {
	var names []string
	if place != nil {
		place.Walk(func(path []*tree.Instance) bool {
			if last := path[len(path)-1]; names == nil && last.IsScript() && last.Origin.File == file {
				for _, ancestor := range path {
					names = append(names, ancestor.Name)
				}
			}
			return names == nil
		})
	}
	return strings.Join(names, ".")
}
