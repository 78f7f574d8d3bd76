package engine

// SetSeed changes the seed of the world's random numbers, and starts each stream again.
func (w *World) SetSeed(seed int64) {
	w.Options.Seed = seed
	for _, side := range w.sides {
		clear(side.streams)
		side.mathRandom = nil
	}
}

// DeferSignals makes signals deferred, unless the options or the first side's place have chosen a mode. No script may have started.
func (w *World) DeferSignals() {
	if w.Options.Signals != AsInPlace || SignalBehaviorOf(w.sides[0].Game.origin) != AsInPlace {
		return
	}
	w.Options.Signals = Deferred
	for _, side := range w.sides {
		side.signals = Deferred
		side.Game.deferSignals()
	}
}

func (i *Instance) deferSignals() {
	for _, signal := range i.signals {
		signal.Deferred = true
	}
	for _, child := range i.children {
		child.deferSignals()
	}
}
