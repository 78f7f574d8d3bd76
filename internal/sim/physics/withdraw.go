package physics

// Withdraw is Remove for a body that a fixed collider takes the place of, and so wakes nothing.
func (w *World) Withdraw(b *Body) {
	if b.world != w {
		return
	}
	w.detachAll(b)
	if b.awake {
		w.awakeCount--
	}
	w.index.Remove(b.entry)
	b.world, b.entry, b.awake = nil, nil, false
}
