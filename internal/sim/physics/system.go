package physics

import (
	"math"
	"slices"
)

// system solves rows together, by an LDLᵀ factoring of how each acts on the others.
// A row is stored only from the first that shares a body with it, so a chain costs in proportion to its length.
type system struct {
	rows []*row
	// Row n has the columns from first[n] to n, which begin at values[start[n]].
	first, start []int
	values       []float64
	// pivots holds 1/D.
	pivots, change []float64
}

// maxWorkPerRow bounds the multiplications of a factoring. A mechanism that is more tangled is solved in pieces.
const maxWorkPerRow = 10000

// coupling returns the speed that a unit impulse of one row adds to another.
func coupling(r, s *row) (sum float64) {
	along := r.direction.Dot(s.direction)
	switch r.a {
	case s.a:
		sum += float64(along*r.a.inverseMass) + r.armA.Dot(s.spinA)
	case s.b:
		sum -= float64(along*r.a.inverseMass) + r.armA.Dot(s.spinB)
	}
	switch r.b {
	case s.b:
		sum += float64(along*r.b.inverseMass) + r.armB.Dot(s.spinB)
	case s.a:
		sum -= float64(along*r.b.inverseMass) + r.armB.Dot(s.spinA)
	}
	return sum
}

// layOut finds the columns of each row, and reports whether they are few enough.
func (s *system) layOut(rows []*row) bool {
	for n, r := range slices.Backward(rows) {
		r.a.firstRow, r.b.firstRow = n, n
	}
	s.first, s.start = s.first[:0], s.start[:0]
	size, work := 0, 0
	for n, r := range rows {
		first := n
		for _, m := range [...]*motion{r.a, r.b} {
			if m.inverseMass > 0 {
				first = min(first, m.firstRow)
			}
		}
		s.first, s.start = append(s.first, first), append(s.start, size)
		size += n - first
		work += (n - first) * (n - first) / 2
	}
	if work > maxWorkPerRow*len(rows) {
		return false
	}
	s.values = slices.Grow(s.values[:0], size)[:size]
	return true
}

func (s *system) line(n int) []float64 { return s.values[s.start[n]:][:n-s.first[n]] }

// factor prepares to solve some rows, and reports whether it can.
func (s *system) factor(rows []*row) bool {
	if slices.Equal(s.rows, rows) {
		return true
	}
	s.rows = s.rows[:0]
	if !s.layOut(rows) {
		return false
	}
	s.pivots = s.pivots[:0]
	for n, r := range rows {
		line, first := s.line(n), s.first[n]
		for k := first; k < n; k++ {
			from := max(first, s.first[k])
			line[k-first] = coupling(r, rows[k]) - dot(line[from-first:k-first], s.line(k)[from-s.first[k]:])
		}
		diagonal := r.response + r.give + r.damping
		for k, scaled := range line {
			line[k] = scaled * s.pivots[first+k]
			diagonal -= float64(line[k] * scaled)
		}
		s.pivots = append(s.pivots, 1/max(diagonal, r.give))
	}
	s.rows = append(s.rows, rows...)
	return true
}

func dot(a, b []float64) (sum float64) {
	b = b[:len(a)]
	for n, x := range a {
		sum += float64(x * b[n])
	}
	return sum
}

// solve goes towards the exact impulses until a row reaches its limit, and reports whether it got there.
func (s *system) solve() bool {
	s.change = s.change[:0]
	for n, r := range s.rows {
		s.change = append(s.change, r.shortfall()-dot(s.line(n), s.change[s.first[n]:]))
	}
	for n := range s.change {
		s.change[n] = float64(s.change[n] * s.pivots[n])
	}
	for n := len(s.rows) - 1; n > 0; n-- {
		earlier := s.change[s.first[n]:]
		for k, factor := range s.line(n) {
			earlier[k] -= float64(factor * s.change[n])
		}
	}
	share := s.allowedShare()
	for n, r := range s.rows {
		next := r.impulse + float64(share*s.change[n])
		// Rounding must not leave the row that stopped it just short of its limit.
		if share < 1 {
			next += float64(1e-9 * s.change[n])
		}
		r.set(next)
	}
	return share == 1
}

// allowedShare returns how much of the change keeps every row and group within its limit.
func (s *system) allowedShare() float64 {
	share := 1.0
	for n, r := range s.rows {
		change := s.change[n]
		if next := r.impulse + change; next > r.high {
			share = min(share, (r.high-r.impulse)/change)
		} else if next < r.low {
			share = min(share, (r.low-r.impulse)/change)
		}
		if r.grouped() && (n == 0 || s.rows[n-1].group != r.group) {
			share = min(share, s.shareInGroup(n))
		}
	}
	return share
}

func (s *system) shareInGroup(first int) float64 {
	var outward, square float64
	room := float64(s.rows[first].groupLimit * s.rows[first].groupLimit)
	for n := first; n < len(s.rows) && s.rows[n].group == s.rows[first].group; n++ {
		impulse, change := s.rows[n].impulse, s.change[n]
		room -= float64(impulse * impulse)
		outward += float64(impulse * change)
		square += float64(change * change)
	}
	if square+float64(2*outward) <= room || square == 0 {
		return 1
	}
	return max(math.Sqrt(float64(outward*outward)+float64(square*max(room, 0)))-outward, 0) / square
}
