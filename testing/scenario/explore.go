package scenario

import (
	"strings"

	"github.com/rbxls/rbxls/internal/luau/syntax"
)

const exploreMethod = "Explore"

// ExploreLines returns the lines on which a scenario's source calls world:Explore.
func ExploreLines(source string) (lines []int32) {
	if !strings.Contains(source, exploreMethod) {
		return nil
	}
	syntax.Inspect(syntax.Parse(source).Body, func(node syntax.Node) bool {
		if field, isField := node.(*syntax.FieldExpr); isField && field.Colon && field.Name == exploreMethod {
			lines = append(lines, field.NameRange.Start.Line)
		}
		return true
	})
	return lines
}
