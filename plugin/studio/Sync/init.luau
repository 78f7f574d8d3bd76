--!strict
-- The plugin's half of live sync. Tracker reports what changes in Studio, and Patch applies the changes that
-- rbxls sends. Every decision is made by "the server", which here means the rbxls process that syncs a
-- project (sync/live). Several projects can be attached at once, each under its own key.

local ChangeHistoryService = game:GetService("ChangeHistoryService")
local HttpService = game:GetService("HttpService")
local ServerStorage = game:GetService("ServerStorage")

local Dump = require(script.Dump)
local Ids = require(script.Ids)
local Lock = require(script.Lock)
local Pace = require(script.Pace)
local Protocol = require(script.Protocol)
local Settings = require(script.Settings)
local Stamps = require(script.Stamps)
local Tracker = require(script.Tracker)
local Types = require(script.Parent.Types)
local Values = require(script.Values)
local newPanel = require(script.Panel)
local patch = require(script.Patch)
local restore = require(script.Restore)
local undoStep = require(script.Undo)

local MARK_PREFIX = "rbxls_"
-- Typing is reported in bursts, since each report may write a file.
local REPORT_DELAY_SECONDS = 0.1

type Attachment = {
	peer: Types.Peer,
	tracker: Tracker.Tracker,
	ops: { Protocol.Op }, -- the parts of a patch received so far
	stamp: string, -- the last stamp that its server knows
}

local function acquireLock()
	-- A teammate who syncs with Rojo leaves no stamp.
	if Lock.acquire() then
		Stamps.renew()
		Stamps.catchUp()
	end
end

local function countStale(refusals: { Protocol.Refusal }): number
	local count = 0
	for _, refusal in refusals do
		count += if refusal.stale then 1 else 0
	end
	return count
end

