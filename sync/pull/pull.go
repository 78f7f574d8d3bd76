// Package pull writes a place's instances and properties to a project's files.
//
// It plans everything before it changes anything, in four passes:
//
//	match      pairs the place's instances with the project's, as items
//	arrange    gives each item its files: those it has, if they can still hold it
//	link       names the targets of references that leave their file
//	write      edits each file whose meaning differs, and no other
//
// What cannot be written is left as it is, with a warning.
package pull

import (
	"fmt"
	"slices"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/state"
	"github.com/rbxls/rbxls/sync/project"
)

// Source is what to pull from.
type Source struct {
	// Root is a DataModel, or the top-level instance of a model.
	Root *tree.Instance
	// Sees, if set, says which properties Root has values for. The others stay as the files have them.
	Sees func(class, property string) bool
	// Synced, if set, is what the last sync left in the place, as live.SyncedSources gives it.
	Synced map[string][]string
}

// Plan is what a pull would do.
type Plan struct {
	Changes  []Change // removals first, and each kind sorted by path
	Warnings []*diag.Diagnostic

	dir   string
	roots []string
}

// Change is what happens to one file or folder.
type Change struct {
	Path string
	Kind Kind
	data []byte
}

// Kind is a kind of change.
type Kind int

// The kinds of change.
const (
	Remove Kind = iota
	Create
	Update
	CreateFolder // an empty one
)

type planner struct {
	Source
	*pending
	rules     project.SyncbackRules
	mount     string          // the path of the project's root in the place, with a final "/"
	absent    map[string]bool // the paths of the instances whose files are not there
	extension string          // of new scripts
	items     []*item         // parents first
	filesIDs  map[string]bool
	classes   map[string]*class
	digests   map[*tree.Instance]string
}

// Make plans a pull into a project file. If that does not exist, the plan creates it.
func Make(projectFile string, source Source) (*Plan, error) {
	loaded, initialFiles, err := load(projectFile, source.Root)
	if err != nil {
		return nil, err
	}
	root, mount, err := counterpart(loaded, source.Root)
	if err != nil {
		return nil, err
	}
	plan := &Plan{dir: project.RealDir(projectFile), roots: state.Roots(loaded.Root)}
	rules := loaded.Settings.Syncback
	p := &planner{
		Source: source, mount: mount, rules: rules, pending: newPending(plan, rules.PathFilter(), initialFiles),
		absent: map[string]bool{}, extension: usualExtension(loaded.Root),
		classes: map[string]*class{}, digests: map[*tree.Instance]string{},
	}
	for _, absent := range loaded.Absent {
		p.absent[pathOf(absent.Instance...)] = true
	}

	top := p.match(nil, loaded.Root, root)
	p.resolveReferences(loaded.Root)
	p.keepFiles(top, project.NamingIn(plan.dir))
	p.link()
	p.write(top)
	plan.Changes = p.changes()
	plan.Warnings = p.warnings()
	return plan, p.err
}

// counterpart returns the instance that corresponds to the project's root.
func counterpart(loaded *project.Project, root *tree.Instance) (_ *tree.Instance, path string, _ error) {
	switch isPlace := loaded.Root.Class == "DataModel"; {
	case isPlace == (root.Class == "DataModel"):
		return root, "", nil
	case isPlace:
		return nil, "", &diag.Diagnostic{Message: "the project is a place, and the input is a model", Fix: "Name an .rbxl or .rbxlx file."}
	}
	// A model is where sync mounts it.
	for mount := project.AsPlace(loaded).Root; mount.Origin.Projects == nil; {
		mount = mount.Children[0]
		i := slices.IndexFunc(root.Children, func(child *tree.Instance) bool { return keyOf(root, child) == mount.Name })
		if i < 0 {
			return nil, "", &diag.Diagnostic{
				Message: fmt.Sprintf("the project is a model, and the place has no %s in %s", mount.Name, root.Name),
				Fix:     "Sync the project first, or name an .rbxm or .rbxmx file with --input.",
			}
		}
		root, path = root.Children[i], path+mount.Name+"/"
	}
	return root, path, nil
}

// Apply makes the changes, until one fails. It returns the entry that holds what they replaced, or 0.
func (plan *Plan) Apply() (entry int, err error) {
	if len(plan.Changes) == 0 {
		return 0, nil
	}
	dir, err := state.Open(plan.dir)
	if err != nil {
		return 0, err
	}
	writer := dir.Writer("pull", plan.roots)
	for _, change := range plan.Changes {
		switch change.Kind {
		case Remove:
			err = writer.Remove(change.Path)
		case CreateFolder:
			err = writer.MakeFolder(change.Path)
		default:
			err = writer.Write(change.Path, change.data)
		}
		if err != nil {
			break
		}
	}
	return writer.Entry(), err
}
