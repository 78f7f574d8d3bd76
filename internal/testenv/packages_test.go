package testenv

import (
	"os/exec"
	"strings"
	"testing"
)

// With two packages of one name, a file that needs both would have to rename one.
func TestNoTwoPackagesShareAName(t *testing.T) {
	list := exec.Command("go", "list", "-find", "-f", "{{.Name}} {{.ImportPath}}", "./...")
	list.Dir = Root(t)
	output, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	paths := map[string]string{}
	for line := range strings.Lines(string(output)) {
		name, path, _ := strings.Cut(strings.TrimSpace(line), " ")
		if other, taken := paths[name]; taken && name != "main" {
			t.Errorf("%s and %s are both called %s", other, path, name)
		}
		paths[name] = path
	}
	if paths["testenv"] == "" {
		t.Errorf("this package is not in the list:\n%s", output)
	}
}
