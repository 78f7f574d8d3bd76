package watch

import (
	"errors"
	"io/fs"
	"runtime"
	"sync"
	"syscall"

	"github.com/fsnotify/fsnotify"
)

// A notifier collects the system's file events, or knows why there are none.
// It is the project.Observer that puts a watch on each folder before it is read.
type notifier struct {
	root string
	wake chan struct{} // has a value when there may be something to deliver

	// mutex guards the watches. It is held while fsnotify is called, so the goroutine that drains fsnotify never takes it.
	mutex    sync.Mutex
	source   *fsnotify.Watcher // nil when polling
	subtree  *subtree          // may be nil
	addWatch func(dir string) error
	folders  map[string]*folder // by real path
	reason   string

	queueMutex sync.Mutex
	queue      []fsnotify.Event
	overflowed bool
	// markers has a channel for each file whose event a flush waits for.
	markers sync.Map
}

func newNotifier(root string, poll bool) *notifier {
	n := &notifier{root: root, wake: make(chan struct{}, 1), folders: map[string]*folder{}}
	switch {
	case poll:
		n.reason = "it was asked for"
	case runtime.GOOS != "linux" && runtime.GOOS != "windows":
		n.reason = "file events would hold every file open on this system"
	default:
		source, err := fsnotify.NewBufferedWatcher(256)
		if err != nil {
			n.reason = explain(err)
			break
		}
		n.source = source
		n.addWatch = source.Add
		n.subtree = watchSubtree(root, n.report)
		go n.drain(source)
	}
	return n
}

func explain(err error) string {
	switch {
	case errors.Is(err, syscall.ENOSPC):
		return "the system has no file watches left (raise fs.inotify.max_user_watches)"
	case errors.Is(err, syscall.EMFILE):
		return "the system has no file watchers left (raise fs.inotify.max_user_instances)"
	}
	return "file events failed: " + err.Error()
}

// drain keeps the system's queue from overflowing during a long load.
func (n *notifier) drain(source *fsnotify.Watcher) {
	for open := true; open; {
		var event fsnotify.Event
		var err error
		select {
		case event, open = <-source.Events:
		case err, open = <-source.Errors:
		}
		n.report(event, err)
	}
}

func (n *notifier) report(event fsnotify.Event, err error) {
	if arrived, isMarker := n.markers.LoadAndDelete(event.Name); isMarker {
		close(arrived.(chan struct{}))
		return
	}
	n.queueMutex.Lock()
	defer n.queueMutex.Unlock()
	if event.Name != "" {
		n.queue = append(n.queue, event)
	}
	n.overflowed = n.overflowed || errors.Is(err, fsnotify.ErrEventOverflow)
	select {
	case n.wake <- struct{}{}:
	default:
	}
}

func (n *notifier) takeQueue() (events []fsnotify.Event, overflowed bool) {
	n.queueMutex.Lock()
	defer n.queueMutex.Unlock()
	events, overflowed = n.queue, n.overflowed
	n.queue = nil
	n.overflowed = false
	return events, overflowed
}

// watch returns nil for a folder that cannot be watched. The caller holds the mutex.
func (n *notifier) watch(real string) *folder {
	if n.source == nil {
		return nil
	}
	inSubtree := n.subtree.covers(real)
	if !inSubtree {
		if err := n.addWatch(real); err != nil {
			if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) && !errors.Is(err, syscall.ENOTDIR) {
				n.fallBackToPolling(explain(err))
			}
			return nil
		}
	}
	if n.folders[real] == nil {
		n.folders[real] = &folder{inSubtree: inSubtree}
	}
	return n.folders[real]
}

// fallBackToPolling releases every watch, for other programs to use. The caller holds the mutex.
func (n *notifier) fallBackToPolling(reason string) {
	if n.source != nil {
		_ = n.source.Close()
		n.subtree.close()
		n.source = nil
		n.folders = nil
		n.reason = reason
	}
}

func (n *notifier) close() {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.fallBackToPolling("closed")
}

func (n *notifier) pollingReason() string {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return n.reason
}
