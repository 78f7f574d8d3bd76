package lib

import (
	"math"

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

var gradients = [16]vector{
	{1, 1, 0}, {-1, 1, 0}, {1, -1, 0}, {-1, -1, 0}, {1, 0, 1}, {-1, 0, 1}, {1, 0, -1}, {-1, 0, -1},
	{0, 1, 1}, {0, -1, 1}, {0, 1, -1}, {0, -1, -1}, {1, 1, 0}, {0, -1, 1}, {-1, 1, 0}, {0, -1, -1},
}

func mathNoise(t *vm.Thread) vm.Result {
	var cell [3]byte
	var inside vector
	for axis, coordinate := range [3]float64{t.CheckNumber(1), t.OptNumber(2, 0), t.OptNumber(3, 0)} {
		// The noise repeats, so wrapping first keeps the digits that matter.
		wrapped := float32(math.Mod(coordinate, float64(len(permutation))))
		corner := math.Floor(float64(wrapped))
		cell[axis] = byte(toInt64(corner))
		inside[axis] = wrapped - float32(corner)
	}
	// Bit n of an index tells which side of the cell a corner is on, along axis n.
	var corners [8]float32
	for i := range corners {
		var hash byte
		var offset vector
		for axis := range cell {
			side := byte(i >> axis & 1)
			hash = permutation[hash+cell[axis]+side]
			offset[axis] = inside[axis] - float32(side)
		}
		corners[i] = gradients[hash%16].dot(offset)
	}
	for axis, x := range inside {
		eased := x * x * x * (float32(x*(float32(x*6)-15)) + 10)
		for i := range len(corners) / 2 >> axis {
			corners[i] = corners[2*i] + float32(eased*(corners[2*i+1]-corners[2*i]))
		}
	}
	return giveNumber(t, float64(corners[0]))
}
