package live

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/sync/live/syncwire"
)

// This file finds what the user must do by hand in Studio: set properties that no plugin can set, and commit drafts.

// isSetByHand reports whether l's file gives a property that only Studio's Properties window can set.
func (l *link) isSetByHand(key string) bool {
	class := api.Class(l.file.Class)
	v, given := l.file.Properties[key]
	if !given || isSettable(class, key) || api.SavedClass(class.Name).Property(key) == nil || slices.Contains(generatedProperties, key) {
		return false
	}
	// A model file also has hidden properties, which nobody can set by hand.
	if format := modelfile.Format(l.nearestOrigin().Format); format == modelfile.RBXM || format == modelfile.RBXMX {
		return false
	}
	// A service already exists in the place, so it may not have the default value.
	return api.IsEngineMade(class.Name) || !slices.Contains(sealedClasses, class.Name) && !isIrrelevant(class, key, v)
}

// byHand tracks the properties to set by hand, and whether Studio already has the file's value for each.
type byHand struct {
	matches map[*link]map[string]bool
	stale   bool // the files or Studio may have changed since Studio was asked
}

// index adds the properties of l's file.
func (b *byHand) index(l *link) {
	delete(b.matches, l)
	if l.file == nil {
		return
	}
	for key := range l.file.Properties {
		if !l.isSetByHand(key) {
			continue
		}
		if b.matches[l] == nil {
			b.matches[l] = map[string]bool{}
		}
		b.matches[l][key] = false
		b.stale = true
	}
}

// readByHand asks Studio for the current values. A plugin cannot even read most of them.
func (r *reconciler) readByHand(ctx context.Context) error {
	if !r.byHand.stale {
		return nil
	}
	r.byHand.stale = false
	wanted := map[*link][]string{}
	for l, keys := range r.byHand.matches {
		if l.file != nil && l.studio != nil {
			wanted[l] = slices.Collect(maps.Keys(keys))
		}
	}
	return r.querySettings(ctx, wanted, func(l *link, _ []string, values []syncwire.Setting) {
		for _, present := range values {
			if wanted, asked := l.file.Properties[present.Key]; asked {
				r.byHand.matches[l][present.Key] = !present.Unreadable && syncwire.Alike(syncwire.Encode(wanted), present.Value)
			}
		}
	})
}

// warnings returns a sentence for each thing that the user has to do in Studio.
func (r *reconciler) warnings() (list []string) {
	maps.DeleteFunc(r.byHand.matches, func(l *link, _ map[string]bool) bool { return l.file == nil })
	for _, l := range slices.SortedFunc(maps.Keys(r.byHand.matches), byKey) {
		for _, key := range slices.Sorted(maps.Keys(r.byHand.matches[l])) {
			if !r.byHand.matches[l][key] {
				list = append(list, fmt.Sprintf("Set %s.%s to %s by hand in Studio. A plugin cannot set it.", l, key, valueText(l.file.Properties[key])))
			}
		}
	}
	var drafts []string
	for s := range r.drafts {
		drafts = append(drafts, s.String())
	}
	slices.Sort(drafts)
	for _, name := range drafts {
		list = append(list, name+" is only a draft in Studio. Commit it in the Drafts window, or publishing ships the old text.")
	}
	return list
}

func valueText(v any) string {
	switch v := v.(type) {
	case value.EnumItem:
		return v.Name
	case bool, int32, int64, float32, float64:
		return fmt.Sprint(v)
	}
	return "its value in the files"
}
