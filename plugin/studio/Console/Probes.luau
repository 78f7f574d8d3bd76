--!strict
-- In some Studios, each DataModel's log repeats the lines of the others. To find out, one copy of the
-- plugin prints a known line, a probe. Another copy that sees it knows that its own log has repeats.

local Probes = {
	SERVER = "The rbxls plugin has loaded in this playtest.",
	-- A second one from the server, for a client that joined after the first.
	JOINED = "The rbxls plugin has found this playtest's client.",
	CLIENT = "The rbxls plugin has loaded on this playtest's client.",
}

function Probes.includes(text: string): boolean
	return text == Probes.SERVER or text == Probes.JOINED or text == Probes.CLIENT
end

return table.freeze(Probes)
