package datatype

import (
	"math"

	"github.com/rbxls/rbxls/internal/luau/lib"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

// random has the generator of math.random, so that a seed gives the numbers that it gives in Roblox.
type random struct{ lib.Generator }

func newRandom(seed int64) *random { return &random{*lib.NewGenerator(seed)} }

func (r *random) between(low, high float64) float64 { return low + float64((high-low)*r.Fraction()) }

// integer includes both ends.
func (r *random) integer(low, high int64) int64 {
	if span := uint64(high - low); span < math.MaxUint32 {
		return low + int64((span+1)*r.Next()>>32)
	}
	return min(value.ToInt64(math.Floor(r.between(float64(low), float64(high)))), high)
}

func defineRandom(cat *catalog) {
	const ownSequence = "for a given seed, the result may differ from Roblox's"
	d := define[*random](cat, "Random", plainName)
	d.function("new", func(c call) any {
		if c.Arg(1).IsNil() {
			return newRandom(c.types.host.Seed("Random.new"))
		}
		return newRandom(value.ToInt64(math.Floor(c.CheckNumber(1))))
	})
	d.method("Clone", func(_ call, r *random) any { return &random{r.Generator} })
	d.method("NextInteger", func(c call, r *random) any {
		a, b := value.ToInt64(c.CheckNumber(2)), value.ToInt64(c.CheckNumber(3))
		return r.integer(min(a, b), max(a, b))
	})
	d.method("NextNumber", func(c call, r *random) any {
		if c.ArgCount() == 1 {
			return r.Fraction()
		}
		return r.between(c.CheckNumber(2), c.CheckNumber(3))
	})
	d.method("NextUnitVector", func(_ call, r *random) any {
		// Every slice of a sphere of one thickness has the same area.
		z := r.between(-1, 1)
		sin, cos := math.Sincos(r.between(0, 2*math.Pi))
		radius := math.Sqrt(1 - float64(z*z))
		return value.Vector3{X: float32(radius * cos), Y: float32(radius * sin), Z: float32(z)}
	})
	d.limit(ownSequence)
	d.method("Shuffle", shuffle)
	d.limit(ownSequence)
}

func shuffle(c call, r *random) any {
	list := c.CheckTable(2)
	c.CheckWritable(list)
	length := list.Len()
	for i := 1; i <= length; i++ {
		if list.GetInt(i).IsNil() {
			c.RaiseArg(2, "the array has a hole")
		}
	}
	for i := length; i > 1; i-- {
		j := int(r.integer(1, int64(i)))
		moved := list.GetInt(j)
		list.SetInt(j, list.GetInt(i))
		list.SetInt(i, moved)
	}
	return tuple{}
}
