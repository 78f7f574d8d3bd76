// Command generate writes package api's classes.txt and enums.txt from the npm
// package @rbxts/types. It needs npm, and runs in package api's folder.
//
// To follow a new Roblox release, raise the version here, run `go generate`,
// and fix supplement.txt until package api's tests pass.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

const source = "@rbxts/types@1.0.954"

const preamble = "# Generated from " + source + " (MIT, see NOTICE) by `go generate`. DO NOT EDIT.\n"

func main() {
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	files, err := fetch()
	if err != nil {
		return fmt.Errorf("fetching %s: %w", source, err)
	}
	classes, enums := classTable(files["None.d.ts"], files["PluginSecurity.d.ts"]), enumTable(files["enums.d.ts"])
	if classes == "" || enums == "" {
		return fmt.Errorf("%s declares no classes or no enums: its layout has changed", source)
	}
	return errors.Join(
		os.WriteFile("classes.txt", []byte(preamble+classes), 0o644),
		os.WriteFile("enums.txt", []byte(preamble+enums), 0o644),
	)
}

// fetch returns the package's declarations by their base names.
func fetch() (map[string]string, error) {
	dir, err := os.MkdirTemp("", "rbxts-types")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)

	install := exec.Command("npm", "install", source, "--prefix", dir, "--ignore-scripts", "--no-audit", "--loglevel=error")
	install.Stderr = os.Stderr
	if err := install.Run(); err != nil {
		return nil, err
	}
	files := map[string]string{}
	for _, name := range []string{"None.d.ts", "PluginSecurity.d.ts", "enums.d.ts"} {
		text, err := os.ReadFile(filepath.Join(dir, "node_modules/@rbxts/types/include/generated", name))
		if err != nil {
			return nil, err
		}
		files[name] = string(text)
	}
	return files, nil
}
