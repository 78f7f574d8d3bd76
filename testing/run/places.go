package run

import (
	"cmp"
	"slices"
	"sync"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/lazymap"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/locate"
)

// CheckPlace returns the fault that keeps the scripts of options.Place from starting on its server, or nil.
func CheckPlace(options Options) error {
	if fault := cmp.Or(replacedContainer(options.Place), missingServer(options)); fault != nil {
		return fault
	}
	return nil
}

// placeWarnings leaves out those that the main place or an earlier one has too.
func (o Options) placeWarnings() (warnings []*diag.Diagnostic) {
	if o.PlaceWarnings == nil {
		return nil
	}
	seen := map[diag.Diagnostic]bool{}
	for at, warning := range slices.Concat(o.Warnings, o.PlaceWarnings()) {
		if at >= len(o.Warnings) && !seen[*warning] {
			warnings = append(warnings, warning)
		}
		seen[*warning] = true
	}
	return warnings
}

// WarnOfPlaces logs the warnings of the other places that a run has loaded.
func (s *Stream) WarnOfPlaces(options Options) {
	for _, warning := range options.placeWarnings() {
		s.log(warningLog(warning))
	}
}

// placeLocators has a locator for each place of a game, since two places can have different files at one instance path.
type placeLocators struct {
	main   placeLocator
	others map[string]func() placeLocator
}

type placeLocator struct {
	*locate.Locator
	root *tree.Instance
}

// newPlaceLocators makes each also know some scripts that are in no place.
func newPlaceLocators(main *tree.Instance, others []target.Place, scripts []*tree.Instance, options locate.Options) *placeLocators {
	locatorOf := func(root *tree.Instance) placeLocator {
		known := *root
		known.Children = slices.Concat(known.Children, scripts)
		return placeLocator{locate.New(&known, options), root}
	}
	l := &placeLocators{main: locatorOf(main), others: map[string]func() placeLocator{}}
	for _, place := range others {
		l.others[place.Name] = sync.OnceValue(func() placeLocator {
			root, err := place.Load()
			if err != nil {
				return l.main // no server of it has run
			}
			return locatorOf(root)
		})
	}
	return l
}

// named takes "" for the main place too.
func (l *placeLocators) named(place string) placeLocator {
	if other := l.others[place]; other != nil {
		return other()
	}
	return l.main
}

// relay returns one for a place, which has seen no error yet.
func (l *placeLocators) relay(place string) relay {
	locator := l.named(place).Locator
	return relay{locator: locator, causes: locator.Causes(), places: l}
}

// onServer returns the relay that locates the lines of one server and its clients.
// Each has its own, since a module that failed on one server explains no error on another.
func (r *relay) onServer(on event.OnServer) *relay {
	if on.Server <= 1 {
		return r
	}
	if r.servers[on.Server] == nil {
		lazymap.Set(&r.servers, on.Server, new(r.places.relay(on.Place)))
	}
	return r.servers[on.Server]
}