return function(app: Types.App)
	local session = HttpService:GenerateGUID(false)
	local idsByKey: { [string]: Ids.Ids } = {}
	local attachments: { [string]: Attachment } = {}
	local listeners: { [string]: Types.Peer } = {}
	local showStatus = newPanel(app)

	-- Runs one piece of work at a time. A patch finishes even if its server has gone, and Studio allows one recording.
	local busy = false
	local function exclusively(work: () -> any): any
		while busy do
			task.wait()
		end
		busy = true
		local ok, result = pcall(function()
			Stamps.catchUp()
			return work()
		end)
		busy = false
		return if ok then result else error(result, 0)
	end

	local function handleExclusively(method: string, handler: (any, Types.Request) -> any)
		app.handle(method, function(params, request)
			return exclusively(function()
				return handler(params, request)
			end)
		end)
	end

	local function notifyOthers(except: string?)
		for key, peer in listeners do
			if key ~= except then
				peer.notify(`sync.changed:{key}`, {})
			end
		end
	end

	-- Notify servers of a new stamp at once, so that the user's next edit is not in the same report.
	for _, signal in { ChangeHistoryService.OnUndo, ChangeHistoryService.OnRedo } do
		local connection = signal:Connect(function()
			task.defer(exclusively, notifyOthers)
		end)
		app.onUnload(function()
			connection:Disconnect()
		end)
	end

	local function collect(attachment: Attachment, opening: { [Instance]: Tracker.Depth | "source" }): Protocol.Changes
		if Stamps.current() ~= attachment.stamp then
			task.wait() -- for deferred signals, so that this report has every change that came with the stamp
		end
		local changes = Tracker.collect(attachment.tracker, opening)
		local stamp = Stamps.current()
		changes.stamp = stamp
		changes.foreign = stamp ~= attachment.stamp
		attachment.stamp = stamp
		return changes
	end

	local function detach(key: string, peer: Types.Peer)
		local attachment = attachments[key]
		if attachment and attachment.peer == peer then
			attachments[key] = nil
			Tracker.close(attachment.tracker)
			if next(attachments) == nil then
				Lock.release()
			end
			notifyOthers(key)
		end
	end

	local function hasOtherProject(key: string): boolean
		local first = next(attachments)
		return first ~= nil and (first ~= key or next(attachments, first) ~= nil)
	end

	local function trackerOf(key: string, request: Types.Request): Tracker.Tracker
		local attachment = attachments[key]
		if attachment == nil or attachment.peer ~= request.peer then
			error({ message = "this project is not attached" })
		end
		return attachment.tracker
	end

	local function finder(key: string?): (number) -> Instance?
		local ids = key and idsByKey[key] or Ids.new()
		return function(id)
			return ids.instanceOf[id]
		end
	end

	app.handle("sync.hello", function(params: { key: string, listens: boolean? }, request)
		if params.listens then
			listeners[params.key] = request.peer
		end
		local ownMark = MARK_PREFIX .. params.key
		local marked = false
		for name in ServerStorage:GetAttributes() do
			marked = marked
				or name ~= ownMark and name ~= Stamps.ATTRIBUTE and string.sub(name, 1, #MARK_PREFIX) == MARK_PREFIX
		end
		local mark = tostring(ServerStorage:GetAttribute(ownMark) or "")
		-- Ids belong to a key, so a copy of a project must not continue the original's session.
		return {
			session = `{session}:{params.key}`,
			mark = mark,
			marked = marked,
			busy = hasOtherProject(params.key),
			stamp = Stamps.current(),
		}
	end)

	handleExclusively("sync.attach", function(params: { key: string, alone: boolean? }, request)
		local key = params.key
		local peer = request.peer
		if not peer.connected or params.alone and hasOtherProject(key) then
			error({ code = "busy", message = "another project is syncing to this place" })
		end
		if attachments[key] then
			detach(key, attachments[key].peer)
		end
		acquireLock()

		local reportIsDue = false
		idsByKey[key] = idsByKey[key] or Ids.new()
		local tracker = Tracker.new(idsByKey[key], function()
			if not reportIsDue then
				reportIsDue = true
				task.delay(REPORT_DELAY_SECONDS, function()
					reportIsDue = false
					peer.notify(`sync.changed:{key}`, {})
				end)
			end
		end)
		attachments[key] = { peer = peer, tracker = tracker, ops = {}, stamp = Stamps.current() }
		peer.onGone(function()
			detach(key, peer)
		end)
		notifyOthers(key)
		return { highestId = idsByKey[key].highest, stamp = Stamps.current() }
	end)

	app.handle("sync.detach", function(params: { key: string }, request)
		detach(params.key, request.peer)
	end)

	handleExclusively("sync.open", function(params, request)
		local tracker = trackerOf(params.key, request)
		for _, class in params.services or {} do
			local found, service = pcall(game.GetService, game, class)
			if found and service then
				tracker.dirty[service] = true
			end
		end
		local opening: { [Instance]: Tracker.Depth | "source" } = {}
		for list, depth in { shallow = "shallow", deep = "deep", sources = "source" } :: any do
			for _, id in params[list] or {} do
				if tracker.ids.instanceOf[id] then
					opening[tracker.ids.instanceOf[id]] = depth
				end
			end
		end
		return collect(attachments[params.key], opening)
	end)

	app.handle("sync.read", function(params: { key: string, queries: { { id: number, keys: { string } } } }, request)
		local ids = trackerOf(params.key, request).ids
		local pace = Pace.new()
		local function idOf(instance: Instance): number?
			return ids.idOf[instance]
		end
		local replies: { { Protocol.Setting } } = {}
		for index, query in params.queries do
			replies[index] = {}
			for position, key in query.keys do
				local readable, value = pcall(Settings.read, ids.instanceOf[query.id], key)
				replies[index][position] = if readable
					then { key = key, value = Values.encode(value, idOf) }
					else { key = key, unreadable = true }
			end
			pace()
		end
		return replies
	end)

	handleExclusively("sync.patch", function(params: Protocol.Patch, request)
		local tracker = trackerOf(params.key, request)
		local attachment = attachments[params.key]
		local ops = table.move(params.ops, 1, #params.ops, #attachment.ops + 1, attachment.ops)
		if params.more then
			return {}
		end
		attachment.ops = {}
		acquireLock()
		local refusals
		local wasCurrent = attachment.stamp == Stamps.current()
		Stamps.record(params.label, function(edits)
			refusals = patch(tracker, ops, edits)
			return countStale(refusals) < #ops
		end)
		if wasCurrent then
			attachment.stamp = Stamps.current()
		end
		notifyOthers(params.key)
		return { refusals = refusals, changes = collect(attachment, {}) }
	end)

	app.handle("sync.mark", function(params: { key: string, mark: string })
		ServerStorage:SetAttribute(MARK_PREFIX .. params.key, params.mark)
	end)

	app.handle("sync.identify", function(params: { placeId: number, gameId: number })
		if params.gameId ~= 0 then
			game:SetUniverseId(params.gameId)
		end
		if params.placeId ~= 0 then
			game:SetPlaceId(params.placeId)
		end
	end)

	app.handle("sync.status", function(status: Protocol.Status, request)
		showStatus(status, request.peer)
	end)

	app.handle("sync.classes", function(params)
		return Dump.classes(params, finder(params.key))
	end)

	app.handle("sync.dump", function(params)
		return Dump.instances(params, finder(params.key))
	end)

	handleExclusively("sync.restore", function(params: Protocol.Restore)
		local refusals
		undoStep("Restore with rbxls", function()
			refusals = restore(params)
		end)
		return refusals
	end)
end
