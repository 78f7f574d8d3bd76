package worldapi

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/network"
)

// call is one call of the world API. Its errors name the call, and their stack gives the place.
type call struct {
	*vm.Thread
	*runner
	name string
}

func (c call) refuse(format string, args ...any) {
	c.world.Fail("%s: %s", c.name, fmt.Sprintf(format, args...))
}

func (c call) check(err error) {
	if err != nil {
		c.refuse("%v", err)
	}
}

// need refuses a value unless it is as wanted.
func (c call) need(ok bool, wanted string, got vm.Value) {
	if !ok {
		c.refuse("expected %s, got %s", wanted, format(c.Thread, got))
	}
}

func (c call) text(v vm.Value, what string) string {
	text, ok := v.ToText()
	c.need(ok, what+" as a string", v)
	return text
}

func (c call) whole(v vm.Value, what string) int64 {
	number, ok := v.AsNumber()
	c.need(ok && number == math.Trunc(number) && math.Abs(number) < 1<<53, what+" as a whole number", v)
	return int64(number)
}

func (c call) seconds(v vm.Value) float64 {
	number, ok := v.AsNumber()
	c.need(ok && number >= 0 && !math.IsInf(number, 0), "a number of seconds, zero or more", v)
	return number
}

func (c call) function(v vm.Value) *engine.Callback {
	c.need(v.IsFunction(), "a function", v)
	return &engine.Callback{Function: v, Context: c.code}
}

// options returns the fields of an optional table, and refuses any other, which would be a typo.
func (c call) options(v vm.Value, names ...string) map[string]vm.Value {
	fields := map[string]vm.Value{}
	if v.IsNil() {
		return fields
	}
	c.need(v.AsTable() != nil, "a table of options", v)
	for key, field := range v.AsTable().All {
		name, _ := key.AsString()
		c.need(slices.Contains(names, name), "an option among "+strings.Join(names, ", "), key)
		fields[name] = field
	}
	return fields
}

// times reads how often a fault happens.
func (c call) times(options map[string]vm.Value) int {
	times, given := options["times"]
	if !given {
		return 1
	}
	count, ok := times.AsNumber()
	c.need(ok && count >= 1, "times to be 1 or more", times)
	return int(min(count, 1<<30))
}

// flag reads an option that is false unless it is given.
func (c call) flag(options map[string]vm.Value, name string) bool {
	v, given := options[name]
	c.need(!given || v.Kind() == vm.KindBoolean, name+" to be true or false", v)
	return v.Truthy()
}

// clientOf is who, but returns nil for a player who is not in the game.
func (c call) clientOf(v vm.Value) *network.Client {
	if name, ok := v.AsString(); ok {
		return c.experience.ClientNamed(name)
	}
	if v.Kind() == vm.KindNumber {
		return c.experience.ClientWithID(c.whole(v, "a UserId"))
	}
	if view := viewOf(v); view != nil {
		if !view.client.Connected() {
			return nil
		}
		return view.client
	}
	player := engine.InstanceOf(v)
	c.need(player != nil && player.IsA("Player"), "a Player, a name or a UserId", v)
	// Each server has its own Player for one user.
	return c.experience.ClientWithID(engine.Get[int64](player, "UserId"))
}

// who returns the client of a player on any server, given as a Player, a name, an id or a client.
func (c call) who(v vm.Value) *network.Client {
	found := c.clientOf(v)
	if found == nil {
		if view := viewOf(v); view != nil {
			c.refuseIfReplaced(view.client.Side)
		}
		var present []string
		for _, client := range c.experience.Clients() {
			present = append(present, client.Side.Player)
		}
		c.refuse("that player is not in the game, which has %s", cmp.Or(strings.Join(present, ", "), "no players"))
	}
	return found
}

// refuseIfReplaced takes a client that has closed, and refuses it if its player has gone to another server.
func (c call) refuseIfReplaced(old *engine.Side) {
	if now := c.experience.ClientNamed(old.Player); now != nil && now.Side.Server != old.Server {
		c.refuse("%[1]s has gone to server %[2]d, and has a new client there. Get it with world:Client(%[1]q)", old.Player, now.Side.ServerNumber)
	}
}

// userID is who, for a user who need not be in the game when given by id.
func (c call) userID(v vm.Value) int64 {
	if v.Kind() == vm.KindNumber {
		return c.whole(v, "a UserId")
	}
	return engine.Get[int64](c.who(v).Player, "UserId")
}
