package plugin

import (
	"crypto/sha256"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"github.com/rbxls/rbxls/internal/roblox/tree"
)

//go:embed studio
var studioSources embed.FS

// StudioConfig is what an installed plugin knows beyond its code. The Luau side is studio/Config.luau.
type StudioConfig struct {
	Port     int    `json:"port"`
	Secret   string `json:"secret"`
	Headless bool   `json:"headless"`
	Build    string `json:"build"` // filled in by the function Studio
}

// Studio returns the Studio plugin: a folder whose one Script starts it.
func Studio(config StudioConfig) *tree.Instance {
	config.Build = StudioBuild()
	text, _ := json.Marshal(config) // plain values cannot fail

	root := load(studioSources, "studio")
	root.Name = "rbxls"
	root.Child("Main").Class = "Script"
	root.Children = append(slices.Clip(root.Children),
		Runtime().Child("Text"),
		&tree.Instance{Name: "ConfigText", Class: "StringValue", Properties: map[string]any{"Value": string(text)}})
	return root
}

// StudioConfigIn reads it back from a file that holds the plugin.
func StudioConfigIn(file *tree.Instance) (config StudioConfig, err error) {
	var text string
	if holder := file.Find("rbxls", "ConfigText"); holder != nil {
		text, _ = holder.Properties["Value"].(string)
	}
	err = json.Unmarshal([]byte(text), &config)
	return config, err
}

// StudioBuild identifies the plugin's code, so that a stale install can be told from a current one.
var StudioBuild = sync.OnceValue(func() string {
	hash := sha256.New()
	_ = fs.WalkDir(studioSources, ".", func(path string, entry fs.DirEntry, _ error) error { // embedded files cannot fail
		if !entry.IsDir() {
			fmt.Fprintf(hash, "%s\x00%s\x00", path, must(studioSources.ReadFile(path)))
		}
		return nil
	})
	fmt.Fprint(hash, Runtime().Child("Text").Source())
	return fmt.Sprintf("%.6x", hash.Sum(nil))
})
