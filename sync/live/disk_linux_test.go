package live_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/rbxls/rbxls/internal/studio/studiotest"
)

// limitFiles lets a process write so many bytes to a file. At 0, its writes fail as on a full disk.
func (p *process) limitFiles(size uint64) {
	var limit unix.Rlimit
	check(p.r.t, unix.Getrlimit(unix.RLIMIT_FSIZE, &limit))
	limit.Cur = min(size, limit.Max)
	check(p.r.t, unix.Prlimit(p.Process.Pid, unix.RLIMIT_FSIZE, &limit, nil))
}

func TestAFullDiskStopsSyncUntilThereIsRoom(t *testing.T) {
	r := newRig(t, files{"a.luau": "a", "b.luau": "b"})
	serve := r.command("serve", "--two-way").start().expect("Studio connected", "to Studio", "In sync")
	serve.limitFiles(0)
	r.run(`G.a.Source = "typed"`)
	serve.expect("error: ", "src/a.luau: cannot be changed", "the disk has room")
	r.studio.WaitForWidget(t, "the disk has room")
	r.write("b.luau", "saved")
	serve.expect("nothing was replaced, because no copy could be kept", "Free some space")
	r.expectStudio("a ModuleScript typed", "b ModuleScript b")

	serve.limitFiles(unix.RLIM_INFINITY)
	serve.expect("In sync")
	r.expectFiles(files{"a.luau": "typed", "b.luau": "saved"})
	r.expectStudio("a ModuleScript typed", "b ModuleScript saved")
}

// withoutRoot has a process run as someone whom permissions stop, which root is not.
func (p *process) withoutRoot() *process {
	if os.Getuid() != 0 {
		return p
	}
	const nobody = 65534
	t, binary := p.r.t, filepath.Join(p.r.t.TempDir(), "rbxls")
	program, err := os.ReadFile(p.Path)
	check(t, err)
	syscall.ForkLock.RLock() // a child that inherits the open file would keep it from running
	err = os.WriteFile(binary, program, 0o755)
	syscall.ForkLock.RUnlock()
	check(t, err)
	check(t, filepath.WalkDir(filepath.Dir(p.r.machine.Home), func(path string, _ fs.DirEntry, _ error) error { return os.Lchown(path, nobody, nobody) }))
	p.Path, p.SysProcAttr = binary, &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	return p
}

func TestWhatIsReadOnlyIsNamedAndWrittenOnceItMayBe(t *testing.T) {
	for locked, message := range map[string]string{"f": "permission denied", "f/a.luau": "it is read-only"} {
		t.Run(locked, func(t *testing.T) {
			r := newRig(t, files{"f/a.luau": "a"})
			serve := r.command("serve", "--two-way").withoutRoot().start().expect("In sync")
			check(t, os.Chmod(r.path(locked), 0o555))
			r.run(`G.f.a.Source = "typed"`)
			serve.expect("error: ", "src/f/a.luau: cannot be changed: "+message, "Check its permissions")
			r.expectFiles(files{"f/a.luau": "a"})

			check(t, os.Chmod(r.path(locked), 0o755))
			serve.expect("to files: changed src/f/a.luau", "In sync")
			r.expectFiles(files{"f/a.luau": "typed"})
		})
	}
}

func TestAReadOnlyProjectIsNotSyncedUntilItsStateCanBeKept(t *testing.T) {
	r := newRig(t, files{"a.luau": "a"})
	serve := r.command("serve").withoutRoot()
	check(t, os.Chmod(r.dir, 0o555))
	serve.start().expect("error: ", ".rbxls", "permission denied", "a folder that you can write to")
	r.expectStudio()
	check(t, os.Chmod(r.dir, 0o755))
	serve.expect("In sync")
}

func TestBuildsAndPullsThatTheDiskRefusesChangeNothing(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		cause  string
		hinder func(*process)
	}{
		"full": {"file too large", func(p *process) {
			p.Path, p.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -f 0 && exec "$0" "$@"`}, p.Args...)
		}},
		"read-only": {"permission denied", func(p *process) {
			check(p.r.t, os.Chmod(p.withoutRoot().r.path(""), 0o555))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newProject(t, studiotest.NewMachine(t), files{"a.luau": "in the place"})
			t.Cleanup(func() { _ = os.Chmod(r.path(""), 0o755) })
			r.rbxls(0, "build", "-o", "saved.rbxl")
			before := files{"a.luau": "in the file", "out.rbxl": "built", "out.map": `{"name": "Earlier", "className": "DataModel", "filePaths": []}`}
			for name, text := range before {
				r.write(name, text)
			}
			for _, args := range []string{"build -o src/out.rbxl", "sourcemap -o src/out.map", "pull --input saved.rbxl"} {
				p := r.command(strings.Fields(args)...)
				c.hinder(p)
				_ = p.Run()
				equal(t, p.ProcessState.ExitCode(), 2)
				mentions(t, p.text(), "error: ", c.cause)
				r.expectFiles(before)
			}
		})
	}
}
