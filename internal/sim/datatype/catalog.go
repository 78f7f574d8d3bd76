package datatype

import (
	"cmp"
	"reflect"
	"slices"
	"sync"

	"github.com/rbxls/rbxls/internal/roblox/value"
)

// catalog is every type's definition. Once built it never changes.
type catalog struct {
	kinds  []*kind
	byType map[reflect.Type]*kind
	// common has the kinds that games make in each frame, to spare them byType.
	common      struct{ cframe, color3, udim2, vector2, vector3 *kind }
	methodCount int
	members     []Member
}

var sharedCatalog = sync.OnceValue(func() *catalog {
	c := &catalog{byType: map[reflect.Type]*kind{}}
	for _, defineTypes := range []func(*catalog){
		defineVector3, defineVector2, defineIntegerVectors, defineCFrame,
		defineColor3, defineBrickColor, defineUDims, defineRect, defineRay, defineRegions,
		defineAxesAndFaces, defineNumberRange, defineSequences, defineTweenInfo, defineCurveKeys,
		defineFont, defineContent, defineDateTime, defineRandom, definePhysicalProperties,
		defineQueryTypes, defineCatalogSearchParams, definePaths, defineDockWidgetInfo,
		defineCapabilities, defineSharedTable, defineEnums, defineUnsupported,
	} {
		defineTypes(c)
	}
	c.common.cframe = kindFor[value.CFrame](c)
	c.common.color3 = kindFor[value.Color3](c)
	c.common.udim2 = kindFor[value.UDim2](c)
	c.common.vector2 = kindFor[value.Vector2](c)
	c.common.vector3 = kindFor[value.Vector3](c)
	return c
})

func kindFor[T any](c *catalog) *kind { return c.byType[reflect.TypeFor[T]()] }

// Member is a constructor, constant, property or method of a data type.
type Member struct {
	Type, Name string
	Modelled   bool
	// Limit says what a modelled member leaves out. It is empty for most.
	Limit string
}

// Members lists every member under its current spelling, sorted by type and name.
func Members() []Member {
	return slices.SortedFunc(slices.Values(sharedCatalog().members), func(a, b Member) int {
		return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.Name, b.Name))
	})
}
