--!strict
-- Remembers what the server was last told of each instance, and finds what differs.
--
-- Signals only say where to look. What a patch did is recorded as told, so it
-- never comes back as an edit, whenever its signals happen to fire.

local Ids = require(script.Parent.Ids)
local Lock = require(script.Parent.Lock)
local Pace = require(script.Parent.Pace)
local Protocol = require(script.Parent.Protocol)
local Sources = require(script.Parent.Sources)

export type Depth = "shallow" | "deep"

export type Told = {
	name: string,
	parent: Instance?,
	source: string?,
	-- It was a draft when found or when a patch wrote it, and still is. The user's typing makes none.
	draft: boolean?,
	untold: boolean?, -- it is reported next, even if nothing differs
	depth: Depth?, -- nil while its children are not watched
	children: { [Instance]: true },
	connections: { RBXScriptConnection },
}

export type Tracker = {
	ids: Ids.Ids,
	told: { [Instance]: Told },
	suspects: { [Instance]: true },
	onSuspect: () -> (),
	closed: boolean,
}

local Tracker = {}

local function suspect(self: Tracker, instance: Instance)
	self.suspects[instance] = true
	self.onSuspect()
end

local function listen(self: Tracker, told: Told, signal: RBXScriptSignal, callback: (...any) -> ())
	if not self.closed then
		table.insert(told.connections, signal:Connect(callback))
	end
end

-- Some children of the game raise when a plugin so much as reads their name.
local function isVisible(instance: Instance): boolean
	local readable, name = pcall(function()
		return instance.Name
	end)
	return readable and name ~= Lock.NAME
end

local function differs(told: Told, instance: Instance): boolean
	return told.name ~= instance.Name or told.parent ~= instance.Parent or told.source ~= Sources.read(instance)
end

local function hasNews(told: Told, instance: Instance): boolean
	return told.untold or differs(told, instance) or told.draft == true and not Sources.isDraft(instance, told.source)
end

-- Has the next report say whether a script is a draft.
function Tracker.noteDraft(self: Tracker, instance: Instance)
	local told = self.told[instance]
	told.draft, told.untold = true, true
	self.suspects[instance] = true
end

-- Records an instance's present place as told.
function Tracker.place(self: Tracker, instance: Instance)
	local told = self.told[instance]
	local from, to = told.parent and self.told[told.parent], instance.Parent and self.told[instance.Parent]
	if from then
		from.children[instance] = nil
	end
	if to then
		to.children[instance] = true
	end
	told.name, told.parent = instance.Name, instance.Parent
end

-- Starts to watch an instance, as told in its present state.
function Tracker.add(self: Tracker, instance: Instance): Told
	local told: Told = { name = "", source = Sources.read(instance), children = {}, connections = {} }
	told.draft = Sources.isDraft(instance, told.source)
	self.told[instance] = told
	Ids.ensure(self.ids, instance)
	Tracker.place(self, instance)
	local function check()
		if hasNews(told, instance) then
			suspect(self, instance)
		end
	end
	listen(self, told, instance:GetPropertyChangedSignal("Name"), check)
	if told.source then
		listen(self, told, instance:GetPropertyChangedSignal("Source"), check)
	end
	return told
end

function Tracker.watchChildren(self: Tracker, instance: Instance, depth: Depth)
	local told = self.told[instance]
	if told.depth == nil then
		local function check(child: Instance)
			if isVisible(child) and (child.Parent == instance) ~= (told.children[child] == true) then
				suspect(self, child)
			end
		end
		listen(self, told, instance.ChildAdded, check)
		listen(self, told, instance.ChildRemoved, check)
	end
	told.depth = if told.depth == "deep" then "deep" else depth
end

-- Stops watching an instance and what was told to be in it.
function Tracker.forget(self: Tracker, instance: Instance)
	local told = self.told[instance]
	local parent = told.parent and self.told[told.parent]
	if parent then
		parent.children[instance] = nil
	end
	for child in told.children do
		Tracker.forget(self, child)
	end
	for _, connection in told.connections do
		connection:Disconnect()
	end
	self.told[instance] = nil
	Ids.drop(self.ids, instance)
