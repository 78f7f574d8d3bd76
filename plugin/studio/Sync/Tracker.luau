--!strict
-- Remembers how each instance was last reported to the server, and finds what has changed since.
--
-- Signals only mark an instance as dirty, and the comparison comes later. A patch's own changes are
-- recorded as already reported, so they never come back as edits, however late their signals fire.

local Ids = require(script.Parent.Ids)
local Lock = require(script.Parent.Lock)
local Pace = require(script.Parent.Pace)
local Protocol = require(script.Parent.Protocol)
local Sources = require(script.Parent.Sources)

export type Depth = "shallow" | "deep"

export type Reported = {
	name: string,
	parent: Instance?,
	source: string?,
	-- True if it was a draft when found or patched, and still is. The user's typing does not set this.
	draft: boolean?,
	mustReport: boolean?, -- include it in the next report, even if nothing differs
	depth: Depth?, -- nil while its children are not watched
	children: { [Instance]: true },
	connections: { RBXScriptConnection },
}

export type Tracker = {
	ids: Ids.Ids,
	reported: { [Instance]: Reported },
	dirty: { [Instance]: true },
	onDirty: () -> (),
	closed: boolean,
}

local Tracker = {}

local function markDirty(self: Tracker, instance: Instance)
	self.dirty[instance] = true
	self.onDirty()
end

local function listen(self: Tracker, reported: Reported, signal: RBXScriptSignal, callback: (...any) -> ())
	if not self.closed then
		table.insert(reported.connections, signal:Connect(callback))
	end
end

-- For some children of the game, even reading the name raises an error in a plugin.
local function isVisible(instance: Instance): boolean
	local readable, name = pcall(function()
		return instance.Name
	end)
	return readable and name ~= Lock.NAME
end

local function differs(reported: Reported, instance: Instance): boolean
	return reported.name ~= instance.Name
		or reported.parent ~= instance.Parent
		or reported.source ~= Sources.read(instance)
end

local function needsReport(reported: Reported, instance: Instance): boolean
	return reported.mustReport
		or differs(reported, instance)
		or reported.draft == true and not Sources.isDraft(instance, reported.source)
end

-- Makes the next report say whether a script is a draft.
function Tracker.noteDraft(self: Tracker, instance: Instance)
	local reported = self.reported[instance]
	reported.draft, reported.mustReport = true, true
	self.dirty[instance] = true
end

-- Records an instance's current name and parent as reported.
function Tracker.recordPosition(self: Tracker, instance: Instance)
	local reported = self.reported[instance]
	local from, to =
		reported.parent and self.reported[reported.parent], instance.Parent and self.reported[instance.Parent]
	if from then
		from.children[instance] = nil
	end
	if to then
		to.children[instance] = true
	end
	reported.name = instance.Name
	reported.parent = instance.Parent
end

-- Starts watching an instance, and records its current state as reported.
function Tracker.add(self: Tracker, instance: Instance): Reported
	local reported: Reported = { name = "", source = Sources.read(instance), children = {}, connections = {} }
	reported.draft = Sources.isDraft(instance, reported.source)
	self.reported[instance] = reported
	Ids.ensure(self.ids, instance)
	Tracker.recordPosition(self, instance)
	local function check()
		if needsReport(reported, instance) then
			markDirty(self, instance)
		end
	end
	listen(self, reported, instance:GetPropertyChangedSignal("Name"), check)
	if reported.source then
		listen(self, reported, instance:GetPropertyChangedSignal("Source"), check)
	end
	return reported
end

function Tracker.watchChildren(self: Tracker, instance: Instance, depth: Depth)
	local reported = self.reported[instance]
	if reported.depth == nil then
		local function check(child: Instance)
			if isVisible(child) and (child.Parent == instance) ~= (reported.children[child] == true) then
				markDirty(self, child)
			end
		end
		listen(self, reported, instance.ChildAdded, check)
		listen(self, reported, instance.ChildRemoved, check)
	end
	reported.depth = if reported.depth == "deep" then "deep" else depth
end

-- Stops watching an instance and its reported descendants.
function Tracker.forget(self: Tracker, instance: Instance)
	local reported = self.reported[instance]
	local parent = reported.parent and self.reported[reported.parent]
	if parent then
		parent.children[instance] = nil
	end
	for child in reported.children do
		Tracker.forget(self, child)
	end
	for _, connection in reported.connections do
		connection:Disconnect()
	end
	self.reported[instance] = nil
	Ids.drop(self.ids, instance)
