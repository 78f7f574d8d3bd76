package engine

import (
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

// An asset is often two properties, such as Image, a string, and ImageContent,
// a Content. They are a pair: a file may hold either, and setting one sets both.

// pairOf returns the name of the property that is paired with this one, or nothing.
func pairOf(class *api.ClassInfo, property *api.Member) string {
	switch property.Type.Name {
	case "ContentId":
		return property.Successor
	case "Content":
		for _, other := range class.Members() {
			if other.Successor == property.Name && other.Type.Name == "ContentId" && other.AliasOf == "" {
				return other.Name
			}
		}
	}
	return ""
}

// asPair converts a property's value for the property that it is paired with.
func asPair(v any) any {
	switch v := v.(type) {
	case string:
		return value.Content{URI: v}
	case value.Content:
		return v.URI
	}
	return nil
}
