package explore

import "slices"

// Simpler returns steps that may do instead of this one, the simplest first.
func (s Step) Simpler() (steps []Step) {
	as := func(call string, args ...any) {
		step := s.With(args...)
		step.Call = call
		steps = append(steps, step)
	}
	// lower tries smaller numbers for one argument.
	lower := func(n int, numbers ...float64) {
		for _, number := range numbers {
			if now, _ := s.Arg(n).(float64); number < now {
				as(s.Call, slices.Replace(slices.Clone(s.Args), n, n+1, any(number))...)
			}
		}
	}
	switch s.Call {
	case "Step":
		lower(0, 1, 2, 3, 5, 10, 20, 30, 60, 120)
	case "SetDataStoreLatency", "SetNetworkLatency":
		lower(0, 0.1, 0.5, 2)
	case "Teleport":
		as("Touch", s.Args...)
	case "ShutdownServer", "CrashServer":
		as("Leave")
	case "Flood":
		as("Send", s.Args[1:]...)
		lower(0, 2, 10)
	case "Rejoin":
		as("Leave")
	}

	// The arguments from this one on may be left out.
	optional, has := map[string]int{"Join": 0, "Rejoin": 0, "Click": 1, "Press": 1, "UseTool": 1, "Send": 1, "Flood": 2}[s.Call]
	if has && len(s.Args) > optional {
		as(s.Call, s.Args[:len(s.Args)-1]...)
	}
	if s.Call == "Click" {
		lower(1, 2, 3, 5, 10)
	}
	for n, arg := range s.Args {
		table, _ := arg.(Table)
		for at, entry := range table {
			if s.Call != "FailDataStore" || entry.Key != "kind" {
				as(s.Call, slices.Replace(slices.Clone(s.Args), n, n+1, any(slices.Delete(slices.Clone(table), at, at+1)))...)
			}
		}
	}
	return steps
}

// WithFirstName returns the steps with the first player's name given to whoever acts first, in exchange for their own.
func WithFirstName(steps []Step) (renamed []Step) {
	at := slices.IndexFunc(steps, func(step Step) bool { return step.Player != "" })
	if at < 0 {
		return steps
	}
	exchange := func(name string) string {
		switch name {
		case steps[at].Player:
			return names[0]
		case names[0]:
			return steps[at].Player
		}
		return name
	}
	for _, step := range steps {
		step.Player = exchange(step.Player)
		step.Args = slices.Clone(step.Args)
		if step.Call == "Befriend" {
			step.Args[0] = exchange(step.Args[0].(string))
		}
		for n, arg := range step.Args {
			step.Args[n] = mapValues(arg, func(v any) any {
				if someone, isSomeone := v.(Someone); isSomeone {
					return Someone{exchange(someone.Name), someone.Field}
				}
				return v
			})
		}
		renamed = append(renamed, step)
	}
	return renamed
}
