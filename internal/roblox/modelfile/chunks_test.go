package modelfile

import (
	"strings"
	"testing"
)

func TestLongSources(t *testing.T) {
	game := gameOf()
	for _, line := range []string{"print(1)\n", "", "return {}\n", "x"} {
		game.Children = append(game.Children, made("Script", props{"Source": strings.Repeat(line, 1<<17)}))
	}
	checkRoundTrips(t, game)
}
