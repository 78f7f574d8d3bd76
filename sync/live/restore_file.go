package live

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rbxls/rbxls/internal/state"
)

// A script can be a.luau or a/init.luau, and may have changed from one to the other since
// the backup. Restoring it under its old name would then create a second script.

// ownFile splits the name of a script or meta file into its stem ("a") and its suffix (".server.luau").
var ownFile = regexp.MustCompile(`^(.+?)((?:\.(?:server|client|plugin))?\.luau?|\.meta\.jsonc?)$`)

// A restorer finds where backed-up files belong in the project as it is now.
type restorer struct{ writer *state.Writer }

func (r restorer) has(file string) bool { return exists(filepath.Join(r.writer.ProjectDir(), file)) }

// locate returns the path to restore a file to.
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
	stem := path.Join(path.Dir(file), parts[1])
	suffix := parts[2]
	for _, candidate := range []string{stem + otherSpelling(suffix), stem + "/init" + suffix, stem + "/init" + otherSpelling(suffix)} {
		if r.has(candidate) {
			return candidate, nil
		}
	}
	// If a folder of that name exists now, a meta file goes inside it. So does a script,
	// unless the folder has an init script.
	info, err := os.Stat(filepath.Join(r.writer.ProjectDir(), stem))
	if err == nil && info.IsDir() && parts[1] != "init" && len(r.scriptsNamed(stem)) == 0 && (isMeta(suffix) || len(r.scriptsNamed(stem+"/init")) == 0) {
		return stem + "/init" + suffix, nil
	}
	return file, nil
}

// reopenFolder turns dir.luau back into dir/init.luau if the folder is missing. It does the same for the folders above.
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

// scriptsNamed returns the suffixes of the script files that exist with this stem.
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
