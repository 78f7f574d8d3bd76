package run

import (
	"cmp"
	"slices"
	"strings"
)

// Shard is one of several runs that share the tests out between them, by file.
// The zero Shard has them all.
type Shard struct {
	Index, Count int // Index counts from 1
}

func (s Shard) isFirst() bool { return s.Index <= 1 }

// share cuts a list into runs of near equal length, and returns the shard's.
// The first shard's is the last to be empty.
func share[T any](all []T, s Shard) []T {
	if s.Count <= 1 {
		return all
	}
	edge := func(index int) int { return index*(len(all)/s.Count) + min(index, len(all)%s.Count) }
	return all[edge(s.Index-1):edge(s.Index)]
}

// part is the spec files that one world is responsible for. The first part of a whole
// has all but the others' files, so that a spec which rbxls did not foresee runs once too.
type part struct {
	Files  []string `json:"files"`
	AllBut bool     `json:"allBut,omitzero"`
	// Focused has the files that may hold a TestEZ focus, which skips tests in every world.
	Focused []string `json:"focused,omitzero"`
}

// loads reports whether a world needs a file: to run its tests, or to learn of its focus.
func (p *part) loads(file string) bool { return p.has(file) || slices.Contains(p.Focused, file) }

func (p *part) has(file string) bool { return p == nil || slices.Contains(p.Files, file) != p.AllBut }

// parts shares out the selected specs: first to shards, then to this shard's
// worlds. Each part follows the last in running order, so results keep theirs.
// The one part of a run that is not split is nil.
func (p *plan) parts(specs []found) []*part {
	shard := p.options.Shard
	jobs := 1
	if p.options.Target.Capabilities().Parallel && !p.options.List {
		jobs = max(p.options.Jobs, 1)
	}
	if !p.options.isShare() && jobs == 1 {
		return []*part{nil}
	}

	all := p.filesInOrder(specs)
	rerunsSome := p.options.Rerun != nil && !slices.ContainsFunc(p.runners, func(runner found) bool { return p.options.reruns(runner.file()) })
	if rerunsSome {
		all = slices.DeleteFunc(all, func(file string) bool { return !p.options.reruns(file) })
	}
	ours := share(all, shard)
	parts := make([]*part, max(min(jobs, len(ours)), 1))
	for i := range parts {
		parts[i] = &part{Files: append([]string{}, share(ours, Shard{i + 1, len(parts)})...)}
	}
	if shard.isFirst() && !rerunsSome {
		parts[0] = &part{Files: append([]string{}, all[len(parts[0].Files):]...), AllBut: true}
	}
	focused := p.filesWithFocus()
	for _, part := range parts {
		part.Focused = focused
	}
	return parts
}

// filesWithFocus goes by the text, since a file that is loaded for nothing does no harm.
func (p *plan) filesWithFocus() (files []string) {
	for _, spec := range p.specs {
		if p.isSelected(spec) && containsAny(spec.instance().Source(), []string{"FOCUS", "fdescribe", "fit(", "fit \"", "fit '"}) {
			files = append(files, spec.file())
		}
	}
	return files
}

// filesInOrder sorts as TestEZ does, and lists each selected file once.
func (p *plan) filesInOrder(specs []found) (files []string) {
	keys := map[string]string{}
	for _, spec := range specs {
		if _, seen := keys[spec.file()]; !seen && p.isSelected(spec) {
			keys[spec.file()] = strings.ToLower(strings.ReplaceAll(strings.Join(spec.names(), " ")+" ", specSuffix+" ", " "))
			files = append(files, spec.file())
		}
	}
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(keys[a], keys[b]) })
	return files
}
