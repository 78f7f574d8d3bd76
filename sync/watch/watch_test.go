package watch

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/rbxls/rbxls/internal/testenv"
)

// patient makes every wait endless, so that only what has none gets through.
func (g *game) patient() { g.delays.burst, g.delays.deletion, g.delays.maxWait = never, never, never }

func TestEveryWayToSaveIsOneChangeWithNoWait(t *testing.T) {
	bothWays(t, func(t *testing.T, g *game) {
		g.write("src/a.luau", "0", "src/other/b.luau", "b")
		g.patient()
		g.start()
		other := g.State().Project.Root.Child("other")

		g.write("src/a.luau", "in place")
		g.next("a=in place other(b=b)")

		g.write("src/a.luau.tmp.1", "renamed over")
		g.rename("src/a.luau.tmp.1", "src/a.luau")
		g.next("a=renamed over other(b=b)")

		g.write("src/a.luau", "")
		g.holdsBack()
		g.write("src/a.luau", strings.Repeat("-", 4096))
		g.holdsBack()
		g.write("src/a.luau", "slowly")
		g.next("a=slowly other(b=b)")

		g.rename("src/a.luau", "src/a.luau~")
		g.holdsBack()
		g.write("src/a.luau", "as Vim does")
		g.remove("src/a.luau~")
		g.expect(g.next("a=as Vim does other(b=b)").Project.Root.Child("other"), other)
	})
}

func TestASaveThatChangesNothingIsNoState(t *testing.T) {
	bothWays(t, func(t *testing.T, g *game) {
		g.write("src/a.luau", "one\ntwo")
		g.delays.deletion = never
		g.start()
		g.write("src/a.luau", "\ufeffone\r\ntwo", "src/notes.md", "x", "README.md", "x")
		_, err := g.CatchUp(t.Context())
		g.must(err)
		g.expect(g.latest.Load(), g.seen)
	})
}

func TestALargeScriptComesWhole(t *testing.T) {
	g := newGame(t, false)
	g.write("src/a.luau", "0")
	g.patient()
	g.start()
	source := strings.Repeat("-", 250_000)
	g.write("src/a.luau", source)
	g.next("a=" + source)
}

func TestRemovals(t *testing.T) {
	bothWays(t, func(t *testing.T, g *game) {
		g.write("src/Foo/init.luau", "foo", "src/Foo/a.luau", "a", "src/x/y/z/b.luau", "b", "src/x/y/c.luau", "c")
		g.start()
		g.remove("src/x/y")
		g.next("Foo=foo(a=a) x")
		g.remove("src/Foo/init.luau")
		g.expect(g.next("Foo(a=a) x").Project.Root.Child("Foo").Class, "Folder")
		g.write("src/x/y/z/b.luau", "back")
		g.reach("Foo(a=a) x(y(z(b=back)))")
	})
}

func TestAMovedFolderIsStillWatched(t *testing.T) {
	bothWays(t, func(t *testing.T, g *game) {
		if !g.poll {
			testenv.SkipUnderWine(t, wineLosesMoves)
		}
		g.write("src/a/b/c.luau", "1", "spare/b/c.luau", "spare")
		g.start()
		g.must(os.Mkdir(g.path("src/new"), 0o755))
		g.rename("src/a", "src/new/a")
		g.rename("spare", "src/a")
		g.reach("a(b(c=spare)) new(a(b(c=1)))")
		g.write("src/new/a/b/c.luau", "2")
		g.reach("a(b(c=spare)) new(a(b(c=2)))")
		g.write("src/a/b/c.luau", "3")
		g.reach("a(b(c=3)) new(a(b(c=2)))")
	})
}

