package project

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// rules decide which files are read, and how. A nested project adds to the
// ignore rules around it, and replaces the rest.
type rules struct {
	ignore      []ignoreRule
	sync        []syncRule
	runContexts bool // emitLegacyScripts is false
}

func (r rules) inside(outer rules) rules {
	r.ignore = slices.Concat(outer.ignore, r.ignore)
	return r
}

// signature is equal for two sets of rules that are written alike.
func (r *rules) signature() string {
	text := fmt.Appendln(nil, r.runContexts)
	for _, rule := range r.ignore {
		text = fmt.Appendf(text, "%q %q %t\n", rule.dir, rule.pattern, rule.negated)
	}
	for _, rule := range r.sync {
		text = fmt.Appendf(text, "%q %q %q %s", rule.pattern.dir, rule.pattern.pattern, rule.exclude.pattern, rule.format)
		if rule.suffix != nil {
			text = fmt.Appendf(text, " %q", *rule.suffix)
		}
	}
	return string(text)
}

type ignoreRule struct {
	glob
	negated bool
}

type syncRule struct {
	pattern, exclude glob
	format           string
	suffix           *string
}

func (r syncRule) applies(f *files, name string) bool {
	return r.pattern.matches(f, name) && !r.exclude.matches(f, name)
}

// A glob matches paths relative to the folder of the project that states it.
type glob struct {
	dir     string
	pattern *regexp.Regexp // nil matches nothing
}

func (g glob) matches(f *files, name string) bool {
	if g.pattern == nil {
		return false
	}
	if g.dir != "." {
		name = f.relative(g.dir, name)
	}
	return g.pattern.MatchString(name)
}

// ignores lets the last rule that matches decide.
func (r *rules) ignores(f *files, name string) bool {
	for i := len(r.ignore) - 1; i >= 0; i-- {
		if r.ignore[i].matches(f, name) {
			return !r.ignore[i].negated
		}
	}
	return false
}

// classify applies the first sync rule that matches a file, or else the built-in ones.
func (r *rules) classify(f *files, name string) source {
	base := path.Base(name)
	for _, rule := range r.sync {
		if !rule.applies(f, name) {
			continue
		}
		suffix := path.Ext(base[1:]) // a leading dot starts no extension
		if rule.suffix != nil {
			suffix = *rule.suffix
		}
		return source{name, rule.format, strings.TrimSuffix(base, suffix)}
	}
	format, instanceName := builtInFormat(base)
	return source{name, format, instanceName}
}

func parseIgnoreRule(v jsonValue, dir string) ignoreRule {
	pattern, negated := strings.CutPrefix(v.string(), "!")
	return ignoreRule{parseGlob(v, pattern, dir), negated}
}

func parseSyncRule(v jsonValue, dir string) syncRule {
	fields := v.object()
	pattern := fields.require("pattern")
	rule := syncRule{pattern: parseGlob(pattern, pattern.string(), dir), format: fields.require("use").oneOf(formats)}
	if exclude, ok := fields.get("exclude"); ok {
		rule.exclude = parseGlob(exclude, exclude.string(), dir)
	}
	if suffix, ok := fields.get("suffix"); ok {
		rule.suffix = new(suffix.string())
	}
	fields.warnOfOthers()
	return rule
}

func parseGlob(at jsonValue, pattern, dir string) glob {
	at.doc.globBytes += len(pattern) + 1
	if at.doc.globBytes > maxGlobBytes {
		at.fail("Cover more with each, using * and **.", "its globs are longer in all than the limit of %d KiB", maxGlobBytes>>10)
		return glob{}
	}
	compiled, err := compileGlob(pattern)
	if err != nil {
		at.fail(`Close each [ and {, and write a literal one as [[] or [{].`, "invalid glob %q: %v", pattern, err)
	}
	return glob{dir, compiled}
}
