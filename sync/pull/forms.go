package pull

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/state"
	"github.com/rbxls/rbxls/internal/textfile"
	"github.com/rbxls/rbxls/sync/project"
)

// This file knows which kinds of file can hold an instance, and which suits it best.

var (
	folderClasses = strings.Fields("Folder Configuration Tool StarterPlayerScripts StarterCharacterScripts")
	// jsonClasses, with every kind of Value, are those that Rojo writes as JSON too.
	jsonClasses = strings.Fields(`Actor Atmosphere BindableEvent BindableFunction BloomEffect BlurEffect
		BubbleChatConfiguration ChannelTabsConfiguration ChatInputBarConfiguration ChatWindowConfiguration
		ColorCorrectionEffect DepthOfFieldEffect ParticleEmitter RemoteEvent RemoteFunction Sky Sound SoundGroup
		SunRaysEffect TextChannel TextChatCommand UnreliableRemoteEvent`)
)

// A form is one way to store an instance: a file with a suffix, or a folder with perhaps an init file.
type form struct {
	suffix   string
	isFolder bool
}

func isBinaryModel(format string) bool { return format == "rbxm" || format == "rbxmx" }

func isData(format string) bool { return format == "json" || format == "toml" || format == "yaml" }

// contentKey names the property that is the text of a class's own kind of file.
func contentKey(class string) string {
	switch {
	case tree.IsScript(class):
		return "Source"
	case class == "StringValue":
		return "Value"
	case class == "LocalizationTable":
		return "Contents"
	}
	return ""
}

// content returns the text of an item's own kind of file, if that would be read back the same.
func (it *item) content() (text string, ok bool) {
	key := contentKey(it.class)
	text, _ = it.properties[key].(string)
	switch key {
	case "":
		return "", false
	case "Source":
		text = sourceText(text)
	case "Contents":
		if text == "" {
			text = "[]"
		}
		return project.CSV(text)
	}
	return text, utf8.ValidString(text) && textfile.Decode([]byte(text)) == text
}

// forms returns the ways to write an item that has no files, best first.
func (p *planner) forms(it *item, naming project.Naming) (forms []form) {
	_, isText := it.content()
	isLeaf := len(it.children) == 0
	isJSON := prefersJSON(it.class)
	// Such a parent would have been one model. What was safe in that stays in a model, unless it has a script to show.
	wasInModel := it.parent.isOrdered
	switch {
	case wasInModel && !p.showsScript(it) && (tree.IsScript(it.class) || !isLeaf || !p.canLeaveModel(it)):
		return []form{{".rbxm", false}}
	case isText && it.class != "StringValue":
		suffixes := p.initSuffixes(it, naming)
		for _, suffix := range suffixes {
			if isLeaf {
				forms = append(forms, form{suffix, false})
			}
			forms = append(forms, form{suffix, true})
		}
		return forms
	case isLeaf && isJSON && p.fitsJSON(it, nil) && isText:
		return []form{{".txt", false}}
	case isLeaf && isJSON && p.fitsJSON(it, nil):
		return []form{{".model.json", false}}
	case p.isPlainFolder(it), !tree.IsScript(it.class) && p.needsFolder(it):
		return []form{{"", true}}
	}
	return []form{{".rbxm", false}}
}

// isPlainFolder reports whether a new item is a folder even without scripts.
func (p *planner) isPlainFolder(it *item) bool {
	return (len(it.children) > 0 && prefersJSON(it.class) || prefersFolder(it.class)) && p.suitsFolder(it, nil)
}

func prefersJSON(class string) bool {
	return slices.Contains(jsonClasses, class) || strings.HasSuffix(class, "Value") || class == "LocalizationTable"
}

func prefersFolder(class string) bool {
	return slices.Contains(folderClasses, class) || api.IsService(class)
}

// initSuffixes returns the endings that give an item its class, the best first.
func (p *planner) initSuffixes(it *item, naming project.Naming) (suffixes []string) {
	context := p.class(it.class).property("RunContext")
	for _, suffix := range []string{p.extension, ".server" + p.extension, ".client" + p.extension, ".plugin" + p.extension, ".csv"} {
		format, _ := naming.Read("init" + suffix)
		if blank := naming.Blank(format); blank.Class != it.class {
			continue
		} else if context.same(blank.Properties[context.name], it.properties[context.name]) {
			suffixes = slices.Insert(suffixes, 0, suffix)
		} else {
			suffixes = append(suffixes, suffix)
		}
	}
	return suffixes
}

// at returns the files that a form gives an item under a name, if they would be read as that item.
func (f form) at(it *item, naming project.Naming, dir, name string) (origin tree.Origin, ok bool) {
	entry := path.Join(dir, name)
	if f.isFolder {
		origin.Dir = entry
		if f.suffix != "" {
			origin.File = path.Join(entry, "init"+f.suffix)
			origin.Format, _ = project.NamingIn("").Read(origin.File)
		}
		return origin, true
	}
	format, readName := naming.Read(entry + f.suffix)
	origin = tree.Origin{File: entry + f.suffix, Format: format}
	if blank := naming.Blank(format); blank != nil {
		_, isText := it.content()
		return origin, readName == name && blank.Class == it.class && isText && f.suffix != ".rbxm" && f.suffix != ".model.json"
	}
	return origin, readName == name && (format == "jsonModel" && f.suffix == ".model.json" || format == "rbxm" && f.suffix == ".rbxm")
}

