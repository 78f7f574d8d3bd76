--!strict
-- Takes the writing of snapshots from Jest, which needs services that only Roblox's own tools have.
-- Each one that differs goes to rbxls. The Go side is testing/run/jest_snapshots.go.

local runtime = script.Parent.Parent
local Channel = require(runtime.Channel)
local Job = require(runtime.Job)
local Site = require(runtime.Site)

-- The channel cuts longer texts.
local PIECE = 128 * 1024

export type Snapshots = {
	module: Instance,
	-- Jest's test that is running, if any.
	test: any,
	-- The full names of the file's tests that were not selected, or that a focus leaves out.
	leftOut: { [string]: boolean },
}

local function escaped(text: string): string
	return (
		string.gsub(text, "[%%%c\128-\255]", function(byte: string)
			return string.format("%%%02X", string.byte(byte))
		end)
	)
end

-- `actual` is as Jest shows it, which is without the line breaks that it stores around several lines.
local function piecesOf(actual: string): { string }
	local text = escaped(if string.find(actual, "\n", 1, true) then `\n{actual}\n` else actual)
	local pieces = {}
	for from = 1, math.max(#text, 1), PIECE do
		table.insert(pieces, string.sub(text, from, from + PIECE - 1))
	end
	return pieces
end

local function fullName(node: any): string
	return if node.parent.parent then `{fullName(node.parent)} {node.name}` else node.name
end

local function mayUpdate(snapshots: Snapshots): boolean
	local test = snapshots.test
	if test == nil or test.failing then
		return false
	end
	-- Tests that share a name number their snapshots together, so one of them alone would get another's.
	return not snapshots.leftOut[fullName(test)]
end

local Snapshots = {}

function Snapshots.new(module: Instance): Snapshots
	return { module = module, leftOut = {} }
end

function Snapshots.leaveOut(snapshots: Snapshots, test: any)
	snapshots.leftOut[fullName(test)] = true
end

-- Takes the root block of a file that has a focus.
function Snapshots.leaveOutUnfocused(snapshots: Snapshots, block: any)
	for _, child in block.children do
		if child.type ~= "test" then
			Snapshots.leaveOutUnfocused(snapshots, child)
		elseif child.mode ~= "only" then
			Snapshots.leaveOut(snapshots, child)
		end
	end
end

-- Takes Jest's SnapshotState for the file.
function Snapshots.adopt(snapshots: Snapshots, state: any)
	local updates = Job.jest ~= nil and Job.jest.update == true
	-- In its other modes Jest passes a test whose snapshot it then cannot write.
	state._updateSnapshot = "none"

	local match = state.match
	function state.match(self: any, options: any): any
		local result = match(self, options)
		if result.pass or not mayUpdate(snapshots) then
			return result
		end
		Channel.send({
			kind = "snapshot",
			text = escaped(result.key),
			values = updates and piecesOf(result.actual) or nil,
		})
		result.pass = updates
		return result
	end

	function state.save(self: any): any
		local unused = self:getUncheckedKeys()
		if updates and #unused > 0 and next(snapshots.leftOut) == nil then
			table.sort(unused)
			Channel.send({ kind = "unusedSnapshots", site = Site.ofModule(snapshots.module), values = unused })
		end
		return { deleted = false, saved = false }
	end
end

return Snapshots
