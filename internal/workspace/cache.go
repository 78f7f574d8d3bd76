package workspace

import (
	"context"
	"sync"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/textfile"
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/sync/watch"
	"github.com/rbxls/rbxls/testing/affected"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
)

// Cache keeps the last project that was tested in memory, and current, so that an editor's
// run of a few specs costs the same in a large project as in a small one. The zero value is ready.
type Cache struct {
	mu          sync.Mutex
	projectFile string
	// watcher is nil for a project whose disk would have to be polled.
	watcher *watch.Watcher
	folder  affected.Folder
}

// Close stops watching. The cache can be used again.
func (c *Cache) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.forget()
}

func (c *Cache) forget() {
	if c.watcher != nil {
		c.watcher.Close()
	}
	c.watcher = nil
	c.projectFile = ""
	c.folder = affected.Folder{}
}

// Test is Workspace.Test.
func (c *Cache) Test(ctx context.Context, w *Workspace, request TestRequest, sink event.Sink) (event.SuiteEnd, error) {
	specs := w.namedSpecs(request)
	// A compiler would change the files after they were taken from here.
	if specs == nil || !w.Capabilities(request.On).Parallel || len(w.tsProjects(false)) > 0 {
		return w.Test(ctx, request, sink)
	}
	state, isCurrent := c.current(ctx, w, specs)
	if !isCurrent {
		return w.Test(ctx, request, sink)
	}
	cached := *w
	cached.loaded = &state
	cached.adjust = func(s *snapshot) error {
		if request.Runner == "" && s.config.Runner == "" {
			c.mu.Lock()
			defer c.mu.Unlock()
			s.options.Place = c.folder.Fold(s.options.Place, specs, s.options.Dependencies)
		}
		return nil
	}
	return cached.Test(ctx, request, sink)
}

// namedSpecs returns the files of a request that names only specs, and otherwise nil.
func (w *Workspace) namedSpecs(request TestRequest) (files []string) {
	for _, id := range request.IDs {
		files = append(files, run.FileOf(id))
	}
	for _, path := range request.Paths {
		files = append(files, w.Rel(path))
	}
	for _, file := range files {
		if !run.IsSpecFile(file) || isScenarioFile(file) {
			return nil
		}
	}
	return files
}

// current returns the project with every save and every unsaved buffer, unless it has to be read afresh for that.
func (c *Cache) current(ctx context.Context, w *Workspace, specs []string) (state watch.State, isCurrent bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.projectFile != w.projectFile {
		c.forget()
		c.projectFile = w.projectFile
		c.watcher = watch.Start(w.projectFile, watch.Options{Load: project.Options{TolerateAbsentPaths: true}})
	}
	if c.watcher != nil && c.watcher.State().Polling != "" {
		c.watcher.Close()
		c.watcher = nil
	}
	if c.watcher == nil {
		return state, false
	}
	state, err := c.watcher.Flush(ctx, specs)
	if err != nil || state.Err != nil {
		return state, false
	}
	state.Project, isCurrent = w.withBuffers(state.Project)
	return state, isCurrent
}

// withBuffers reports false if a buffer is anything but the code of one of the project's scripts, or a scenario.
func (w *Workspace) withBuffers(saved *project.Project) (_ *project.Project, isWhole bool) {
	texts, unused := map[string]string{}, map[string]bool{}
	for path, text := range w.overlays.freeze() {
		if file := w.Rel(path); !isScenarioFile(file) {
			texts[file] = textfile.Decode([]byte(text))
			unused[file] = true
		}
	}
	if len(texts) == 0 {
		return saved, true
	}
	edited := *saved
	edited.Root = saved.Root.Rewrite(func(instance *tree.Instance) *tree.Instance {
		file := instance.Origin.File
		text, isUnsaved := texts[file]
		if !isUnsaved || !instance.IsScript() || !run.IsLuauFile(file) {
			return instance
		}
		delete(unused, file)
		return instance.With("Source", text)
	})
	return &edited, len(unused) == 0
}
