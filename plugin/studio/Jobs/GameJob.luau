--!strict
-- A job on a playtest's server or client. Either the playtest was started for the job, and gets the
-- project's scripts (see Overlay.luau), or the job joins a game that is already running.

local Players = game:GetService("Players")
local ScriptContext = game:GetService("ScriptContext")

local Capture = require(script.Parent.Parent.Console.Capture)
local Helper = require(script.Parent.Parent.Helper)
local History = require(script.Parent.Parent.Console.History)
local Job = require(script.Parent.Job)
local Nodes = require(script.Parent.Parent.Nodes)
local Output = require(script.Parent.Output)
local Overlay = require(script.Parent.Overlay)
local Probes = require(script.Parent.Parent.Console.Probes)
local waitUntil = require(script.Parent.Parent.Wait)

local CHARACTER_TIMEOUT = 10

-- A character's parts reach the client late. Specs expect them to be there, as they are in the simulator.
local function awaitCharacter()
	local player = Players.LocalPlayer
	if player and Players.CharacterAutoLoads then
		waitUntil(function()
			return player.Character and player.Character:FindFirstChild("HumanoidRootPart")
		end, CHARACTER_TIMEOUT)
	end
end

local function gameHost(): Instance
	local helper = Helper.get()
	local folder = helper:FindFirstChild("Jobs")
	if folder == nil then
		folder = Nodes.make({ name = "Jobs", class = "Folder" })
		script.Parent.GameHost:Clone().Parent = folder
		script.Parent.Deadline:Clone().Parent = folder;
		(folder :: Instance).Parent = helper
	end
	return (folder :: any).GameHost
end

-- Puts the module next to its file's own instance, if the game has one, so that `script.Parent` works.
local function addLiveModule(path: { string }, source: string, runtime: Instance): Instance
	local module = Nodes.make({ name = path[#path], class = "ModuleScript", text = source })
	local parent = Nodes.find(game, table.move(path, 1, #path - 1, 1, {}))
	if parent == nil then
		for index = 1, #path - 1 do
			local folder = if index == 1 and path[1] == runtime.Name
				then runtime
				else Nodes.make({ name = path[index], class = "Folder" })
			folder.Parent = parent
			parent = folder
		end
	end
	module.Archivable = false
	module.Parent = parent
	return module
end

local GameJob = {}

function GameJob.start(params: Job.Params): Job.Job
	local host = gameHost()
	local output = Output.new()
	local root: Instance, modules: { [string]: Instance }?
	if params.place then
		awaitCharacter()
		for _, name in Overlay.apply(params.place) do
			local why = "a plugin can assign only under 200,000 bytes. Open a place from `rbxls build` to have it."
			output.log("warn", `rbxls: {name} does not have its file's text, since {why}`, "")
		end
		root = game:GetService(params.runtime.name :: any)
	else
		local made = {}
		root = Nodes.build(params.runtime)
		modules = made
		for _, module in params.modules or {} do
			made[table.concat(module.path, ".")] = addLiveModule(module.path, module.source, root)
		end
	end

	-- By message: whether the latest such error on this side came from the job.
	local isOwn: { [string]: boolean } = {}
	local errors = ScriptContext.Error:Connect(function(message: string, _, source: Instance?)
		isOwn[message] = not Overlay.wasReplaced(source)
	end)
	local repeatsOthers = History.seenProbes[if Players.LocalPlayer then Probes.JOINED else Probes.CLIENT] == true
	local function isForeign(text: string, stack: string): boolean
		-- Studio fires no event when it ends a script for running too long.
		local mayBeRepeat = repeatsOthers and stack ~= "" and not string.find(text, "Script timeout")
		return isOwn[text] == false or isOwn[text] == nil and mayBeRepeat
	end

	local capture = Capture.start(function(level: string, text: string, stack: string)
		if not Probes.includes(text) and not (level == "error" and isForeign(text, stack)) then
			output.log(level, text, stack)
		end
	end, false)
	local ask = Instance.new("BindableFunction")
	function ask.OnInvoke(what: string, value: any)
		capture.flush()
		if what == "emit" then
			output.emit(value)
		elseif what == "start" then
			Overlay.start(value)
		else
			output.close()
		end
	end
	Helper.call(host, Nodes.find(root, params.main), ask, modules)

	return {
		fetch = output.fetch,
		stop = function()
			capture.stop()
			errors:Disconnect()
			output.close()
			ask:Destroy()
			for _, module in modules or {} do
				module:Destroy()
			end
		end,
	}
end

return GameJob
