package project

import (
	"path"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// formats lists the values of a sync rule's "use".
var formats = []string{
	"moduleScript", "serverScript", "clientScript", "pluginScript",
	"legacyServerScript", "legacyClientScript", "runContextServerScript", "runContextClientScript",
	"json", "toml", "yaml", "csv", "text", "jsonModel", "rbxm", "rbxmx", "project", "ignore",
}

// suffixes gives each file name its format. The first match decides.
var suffixes = []struct{ suffix, format string }{
	{".server.luau", "serverScript"}, {".server.lua", "serverScript"},
	{".client.luau", "clientScript"}, {".client.lua", "clientScript"},
	{".plugin.luau", "pluginScript"}, {".plugin.lua", "pluginScript"},
	{".luau", "moduleScript"}, {".lua", "moduleScript"},
	{".project.json", "project"}, {".project.jsonc", "project"},
	{".model.json", "jsonModel"}, {".model.jsonc", "jsonModel"},
	{".meta.json", "ignore"}, {".meta.jsonc", "ignore"},
	{".json", "json"}, {".jsonc", "json"},
	{".toml", "toml"}, {".yml", "yaml"}, {".yaml", "yaml"},
	{".csv", "csv"}, {".txt", "text"}, {".rbxm", "rbxm"}, {".rbxmx", "rbxmx"},
}

func builtInFormat(fileName string) (format, instanceName string) {
	for _, rule := range suffixes {
		if name, found := strings.CutSuffix(fileName, rule.suffix); found {
			return rule.format, name
		}
	}
	return "ignore", fileName
}

// A source is a file, how to read it, and the name of the instance that it makes.
type source struct{ path, format, name string }

// fileAs reads a file in its format. It returns nil when that makes no instance.
func (l *loader) fileAs(s scope, file source, hasSibling func(string) bool) (*tree.Instance, error) {
	switch file.format {
	case "ignore":
		return nil, nil
	case "project":
		return l.nestedProject(s, file)
	case "rbxm", "rbxmx":
		return l.modelFile(file)
	}

	read := l.text
	if l.options.OmitSources && strings.HasSuffix(file.format, "Script") {
		read = l.omit
	}
	text, err := read(file.path)
	if err != nil {
		return nil, err
	}
	instance := &tree.Instance{Name: file.name, Origin: tree.Origin{File: file.path, Format: file.format}}
	switch file.format {
	case "jsonModel":
		return l.jsonModel(instance, text)
	case "json":
		err = l.jsonModule(instance, text)
	case "toml":
		err = tomlModule(instance, text)
	case "yaml":
		err = yamlModule(instance, text)
	case "csv":
		err = l.localizationTable(instance, text)
	case "text":
		instance.Class = "StringValue"
		instance.Properties = map[string]any{"Value": text}
	default:
		script(instance, text, s.runContexts)
	}
	if err != nil {
		return nil, err
	}
	_, err = l.applyMetaFiles(instance, path.Dir(file.path), file.name, hasSibling)
	return instance, err
}