func TestABranchSwitchIsOneState(t *testing.T) {
	testenv.Program(t, "git")
	bothWays(t, func(t *testing.T, g *game) {
		git := func(args ...string) {
			command := exec.Command("git", append([]string{"-C", g.dir, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
			command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
			if out, err := command.CombinedOutput(); err != nil {
				t.Fatalf("git %v: %v\n%s", args, err, out)
			}
		}
		git("init")
		want := map[string]string{}
		for _, branch := range []string{"one", "two"} {
			git("checkout", "-b", branch)
			g.remove("src")
			var shared []string
			for i := range 40 {
				g.write(fmt.Sprintf("src/both/m%02d.luau", i), branch)
				shared = append(shared, fmt.Sprintf("m%02d=%s", i, branch))
			}
			g.write("src/"+branch+"/deep/a.luau", "a")
			want[branch] = "both(" + strings.Join(shared, " ") + ") " + branch + "(deep(a=a))"
			git("add", "-A")
			git("commit", "-m", branch)
		}
		g.start()
		for _, branch := range []string{"one", "two"} {
			git("checkout", branch)
			g.next(want[branch])
		}
	})
}

func TestNothingGoesOutWhileGitHoldsItsLock(t *testing.T) {
	bothWays(t, func(t *testing.T, g *game) {
		g.write("src/a.luau", "1", "src/b.luau", "1", ".git", "gitdir: ../repo\n")
		g.start()
		g.write("../repo/index.lock", "", "src/a.luau", "2")
		g.holdsBack()
		g.write("src/b.luau", "2")
		g.remove("../repo/index.lock")
		g.next("a=2 b=2")

		g.write("../repo/index.lock", "")
		g.must(os.Chtimes(g.path("../repo/index.lock"), time.Time{}, time.Now().Add(-maxCheckoutTime)))
		g.write("src/a.luau", "3")
		g.reach("a=3 b=2")
	})
}

func TestTheLastGoodTreeStaysWhileAFileIsBroken(t *testing.T) {
	bothWays(t, func(t *testing.T, g *game) {
		g.write("src/a.luau", "1", "src/keep/b.luau", "b", "src/m.model.json", `{"className": "Part"}`)
		g.start()
		good := g.State().Project

		g.write("src/m.model.json", "{\n\"className\": ")
		g.expect(g.next("a=1 keep(b=b) m !src/m.model.json:2").Project, good)
		g.write(mainFile, `{"tree": {`)
		g.reach("a=1 keep(b=b) m !default.project.json:1")
		g.write("src/a.luau", "2", "src/m.model.json", `{"className": "Part"}`, mainFile, `{"tree": {"$path": "src"}}`)
		g.expect(g.next("a=2 keep(b=b) m").Project.Root.Child("keep"), good.Root.Child("keep"))
	})
}

func TestAProjectThatStartsBroken(t *testing.T) {
	bothWays(t, func(t *testing.T, g *game) {
		g.start()
		g.expect(describe(g.State()), " !default.project.json:1")
		g.write("src/a.luau", "1")
		g.reach("a=1")
	})
}

func TestARequiredPathThatVanishesDeletesNothing(t *testing.T) {
	bothWays(t, func(t *testing.T, g *game) {
		g.write(mainFile, `{"tree": {"$className": "DataModel", "ServerStorage": {"$path": "out/server"}}}`, "out/server/a.luau", "1")
		g.start()
		g.remove("out")
		g.next("ServerStorage(a=1) !default.project.json:1")
		g.write("staging/server/a.luau", "2")
		g.rename("staging", "out")
		g.next("ServerStorage(a=2)")
	})
}

func TestPathsOutsideTheFolderAndPathsThatAppear(t *testing.T) {
	bothWays(t, func(t *testing.T, g *game) {
		g.write("../shared/a.luau", "1", "../one.luau", "1", mainFile, `{"tree": {"$className": "Folder",
			"Late": {"$path": {"optional": "../not/here/yet"}}, "One": {"$path": "../one.luau"}, "Shared": {"$path": "../shared"}}}`)
		g.start()
		g.write("../shared/a.luau", "2")
		g.reach("One=1 Shared(a=2)")
		g.write("../one.luau", "2")
		g.reach("One=2 Shared(a=2)")
		g.write("../not/here/yet/b.luau", "1")
		g.reach("Late(b=1) One=2 Shared(a=2)")
		g.write("../not/here/yet/b.luau", "2")
		g.reach("Late(b=2) One=2 Shared(a=2)")
		g.write("../one.meta.json", `{"properties": {"Source": "3"}}`)
		g.reach("Late(b=2) One=3 Shared(a=2)")
	})
}

func TestFilesBehindLinks(t *testing.T) {
	bothWays(t, func(t *testing.T, g *game) {
		g.write("src/own/notes.md", "", "../v1/a.luau", "1", "../v2/a.luau", "v2", "../files/f.luau", "1")
		g.link("../current", "v1")
		g.link("src/dir", "../../current")
		g.link("src/own/init.luau", "../../../files/f.luau")
		g.link("src/late.luau", "../../later/l.luau")
		g.start()
		g.write("../v1/a.luau", "2")
		g.reach("dir(a=2) own=1")
		g.write("../files/f.tmp", "2")
		g.rename("../files/f.tmp", "../files/f.luau")
		g.reach("dir(a=2) own=2")
		g.remove("../current")
		g.link("../current", "v2")
		g.reach("dir(a=v2) own=2")
		g.write("../v2/a.luau", "3", "../later/l.luau", "here")
		g.reach("dir(a=3) late=here own=2")
	})
}

func TestAFileMountedTwiceIsStillALoneSave(t *testing.T) {
	g := newGame(t, false)
	g.write("src/real/a.luau", "1")
	g.link("src/alias", "real")
	g.patient()
	g.start()
	g.write("src/real/a.luau", "2")
	g.next("alias(a=2) real(a=2)")
}

func TestCatchUpMissesNoSave(t *testing.T) {
	bothWays(t, func(t *testing.T, g *game) {
		g.write("src/a.luau", "00")
		g.delays.poll, g.delays.recent = never, never
		g.start()
		for i := range 50 {
			source := fmt.Sprintf("%02d", i+1) // of one size, and most within one tick of the file clock
			g.write("src/a.luau", source)
			state, err := g.CatchUp(t.Context())
			g.must(err)
			g.expect(describe(state), "a="+source)
		}
		g.write("src/new/b.luau", "b")
		state, err := g.CatchUp(t.Context())
		g.must(err)
		g.expect(describe(state), "a=50 new(b=b)")

		g.Close()
		_, err = g.CatchUp(t.Context())
		g.expect(err, ErrClosed)
	})
}

func TestRereadLooksAtItsFilesAloneUnlessOneIsGone(t *testing.T) {
	g := newGame(t, false)
	g.write("src/a.luau", "1", "src/b.luau", "1")
	g.startRigged(deaf)
	g.write("src/a.luau", "2", "src/b.luau", "2")
	state, err := g.Reread(t.Context(), []string{"src/a.luau"})
	g.must(err)
	g.expect(describe(state), "a=2 b=1")

	g.rename("src/a.luau", "src/c.luau")
	state, err = g.Reread(t.Context(), []string{"src/a.luau"})
	g.must(err)
	g.expect(describe(state), "b=2 c=2")
}

func TestPollingTakesOverWhenWatchesRunOut(t *testing.T) {
	g := newGame(t, false)
	g.write("src/a.luau", "1")
	g.startRigged(func(dir string, add func(string) error) error {
		if strings.HasSuffix(dir, "toomany") {
			return syscall.ENOSPC
		}
		return add(dir)
	})
	g.expect(g.State().Polling, "")
	g.write("src/toomany/b.luau", "1")
	g.reach("a=1 toomany(b=1)")
	g.expect(strings.Contains(g.State().Polling, "max_user_watches"), true)
	g.write("src/toomany/b.luau", "2")
	g.reach("a=1 toomany(b=2)")
}

func TestChangesAreFoundWhereEventsNeverCome(t *testing.T) {
	g := newGame(t, false)
	g.write("src/a.luau", "1")
	g.startRigged(deaf)
	g.write("src/a.luau", "2")
	_, err := g.CatchUp(t.Context())
	g.must(err)
	// One missed change is enough to start polling.
	g.write("src/b.luau", "1")
	g.reach("a=2 b=1")
}

func TestEventsThatOverflowedAreMadeUpFor(t *testing.T) {
	g := newGame(t, false)
	g.write("src/deep/a.luau", "1")
	events := g.startRigged(deaf)
	g.write("src/deep/a.luau", "2")
	events.report(fsnotify.Event{}, fsnotify.ErrEventOverflow)
	g.next("deep(a=2)")
}

func TestFilesThatNeverRestDoNotHoldTheOthersBack(t *testing.T) {
	bothWays(t, func(t *testing.T, g *game) {
		g.write("src/a.luau", "1", "src/clock.txt", "0")
		g.delays.burst, g.delays.maxWait = 500*time.Millisecond, 100*time.Millisecond
		g.start()
		g.write("src/b.luau", "new")
		deadline := time.After(30 * time.Second)
		for i := 1; g.State().Project.Root.Child("b") == nil; i++ {
			g.write("src/clock.tmp", fmt.Sprint(i))
			g.rename("src/clock.tmp", "src/clock.txt")
			select {
			case <-deadline:
				t.Fatal("the new file never came")
			case <-time.After(5 * time.Millisecond):
			}
		}
	})
}

func TestStatesEndsWithItsContextOrTheWatcher(t *testing.T) {
	g := newGame(t, true)
	g.write("src/a.luau", "1")
	g.patient()
	g.start()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var seen []string
	for state := range g.States(ctx) {
		seen = append(seen, describe(state))
		if len(seen) == 1 {
			g.write("src/a.luau", "2")
		} else {
			cancel()
		}
	}
	for state := range g.States(t.Context()) {
		seen = append(seen, describe(state))
		g.Close()
	}
	g.expect(strings.Join(seen, ", "), "a=1, a=2, a=2")
}
