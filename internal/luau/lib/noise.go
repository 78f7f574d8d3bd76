package lib

import (
	"math"

	"github.com/rbxls/rbxls/internal/luau/number"
	"github.com/rbxls/rbxls/internal/luau/vm"
)

// math.noise is Ken Perlin's improved noise, in single precision, with the
// permutation and the gradients that he published.

var permutation = [256]byte{
	151, 160, 137, 91, 90, 15, 131, 13, 201, 95, 96, 53, 194, 233, 7, 225,
	140, 36, 103, 30, 69, 142, 8, 99, 37, 240, 21, 10, 23, 190, 6, 148,
	247, 120, 234, 75, 0, 26, 197, 62, 94, 252, 219, 203, 117, 35, 11, 32,
	57, 177, 33, 88, 237, 149, 56, 87, 174, 20, 125, 136, 171, 168, 68, 175,
	74, 165, 71, 134, 139, 48, 27, 166, 77, 146, 158, 231, 83, 111, 229, 122,
	60, 211, 133, 230, 220, 105, 92, 41, 55, 46, 245, 40, 244, 102, 143, 54,
	65, 25, 63, 161, 1, 216, 80, 73, 209, 76, 132, 187, 208, 89, 18, 169,
	200, 196, 135, 130, 116, 188, 159, 86, 164, 100, 109, 198, 173, 186, 3, 64,
	52, 217, 226, 250, 124, 123, 5, 202, 38, 147, 118, 126, 255, 82, 85, 212,
	207, 206, 59, 227, 47, 16, 58, 17, 182, 189, 28, 42, 223, 183, 170, 213,
	119, 248, 152, 2, 44, 154, 163, 70, 221, 153, 101, 155, 167, 43, 172, 9,
	129, 22, 39, 253, 19, 98, 108, 110, 79, 113, 224, 232, 178, 185, 112, 104,
	218, 246, 97, 228, 251, 34, 242, 193, 238, 210, 144, 12, 191, 179, 162, 241,
	81, 51, 145, 235, 249, 14, 239, 107, 49, 192, 214, 31, 181, 199, 106, 157,
	184, 84, 204, 176, 115, 121, 50, 45, 127, 4, 150, 254, 138, 236, 205, 93,
	222, 114, 67, 29, 24, 72, 243, 141, 128, 195, 78, 66, 215, 61, 156, 180,
}

var gradients = [16]number.Vector{
	{X: 1, Y: 1}, {X: -1, Y: 1}, {X: 1, Y: -1}, {X: -1, Y: -1},
	{X: 1, Z: 1}, {X: -1, Z: 1}, {X: 1, Z: -1}, {X: -1, Z: -1},
	{Y: 1, Z: 1}, {Y: -1, Z: 1}, {Y: 1, Z: -1}, {Y: -1, Z: -1},
	{X: 1, Y: 1}, {Y: -1, Z: 1}, {X: -1, Y: 1}, {Y: -1, Z: -1},
}

func mathNoise(t *vm.Thread) vm.Result {
	x, y, z := newNoiseAxis(t.CheckNumber(1)), newNoiseAxis(t.OptNumber(2, 0)), newNoiseAxis(t.OptNumber(3, 0))
	// alongX blends the two corners of the cell that are on the given sides along y and z.
	alongX := func(sideY, sideZ byte) float32 {
		corner := func(sideX byte) float32 {
			hash := permutation[permutation[permutation[x.cell+sideX]+y.cell+sideY]+z.cell+sideZ]
			return gradients[hash%16].Dot(number.Vector{X: x.inside - float32(sideX), Y: y.inside - float32(sideY), Z: z.inside - float32(sideZ)})
		}
		return x.blend(corner(0), corner(1))
	}
	return giveNumber(t, float64(z.blend(y.blend(alongX(0, 0), alongX(1, 0)), y.blend(alongX(0, 1), alongX(1, 1)))))
}

// noiseAxis is one coordinate: its cell, and how far into that it is.
type noiseAxis struct {
	cell          byte
	inside, eased float32
}

func newNoiseAxis(coordinate float64) noiseAxis {
	// The noise repeats, so wrapping first keeps the digits that matter.
	wrapped := float32(number.Fmod(coordinate, float64(len(permutation))))
	corner := math.Floor(float64(wrapped))
	x := wrapped - float32(corner)
	return noiseAxis{byte(toInt64(corner)), x, x * x * x * (float32(x*(float32(x*6)-15)) + 10)}
}

func (a noiseAxis) blend(low, high float32) float32 { return low + float32(a.eased*(high-low)) }
