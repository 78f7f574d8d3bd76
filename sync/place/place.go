// Package place adds a project to a saved place, for the games whose map
// lives only in Studio. The result is what a live sync would leave there.
package place

import (
	"maps"
	"slices"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/diff"
	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// DefaultFile is where `rbxls snapshot` saves, relative to the project's folder.
const DefaultFile = ".rbxls/place.rbxl"

// Services hold a place's content. The other children of the game are Studio's own.
var Services = []string{
	"Workspace", "Players", "Lighting", "MaterialService", "ReplicatedFirst", "ReplicatedStorage",
	"ServerScriptService", "ServerStorage", "StarterGui", "StarterPack", "StarterPlayer", "Teams",
	"SoundService", "Chat", "TextChatService", "LocalizationService", "TestService", "VoiceChatService",
}

// Read returns the place at path. Messages and origins call it name.
func Read(path, name string, decoder modelfile.Decoder) (*tree.Instance, error) {
	format, _ := modelfile.FormatOf(path)
	if !format.IsPlace() {
		return nil, &diag.Diagnostic{File: name, Message: "this is not a place file", Fix: "Name an .rbxl or .rbxlx file. A model goes into the project, with a $path."}
	}
	game, err := decoder.ReadFile(path, name)
	if err != nil {
		return nil, err
	}
	game.Walk(func(path []*tree.Instance) bool {
		path[len(path)-1].Origin = tree.Origin{File: name, Format: string(format)}
		return true
	})
	return game, nil
}

// Overlay returns a saved place with a project's DataModel synced into it. It changes neither.
func Overlay(project, saved *tree.Instance) *tree.Instance {
	renamed := map[string]string{}
	return merge(project, saved, renamed).WithReferences(renamed)
}

// merge notes in renamed each of the place's IDs that was replaced by one of the project's.
func merge(project, saved *tree.Instance, renamed map[string]string) *tree.Instance {
	merged := *project
	merged.Properties = modelfile.Override(saved, project)
	if len(saved.Attributes) > 0 {
		merged.Attributes = maps.Clone(saved.Attributes)
		maps.Copy(merged.Attributes, project.Attributes)
	}
	merged.Tags = slices.Clone(saved.Tags)
	for _, tag := range project.Tags {
		if !slices.Contains(merged.Tags, tag) {
			merged.Tags = append(merged.Tags, tag)
		}
	}
	if project.ID == "" {
		merged.ID = saved.ID
	} else if saved.ID != "" {
		renamed[saved.ID] = project.ID
	}

	// What the place has keeps its order, and what is new comes after it.
	merged.Children = make([]*tree.Instance, len(saved.Children))
	for i, child := range saved.Children {
		if project.KeepsUnknownChildren || IsFixture(saved, child) {
			merged.Children[i] = child
		}
	}
	for i, match := range Match(saved, project) {
		switch child := project.Children[i]; {
		case match == diff.None:
			merged.Children = append(merged.Children, child)
		case child.Class == saved.Children[match].Class:
			merged.Children[match] = merge(child, saved.Children[match], renamed)
		default:
			merged.Children[match] = child
		}
	}
	merged.Children = slices.DeleteFunc(merged.Children, func(child *tree.Instance) bool { return child == nil })
	return &merged
}

// IsFixture reports whether the engine makes a child itself, so that no sync removes it.
func IsFixture(parent, child *tree.Instance) bool {
	switch child.Class {
	case "Terrain", "Camera":
		return parent.Class == "Workspace"
	case "StarterPlayerScripts", "StarterCharacterScripts":
		return parent.Class == "StarterPlayer"
	}
	return isService(parent, child)
}

func isService(parent, child *tree.Instance) bool {
	if parent.Class != "DataModel" {
		return false
	}
	class := api.Class(child.Class)
	return class == nil || !class.Creatable
}

// Match returns, for each child of after, the index of its counterpart among
// those of before, or diff.None. Services go by class, and the rest by name.
func Match(before, after *tree.Instance) []int { return diff.Match(siblings(before), siblings(after)) }

func siblings(parent *tree.Instance) diff.Siblings {
	return diff.Siblings{
		Len: len(parent.Children),
		Name: func(i int) string {
			if child := parent.Children[i]; isService(parent, child) {
				return child.Class
			}
			return parent.Children[i].Name
		},
		Traits: func(i int) diff.Traits {
			return diff.Traits{Class: parent.Children[i].Class, Content: diff.Digest(parent.Children[i].Source())}
		},
	}
}
