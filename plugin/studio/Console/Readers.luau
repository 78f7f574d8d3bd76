--!strict
-- Tracks how far each process has read, so that a closing server knows which lines it must still send.

local History = require(script.Parent.History)
local Types = require(script.Parent.Parent.Types)

local cursors: { [Types.Peer]: number } = {}

local Readers = {
	-- Yields until other DataModels have sent their lines so far.
	gather = function() end,
}

function Readers.note(peer: Types.Peer, cursor: number)
	if cursors[peer] == nil then
		peer.onGone(function()
			cursors[peer] = nil
		end)
	end
	cursors[peer] = cursor
end

-- Returns nil when nobody is reading.
function Readers.slowest(): number?
	local slowest: number? = nil
	for _, cursor in cursors do
		slowest = math.min(slowest or cursor, cursor)
	end
	return slowest
end

-- Yields until all that was printed so far is in the history, and returns its last line's number.
function Readers.mark(): number
	Readers.gather()
	task.wait() -- MessageOut is late
	History.flush()
	return History.last
end

return Readers