// isFileName reports whether an instance's name can be that of its file.
func isFileName(name string) bool {
	const longestSuffix = len(".server.luau") + len(".tmp-1234567890")
	_, isMeta := project.MetaStem(strings.ToLower(name))
	return !isMeta && state.CheckName(name+strings.Repeat("_", longestSuffix)) == nil && state.CheckName(name) == nil &&
		!project.DescribesFolder(strings.ToLower(name)) && !strings.EqualFold(name, placeholder) && !state.IsClutter(name)
}

// suitsFolder is false when a model file would hold an item better: its own values or
// its children's names do not fit. Scripts that are files, or that need a wrapper, stay files.
func (p *planner) suitsFolder(it *item, was *tree.Instance) bool {
	if was != nil && hasScripts(was) {
		return true
	}
	names := map[string]*item{}
	for _, child := range it.children {
		key := state.FoldName(child.name)
		for _, one := range []*item{child, names[key]} {
			if one != nil && (names[key] != nil || !isFileName(child.name)) && !tree.IsScript(one.class) && (one.old == nil || was == nil) {
				return false
			}
		}
		names[key] = child
	}
	return p.settingsFitJSON(it, was)
}

func hasScripts(instance *tree.Instance) bool {
	return strings.HasSuffix(instance.Origin.Format, "Script") || slices.ContainsFunc(instance.Children, hasScripts)
}

// fitsJSON reports whether JSON can say all that has changed in an item and below it. Was may be nil.
func (p *planner) fitsJSON(it *item, was *tree.Instance) bool {
	return p.settingsFitJSON(it, was) && !slices.ContainsFunc(it.children, func(child *item) bool {
		if was == nil {
			return !utf8.ValidString(child.name) || !p.fitsJSON(child, nil)
		}
		return !utf8.ValidString(child.name) || !p.fitsJSON(child, child.old)
	})
}

func (p *planner) settingsFitJSON(it *item, was *tree.Instance) bool {
	if was == nil || was.Class != it.class {
		was = &tree.Instance{}
	}
	changed := p.compare(it, was)
	_, ok := propertyJSON(nil, value.Tags(it.tags))
	for _, name := range changed.properties {
		if v := it.properties[name]; v != nil && ok {
			_, ok = propertyJSON(p.class(it.class).Property(name), v)
		}
	}
	for _, name := range changed.attributes {
		if v := it.attributes[name]; v != nil && ok {
			_, ok = attributeJSON(v)
		}
	}
	return ok
}

// fits reports whether the files that an item has can still hold it.
func (p *planner) fits(it *item) bool {
	origin := it.old.Origin
	_, isText := it.content()
	switch {
	case it.frozen, len(origin.Projects) > 0 && !isWrapped(origin):
		return true
	case !it.keepsClass():
		// A folder takes another init file, and its children stay where they are.
		if origin.Dir == "" || isWrapped(origin) {
			return false
		} else if tree.IsScript(it.class) {
			return isText && len(p.initSuffixes(it, it.parent.naming)) > 0
		}
		return (hasScripts(it.old) || prefersFolder(it.class)) && p.suitsFolder(it, it.old)
	case origin.Dir != "" && origin.File == "":
		return p.suitsFolder(it, it.old) || p.needsFolder(it)
	case isBinaryModel(origin.Format):
		// A model stays as it is until an edit would be hidden in it.
		return origin.Format != "rbxm" || !p.hasEditedScript(it) || !p.showsScript(it)
	case origin.Format == "jsonModel":
		return p.fitsJSON(it, it.old)
	case isData(origin.Format):
		return true
	}
	if origin.Dir == "" && (len(it.children) > 0 || it.sharesParentsMeta() && (p.needsMeta(it, it.old) || len(origin.Meta) > 0 && !it.parent.keepsClass())) {
		return false
	}
	return isText || it.hasSameText()
}

// sharesParentsMeta knows a quirk of the format: Shop/Shop.meta.json also applies to Shop/init.luau.
func (it *item) sharesParentsMeta() bool {
	above := it.parent.at
	return above.File != "" && it.name == path.Base(above.Dir)
}

// needsMeta reports whether an item differs from an instance in more than its text.
func (p *planner) needsMeta(it *item, was *tree.Instance) bool {
	changed := p.compare(it, was)
	changed.properties = slices.DeleteFunc(changed.properties, func(name string) bool { return name == contentKey(it.class) })
	return !changed.isEmpty() || it.isTarget && it.formerID == "" || !maps.Equal(it.refs, it.formerRefs)
}

// hasSameText is true as well when the place has only the file's line endings or byte order mark to add.
func (it *item) hasSameText() bool {
	text, _ := it.properties["Value"].(string)
	return it.keepsClass() && it.old.Origin.Format == "text" && textfile.Decode([]byte(text)) == it.old.Properties["Value"]
}
