package robloxts

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/rbxls/rbxls/internal/paths"
)

// With `incremental` in tsconfig.json, a compile that succeeds leaves a hash of each file that it read.
// So output that the user compiled can be proved up to date, with no need to run their compiler.

type buildInfo struct {
	Program struct {
		FileNames []string
		// Each is a hash, or an object that has one as its version.
		FileInfos []any
	}
}

func (b *Build) matchesBuildInfo() bool {
	p := b.project
	var info buildInfo
	if !p.incremental || p.isBroken || p.readJSON(p.buildInfo, &info) != nil || len(info.Program.FileNames) != len(info.Program.FileInfos) {
		return false
	}
	// The same inputs give the same output, unless a transformer is random. So this one was edited by hand.
	if !p.hasTransformers() && b.last.Command == p.commandKey() && len(b.inputs.differences(b.last.Inputs)) == 0 {
		return false
	}
	salt := p.hashSalt()
	listed := map[string]bool{}
	for i, name := range info.Program.FileNames {
		file := beside(p.buildInfo, name)
		version := info.Program.FileInfos[i]
		if object, isObject := version.(map[string]any); isObject {
			version = object["version"]
		}
		text, err := p.readText(file)
		sum := sha256.Sum256([]byte(salt + text))
		if err != nil || version != hex.EncodeToString(sum[:]) {
			return false
		}
		// Where the disk ignores case, TypeScript writes the names in lower case.
		listed[strings.ToLower(file)] = true
	}
	made := map[string]bool{}
	for file, hash := range b.inputs {
		output := p.OutputPath(file)
		switch {
		case !p.Reads(file):
		case !isTypeScript(file):
			if b.outputs[output] != hash {
				return false
			}
		case !listed[strings.ToLower(file)]:
			return false
		case IsSource(file):
			output = p.existingOutput(file)
			if output == "" {
				return false
			}
		}
		made[output] = true
	}
	for file := range b.outputs {
		if paths.HasPrefix(file, p.outDir) && !made[file] && !isTypeScript(file) {
			return false
		}
	}
	return true
}

var scopedName = regexp.MustCompile(`^@[a-z0-9-]*/`)

// hashSalt is what roblox-ts puts before a file's text, so that other settings give other hashes.
func (p *Project) hashSalt() string {
	var compiler, own struct{ Name, Version string }
	_ = p.readJSON(p.compilerHome()+"/package.json", &compiler) // without these, no hash will match
	_ = p.readJSON(beside(p.command.configFile, "package.json"), &own)
	var plugins bytes.Buffer
	_ = json.Compact(&plugins, p.plugins)
	rojo, _ := os.ReadFile(p.abs(p.command.rojoFile(p)))
	return fmt.Sprintf("version=%s,type=%s,isPackage=%t,plugins=%s,%s",
		compiler.Version, cmp.Or(p.command.text("type"), p.options.Type, "undefined"), scopedName.MatchString(own.Name), cmp.Or(plugins.String(), "[]"), rojo)
}
