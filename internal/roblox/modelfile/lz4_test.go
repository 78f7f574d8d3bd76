package modelfile

import (
	"bytes"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/pierrec/lz4/v4"
	"pgregory.net/rapid"

	"github.com/rbxls/rbxls/internal/testenv"
)

func TestJoinedPartsAreOneBlock(t *testing.T) {
	var block lz4Block
	testenv.Check(t, func(t *rapid.T) {
		var whole, file []byte
		for range rapid.IntRange(1, runtime.GOMAXPROCS(0)+5).Draw(t, "parts") {
			noise := make([]byte, rapid.SampledFrom([]int{1, 14, 15, 16, 269, 270, 271, 600}).Draw(t, "noise"))
			_, _ = rand.NewChaCha8([32]byte{byte(len(whole))}).Read(noise)
			part := bytes.Repeat(noise, rapid.IntRange(1, 40).Draw(t, "repeats"))
			whole = append(whole, part...)
			file, _ = block.add(file, part)
		}
		got := make([]byte, len(whole))
		if n, err := lz4.UncompressBlock(block.finish(file), got); err != nil || !bytes.Equal(got[:n], whole) {
			t.Fatalf("%d bytes of %d: %v", n, len(whole), err)
		}
	})
}

func TestSourcesLongerThanAPart(t *testing.T) {
	game := gameOf()
	for _, line := range []string{"print(1)\n", "", "return {}\n", "x"} {
		game.Children = append(game.Children, made("Script", props{"Source": strings.Repeat(line, partSize/8)}))
	}
	checkRoundTrips(t, game)
}
