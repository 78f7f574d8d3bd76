package live

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rbxls/rbxls/internal/lazymap"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/diff"
	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/sync/live/syncwire"
	"github.com/rbxls/rbxls/sync/place"
)

// markPrefix is the start of the name of a project's mark, an attribute of ServerStorage.
const markPrefix = "rbxls_"

// ReadPlace returns the place that a Studio has open, as a DataModel. It holds the
// stored properties that a plugin can read and that are not at their defaults.
func ReadPlace(ctx context.Context, session *studio.Session) (*tree.Instance, CanRead, error) {
	dumps, err := dump(ctx, session, syncwire.Dump{Roots: []syncwire.Root{{ID: syncwire.Game}}, Services: place.Services})
	if err != nil {
		return nil, nil, err
	}
	game := treeOf(dumps[0])
	for _, leader := range game.Children {
		maps.DeleteFunc(leader.Attributes, func(name string, _ any) bool { return strings.HasPrefix(name, markPrefix) })
	}
	return game, readableIn(dumps[0]), nil
}

// dump returns a list of instances for each root. Plugins cannot list a class's properties, so the request lists them.
func dump(ctx context.Context, session *studio.Session, request syncwire.Dump) (syncwire.Dumped, error) {
	var classes []string
	if err := session.Call(ctx, syncwire.MethodClasses, request, &classes); err != nil {
		return nil, err
	}
	request.Sealed = sealedClasses
	request.Properties = map[string][]syncwire.Setting{}
	for _, class := range classes {
		if properties := storedProperties(api.Class(class)); len(properties) > 0 {
			request.Properties[class] = properties
		}
	}
	var dumps syncwire.Dumped
	if err := session.Call(ctx, syncwire.MethodDump, request, &dumps); err != nil {
		return nil, err
	}
	if len(dumps) != len(request.Roots) {
		return nil, errors.New("the plugin did not describe all that it was asked for")
	}
	return dumps, nil
}

// storedProperties lists the properties of a class that a dump reads, with their default values.
func storedProperties(class *api.ClassInfo) (list []syncwire.Setting) {
	if class == nil || class.Name == "DataModel" {
		return nil
	}
	for _, member := range class.Members() {
		if isDumped(class, member) {
			defaultValue, _ := class.Default(member.Name)
			list = append(list, syncwire.Setting{Key: member.Name, Value: syncwire.Encode(defaultValue)})
		}
	}
	return list
}

func isDumped(class *api.ClassInfo, member *api.Member) bool {
	switch name := member.Name; {
	case member.Kind != api.Property, member.AliasOf != "", member.ReadOnly, member.Read > api.PluginSecurity:
	case name == "Name", name == "Parent", name == "Source", slices.Contains(generatedProperties, name):
	case member.NotScriptable && !isSettable(class, name), !modelfile.IsStored(class.Name, name):
	default:
		return true
	}
	return false
}

// CanRead reports whether the plugin could read a property. If so, a dump that lacks it means the default value.
type CanRead = func(class, property string) bool

func readableIn(dumped []syncwire.Op) CanRead {
	unreadable := set[[2]string]{}
	for _, op := range dumped {
		for _, setting := range op.Settings {
			if setting.Unreadable {
				unreadable.add([2]string{op.Class, setting.Key})
			}
		}
	}
	return func(className, property string) bool {
		class := api.Class(className)
		member := class.Property(property)
		return member != nil && (property == "Source" || isDumped(class, member)) && !unreadable.has([2]string{className, property})
	}
}

// treeOf builds the instances of one dump, which must not be empty.
func treeOf(dumped []syncwire.Op) *tree.Instance {
	made := make(map[syncwire.ID]*tree.Instance, len(dumped))
	targets := set[string]{}
	for _, op := range dumped {
		instance := instanceOf(op)
		made[op.ID] = instance
		if parent := made[op.Parent]; parent != nil && parent != instance {
			parent.Children = append(parent.Children, instance)
		}
		for _, key := range refKeys(instance) {
			targets.add(instance.Properties[key].(value.Ref).ID)
		}
	}
	for id, instance := range made {
		if name := strconv.Itoa(int(id)); targets.has(name) {
			instance.ID = name
		}
	}
	return made[dumped[0].ID]
}

func instanceOf(op syncwire.Op) *tree.Instance {
	instance := &tree.Instance{Name: string(op.Name), Class: op.Class, Properties: map[string]any{}}
	if len(op.Model) > 0 {
		if model, err := modelfile.Decode(op.Class+".rbxm", op.Model); err == nil && len(model.Children) == 1 {
			maps.Copy(instance.Properties, model.Children[0].Properties)
			for _, key := range refKeys(instance) {
				delete(instance.Properties, key) // these ids only mean something inside that model
			}
		}
	}
	if instance.IsScript() {
		instance.Properties["Source"] = string(op.Source)
	}
	for _, setting := range op.Settings {
		if tag, ok := strings.CutPrefix(setting.Key, diff.TagMark); ok {
			instance.Tags = append(instance.Tags, tag)
		} else if name, ok := strings.CutPrefix(setting.Key, diff.AttributeMark); ok {
			lazymap.Set(&instance.Attributes, name, syncwire.Decode(setting.Value, api.Float64))
		} else if v := syncwire.Decode(setting.Value, kindOf(op.Class, setting.Key)); v != nil {
			instance.Properties[setting.Key] = v
		}
	}
	return instance
}

func kindOf(class, property string) api.TypeKind {
	if member := api.Class(class).Property(property); member != nil {
		return member.Type.Kind
	}
	return api.Any
}
