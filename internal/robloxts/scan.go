package robloxts

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"iter"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/paths"
	"github.com/rbxls/rbxls/internal/textfile"
)

// maxFiles ends the search of a folder that holds far more than one project.
const maxFiles = 100_000

// walk yields the files in some folders, through links too, but not packages, hidden files or the compiler's own notes.
func (p *Project) walk(folders []string, skips func(folder string) bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		folders := slices.Clone(folders)
		linked := map[string]bool{}
		for seen := 0; len(folders) > 0 && seen < maxFiles; folders = folders[1:] {
			entries, _ := os.ReadDir(p.abs(folders[0])) // the compiler reports a folder that it cannot read
			seen += len(entries)
			for _, entry := range entries {
				name := entry.Name()
				file := path.Join(folders[0], name)
				if name[0] == '.' || name == "node_modules" || name == "flamework.build" || path.Ext(name) == ".tsbuildinfo" || strings.HasSuffix(name, "~") {
					continue
				}
				mode := entry.Type()
				if mode&os.ModeSymlink != 0 {
					real := paths.Real(p.abs(file))
					info, err := os.Stat(real)
					if err != nil || info.IsDir() && linked[real] {
						continue
					}
					linked[real] = true
					mode = info.Mode()
				}
				if mode.IsDir() && !skips(file) {
					folders = append(folders, file)
				} else if mode.IsRegular() && !yield(file) {
					return
				}
			}
		}
	}
}

func (p *Project) sourceFiles() iter.Seq[string] {
	return p.walk(p.roots, func(folder string) bool { return folder == p.outDir || folder == p.RuntimeFolder() })
}

// hashes has a hash of each file's content. A file that does not exist has no entry.
type hashes map[string]string

// differences returns the files that were edited, added or removed, in order.
func (h hashes) differences(other hashes) []string {
	files := maps.Clone(h)
	if files == nil {
		files = hashes{}
	}
	maps.Copy(files, other)
	maps.DeleteFunc(files, func(file, _ string) bool { return h[file] == other[file] })
	return slices.Sorted(maps.Keys(files))
}

// hashText ignores "\r", which git adds and removes.
func hashText(text string) string {
	sum := sha256.Sum256([]byte(strings.ReplaceAll(text, "\r", "")))
	return hex.EncodeToString(sum[:16])
}

// scan is the project's files at one moment.
type scan struct {
	inputs, outputs hashes
	// texts has those of the code among the inputs.
	texts map[string]string
}

// scan reads what tsconfig.json selects, and whatever else the last compile read.
func (p *Project) scan(last *record) scan {
	s := scan{inputs: hashes{}, texts: map[string]string{}}
	outputs := make(chan hashes)
	go func() { outputs <- p.hashOutputs() }()
	for file := range p.sourceFiles() {
		if p.Reads(file) {
			s.addInput(p, file)
		}
	}
	for _, file := range slices.Concat(p.settingsFiles(), last.Read) {
		s.addInput(p, file)
	}
	s.outputs = <-outputs
	return s
}

func (s scan) addInput(p *Project, file string) {
	switch {
	case s.inputs[file] != "":
	case isTypeScript(file) || isLuau(file):
		if text, err := p.readText(file); err == nil {
			s.texts[file] = text
			s.inputs[file] = hashText(text)
		}
	default:
		p.addHash(s.inputs, file)
	}
}

func (p *Project) readText(file string) (string, error) {
	if !p.exists(file) {
		return "", os.ErrNotExist
	}
	return textfile.Read(p.abs(file))
}

func (p *Project) hashOutputs() hashes {
	outputs := hashes{}
	for file := range p.walk([]string{p.outDir, p.RuntimeFolder()}, func(string) bool { return false }) {
		p.addHash(outputs, file)
	}
	return outputs
}

func (p *Project) addHash(to hashes, file string) {
	if isLuau(file) {
		if text, err := p.readText(file); err == nil {
			to[file] = hashText(text)
		}
		return
	}
	if !p.exists(file) {
		return
	}
	content, err := os.Open(p.abs(file))
	if err != nil {
		return
	}
	defer content.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, content); err == nil {
		to[file] = hex.EncodeToString(sum.Sum(nil)[:16])
	}
}

var (
	globalBlock  = regexp.MustCompile(`\bdeclare\s+(global|module)\b`)
	moduleSyntax = regexp.MustCompile(`(?m)^(import|export)\b`)
)

// isGlobal reports whether a file's types can reach files that do not import it. Types decide what Luau is written.
func isGlobal(file, text string) bool {
	return isTypeScript(file) && strings.Contains(text, "declare") && globalBlock.MatchString(text) || strings.HasSuffix(file, ".d.ts") && !moduleSyntax.MatchString(text)
}
