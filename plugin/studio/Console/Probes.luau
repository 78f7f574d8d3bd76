--!strict
-- In some Studios each DataModel's log repeats the lines of the others. A copy of the
-- plugin prints one of these, and another copy that hears it knows that its log does.

local Probes = {
	SERVER = "The rbxls plugin has loaded in this playtest.",
	-- The server's again, for a client that was not there to hear the first.
	JOINED = "The rbxls plugin has found this playtest's client.",
	CLIENT = "The rbxls plugin has loaded on this playtest's client.",
}

function Probes.includes(text: string): boolean
	return text == Probes.SERVER or text == Probes.JOINED or text == Probes.CLIENT
end

return table.freeze(Probes)
