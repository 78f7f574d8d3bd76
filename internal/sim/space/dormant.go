package space

import (
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
)

// Most of a large map is anchored parts that nothing ever comes near, and each side has its own.
// So when many parts arrive at once they are dormant: they have bounds, and no Part. They lie in
// clusters, which are split only where a query goes. A part wakes when one reaches it, or it changes.

const (
	// manyArrivals is how many parts may be waiting for the next query before further ones are dormant.
	manyArrivals = 64
	// smallCluster is the most parts that wake together.
	smallCluster = 8
	// dormantBlock is how many are allocated at a time.
	dormantBlock = 128
)

// dormant is the state of a part that has no Part yet.
type dormant struct {
	instance *engine.Instance // nil once it has woken
	space    *Space
	bounds   geometry.Bounds
	serial   int
	measured bool
}

type cluster struct {
	parts           []*dormant
	bounds, centres geometry.Bounds
	entry           *geometry.Entry[*cluster]
}

// dormancy is the dormant parts of a space.
type dormancy struct {
	// arrivals have no bounds until the next query.
	arrivals []*dormant
	clusters geometry.Index[*cluster]
	unused   []dormant
}

// arrive adds a part that has neither a Part nor a space.
func (s *Space) arrive(i *engine.Instance) {
	if len(s.stale) < manyArrivals {
		s.add(PartOf(i))
		return
	}
	if len(s.unused) == 0 {
		s.unused = make([]dormant, dormantBlock)
	}
	d := &s.unused[0]
	s.unused = s.unused[1:]
	s.serial++
	s.revision++
	*d = dormant{instance: i, space: s, serial: s.serial}
	engine.AddState(i, d)
	s.arrivals = append(s.arrivals, d)
	if len(s.arrivals) >= maxStale {
		s.refresh()
	}
}

// wake puts a new Part in the place of a dormant one.
func (d *dormant) wake(p *Part) {
	s := d.space
	p.space, p.serial = s, d.serial
	d.instance, d.space = nil, nil
	if d.measured {
		s.update(p)
		return
	}
	p.disturbs = true
	s.markStale(p)
	s.markForTouches(p)
}

// wakeChanged is for a part whose properties may no longer say where it was.
func (d *dormant) wakeChanged() *Part {
	if d.measured && d.space.tracksDisturbances {
		d.space.disturbed = append(d.space.disturbed, d.bounds.Grown(touchGap))
	}
	return PartOf(d.instance)
}

// measureArrivals makes a cluster of those that can stay dormant. The sensors must be up to date.
func (s *Space) measureArrivals() {
	arrivals := s.arrivals
	s.arrivals = nil
	staying := arrivals[:0]
	for _, d := range arrivals {
		switch {
		case d.instance == nil:
		case s.measure(d):
			staying = append(staying, d)
		default:
			PartOf(d.instance)
		}
	}
	s.addCluster(staying)
}

// measure does what update does for a new Part, and reports false if the part needs one.
func (s *Space) measure(d *dormant) bool {
	i := d.instance
	// Every form fits in its block.
	block := geometry.NewShape(geometry.Block, engine.Get[value.CFrame](i, "CFrame"), engine.Get[value.Vector3](i, "Size"))
	if !engine.Get[bool](i, "Anchored") || !block.Finite() {
		return false
	}
	d.bounds = block.Bounds()
	if s.sensors.Any(d.bounds.Grown(touchGap), func(*Part) bool { return true }) {
		return false
	}
	d.measured = true
	if (s.tracksDisturbances || !s.hasFloor) && engine.Get[bool](i, "CanCollide") {
		s.hasFloor = s.hasFloor || characterOf(i) == nil
		if s.tracksDisturbances {
			s.disturbed = append(s.disturbed, d.bounds.Grown(touchGap))
		}
	}
	return true
}

func (s *Space) addCluster(parts []*dormant) {
	if len(parts) == 0 {
		return
	}
	c := &cluster{parts: parts, bounds: parts[0].bounds, centres: geometry.Around(parts[0].bounds.Centre(), geometry.Vec{})}
	for _, d := range parts[1:] {
		centre := d.bounds.Centre()
		c.bounds.Include(d.bounds.Min, d.bounds.Max)
		c.centres.Include(centre, centre)
	}
	c.entry = s.clusters.Add(c, c.bounds)
}

// wakeWithin wakes at least the dormant parts that meet some bounds.
func (s *Space) wakeWithin(bounds geometry.Bounds) {
	for s.clusters.Len() > 0 {
		var met []*cluster
		s.clusters.Near(bounds, func(c *cluster) { met = append(met, c) })
		if met == nil {
			return
		}
		for _, c := range met {
			s.open(c, bounds.Holds(&c.centres))
		}
	}
}

// wakeAlong wakes at least the dormant parts that moving bounds could meet.
func (s *Space) wakeAlong(bounds geometry.Bounds, move geometry.Vec) {
	for s.clusters.Len() > 0 {
		var met []*cluster
		s.clusters.Along(bounds, move, func(c *cluster) float64 {
			met = append(met, c)
			return 1
		})
		if met == nil {
			return
		}
		for _, c := range met {
			s.open(c, false)
		}
	}
}

// open replaces a cluster by its halves, or wakes its parts if it is small or all are wanted.
func (s *Space) open(c *cluster, wantsAll bool) {
	s.clusters.Remove(c.entry)
	if !wantsAll && len(c.parts) > smallCluster {
		if low := c.partition(); low > 0 && low < len(c.parts) {
			s.addCluster(c.parts[:low])
			s.addCluster(c.parts[low:])
			return
		}
	}
	for _, d := range c.parts {
		if d.instance != nil {
			PartOf(d.instance)
		}
	}
}

// partition puts first the parts that are below the middle of the cluster's longest side, and counts them.
func (c *cluster) partition() (low int) {
	axis := c.centres.LongestAxis()
	middle := c.centres.Centre().Along(axis)
	for n, d := range c.parts {
		if d.bounds.Centre().Along(axis) < middle {
			c.parts[low], c.parts[n] = d, c.parts[low]
			low++
		}
	}
	return low
}
