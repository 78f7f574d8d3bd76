package tree

import "github.com/rbxls/rbxls/internal/roblox/value"

// WithReferences returns the tree with each reference to a key of ids changed to that key's value.
func (i *Instance) WithReferences(ids map[string]string) *Instance {
	if len(ids) == 0 {
		return i
	}
	return i.Rewrite(func(instance *Instance) *Instance {
		for name, v := range instance.Properties {
			if ref, ok := v.(value.Ref); ok && ids[ref.ID] != "" {
				instance = instance.With(name, value.Ref{ID: ids[ref.ID]})
			}
		}
		return instance
	})
}
