package datatype

import (
	"fmt"
	"unsafe"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

// QueryFilter is which parts a spatial query considers.
type QueryFilter struct {
	// Descendants is FilterDescendantsInstances, which Type says to exclude or include.
	Descendants []vm.Value
	Type        value.EnumItem
	// Include is nil to include everything, and empty to include nothing.
	Include, Exclude  []vm.Value
	CollisionGroup    string
	RespectCanCollide bool
	BruteForceAllSlow bool
}

// Trace keeps the filter's instances alive.
func (f *QueryFilter) Trace(m *vm.Marker) {
	for _, list := range [...][]vm.Value{f.Descendants, f.Include, f.Exclude} {
		m.Count(len(list) * valueSize)
		m.MarkAll(list)
	}
}

const valueSize = int(unsafe.Sizeof(vm.Value{}))

func (f *QueryFilter) filter() *QueryFilter { return f }

// RaycastParams is the options of a raycast. A userdata holds a pointer to one.
type RaycastParams struct {
	QueryFilter
	IgnoreWater bool
}

// OverlapParams is the options of a search of a volume. A userdata holds a pointer to one.
type OverlapParams struct {
	QueryFilter
	MaxParts  int32
	Tolerance float32
}

// RaycastResult is what a ray hit. A userdata holds a pointer to one.
type RaycastResult struct {
	Instance         vm.Value
	Position, Normal value.Vector3
	Material         value.EnumItem
	Distance         float32
}

// Trace keeps the part that was hit alive.
func (r *RaycastResult) Trace(m *vm.Marker) { m.Mark(r.Instance) }

func defineQueryTypes(cat *catalog) {
	raycast := defineQueryParams(cat, "RaycastParams", func(p *RaycastParams) string {
		return fmt.Sprint("IgnoreWater=", p.IgnoreWater)
	})
	raycast.function("new", func(call) any { return &RaycastParams{QueryFilter: newQueryFilter()} })
	field(raycast, "IgnoreWater", func(p **RaycastParams) *bool { return &(*p).IgnoreWater })

	overlap := defineQueryParams(cat, "OverlapParams", func(p *OverlapParams) string {
		return fmt.Sprintf("MaxParts=%d, Tolerance=%s", p.MaxParts, brief(p.Tolerance))
	})
	overlap.function("new", func(call) any { return &OverlapParams{QueryFilter: newQueryFilter()} })
	field(overlap, "MaxParts", func(p **OverlapParams) *int32 { return &(*p).MaxParts })
	overlap.number("Tolerance", func(p *OverlapParams) float32 { return p.Tolerance })
	overlap.setter("Tolerance", func(c call, p **OverlapParams, assigned vm.Value) {
		(*p).Tolerance = min(max(assignable(c, assigned, float32(0)), 0), 0.05)
	})

	result := define[*RaycastResult](cat, "RaycastResult", plainName)
	result.property("Instance", func(r *RaycastResult) any { return r.Instance })
	result.property("Position", func(r *RaycastResult) any { return r.Position })
	result.property("Normal", func(r *RaycastResult) any { return r.Normal })
	result.property("Material", func(r *RaycastResult) any { return r.Material })
	result.number("Distance", func(r *RaycastResult) float32 { return r.Distance })
}

func newQueryFilter() QueryFilter {
	return QueryFilter{Type: itemNamed("RaycastFilterType", "Exclude"), CollisionGroup: "Default"}
}

func defineQueryParams[T interface{ filter() *QueryFilter }](cat *catalog, name string, ownText func(T) string) definition[T] {
	d := define[T](cat, name, plainName)
	d.text = func(c call, self any) string {
		f := self.(T).filter()
		instances := ""
		if count := len(f.Descendants); count == 1 {
			instances = c.ToString(f.Descendants[0])
		} else if count > 1 {
			instances = fmt.Sprint(count, " instances...")
		}
		return fmt.Sprintf("%s{%s, BruteForceAllSlow=%t, RespectCanCollide=%t, CollisionGroup=%s, FilterDescendantsInstances={%s}}",
			name, ownText(self.(T)), f.BruteForceAllSlow, f.RespectCanCollide, f.CollisionGroup, instances)
	}
	field(d, "FilterType", func(p *T) *value.EnumItem { return &(*p).filter().Type })
	field(d, "CollisionGroup", func(p *T) *string { return &(*p).filter().CollisionGroup })
	field(d, "RespectCanCollide", func(p *T) *bool { return &(*p).filter().RespectCanCollide })
	field(d, "BruteForceAllSlow", func(p *T) *bool { return &(*p).filter().BruteForceAllSlow })

	instanceList := func(name string, optional bool, at func(*QueryFilter) *[]vm.Value) {
		d.computed(name, func(c call, p T) any {
			list := *at(p.filter())
			return orNil(c.VM().NewList(list...).Value(), list != nil || !optional)
		})
		d.setter(name, func(c call, p *T, assigned vm.Value) {
			var list []vm.Value
			if !optional || !assigned.IsNil() {
				list = c.instances(assigned)
			}
			*at((*p).filter()) = list
		})
	}
	instanceList("FilterDescendantsInstances", false, func(f *QueryFilter) *[]vm.Value { return &f.Descendants })
	instanceList("IncludeInstances", true, func(f *QueryFilter) *[]vm.Value { return &f.Include })
	instanceList("ExcludeInstances", true, func(f *QueryFilter) *[]vm.Value { return &f.Exclude })

	d.method("AddToFilter", func(c call, p T) any {
		added := c.Arg(2)
		if c.types.host.IsInstance(added) {
			added = c.VM().NewList(added).Value()
		}
		p.filter().Descendants = append(p.filter().Descendants, c.instances(added)...)
		return tuple{}
	})
	return d
}

// instances copies an array of instances, without its holes. The result is never nil.
func (c call) instances(v vm.Value) []vm.Value {
	array := v.AsTable()
	if array == nil {
		c.fail("Unable to cast value to Objects")
	}
	list := []vm.Value{}
	for i := range array.Len() {
		if item := array.GetInt(i + 1); c.types.host.IsInstance(item) {
			list = append(list, item)
		} else if !item.IsNil() {
			c.fail("Unable to cast value to Object")
		}
	}
	c.VM().Charge(len(list) * valueSize)
	return list
}
