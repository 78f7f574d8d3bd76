package project

import (
	"maps"
	"testing"
)

func TestTheFixNamesTheProjectsOwnPackageManager(t *testing.T) {
	for _, c := range []struct {
		path  string
		files disk
		want  string
	}{
		{"node_modules/@rbxts", disk{"package.json": "{}"}, "Run `npm install`."},
		{"node_modules", disk{"package.json": "{}", "pnpm-lock.yaml": ""}, "Run `pnpm install`."},
		{"node_modules", disk{"package.json": `{"packageManager": "yarn@4.1.0"}`, "package-lock.json": ""}, "Run `yarn install`."},
		{"game/node_modules", disk{"game/package.json": "{}", "bun.lock": ""}, "Run `bun install` in game."},
		{"out/server", disk{"tsconfig.json": "{}", "pnpm-lock.yaml": ""}, "Run `pnpm install` and then `pnpm exec rbxtsc`."},
		{"roblox_packages", disk{"pesde.toml": "", "rokit.toml": "[tools]\n# pesde = \"x\"\n"}, "Run `pesde install`."},
		{
			"Packages", disk{"wally.toml": "", "rokit.toml": "[tools]\n", "aftman.toml": "[tools]\r\nwally = \"UpliftGames/wally@0.3.2\"\r\n"},
			"Run `wally install`. If you do not have wally, `aftman install` gets it from aftman.toml.",
		},
		{"Packages", disk{}, ""},
	} {
		files := disk{mainFile: `{"tree": {"$className": "Folder", "P": {"$path": {"optional": "` + c.path + `"}}}}`, ".git/": ""}
		maps.Copy(files, c.files)
		expect(t, files.loadWith(t, Options{}).Absent[0].Install, c.want)
	}
}

func TestScriptSyncNamesGetAWarning(t *testing.T) {
	root := disk{
		mainFile: `{"syncRules": [{"pattern": "*/Keys.local.luau", "use": "moduleScript"},
			{"pattern": "src/ruled/*.local.luau", "use": "legacyClientScript", "suffix": ".local.luau"}], "tree": {"$path": "src"}}`,
		"src/Hud.local.luau": "", "src/Keys.local.luau": "", "src/Shop/init.legacy.luau": "", "src/ruled/Map.local.luau": "",
	}.load(t, "src/Hud.local.luau: this is a ModuleScript here", "src/Shop/init.legacy.luau: this is a ModuleScript here")
	expect(t, root.Find("ruled", "Map").Class, "LocalScript")
}

func TestAMetaFileOrdersItsFolder(t *testing.T) {
	root := disk{
		"src/init.meta.json": `{"childOrder": ["C.luau", "Gone.luau", "B", "C.luau"]}`,
		"src/A.luau":         "", "src/B/": "", "src/C.luau": "", "src/D.luau": "",
	}.load(t)
	expect(t, outline(root), "game:Folder(C:ModuleScript B:Folder A:ModuleScript D:ModuleScript)")
}
