package engine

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

// ownExtras returns the extras, for writing.
func (i *Instance) ownExtras() *extras {
	if i.extras == &noExtras {
		i.extras = &extras{}
	}
	return i.extras
}

// label gives a new instance its attributes and tags. It keeps both slices.
func (i *Instance) label(attributes []Attribute, tags []string) {
	if len(attributes) > 0 || len(tags) > 0 {
		i.extras = &extras{attributes: attributes, tags: tags}
	}
}
