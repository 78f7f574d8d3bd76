package live

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rbxls/rbxls/internal/state"
)

// A script can be a.luau or a/init.luau, and may have changed from one to the other
// since it was kept. Restoring it under its old name would make two scripts of it.

// ownFile matches the name of a script or meta file, and gives its stem and its suffix.
var ownFile = regexp.MustCompile(`^(.+?)((?:\.(?:server|client|plugin))?\.luau?|\.meta\.jsonc?)$`)

// A restorer finds where kept files belong in a project's folder as it is now.
type restorer struct{ writer *state.Writer }

func (r restorer) has(file string) bool { return exists(filepath.Join(r.writer.ProjectDir(), file)) }

// locate returns the file that now has the role of a kept one.
func (r restorer) locate(item state.Item) (string, error) {
	file := item.File
	if item.Kind == state.EmptyFolder {
		return file, r.reopenFolder(file)
	}
	if err := r.reopenFolder(path.Dir(file)); err != nil {
		return "", err
	}
	parts := ownFile.FindStringSubmatch(path.Base(file))
	if parts == nil || r.has(file) {
		return file, nil
	}
	stem, suffix := path.Join(path.Dir(file), parts[1]), parts[2]
	for _, candidate := range []string{stem + otherSpelling(suffix), stem + "/init" + suffix, stem + "/init" + otherSpelling(suffix)} {
		if r.has(candidate) {
			return candidate, nil
		}
	}
	// A folder takes the meta file of its script, and a plain folder takes the script.
	info, err := os.Stat(filepath.Join(r.writer.ProjectDir(), stem))
	if err == nil && info.IsDir() && parts[1] != "init" && len(r.scriptsNamed(stem)) == 0 && (isMeta(suffix) || len(r.scriptsNamed(stem+"/init")) == 0) {
		return stem + "/init" + suffix, nil
	}
	return file, nil
}

// reopenFolder makes a folder again of a script that has since become a lone file. So too for the folders above.
func (r restorer) reopenFolder(dir string) error {
	if dir == path.Dir(dir) || r.has(dir) {
		return nil
	}
	if err := r.reopenFolder(path.Dir(dir)); err != nil {
		return err
	}
	suffixes := r.scriptsNamed(dir)
	if len(suffixes) != 1 {
		return nil
	}
	for _, suffix := range append(suffixes, ".meta.json", ".meta.jsonc") {
		if !r.has(dir + suffix) {
			continue
		}
		if err := moveEntry(r.writer, dir+suffix, dir+"/init"+suffix); err != nil {
			return err
		}
	}
	return nil
}

// scriptsNamed returns the suffixes of the scripts that have a stem.
func (r restorer) scriptsNamed(stem string) (suffixes []string) {
	for _, class := range []string{"", ".server", ".client", ".plugin"} {
		for _, extension := range []string{".luau", ".lua"} {
			if r.has(stem + class + extension) {
				suffixes = append(suffixes, class+extension)
			}
		}
	}
	return suffixes
}

func isMeta(suffix string) bool { return strings.HasPrefix(suffix, ".meta.") }

func otherSpelling(suffix string) string {
	extension := path.Ext(suffix)
	other := map[string]string{".lua": ".luau", ".luau": ".lua", ".json": ".jsonc", ".jsonc": ".json"}[extension]
	return strings.TrimSuffix(suffix, extension) + other
}
