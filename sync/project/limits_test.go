package project

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestFilesThatWouldTakeGigabytesAreRefused(t *testing.T) {
	disk{"src/a.json": "[" + strings.Repeat("0,", maxValues) + "0]"}.refuse(t, "src/a.json: it holds more than the limit of 1000000 values")
	disk{"src/a.csv": "Key\n" + strings.Repeat("a\n", maxValues+1)}.refuse(t, "src/a.csv: it holds more than the limit of 1000000 rows")
	disk{"src/a.yaml": strings.Repeat("\n", maxYAMLSize+1)}.refuse(t, "src/a.yaml: the file is larger than the limit of 4 MiB for YAML")
	disk{"src/a.json": `["` + strings.Repeat(",", maxValues) + `"]`}.load(t)
}

func TestGlobsThatWouldTakeMinutesAreRefused(t *testing.T) {
	project := func(globs int) disk {
		return disk{mainFile: `{"tree": {"$className": "Folder"}, "globIgnorePaths": [` + strings.Repeat(`"**/a.ts",`, globs) + `]}`}
	}
	project(maxGlobBytes / 8).load(t)
	project(100_000).refuse(t, "default.project.json:1: its globs are longer in all than the limit of 32 KiB")
}

func TestAFileCountsEachTimeThatItIsMounted(t *testing.T) {
	const project = `{"tree": {"$className": "Folder", "A": {"$path": "a.txt"}, "B": {"$path": "a.txt"}}}`
	file := disk{mainFile: project, "a.txt": "12345"}.write(t)
	for room, fits := range map[int]bool{10: true, 9: false} {
		l := loader{loadState: newLoadState(filepath.Dir(file), Options{}), part: &part{}}
		l.bytesRead.Store(maxBytes - int64(len(project)+room))
		if _, err := l.project(file); (err == nil) != fits || !fits && !strings.Contains(err.Error(), "more than 4 GiB") {
			t.Errorf("with room for %d bytes: %v", room, err)
		}
	}
}
