package live

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/diff"
	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/sync/live/syncwire"
)

// Settings are synced only from the files to Studio, and only when the files change them. So a
// setting that is changed in Studio stays as it is there, until `rbxls pull` fetches it.

// sealedClasses have data that no script can set, such as a union's shape. They are sent as model files.
var sealedClasses = []string{
	"IntersectOperation", "MaterialVariant", "MeshPart", "NegateOperation", "PartOperation",
	"SurfaceAppearance", "TerrainDetail", "UnionOperation", "WrapLayer", "WrapTarget",
}

// byMethod lists the properties, by class, that the plugin reaches through methods.
var byMethod = map[string][]string{
	"Model": {"Scale"}, "LocalizationTable": {"Contents"}, "Terrain": {"MaterialColors"}, "StyleRule": {"Properties"},
}

func isProperty(key string) bool {
	return !strings.HasPrefix(key, diff.AttributeMark) && !strings.HasPrefix(key, diff.TagMark)
}

// isSettable reports whether a plugin is known to be able to set something.
func isSettable(class *api.ClassInfo, key string) bool {
	if !isProperty(key) || class == nil {
		return true
	}
	for owner, keys := range byMethod {
		if slices.Contains(keys, key) && class.IsA(owner) {
			return true
		}
	}
	member := class.Property(key)
	return member != nil && !member.NotScriptable && !member.ReadOnly && member.Write <= api.PluginSecurity
}

// defaultOf returns nil for an attribute, a tag, or a property whose default is not known.
func defaultOf(class, key string) any {
	v, _ := api.Class(class).Default(key)
	return v
}

// generatedProperties are saved by Studio, which also fills them in for each new instance.
var generatedProperties = []string{"CFrame0", "HistoryId", "ModelMeshCFrame", "ModelMeshData", "ModelMeshSize", "ScriptGuid", "SourceAssetId", "UniqueId"}

// isIrrelevant reports whether a setting that Studio would reject makes no difference, and so needs no warning.
func isIrrelevant(class *api.ClassInfo, key string, v any) bool {
	if slices.Contains(generatedProperties, key) || v == value.SecurityCapabilities(0) {
		return true
	}
	if isSettable(class, key) {
		return false
	}
	if defaultValue, known := api.SavedClass(class.Name).Default(key); known || v == nil {
		return v == nil || value.Equal(defaultValue, v)
	}
	// A model file holds every stored property, used or not.
	return class.Property(key) == nil && v != false && reflect.ValueOf(v).IsZero()
}

// opFor describes l's file as an op, without its name, parent and references.
func opFor(kind string, l *link) syncwire.Op {
	file := l.file
	op := syncwire.Op{Kind: kind, Class: file.Class, Source: syncwire.Text(file.Source())}
	settings := diff.SettingsOf(file)
	for _, key := range settings.Keys() {
		if _, isRef := settings[key].(value.Ref); !isRef && !isIrrelevant(api.Class(file.Class), key, settings[key]) && !l.isSetByHand(key) {
			op.Settings = append(op.Settings, syncwire.Setting{Key: key, Value: syncwire.Encode(settings[key])})
		}
	}
	if slices.Contains(sealedClasses, file.Class) {
		alone := *file
		alone.Children = nil
		alone.Properties = maps.Clone(file.Properties)
		for _, key := range refKeys(file) {
			delete(alone.Properties, key)
		}
		op.Model, _ = modelfile.Encode(&alone, modelfile.RBXM) // if this fails, the plugin tries the settings one by one
	}
	return op
}

// changedKeys returns the settings that the files have changed since Studio was last given them.
func (l *link) changedKeys(settings diff.Settings) []string {
	if l.applied != nil {
		return diff.SettingsOf(l.applied).Changed(settings)
	}
	if settings.Digest() == l.base.Settings {
		return nil
	}
	return slices.Concat(settings.Keys(), l.base.Keys)
}

// maxPropertyKeys keeps the base small. An instance with more comes from a model file, which never drops a property.
const maxPropertyKeys = 24

func (l *link) keysToRecord(settings diff.Settings) []string {
	if len(l.file.Properties) > maxPropertyKeys {
		return slices.DeleteFunc(settings.Keys(), isProperty)
	}
	return settings.Keys()
}

func (r *reconciler) recordSettings(l *link) {
	l.applied = l.file
	settings := diff.SettingsOf(l.file)
	r.updateRecord(l, func(b *record) { b.Settings, b.Keys = settings.Digest(), l.keysToRecord(settings) })
}

// unknownSettings is a hash that matches no settings.
const unknownSettings = "?"

// forgetSettings marks the settings that a patch will change as unknown, so that they
// are compared again if no reply comes.
func (r *reconciler) forgetSettings(steps []step) error {
	if r.first {
		return nil // saving a base would make the first sync look finished
	}
	for _, s := range steps {
		if l := s.link; s.old != nil && (s.Kind == syncwire.Set || s.Kind == syncwire.Replace) {
			keys := slices.Concat(l.base.Keys, l.keysToRecord(diff.SettingsOf(l.file)))
			slices.Sort(keys)
			r.updateRecord(l, func(b *record) { b.Settings, b.Keys = unknownSettings, slices.Compact(keys) })
		}
	}
	return r.saveBase()
}

