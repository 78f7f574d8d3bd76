package lib

import (
	"math"
	"math/bits"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

// Generator is PCG32 on the stream that Luau uses, so a seed gives Roblox's numbers.
type Generator struct{ state uint64 }

const (
	pcgMultiplier = 6364136223846793005
	pcgIncrement  = 105
)

// NewGenerator returns the state after math.randomseed(seed).
func NewGenerator(seed int64) *Generator {
	return &Generator{(pcgIncrement+uint64(seed))*pcgMultiplier + pcgIncrement}
}

// Next returns 32 random bits.
func (g *Generator) Next() uint64 {
	state := g.state
	g.state = state*pcgMultiplier + pcgIncrement
	return uint64(bits.RotateLeft32(uint32((state>>18^state)>>27), -int(state>>59)))
}

// Fraction returns a number from 0 to 1.
func (g *Generator) Fraction() float64 {
	low := g.Next()
	return float64(float64(g.Next()<<32|low) / (1 << 64))
}

func (g *Generator) reseed(t *vm.Thread) vm.Result {
	*g = *NewGenerator(int64(t.CheckInt(1)))
	return t.Return()
}

func (g *Generator) draw(t *vm.Thread) vm.Result {
	low, high := 1, 0
	switch t.ArgCount() {
	case 0:
		return giveNumber(t, g.Fraction())
	case 1:
		high = t.CheckInt(1)
	case 2:
		low, high = t.CheckInt(1), t.CheckInt(2)
	default:
		t.Raisef("wrong number of arguments")
	}
	checkArg(t, low <= high, t.ArgCount(), "interval is empty")
	checkArg(t, high-low < math.MaxUint32, 2, "interval is too large")
	return t.Give(vm.Int(low + int(uint64(high-low+1)*g.Next()>>32)))
}
