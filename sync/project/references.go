package project

import (
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

// The attributes by which Rojo names an instance, and points a property at one.
const (
	IDAttribute     = "Rojo_Id"
	TargetAttribute = "Rojo_Target_"
)

// linkReferences gives an instance the ID and the references that its attributes state.
func linkReferences(instance *tree.Instance) {
	for name, attribute := range instance.Attributes {
		id, isText := attributeText(attribute)
		if property, points := strings.CutPrefix(name, TargetAttribute); points && isText {
			instance.SetProperty(property, value.Ref{ID: id})
		} else if name == IDAttribute && isText {
			instance.ID = id
		}
	}
}

// unlinkReferences undoes linkReferences, for attributes that are about to be replaced.
func unlinkReferences(instance *tree.Instance) {
	for name, attribute := range instance.Attributes {
		id, isText := attributeText(attribute)
		if property, points := strings.CutPrefix(name, TargetAttribute); points && instance.Properties[property] == (value.Ref{ID: id}) {
			delete(instance.Properties, property)
		} else if name == IDAttribute && isText && instance.ID == id {
			instance.ID = ""
		}
	}
}

func attributeText(attribute any) (string, bool) {
	switch text := attribute.(type) {
	case string:
		return text, true
	case value.BinaryString:
		return string(text), true
	}
	return "", false
}
