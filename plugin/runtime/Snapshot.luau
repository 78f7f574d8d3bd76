--!strict
-- Notes the game's state when a test first fails, before its hooks clean up.
-- The simulator can compare everything with the start. Other targets get an outline.

local Channel = require(script.Parent.Channel)
local Host = require(script.Parent.Host)
local Outline = require(script.Parent.Outline)

local MAX_SNAPSHOTS = 3

local taken, isTaken = 0, false

local Snapshot = {}

-- Does nothing when the case that is failing has one already.
function Snapshot.take()
	if isTaken or taken == MAX_SNAPSHOTS then
		return
	end
	taken, isTaken = taken + 1, true
	if Host.snapshot then
		Host.snapshot()
		return
	end
	Channel.send({ kind = "state", text = Outline() })
end

-- Sends a case's result, after the state if it failed.
function Snapshot.report(message: { [string]: any })
	if message.failures and #message.failures > 0 then
		Snapshot.take()
	end
	Channel.send(message)
	isTaken = isTaken and message.failures == nil
end

return Snapshot
