package watch

import "testing"

// Where the disk ignores case, the old name still opens the file.
func TestAChangeOfCaseLeavesNoTwin(t *testing.T) {
	bothWays(t, func(t *testing.T, g *game) {
		g.write("src/a.luau", "1", "src/f/b.luau", "2")
		g.start()
		// In two steps, since Wine ignores a rename that only changes case.
		g.rename("src/a.luau", "spare")
		g.rename("spare", "src/A.luau")
		g.reach("A=1 f(b=2)")
		g.rename("src/f", "spare")
		g.rename("spare", "src/F")
		g.reach("A=1 F(b=2)")
	})
}
