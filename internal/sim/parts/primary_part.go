package parts

import "github.com/rbxls/rbxls/internal/sim/engine"

// outsidePart is the state of a Model whose PrimaryPart was set to a part outside it. It is cleared by the next step, unless it has moved in.
type outsidePart struct{ check *engine.Timer }

// getPrimaryPart gives nil for a part that has left the model.
func getPrimaryPart(model *engine.Instance) any {
	if outside := engine.FindState[outsidePart](model); outside != nil && outside.check != nil || model.Side().Role == engine.Edit {
		return model.Get("PrimaryPart")
	}
	return primaryPart(model)
}

func setPrimaryPart(model *engine.Instance, v any) {
	if part, _ := v.(*engine.Instance); part != nil && !part.IsDescendantOf(model) && model.Side().Role != engine.Edit {
		checkPrimaryPartSoon(model)
	}
	model.Set("PrimaryPart", v)
}

func checkPrimaryPartSoon(model *engine.Instance) {
	outside := engine.StateOf[outsidePart](model)
	if outside.check != nil {
		return
	}
	outside.check = model.World().After(0, func() {
		outside.check = nil
		model.Set("PrimaryPart", primaryPart(model))
	}, model.Value())
}
