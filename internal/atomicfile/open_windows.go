package atomicfile

import (
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

// Open is os.Open, but lets others rename or delete the file meanwhile, as an editor
// does to save it. So does os.Root, but that refuses a link that leaves the folder.
func Open(name string) (*os.File, error) {
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	var handle windows.Handle
	path, err := windows.UTF16PtrFromString(name)
	if err == nil {
		handle, err = windows.CreateFile(path, windows.GENERIC_READ, shareAll, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return os.NewFile(uintptr(handle), name), nil
}
