package geometry

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/value"
)

func randomVec(r *rand.Rand, reach float64) Vec {
	return Vec{r.Float64() - 0.5, r.Float64() - 0.5, r.Float64() - 0.5}.Scale(2 * reach)
}

func randomShape(r *rand.Rand) Shape {
	at := value.CFrameAt(randomVec(r, 6).Vector3())
	if r.IntN(3) > 0 {
		at.Rotation = value.MatrixFromEulerAngles(randomVec(r, math.Pi).Vector3(), value.OrderXYZ)
	}
	return NewShape(Form(r.IntN(5)), at, randomVec(r, 6).Abs().Add(Vec{1, 1, 1}).Vector3())
}

func TestASweepEndsWhereOverlapBegins(t *testing.T) {
	r, hits := rand.New(rand.NewPCG(1, 2)), 0
	for range 3000 {
		a, b, move := randomShape(r), randomShape(r), randomVec(r, 12)
		if Overlap(&a, &b, -1e-3) {
			continue
		}
		hit, found := Sweep(&a, move, &b)
		after := func(time float64) *Shape {
			moved := a
			moved.Centre = a.Centre.Add(move.Scale(time))
			return &moved
		}
		if !found {
			hit.Time = 1
		} else if hits++; !Overlap(after(hit.Time), &b, -1e-3) {
			t.Fatalf("%+v moved by %v is apart from %+v at the hit", a, move, b)
		}
		for share := 0.0; share <= 1; share += 0.05 {
			if Overlap(after(share*hit.Time), &b, 1e-3) {
				t.Fatalf("%+v moved by %v goes into %+v before the hit", a, move, b)
			}
		}
	}
	if hits < 100 {
		t.Errorf("only %d sweeps hit anything", hits)
	}
}

func TestPenetrationSeparates(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		a, b := randomShape(r), randomShape(r)
		if direction, depth := Penetration(&a, &b); depth > 0 {
			a.Centre = a.Centre.Add(direction.Scale(depth))
			if Overlap(&a, &b, 1e-3) {
				t.Fatalf("%+v is still in %+v", a, b)
			}
		}
	}
}

func depthOf[T any](e *Entry[T]) int {
	if e == nil {
		return 0
	}
	return 1 + max(depthOf(e.children[0]), depthOf(e.children[1]))
}

func TestTheIndexMissesNothing(t *testing.T) {
	type item struct {
		bounds Bounds
		entry  *Entry[*item]
	}
	r := rand.New(rand.NewPCG(5, 6))
	somewhere := func() Bounds { return Around(randomVec(r, 50), randomVec(r, 8).Abs()) }
	var index Index[*item]
	var items []*item
	for range 3000 {
		switch at, choice := r.IntN(max(len(items), 1)), r.IntN(5); {
		case choice < 2 || len(items) == 0:
			added := &item{bounds: somewhere()}
			added.entry, items = index.Add(added, added.bounds), append(items, added)
		case choice == 2:
			index.Remove(items[at].entry)
			items = slices.Delete(items, at, at+1)
		case choice == 3:
			items[at].bounds = items[at].bounds.Shifted(randomVec(r, 5))
			index.Move(items[at].entry, items[at].bounds)
		default:
			from, move, near, along := somewhere(), randomVec(r, 60), map[*item]bool{}, map[*item]bool{}
			index.Near(from, func(i *item) { near[i] = true })
			index.Along(from, move, func(i *item) float64 { along[i] = true; return 1 })
			for _, each := range items {
				a, b := from.Shape(), each.bounds.Shape()
				if _, hit := Sweep(&a, move, &b); hit && !along[each] || from.Meets(&each.bounds) && !near[each] {
					t.Fatalf("the index missed %v", each.bounds)
				}
			}
			if index.Len() != len(items) {
				t.Fatalf("the index has %d of %d items", index.Len(), len(items))
			}
		}
	}
}

func TestTheIndexStaysShallowWhenItemsComeInOrder(t *testing.T) {
	var index Index[int]
	for n := range 4096 {
		index.Add(n, Around(Vec{X: float64(n)}, Vec{}))
		index.Near(Bounds{}, func(int) {})
	}
	if depth := depthOf(index.root); depth > 32 {
		t.Errorf("4096 items lie %d deep", depth)
	}
}
