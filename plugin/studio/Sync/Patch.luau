--!strict
-- Applies a patch. An op that fails is reported, and the rest continue.

local Ids = require(script.Parent.Ids)
local Joints = require(script.Parent.Joints)
local Pace = require(script.Parent.Pace)
local Protocol = require(script.Parent.Protocol)
local Settings = require(script.Parent.Settings)
local Sources = require(script.Parent.Sources)
local Stamps = require(script.Parent.Stamps)
local Tracker = require(script.Parent.Tracker)
local build = require(script.Parent.Build)

type Context = {
	tracker: Tracker.Tracker,
	find: (id: number) -> Instance?,
	refuse: (key: string, message: string) -> (),
	edits: { Stamps.Edit },
	pausedJoints: Joints.Paused,
}

-- Raised when an op would replace something that the server has not seen.
local STALE = table.freeze({})

-- An instance that the user has just deleted still has its id, and anything moved into it would vanish too.
local function expect(context: Context, id: number?): Instance
	local instance = id and context.find(id)
	if
		not instance
		or context.tracker.reported[instance] == nil
		or not (instance == game or instance:IsDescendantOf(game))
	then
		error(STALE)
	end
	return instance
end

local function expectUnchanged(context: Context, id: number, deep: boolean): Instance
	local instance = expect(context, id)
	if not Tracker.isUnchanged(context.tracker, instance, deep) then
		error(STALE)
	end
	return instance
end

local function track(tracker: Tracker.Tracker, instance: Instance, id: number, depth: Tracker.Depth)
	Ids.assign(tracker.ids, instance, id)
	if Tracker.add(tracker, instance).draft then
		Tracker.noteDraft(tracker, instance)
	end
	Tracker.watchChildren(tracker, instance, depth)
end

local ops: { [string]: (Context, Protocol.Op) -> () } = {}

function ops.create(context, op)
	local parent = expect(context, op.parent)
	local instance = build(op, context.find, context.refuse)
	instance.Parent = parent
	track(context.tracker, instance, op.id, "deep")
end

function ops.replace(context, op)
	local tracker = context.tracker
	local instance = build(op, context.find, context.refuse)
	local old = expectUnchanged(context, op.id, false)
	local reported = tracker.reported[old]
	local parent = old.Parent
	instance.Name = old.Name
	old.Parent = nil
	instance.Parent = parent

	local children = table.clone(reported.children)
	table.clear(reported.children)
	Tracker.forget(tracker, old)
	track(tracker, instance, op.id, reported.depth or "shallow")
	for child in children do
		tracker.reported[child].parent = instance
		tracker.reported[instance].children[child] = true
		tracker.dirty[child] = true
	end
	for _, child in old:GetChildren() do
		child.Parent = instance
	end
end

function ops.move(context, op)
	local instance = expect(context, op.id)
	instance.Parent = expect(context, op.parent)
	Tracker.recordPosition(context.tracker, instance)
	instance.Name = Protocol.decodeText(op.name)
	Tracker.recordPosition(context.tracker, instance)
end

function ops.source(context, op)
	local instance = expect(context, op.id)
	local reported = context.tracker.reported[instance]
	local text = Protocol.decodeText(op.source)
	if not Sources.write(instance, text, reported.source) then
		context.tracker.dirty[instance] = true
		error(STALE)
	end
	table.insert(context.edits, { script = instance, old = reported.source :: string, new = text })
	reported.source = text
	if reported.draft or Sources.staysDraft(instance) then
		Tracker.noteDraft(context.tracker, instance)
	end
end

function ops.set(context, op)
	local instance = expect(context, op.id)
	local settings = Joints.pauseFor(context.pausedJoints, instance, op.settings or {})
	Settings.apply(instance, settings, context.find, context.refuse)
end

function ops.remove(context, op)
	local instance = expectUnchanged(context, op.id, true)
	instance.Parent = nil -- Destroy could not be undone
	Tracker.forget(context.tracker, instance)
end

return function(tracker: Tracker.Tracker, list: { Protocol.Op }, edits: { Stamps.Edit }): { Protocol.Refusal }
	local pausedJoints: Joints.Paused = {}
	local refusals: { Protocol.Refusal } = {}
	local function find(id: number): Instance?
		return tracker.ids.instanceOf[id]
	end

	local function run(index: number, op: Protocol.Op)
		local function refuse(key: string?, message: string, stale: boolean?)
			table.insert(refusals, { op = index, key = key, message = message, stale = stale })
		end
		local context = { tracker = tracker, find = find, refuse = refuse, edits = edits, pausedJoints = pausedJoints }
		local ok, err = pcall(ops[op.op :: string], context, op)
		if err == STALE then
			refuse(nil, "it has changed in Studio", true)
		elseif not ok then
			refuse(nil, Protocol.reason(err))
		end
	end

	local pace = Pace.new()
	local writes = {}
	for index, op in list do
		if op.op == "source" then
			table.insert(writes, function()
				run(index, op)
			end)
		else
			run(index, op)
			pace()
		end
	end
	Joints.resume(pausedJoints)
	Pace.all(writes)
	return refusals
end
