// Package build turns a project into the bytes of a model or place file.
package build

import (
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/sync/place"
	"github.com/rbxls/rbxls/sync/project"
)

// File returns a project in a format, added to a saved place unless that is nil.
func File(p *project.Project, saved *tree.Instance, format modelfile.Format, warn func(*diag.Diagnostic)) ([]byte, error) {
	switch isGame := p.Root.Class == "DataModel"; {
	case saved != nil:
		p = project.AsPlace(p)
	case format.IsPlace() && !isGame:
		warn(&diag.Diagnostic{
			Message: "the project's root is a " + p.Root.Class + ", not a DataModel, so the place holds just its children",
			Fix:     "For a model, end the output's name in .rbxm or .rbxmx.",
		})
	}
	root := p.Root.Rewrite(keepPivot)
	if saved != nil {
		root = place.Overlay(root, saved)
	}
	return modelfile.Encoder{Warn: warn}.Encode(root, format)
}

// Studio takes a Model without this property for one from before pivots, and resets its pivot.
const pivotMigration = "NeedsPivotMigration"

func keepPivot(instance *tree.Instance) *tree.Instance {
	if _, has := instance.Properties[pivotMigration]; !has && api.Class(instance.Class).IsA("Model") {
		return instance.With(pivotMigration, false)
	}
	return instance
}
