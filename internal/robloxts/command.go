package robloxts

import (
	"cmp"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

const defaultRojoFile = "default.project.json"

// command is how the project's package.json calls the compiler.
type command struct {
	configFile string
	// options are the flags that change the output, by the compiler's names for them.
	options map[string]any
}

var compilerCall = regexp.MustCompile(`\brbxtsc\b([^&|;]*)`)

// findCommand takes the flags of the script that compiles for this Rojo project, or else those of "build".
// It never runs the script.
func (p *Project) findCommand() command {
	var manifest struct{ Scripts map[string]string }
	_ = p.readJSON("package.json", &manifest) // without one there are no flags
	found := p.parseCommand("")
	bestRank := 0
	for _, name := range slices.Sorted(maps.Keys(manifest.Scripts)) {
		call := compilerCall.FindStringSubmatch(manifest.Scripts[name])
		if call == nil {
			continue
		}
		c := p.parseCommand(call[1])
		rank := 0
		if c.text("rojo") == p.rojoFile {
			rank = 2
		}
		if name == "build" {
			rank++
		}
		if rank > bestRank {
			found = c
			bestRank = rank
		}
	}
	return found
}

var shellWord = regexp.MustCompile(`(?:[^\s"']|"[^"]*"|'[^']*')+`)

func (p *Project) parseCommand(arguments string) command {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.Usage = func() {}
	flags.ParseErrorsAllowlist.UnknownFlags = true
	configFile := flags.StringP("project", "p", ".", "")
	flags.String("type", "", "")
	flags.String("rojo", "", "")
	flags.StringP("includePath", "i", "", "")
	for _, name := range []string{"noInclude", "optimizedLoops", "allowCommentDirectives", "luau"} {
		flags.Bool(name, false, "")
	}
	words := shellWord.FindAllString(arguments, -1)
	for i, word := range words {
		words[i] = strings.NewReplacer(`"`, "", "'", "").Replace(word)
	}
	_ = flags.Parse(words) // those before a wrong one still count

	c := command{configFile: beside("", *configFile), options: map[string]any{}}
	if info, err := os.Stat(p.abs(c.configFile)); err == nil && info.IsDir() {
		c.configFile = path.Join(c.configFile, "tsconfig.json")
	}
	flags.Visit(func(flag *pflag.Flag) {
		switch value := flag.Value.String(); {
		case flag.Value.Type() == "bool":
			c.options[flag.Name] = value == "true"
		case flag.Name != "project":
			c.options[flag.Name] = beside("", value)
		}
	})
	return c
}

func (c command) text(option string) string {
	value, _ := c.options[option].(string)
	return value
}

// rojoFile returns the Rojo project by which the compiler writes its imports.
func (c command) rojoFile(p *Project) string {
	usual := beside(c.configFile, defaultRojoFile)
	if !p.exists(usual) {
		usual = p.rojoFile
	}
	return cmp.Or(c.text("rojo"), p.options.Rojo, usual)
}

// flags are those that transformers look for.
func (c command) flags() []string {
	flags := []string{"--project", c.configFile}
	for _, name := range []string{"rojo", "includePath", "type"} {
		if value := c.text(name); value != "" {
			flags = append(flags, "--"+name, value)
		}
	}
	return flags
}
