package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/testenv"
)

var (
	codeBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	codeSpan  = regexp.MustCompile("`([^`\n]+)`")
	luauFile  = regexp.MustCompile("`([^`\n]+\\.luau)`")
	prompt    = regexp.MustCompile(`(?m)^\$ `)
	// varying matches the output that differs between runs: durations and run ids.
	varying = regexp.MustCompile(`(in|took) [\d.]+ m?s\b|runs/[\w-]+`)

	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)
)

// TestGettingStarted does what the page says, in order. A console block has commands
// and their output. A diff or luau block changes the last file named above it.
func TestGettingStarted(t *testing.T) {
	page := readText(t, filepath.Join(testenv.Root(t), "docs", "getting-started.md"))
	r := &reader{t: t, dir: t.TempDir(), home: t.TempDir()}
	for _, at := range codeBlock.FindAllStringSubmatchIndex(page, -1) {
		above, language, code := page[:at[0]], page[at[2]:at[3]], page[at[4]:at[5]]
		switch language {
		case "console":
			for _, step := range prompt.Split(code, -1)[1:] {
				command, output, _ := strings.Cut(step, "\n")
				r.run(command, output)
			}
		case "diff":
			r.patch(r.lastFileIn(above), code)
		case "luau":
			r.write(r.lastFileIn(above), code)
		default:
			t.Fatalf("cannot follow a %q block", language)
		}
	}
	if !slices.Contains(r.exitCodes, 0) || !slices.Contains(r.exitCodes, 1) {
		t.Errorf("exit codes %v: the page should show both a pass and a failure", r.exitCodes)
	}
}

// reader is someone who follows a page of the manual.
type reader struct {
	t         *testing.T
	dir, home string
	exitCodes []int
}

func (r *reader) run(line, want string) {
	words := strings.Fields(line)
	if words[0] == "cd" {
		r.dir = filepath.Join(r.dir, words[1])
		return
	}
	if words[0] != "rbxls" {
		r.t.Fatalf("cannot run %q", line)
	}
	command := exec.Command(testenv.Binary(r.t), words[1:]...)
	command.Dir = r.dir
	command.Env = append(os.Environ(), "RBXLS_HOME="+r.home, "GITHUB_ACTIONS=", "CLICOLOR_FORCE=")
	output, err := command.CombinedOutput()
	code, err := exitStatus(err)
	if err != nil {
		r.t.Fatal(err)
	}
	r.exitCodes = append(r.exitCodes, code)

	got := filepath.ToSlash(string(output))
	if varying.ReplaceAllString(got, "*") != varying.ReplaceAllString(want, "*") {
		r.t.Fatalf("%s printed:\n%s\nbut the page shows:\n%s", line, got, want)
	}
	if (code != 0) != (strings.Contains(want, "FAIL") || strings.Contains(want, "ERROR")) {
		r.t.Fatalf("%s: exit code %d does not match its output:\n%s", line, code, got)
	}
}

func (r *reader) lastFileIn(text string) string {
	files := luauFile.FindAllStringSubmatch(codeBlock.ReplaceAllString(text, ""), -1)
	if len(files) == 0 {
		r.t.Fatal("the page names no file above an edit")
	}
	return filepath.Join(r.dir, files[len(files)-1][1])
}

func (r *reader) patch(file, diff string) {
	var before, after strings.Builder
	for line := range strings.Lines(diff) {
		if line[0] != '+' {
			before.WriteString(line[1:])
		}
		if line[0] != '-' {
			after.WriteString(line[1:])
		}
	}
	text := readText(r.t, file)
	if strings.Count(text, before.String()) != 1 {
		r.t.Fatalf("%s should have these lines exactly once:\n%s", file, before.String())
	}
	r.write(file, strings.Replace(text, before.String(), after.String(), 1))
}

func (r *reader) write(file, text string) {
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		r.t.Fatal(err)
	}
}

func TestMarkdownLinksResolve(t *testing.T) {
	root := testenv.Root(t)
	checked := 0
	for _, page := range markdownFiles(t, root) {
		prose := codeSpan.ReplaceAllString(codeBlock.ReplaceAllString(readText(t, page), ""), "")
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			if strings.Contains(match[1], "://") {
				continue
			}
			checked++
			path, anchor, hasAnchor := strings.Cut(match[1], "#")
			target := page
			if path != "" {
				target = filepath.Join(filepath.Dir(page), path)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: no file for the link %s", page, match[1])
			} else if hasAnchor && !slices.Contains(anchorsIn(readText(t, target)), anchor) {
				t.Errorf("%s: no heading for the link %s", page, match[1])
			}
		}
	}
	if checked == 0 {
		t.Error("found no links")
	}
}

func markdownFiles(t *testing.T, root string) (files []string) {
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == root {
			return err
		}
		name := entry.Name()
		if entry.IsDir() && (name[0] == '.' || slices.Contains([]string{"node_modules", "dist", "testdata"}, name)) {
			return fs.SkipDir
		}
		if filepath.Ext(name) == ".md" {
			files = append(files, path)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// anchorsIn names a page's headings as GitHub does.
func anchorsIn(page string) (anchors []string) {
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		words := notInAnchor.ReplaceAllString(strings.ToLower(match[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

func readText(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
