package catalog_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/sim/catalog"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/simtest"
)

const misuse = `
local junk = table.pack(nil, true, 0, -1, 0 / 0, math.huge, "", "Part", {}, { 1, x = {} }, print, Vector3.one, CFrame.identity,
	Color3.new(), UDim2.new(), Enum.Material.Wood, Instance.new("Folder"), Instance.new("Part"))
local function misuse(class, names)
	local function get()
		local found, service = pcall(game.GetService, game, class)
		return found and service or Instance.new(class)
	end
	for _, name in names do
		local found, instance = pcall(get)
		if not found then return end
		local _, member = pcall(function() return instance[name] end)
		pcall(function() instance[name] = member end)
		for index = 1, junk.n do
			local value = junk[index]
			task.spawn(pcall, function()
				if type(member) == "function" then member(instance, value, value, value) else instance[name] = value end
			end)
		end
	end
end
`

// Whatever a script does with a member, the worst that comes of it is a Luau error.
func TestMisuseNeverPanics(t *testing.T) {
	listed, swept := catalog.New().Listed(), map[string]bool{}
	for _, name := range api.Classes() {
		class := api.Class(name)
		if !class.Creatable && !class.Service {
			continue
		}
		// A superclass's members are tried on the first class that inherits them.
		var members []string
		for ; class != nil && !swept[class.Name]; class = class.Super {
			swept[class.Name] = true
			for _, member := range slices.Sorted(slices.Values(listed[class.Name])) {
				members = append(members, strconv.Quote(member))
			}
		}
		if len(members) > 0 {
			t.Run(name, func(t *testing.T) { sweep(t, name, members) })
		}
	}
}

func sweep(t *testing.T, class string, members []string) {
	for _, role := range []engine.Role{engine.Server, engine.Client} {
		w := simtest.New(t, engine.Options{})
		w.Run(w.Open(role), fmt.Sprintf("%s misuse(%q, {%s}) print('swept')", misuse, class, strings.Join(members, ",")))
		w.Play(0.1)
		if console := w.Console(); !strings.Contains(console, "swept") {
			t.Errorf("on the %s the sweep did not end:\n%s", role, console)
		}
	}
}
