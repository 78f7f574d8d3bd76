// Package state is a project's .rbxls folder, and the only way in which rbxls
// changes a user's files: a Writer, which first keeps what it replaces.
//
// Paths are relative to the project file's folder and written with "/".
package state

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/rbxls/rbxls/internal/atomicfile"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/paths"
	"github.com/rbxls/rbxls/internal/trust"
)

// Folder is the name of the folder beside the project file.
const Folder = ".rbxls"

// Format is the version of what Folder holds. A change that an older rbxls
// would misread needs a new number, and a migration in Open.
const Format = 1

const (
	formatFile = "format"
	placeFile  = "place.rbxl"
)

// Dir is an open .rbxls folder. It is safe for concurrent use, by several processes too.
type Dir struct {
	project   string
	trusted   trust.Project
	lastEntry atomic.Int64 // the highest number known to be taken
}

// Open returns the state of the project in a folder, and creates it if there is none.
func Open(projectDir string) (*Dir, error) {
	d := At(projectDir)
	if err := d.checkLinks(); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(d.Path(formatFile))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = d.create()
	case err == nil:
		return d, checkFormat(string(data))
	}
	if err != nil {
		return nil, &diag.Diagnostic{File: Folder, Message: err.Error(), Fix: "rbxls keeps its state there: make it a folder that you can write to."}
	}
	return d, nil
}

// At returns the state of the project in a folder without creating or checking
// it, for looking at paths and for a Writer's checks.
func At(projectDir string) *Dir {
	trusted := trust.Of(projectDir)
	return &Dir{project: trusted.Dir, trusted: trusted} // ".." leads up from where a linked folder really is
}

// Exists reports whether the project in a folder has any state yet.
func Exists(projectDir string) bool {
	_, err := os.Stat(filepath.Join(projectDir, Folder, formatFile))
	return err == nil
}

// checkLinks keeps a folder that came with a clone from leading rbxls's own writes to other files.
// The saved place may be a link, since whatever writes it checks where that leads.
func (d *Dir) checkLinks() error {
	if err := d.trusted.CheckWrite(d.Path()); err != nil {
		return err
	}
	return fs.WalkDir(os.DirFS(d.Path()), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type()&fs.ModeSymlink == 0 || name == placeFile {
			return nil // whatever needs a folder that cannot be read will say so
		}
		return &diag.Diagnostic{File: Folder + "/" + name, Message: "this is a link, and rbxls does not write through one here", Fix: "Delete the link."}
	})
}

func (d *Dir) create() error {
	if err := os.MkdirAll(d.Path(), 0o777); err != nil {
		return err
	}
	if _, err := os.Lstat(d.Path(".gitignore")); err != nil {
		if err := atomicfile.Write(d.Path(".gitignore"), []byte("*\n"), 0o666); err != nil {
			return err
		}
	}
	return atomicfile.Write(d.Path(formatFile), fmt.Appendln(nil, Format), 0o666)
}

func checkFormat(text string) error {
	problem := &diag.Diagnostic{File: Folder + "/" + formatFile}
	switch version, err := strconv.Atoi(strings.TrimSpace(text)); {
	case err != nil || version < 1:
		problem.Message = "this file does not hold a format version"
		problem.Fix = fmt.Sprintf("Put the number %d in it.", Format)
	case version > Format:
		problem.Message = fmt.Sprintf("a newer rbxls wrote format %d, and this one reads format %d", version, Format)
		problem.Fix = "Update rbxls."
	default:
		return nil
	}
	return problem
}

// Path returns the absolute path of something in the folder.
func (d *Dir) Path(names ...string) string {
	return filepath.Join(append([]string{d.project, Folder}, names...)...)
}

// onDisk returns the absolute path of one of the project's files.
func (d *Dir) onDisk(file string) string { return paths.From(d.project, file) }