end

function Tracker.new(ids: Ids.Ids, onDirty: () -> ()): Tracker
	for instance in ids.idOf do
		if instance ~= game and not instance:IsDescendantOf(game) then
			Ids.drop(ids, instance)
		end
	end
	local self: Tracker = { ids = ids, reported = {}, dirty = {}, onDirty = onDirty, closed = false }
	local typing = Sources.onTyping(function(instance)
		if self.reported[instance] and differs(self.reported[instance], instance) then
			markDirty(self, instance)
		end
	end)
	self.reported[game] = { name = game.Name, children = {}, connections = { typing } }
	return self
end

function Tracker.close(self: Tracker)
	self.closed = true
	for _, reported in self.reported do
		for _, connection in reported.connections do
			connection:Disconnect()
		end
	end
end

-- Returns whether an instance, and with `deep` its descendants, is still as reported. Marks any that is not as dirty.
function Tracker.isUnchanged(self: Tracker, instance: Instance, deep: boolean): boolean
	local reported = self.reported[instance]
	if reported == nil or differs(reported, instance) then
		markDirty(self, instance)
		return false
	end
	local same = true
	if deep and reported.depth then
		for child in reported.children do
			same = Tracker.isUnchanged(self, child, true) and same
		end
		for _, child in instance:GetChildren() do
			if not reported.children[child] and isVisible(child) then
				markDirty(self, child)
				same = false
			end
		end
	end
	return same
end

-- Starts watching the instances in `opening`, and returns every change that is not reported yet. Scripts that
-- are found this way are sent as a hash, since the server usually has their text in a file.
function Tracker.collect(self: Tracker, opening: { [Instance]: Depth | "source" }): Protocol.Changes
	local changes: Protocol.Changes = { states = {}, gone = {} }
	local pace = Pace.new()

	local function report(instance: Instance, depth: Depth?, hashOnly: boolean, added: boolean?)
		local reported = self.reported[instance] or Tracker.add(self, instance)
		Tracker.recordPosition(self, instance)
		reported.source = Sources.read(instance)
		reported.draft = reported.draft and Sources.isDraft(instance, reported.source)
		reported.mustReport = nil
		local descends = depth ~= nil and reported.depth ~= "deep" and reported.depth ~= depth
		if descends then
			Tracker.watchChildren(self, instance, depth :: Depth)
		end
		local digest = if hashOnly then Sources.digest(reported.source) else nil
		table.insert(changes.states, {
			id = self.ids.idOf[instance],
			parent = reported.parent and self.ids.idOf[reported.parent] or 0,
			name = Protocol.encodeText(reported.name),
			class = instance.ClassName,
			source = if reported.source and not digest then Protocol.encodeText(reported.source) else nil,
			digest = digest,
			runContext = if instance.ClassName == "Script" then (instance :: Script).RunContext.Name else nil,
			opened = reported.depth ~= nil or nil,
			added = added,
			draft = reported.draft or nil,
		})
		if descends then
			for _, child in instance:GetChildren() do
				pace()
				if isVisible(child) and child.Parent == instance then
					report(child, if depth == "deep" then "deep" else nil, hashOnly)
				end
			end
		end
	end

	local function watchedParent(instance: Instance): Reported?
		local parent = instance.Parent and self.reported[instance.Parent]
		return if parent and parent.depth then parent else nil
	end

	for instance, depth in opening do
		if instance == game or self.reported[instance] and watchedParent(instance) then
			report(instance, if depth == "source" then nil else depth, depth ~= "source")
			pace()
		elseif self.reported[instance] then
			self.dirty[instance] = true
		end
	end
	while next(self.dirty) do
		local dirty = self.dirty
		self.dirty = {}
		for instance in dirty do
			local reported = self.reported[instance]
			local parent = watchedParent(instance)
			if parent and (reported == nil or needsReport(reported, instance)) then
				report(instance, if parent.depth == "deep" then "deep" else nil, false, reported == nil or nil)
			end
		end
		-- Last, since an instance may have moved into one that was only just found.
		for instance in dirty do
			if self.reported[instance] and not watchedParent(instance) then
				table.insert(changes.gone, self.ids.idOf[instance])
				Tracker.forget(self, instance)
			end
		end
	end
	return changes
end

return Tracker
