package main

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// typeNames turns TypeScript's types into the table's. What it cannot express
// becomes "any", so that the table never forbids what Roblox allows.
type typeNames struct{ classes map[string]*class }

var dataTypes = strings.Fields(`Axes BinaryString BrickColor CFrame CatalogSearchParams Color3 ColorSequence
	Content ContentId DateTime DockWidgetPluginGuiInfo Faces FloatCurveKey Font NumberRange NumberSequence
	OverlapParams PhysicalProperties ProtectedString Ray RaycastParams Rect Region3 Region3int16
	RotationCurveKey SecurityCapabilities TweenInfo UDim UDim2 Vector2 Vector2int16 Vector3 Vector3int16 buffer`)

var (
	enumType  = regexp.MustCompile(`^(?:CastsToEnum<)?(Enum\.\w+)>?$`)
	tableType = regexp.MustCompile(`^(object$|\{|(Readonly)?(Array|Map|Set)<|Record<|Partial<)`)
)

func (t typeNames) convert(text string) (name string) {
	for _, choice := range splitOutside(text, '|') {
		choice = strings.TrimSpace(choice)
		if choice == "undefined" {
			continue
		}
		switch converted := t.convertOne(choice); {
		case name == "" || name == converted:
			name = converted
		case name[0] == '&' && converted[0] == '&':
			name = "&Instance"
		default:
			name = "any"
		}
	}
	return cmp.Or(name, "any")
}

func (t typeNames) convertOne(text string) string {
	if match := enumType.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	switch {
	case text == "boolean":
		return "bool"
	case text == "number", text == "string", slices.Contains(dataTypes, text):
		return text
	case strings.HasPrefix(text, `"`):
		return "string"
	case t.classes[className(text)] != nil:
		return "&" + className(text)
	case tableType.MatchString(text):
		return "table"
	case text == "Callback", strings.HasPrefix(text, "(") && strings.Contains(text, "=>"):
		return "function"
	}
	return "any"
}
