--!strict
-- Each patch, from any project, stores a new random stamp in the place, and undoing it brings the
-- old stamp back. While the stamp stays the same, any change is the user's own edit.
--
-- Studio may leave UpdateSourceAsync out of an undo step. So this remembers the texts that
-- each patch replaced, and puts them back when undo or redo changes the stamp.

local HttpService = game:GetService("HttpService")
local ServerStorage = game:GetService("ServerStorage")

local Pace = require(script.Parent.Pace)
local Sources = require(script.Parent.Sources)
local undoStep = require(script.Parent.Undo)

local MAX_STEPS = 250

export type Edit = { script: Instance, old: string, new: string }

type Step = { stamp: string, edits: { Edit } }

local Stamps = { ATTRIBUTE = "rbxls_patch" }

local function read(): string
	return tostring(ServerStorage:GetAttribute(Stamps.ATTRIBUTE) or "none")
end

-- The scripts have the texts of steps[position].
local steps: { Step } = { { stamp = read(), edits = {} } }
local position = 1

-- Until catchUp has finished an undo, the stamp has a "?" added.
function Stamps.current(): string
	local stamp = read()
	return if stamp == steps[position].stamp then stamp else `{stamp}?`
end

-- Sets a new stamp, which means that something other than the user may have changed the place.
function Stamps.renew()
	ServerStorage:SetAttribute(Stamps.ATTRIBUTE, HttpService:GenerateGUID(false))
end

-- Runs a patch as one undo step. The patch adds each text that it replaces to `edits`,
-- and returns whether it changed anything.
function Stamps.record(label: string, patch: (edits: { Edit }) -> boolean)
	undoStep(label, function()
		local previous = ServerStorage:GetAttribute(Stamps.ATTRIBUTE)
		-- First, since the place may be saved while the patch is half done.
		Stamps.renew()
		local step: Step = { stamp = read(), edits = {} }
		if not patch(step.edits) then
			ServerStorage:SetAttribute(Stamps.ATTRIBUTE, previous)
			return
		end
		steps = table.move(steps, math.max(position - MAX_STEPS, 1), position, 1, {})
		table.insert(steps, step)
		position = #steps
	end)
end

-- A script that Studio has put back already, or that the user has edited since, is left alone.
local function replay(step: Step, forward: boolean)
	local writes = {}
	for _, edit in step.edits do
		local from = if forward then edit.old else edit.new
		local to = if forward then edit.new else edit.old
		if Sources.read(edit.script) == from then
			table.insert(writes, function()
				pcall(Sources.write, edit.script, to, from)
			end)
		end
	end
	Pace.all(writes)
end

local function positionOf(stamp: string): number?
	for index, step in steps do
		if step.stamp == stamp then
			return index
		end
	end
	return nil
end

-- Finishes each undo and redo of a patch since the last call.
function Stamps.catchUp()
	while read() ~= steps[position].stamp do
		local target = positionOf(read())
		if target == nil then
			steps = { { stamp = read(), edits = {} } }
			position = 1
		elseif target < position then
			replay(steps[position], false)
			position -= 1
		else
			replay(steps[position + 1], true)
			position += 1
		end
	end
end

return Stamps
