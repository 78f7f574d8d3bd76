package watch

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"testing"
	"time"

	"github.com/rbxls/rbxls/internal/testenv"
	"github.com/rbxls/rbxls/sync/project"
)

var seeds = flag.Int("seeds", 4, "how many random histories to try")

// The operations race with the watcher, and no scan makes up for a watch that was lost.
func TestEventsAloneFollowAnyOperations(t *testing.T) {
	testenv.SkipUnderWine(t, wineLosesMoves)
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			g := newGame(t, false)
			g.write("src/a/a.luau", "0", "../out/a/b/a.luau", "0")
			g.delays.burst, g.delays.deletion = time.Millisecond, time.Millisecond
			g.start()
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			pick := func(names ...string) string { return names[random.IntN(len(names))] }
			folder := func() string {
				return path.Join(pick("src", "src", "../out"), pick("a", "b"), pick("", "a", "b"), pick("", "", "a"))
			}
			file := func() string { return path.Join(folder(), pick("a.luau", "b.luau", "init.luau")) }

			// An operation that the disk refuses is as good as any.
			for step := range 300 {
				switch name := file(); random.IntN(10) {
				case 0:
					_ = os.RemoveAll(g.path(pick(name, folder())))
				case 1, 2:
					_ = os.Rename(g.path(folder()), g.path(folder()))
				case 3:
					_ = os.Rename(g.path(name), g.path(file()))
				case 4:
					_ = os.Symlink(g.path(pick("../out/a/b", "../out/b/b", "../out/a/a.luau")), g.path(path.Join("src", pick("a", "b"), pick("link", "link.luau"))))
				default:
					_ = os.MkdirAll(g.path(path.Dir(name)), 0o755)
					_ = os.WriteFile(g.path(name), fmt.Append(nil, step), 0o644)
				}
				if step%10 == 9 {
					if fresh, err := project.Load(g.path(mainFile), project.Options{}); err == nil {
						g.reach(describe(State{Project: fresh}))
					}
				}
			}
		})
	}
}
