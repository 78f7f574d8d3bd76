--!strict
-- Merges the server's and the clients' lines into the history, without duplicates. In solo Play
-- either log may repeat the other's, and a line does not say where it came from. So lines are
-- held for a few frames, and each belongs to the side that saw it first.

local Players = game:GetService("Players")

local Capture = require(script.Parent.Parent.Console.Capture)
local History = require(script.Parent.Parent.Console.History)
local Probes = require(script.Parent.Parent.Console.Probes)
local Text = require(script.Parent.Parent.Text)

local HOLD_FRAMES = 4
-- In seconds: how long lines wait for a client that is behind, and the longest gap between a line and its repeat.
local CLIENT_TIMEOUT, MAX_APART = 5, 10
-- How long after a flood of prints on a client their repeats may still arrive. A flood makes frames slow, so seconds would not do.
local FLOOD_FRAMES = 30
local MAX_HELD, MAX_REMEMBERED = 50000, 50000
local COMPARED_BYTES = 200

export type Merge = {
	-- `repeatsServer` tells whether that client's log repeats the server's.
	addClientLines: (lines: { History.Line }, repeatsServer: boolean) -> (),
}

type Held = { line: History.Line, order: number, mayBeRepeat: boolean, mayBeRepeated: boolean }
type Seen = { count: number, at: number }

-- Counts one side's recent lines, whose repeats may still come.
local function newCounter(): { add: (key: string, at: number) -> (), take: (key: string, at: number) -> boolean }
	local newer: { [string]: Seen } = {}
	local older: { [string]: Seen } = {}
	local size = 0
	local function find(key: string, at: number): Seen?
		local seen = newer[key] or older[key]
		return if seen and seen.count > 0 and at - seen.at <= MAX_APART then seen else nil
	end
	return {
		add = function(key: string, at: number)
			local seen = find(key, at)
			if size == MAX_REMEMBERED then
				newer, older, size = {}, newer, 0
			end
			size += 1
			newer[key] = { count = if seen then seen.count + 1 else 1, at = at }
		end,
		take = function(key: string, at: number): boolean
			local seen = find(key, at)
			if seen then
				seen.count -= 1
			end
			return seen ~= nil
		end,
	}
end

-- A client's line has been through JSON, and the server's has not.
local function comparable(text: string): string
	return string.sub(Text.valid(text), 1, COMPARED_BYTES)
end

local function isBefore(a: Held, b: Held): boolean
	if a.line.at ~= b.line.at then
		return a.line.at < b.line.at
	elseif a.line.side ~= b.line.side then
		return a.line.side == "server"
	end
	return a.order < b.order
end

local Merge = {}

-- `clientIsBehind` tells whether a client has lines that it has yet to send.
function Merge.start(clientIsBehind: () -> boolean): Merge
	local held: { Held } = {}
	local order = 0
	local releasing = false
	local ofServer, ofClient = newCounter(), newCounter()
	-- A client has counted the prints that it dropped in a flood, so their repeats are dropped too.
	local dropped, droppedUntil = 0, 0

	local function keep(entry: Held)
		local line = entry.line
		local key = line.level .. comparable(line.text) .. comparable(line.stack or "")
		local isServers = line.side == "server"
		local own = if isServers then ofServer else ofClient
		local other = if isServers then ofClient else ofServer
		local mayBeRepeat = if isServers then History.seenProbes[Probes.CLIENT] else entry.mayBeRepeat
		if mayBeRepeat and other.take(key, line.at) then
			return
		elseif isServers and mayBeRepeat and line.level == "print" and dropped > 0 and line.at <= droppedUntil then
			dropped -= 1
			return
		elseif entry.mayBeRepeated then
			own.add(key, line.at)
		end
		History.add(line)
	end

	local function expectRepeats(count: number, at: number)
		dropped = count + if at <= droppedUntil then dropped else 0
		droppedUntil = math.huge
		for _ = 1, FLOOD_FRAMES do
			task.wait()
		end
		droppedUntil = Capture.unixTime()
	end

	local function releaseUpTo(time: number)
		local entries = held
		held = {}
		table.sort(entries, isBefore)
		for _, entry in entries do
			if entry.line.at <= time then
				keep(entry)
			else
				table.insert(held, entry)
			end
		end
	end

	local function releaseLoop()
		releasing = true
		while #held > 0 do
			local newest = held[#held].line.at
			local deadline = os.clock() + CLIENT_TIMEOUT
			repeat
				for _ = 1, HOLD_FRAMES do
					task.wait()
				end
			until not clientIsBehind() or os.clock() > deadline
			releaseUpTo(newest)
		end
		releasing = false
	end

	local function hold(line: History.Line, mayBeRepeat: boolean)
		order += 1
		-- A client never sees lines from before it joined.
		local mayBeRepeated = #Players:GetPlayers() > 0
		table.insert(held, { line = line, order = order, mayBeRepeat = mayBeRepeat, mayBeRepeated = mayBeRepeated })
		if #held == MAX_HELD or History.closing then
			releaseUpTo(math.huge)
		elseif not releasing then
			task.spawn(releaseLoop)
		end
	end

	History.take = function(line: History.Line)
		hold(line, false)
	end
	History.release = function()
		releaseUpTo(math.huge)
	end
	return {
		addClientLines = function(lines: { History.Line }, repeatsServer: boolean)
			for _, line in lines do
				if line.dropped then
					task.spawn(expectRepeats, line.dropped, line.at)
				end
				hold(line, repeatsServer)
			end
		end,
	}
end

return Merge