// planSettings asks Studio for the values of the settings that may differ, and adds a step for those that do.
func (p *plan) planSettings(ctx context.Context) error {
	wanted := p.changedSettings()
	for _, l := range p.refs.affected() {
		if _, isNew := p.newIDs[l]; !isNew && l.studio != nil && l.studio.class == l.file.Class {
			wanted[l] = append(wanted[l], refKeys(l.file)...)
		}
	}
	for _, s := range slices.Clone(p.steps) {
		if s.Kind == syncwire.Create || s.Kind == syncwire.Replace {
			if refs := p.encode(s.link, refKeys(s.link.file)); len(refs) > 0 {
				p.add(s.link, syncwire.Op{Kind: syncwire.Set, Settings: refs}, 0)
			}
		}
	}
	return p.querySettings(ctx, wanted, func(l *link, keys []string, values []syncwire.Setting) { p.planSet(l, p.encode(l, keys), values) })
}

// querySettings asks Studio for some settings of each link, and calls use with the values.
func (r *reconciler) querySettings(ctx context.Context, wanted map[*link][]string, use func(l *link, keys []string, values []syncwire.Setting)) error {
	if len(wanted) == 0 {
		return nil
	}
	links := slices.SortedFunc(maps.Keys(wanted), byKey)
	request := syncwire.Read{Project: r.key}
	for _, l := range links {
		slices.Sort(wanted[l])
		request.Queries = append(request.Queries, syncwire.Query{ID: l.studio.id, Keys: slices.Compact(wanted[l])})
	}
	var replies [][]syncwire.Setting
	if err := r.session.Call(ctx, syncwire.MethodRead, request, &replies); err != nil {
		return err
	}
	for i, l := range links[:min(len(links), len(replies))] {
		use(l, request.Queries[i].Keys, replies[i])
	}
	return nil
}

func (p *plan) changedSettings() map[*link][]string {
	wanted := map[*link][]string{}
	for _, l := range p.settingsToCheck {
		if l.applied == l.file {
			continue
		}
		class := api.Class(l.file.Class)
		settings := diff.SettingsOf(l.file)
		keys := slices.DeleteFunc(l.changedKeys(settings), func(key string) bool { return isIrrelevant(class, key, settings[key]) || l.isSetByHand(key) })
		isSealed := func(key string) bool { return slices.Contains(sealedClasses, l.file.Class) && !isSettable(class, key) }
		if l.base.Settings != "" && slices.ContainsFunc(keys, isSealed) {
			p.replace(l)
			continue
		}
		keys = slices.DeleteFunc(keys, isSealed)
		if len(keys) > 0 {
			wanted[l] = keys
		} else {
			p.recordSettings(l)
		}
	}
	return wanted
}

func (p *plan) encode(l *link, keys []string) (list []syncwire.Setting) {
	if len(keys) == 0 {
		return nil
	}
	settings := diff.SettingsOf(l.file)
	for _, key := range keys {
		v, given := settings[key]
		if !given {
			v = defaultOf(l.file.Class, key)
		}
		encoded := syncwire.Encode(v)
		if ref, isRef := v.(value.Ref); isRef {
			encoded = syncwire.Ref(0)
			if target := p.refs.target(ref); target != nil {
				encoded = syncwire.Ref(p.idOf(target))
			}
		}
		list = append(list, syncwire.Setting{Key: key, Value: encoded})
	}
	return list
}

func (p *plan) planSet(l *link, wanted, present []syncwire.Setting) {
	var changes, replaced []syncwire.Setting
	var lost []string
	for i, old := range present[:min(len(present), len(wanted))] {
		if !old.Unreadable && (syncwire.Alike(wanted[i].Value, old.Value) || old.Key == "Contents" && sameEntries(wanted[i].Value, old.Value)) {
			if p.replacedIDs.has(syncwire.Target(old.Value)) {
				changes = append(changes, wanted[i])
			}
			continue
		}
		changes = append(changes, wanted[i])
		if old.Value != nil && !syncwire.Alike(syncwire.Encode(defaultOf(l.file.Class, old.Key)), old.Value) {
			replaced = append(replaced, old)
			lost = append(lost, old.Key)
		}
	}
	if len(changes) == 0 {
		p.recordSettings(l)
		return
	}
	p.add(l, syncwire.Op{Kind: syncwire.Set, Settings: changes}, 1)
	p.steps[len(p.steps)-1].replaced = replaced
	if len(lost) > 0 {
		p.losses = append(p.losses, fmt.Sprintf("overwrite %s of %s", strings.Join(lost, ", "), l.studio))
	}
}

// sameEntries compares two localization tables as data, since Studio orders its JSON differently.
func sameEntries(a, b syncwire.Value) bool {
	type entry struct {
		Key, Context, Example, Source string
		Values                        map[string]string
	}
	var left, right []entry
	return json.Unmarshal(fmt.Append(nil, a), &left) == nil && json.Unmarshal(fmt.Append(nil, b), &right) == nil && fmt.Sprintf("%q", left) == fmt.Sprintf("%q", right)
}
