package scenario

import "github.com/rbxls/rbxls/internal/luau/syntax"

// World adds code that used `world`. It may have added, removed or rejoined anyone, so present is who was in the game after it.
// If it raised by mistake, and not in a check, the scenario repeats what it did until then.
func (d *Draft) World(step Step, body string, present []string, raised bool) {
	player, _, ok := d.begin(step)
	switch {
	case !ok:
		return
	case raised:
		d.linef("world:Try(function()")
		d.serverCode(player, body)
		d.linef("end)")
	default:
		d.block(player, body)
	}
	d.present = present
	clear(d.bound)
	clear(d.taken)
}

// bind makes a present player's variables hold its Player and its client, and returns their number.
func (d *Draft) bind(name string) int {
	if !d.bound[name] {
		variables := d.variablesFor(name)
		d.linef("%s = world:ServerOf(%s).Find(%s), world:Client(%[2]s)", variables, syntax.Quote(name), syntax.Quote("Players."+name))
	}
	return d.numbers[name]
}
