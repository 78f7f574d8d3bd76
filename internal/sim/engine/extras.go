package engine

import "unsafe"

// extras is what most instances never have. Leaving it out makes a large place much smaller.
type extras struct {
	// byName finds a child at once. It is built for instances that have many.
	byName     map[string]nameEntry
	attributes []Attribute
	tags       []string
	signals    []keyedSignal
	// moreStates has those that do not fit in the instance.
	moreStates []any
}

// noExtras is shared by all instances that have none, and is never written.
var noExtras extras

// ownExtras must be called before the extras are written.
func (i *Instance) ownExtras() {
	if i.extras == &noExtras {
		i.extras = &extras{}
		i.charge(int(unsafe.Sizeof(extras{})))
	}
}

// label gives a new instance its attributes and tags. It keeps both slices.
func (i *Instance) label(attributes []Attribute, tags []string) {
	if len(attributes) > 0 || len(tags) > 0 {
		i.ownExtras()
		i.attributes = attributes
		i.tags = tags
	}
}
