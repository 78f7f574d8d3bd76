package workspace

import (
	"maps"
	"path/filepath"
	"sync"
)

// Overlays holds the text of unsaved editor buffers, which is read in place of
// their files. The zero value is empty. It is safe for concurrent use, and
// several workspaces may share one.
type Overlays struct {
	mutex sync.Mutex
	texts map[string]string // by absolute path
}

// Set gives the file at an absolute path an unsaved text, and reports whether that changed anything.
func (o *Overlays) Set(path, text string) bool {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.texts == nil {
		o.texts = map[string]string{}
	}
	before, was := o.texts[filepath.Clean(path)]
	o.texts[filepath.Clean(path)] = text
	return !was || before != text
}

// Remove goes back to what is on disk, and reports whether that changed anything.
func (o *Overlays) Remove(path string) bool {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	_, was := o.texts[filepath.Clean(path)]
	delete(o.texts, filepath.Clean(path))
	return was
}

// Has reports whether a file has unsaved text.
func (o *Overlays) Has(path string) bool {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	_, has := o.texts[filepath.Clean(path)]
	return has
}

// Buffers returns the unsaved texts that a run would read now, by absolute path.
func (w *Workspace) Buffers() map[string]string { return w.overlays.freeze() }

// SeenBy returns the project as a target sees it. One with its own copy of the place has only what was saved.
func (w *Workspace) SeenBy(on string) *Workspace {
	if w.Capabilities(on).OwnPlace {
		return w.WithoutBuffers()
	}
	return w
}

// freeze returns the texts as they are now, so that a run sees no later edit.
func (o *Overlays) freeze() map[string]string {
	if o == nil {
		return nil
	}
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return maps.Clone(o.texts)
}
