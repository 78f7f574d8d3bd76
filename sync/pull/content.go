package pull

// This file separates what people put in a place from what the engine puts in every one,
// so that a pull keeps or names the first and stays quiet about the second.

import (
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// studioServices hold Studio's own state, which it makes again.
var studioServices = []string{
	"CSGDictionaryService", "CoreGui", "CorePackages", "DebuggerManager", "NonReplicatedCSGDictionaryService",
	"PlayerEmulatorService", "ServiceVisibilityService", "StudioData",
}

func isStudios(instance *tree.Instance) bool {
	return slices.Contains(studioServices, instance.Class) || instance.Class == "StringValue" && instance.Name == "InsertionHash"
}

// isStandard is true for an instance that the engine makes by itself.
func isStandard(parent, child *tree.Instance) bool {
	switch parent.Class {
	case "DataModel":
		return api.IsEngineMade(child.Class) || api.Class(child.Class) == nil // a newer service
	case "Workspace":
		return api.IsEngineMade(child.Class) || child.Class == "Camera"
	case "AvatarSettings":
		return true
	}
	return api.IsEngineMade(child.Class)
}

// hasContent reports whether a person made an instance, or one below it.
func hasContent(parent, child *tree.Instance) bool {
	if isStudios(child) {
		return false
	}
	return !isStandard(parent, child) || slices.ContainsFunc(child.Children, func(inner *tree.Instance) bool { return hasContent(child, inner) })
}

// hasSettings reports whether an instance, or one below it, has a tag, an attribute,
// or a property that is known not to be at its default.
func hasSettings(instance *tree.Instance) bool {
	if isStudios(instance) {
		return false
	}
	for name := range instance.Attributes {
		if !isRobloxs(name) && !isSyncMark(name) {
			return true
		}
	}
	class := newClass(instance.Class, nil)
	for name, v := range instance.Properties {
		if property := class.property(name); property.standard != nil && !property.same(v, nil) {
			return true
		}
	}
	return len(instance.Tags) > 0 || slices.ContainsFunc(instance.Children, func(child *tree.Instance) bool {
		return child.Class != "Camera" && hasSettings(child)
	})
}
