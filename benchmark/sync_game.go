package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

const (
	moduleSize       = 4000 // bytes, give or take a function
	modulesPerFolder = 50
	foldersPerFolder = 20
)

// A game is a generated project.
type game struct {
	dir     string
	modules int
	size    int // of each
}

func (g game) write() error {
	if err := os.MkdirAll(filepath.Join(g.dir, "src"), 0o755); err != nil {
		return err
	}
	for i := range g.modules {
		if err := os.MkdirAll(filepath.Dir(g.file(i)), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(g.file(i), moduleSource(i, g.size), 0o644); err != nil {
			return err
		}
	}
	const project = `{"name": "Game", "tree": {"$className": "DataModel", "ReplicatedStorage": {"Modules": {"$path": "src"}}}}`
	return os.WriteFile(filepath.Join(g.dir, "default.project.json"), []byte(project), 0o644)
}

func (g game) file(module int) string {
	folder := module / modulesPerFolder
	return filepath.Join(g.dir, "src", fmt.Sprintf("Area%03d", folder/foldersPerFolder), fmt.Sprintf("Feature%04d", folder), fmt.Sprintf("Module%06d.luau", module))
}

// moduleSource varies its names and numbers, so that it compresses no better than real code.
func moduleSource(module, size int) []byte {
	random := rand.New(rand.NewPCG(1, uint64(module)))
	words := strings.Fields("player item price count speed target health score level reward timer round shop enemy spawn damage")
	name := func() string { return words[random.IntN(len(words))] + "_" + words[random.IntN(len(words))] }
	source := []byte("local Module = {}\n\n")
	for len(source) < size-100 {
		a, b := name(), name()
		source = fmt.Appendf(source, "function Module.%s(%s, %s)\n\tif %s.%s > %d then\n\t\treturn %s * %.3f\n\tend\n\treturn Module.%s(%s)\nend\n\n",
			name(), a, b, a, name(), random.IntN(1000), b, random.Float64(), name(), a)
	}
	return append(source, "return Module\n"...)
}