end

function Tracker.new(ids: Ids.Ids, onSuspect: () -> ()): Tracker
	for instance in ids.idOf do
		if instance ~= game and not instance:IsDescendantOf(game) then
			Ids.drop(ids, instance)
		end
	end
	local self: Tracker = { ids = ids, told = {}, suspects = {}, onSuspect = onSuspect, closed = false }
	local typing = Sources.onTyping(function(instance)
		if self.told[instance] and differs(self.told[instance], instance) then
			suspect(self, instance)
		end
	end)
	self.told[game] = { name = game.Name, children = {}, connections = { typing } }
	return self
end

function Tracker.close(self: Tracker)
	self.closed = true
	for _, told in self.told do
		for _, connection in told.connections do
			connection:Disconnect()
		end
	end
end

-- Reports whether an instance, and with deep all in it, is still as told. What is not becomes a suspect.
function Tracker.isAsTold(self: Tracker, instance: Instance, deep: boolean): boolean
	local told = self.told[instance]
	if told == nil or differs(told, instance) then
		suspect(self, instance)
		return false
	end
	local same = true
	if deep and told.depth then
		for child in told.children do
			same = Tracker.isAsTold(self, child, true) and same
		end
		for _, child in instance:GetChildren() do
			if not told.children[child] and isVisible(child) then
				suspect(self, child)
				same = false
			end
		end
	end
	return same
end

-- Opens instances to a depth, and returns all that the server has not been told. Of the scripts
-- that opening finds, the server mostly has the text in a file, so they come with a digest alone.
function Tracker.collect(self: Tracker, opening: { [Instance]: Depth | "source" }): Protocol.Changes
	local changes: Protocol.Changes = { states = {}, gone = {} }
	local pace = Pace.new()

	local function report(instance: Instance, depth: Depth?, brief: boolean, added: boolean?)
		local told = self.told[instance] or Tracker.add(self, instance)
		Tracker.place(self, instance)
		told.source = Sources.read(instance)
		told.draft = told.draft and Sources.isDraft(instance, told.source)
		told.untold = nil
		local descends = depth ~= nil and told.depth ~= "deep" and told.depth ~= depth
		if descends then
			Tracker.watchChildren(self, instance, depth :: Depth)
		end
		local digest = if brief then Sources.digest(told.source) else nil
		table.insert(changes.states, {
			id = self.ids.idOf[instance],
			parent = told.parent and self.ids.idOf[told.parent] or 0,
			name = Protocol.encodeText(told.name),
			class = instance.ClassName,
			source = if told.source and not digest then Protocol.encodeText(told.source) else nil,
			digest = digest,
			runContext = if instance.ClassName == "Script" then (instance :: Script).RunContext.Name else nil,
			opened = told.depth ~= nil or nil,
			added = added,
			draft = told.draft or nil,
		})
		if descends then
			for _, child in instance:GetChildren() do
				pace()
				if isVisible(child) and child.Parent == instance then
					report(child, if depth == "deep" then "deep" else nil, brief)
				end
			end
		end
	end

	local function watchedParent(instance: Instance): Told?
		local parent = instance.Parent and self.told[instance.Parent]
		return if parent and parent.depth then parent else nil
	end

	for instance, depth in opening do
		if instance == game or self.told[instance] and watchedParent(instance) then
			report(instance, if depth == "source" then nil else depth, depth ~= "source")
			pace()
		elseif self.told[instance] then
			self.suspects[instance] = true
		end
	end
	while next(self.suspects) do
		local suspects = self.suspects
		self.suspects = {}
		for instance in suspects do
			local told, parent = self.told[instance], watchedParent(instance)
			if parent and (told == nil or hasNews(told, instance)) then
				report(instance, if parent.depth == "deep" then "deep" else nil, false, told == nil or nil)
			end
		end
		-- Last, since an instance may have gone into one that was only now found.
		for instance in suspects do
			if self.told[instance] and not watchedParent(instance) then
				table.insert(changes.gone, self.ids.idOf[instance])
				Tracker.forget(self, instance)
			end
		end
	end
	return changes
end

return Tracker
