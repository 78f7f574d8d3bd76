package watch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"unsafe"

	"github.com/fsnotify/fsnotify"
	"golang.org/x/sys/windows"

	"github.com/rbxls/rbxls/internal/paths"
)

// A subtree is one watch on all of the project's folder. Windows will not rename
// a folder that has a watch on another inside it, so one for each folder, which
// is all that fsnotify offers, would stop users from moving their own.
type subtree struct {
	root       string
	handle     windows.Handle
	overlapped windows.Overlapped
	stop       windows.Handle
	stopped    chan struct{}
	buffer     [16 << 10]uint32 // aligned, and the 64 KiB that a network share allows
}

// watchSubtree returns nil if the folder cannot be watched.
func watchSubtree(root string, report func(fsnotify.Event, error)) *subtree {
	name, err := windows.UTF16PtrFromString(root)
	if err != nil {
		return nil
	}
	s := &subtree{root: root, stopped: make(chan struct{})}
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	s.handle, err = windows.CreateFile(name, windows.FILE_LIST_DIRECTORY, shareAll, nil, windows.OPEN_EXISTING,
		windows.FILE_FLAG_BACKUP_SEMANTICS|windows.FILE_FLAG_OVERLAPPED, 0)
	if err != nil {
		return nil
	}
	s.overlapped.HEvent, err = windows.CreateEvent(nil, 1, 0, nil)
	if err == nil {
		s.stop, err = windows.CreateEvent(nil, 1, 0, nil)
	}
	if err != nil || s.startRead() != nil {
		s.release()
		return nil
	}
	go s.listen(report)
	return s
}

// startRead starts a read. From the first one on, Windows keeps the changes that come between reads.
func (s *subtree) startRead() error {
	const changes = windows.FILE_NOTIFY_CHANGE_FILE_NAME | windows.FILE_NOTIFY_CHANGE_DIR_NAME |
		windows.FILE_NOTIFY_CHANGE_SIZE | windows.FILE_NOTIFY_CHANGE_LAST_WRITE
	return windows.ReadDirectoryChanges(s.handle, (*byte)(unsafe.Pointer(&s.buffer)), uint32(unsafe.Sizeof(s.buffer)), true, changes, nil, &s.overlapped, 0)
}

// listen ends with the first failure, after which scans find the changes.
func (s *subtree) listen(report func(fsnotify.Event, error)) {
	defer close(s.stopped)
	for {
		signalled, err := windows.WaitForMultipleObjects([]windows.Handle{s.stop, s.overlapped.HEvent}, false, windows.INFINITE)
		stopping := err != nil || signalled == windows.WAIT_OBJECT_0
		if stopping {
			_ = windows.CancelIoEx(s.handle, &s.overlapped)
		}
		var length uint32
		err = windows.GetOverlappedResult(s.handle, &s.overlapped, &length, true)
		switch {
		case stopping:
			return
		case err == nil && length > 0:
			s.decode(report)
		default:
			report(fsnotify.Event{}, fsnotify.ErrEventOverflow)
		}
		if err != nil && !errors.Is(err, windows.ERROR_NOTIFY_ENUM_DIR) || s.startRead() != nil {
			return
		}
	}
}

func (s *subtree) decode(report func(fsnotify.Event, error)) {
	for record := unsafe.Pointer(&s.buffer); ; {
		change := (*windows.FileNotifyInformation)(record)
		event := fsnotify.Event{Name: filepath.Join(s.root, windows.UTF16ToString(unsafe.Slice(&change.FileName, change.FileNameLength/2)))}
		switch change.Action {
		case windows.FILE_ACTION_MODIFIED:
			event.Op = fsnotify.Write
		case windows.FILE_ACTION_ADDED, windows.FILE_ACTION_RENAMED_NEW_NAME:
			event.Op = fsnotify.Create
		default:
			event.Op = fsnotify.Remove
		}
		report(event, nil)
		if change.NextEntryOffset == 0 {
			return
		}
		record = unsafe.Add(record, change.NextEntryOffset)
	}
}

// covers is false behind a junction, which a real path may still pass through.
func (s *subtree) covers(real string) bool {
	if s == nil || !paths.Within(s.root, real) {
		return false
	}
	for ; real != s.root; real = filepath.Dir(real) {
		if info, err := os.Lstat(real); err != nil || info.Mode()&fs.ModeIrregular != 0 {
			return false
		}
	}
	return true
}

func (s *subtree) close() {
	if s != nil {
		_ = windows.SetEvent(s.stop)
		<-s.stopped
		s.release()
	}
}

func (s *subtree) release() {
	for _, handle := range []windows.Handle{s.handle, s.overlapped.HEvent, s.stop} {
		_ = windows.CloseHandle(handle)
	}
}
