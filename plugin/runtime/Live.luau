--!strict
-- Runs code in a running game, on either target. The Go side is internal/playtest/eval.go.
--
-- The payload is a module that returns function(print, warn, player), which returns
-- the code as a function. Renaming it "cancelled" ends the code.

local HttpService = game:GetService("HttpService")
local Players = game:GetService("Players")

local Format = require(script.Parent.Format)
local Host = require(script.Parent.Host)
local Structure = require(script.Parent.Structure)
local Text = require(script.Parent.Text)

local MAX_LINES = 200
local MAX_LINE = 8 * 1024
-- Studio gives no signal when it ends a thread that never yields, so the thread is checked this often.
local POLL_SECONDS = 0.25

type Request = { timeout: number, player: string?, module: string?, args: any }
type Failure = { message: string, stack: Host.Stack, cause: any }
-- The plugin passes this in edit, where it compiles the payload and loads modules itself.
-- The simulator passes one for code that has `world`, whose SkipTime must not use up the timeout.
export type Loader = { load: () -> any, failure: () -> (string?, string?), skipsTime: boolean? }
type Reply = {
	values: { string }?,
	output: { { level: string, message: string, stack: string } }?,
	failure: Failure?,
	refusal: { message: string, mend: string }?,
	timedOut: boolean?,
	truncated: boolean?,
	elapsed: number?,
}

local function failure(message: string, stack: Host.Stack): Failure
	return Text.sendable({ message = message, stack = stack }, MAX_LINE)
end

local function capture(raised: any): Failure
	return failure(Format.plain(raised), Host.stack(2))
end

-- Output is taken at its source, since MessageOut comes late and mixed with the game's.
local function capturing(level: string, show: (...any) -> (), reply: Reply): (...any) -> ()
	return function(...: any)
		local texts = table.pack(...)
		for index = 1, texts.n do
			texts[index] = Format.plain(texts[index])
		end
		local message = table.concat(texts, " ", 1, texts.n)
		local output = reply.output or {}
		reply.output = output
		if #output < MAX_LINES then
			local chunk, line = debug.info(2, "sl")
			table.insert(
				output,
				Text.sendable({ level = level, message = message, stack = `{chunk}:{line}` }, MAX_LINE)
			)
		else
			reply.truncated = true
		end
		show(message)
	end
end

-- Returns the player, or nil and the names that there are.
local function findPlayer(name: string?): (Player?, string?)
	local names = {}
	for _, player in if Players.LocalPlayer then { Players.LocalPlayer } else Players:GetPlayers() do
		if name == nil or player.Name == name then
			return player
		end
		table.insert(names, player.Name)
	end
	return nil, if name then table.concat(names, ", ") else nil
end

local function runtimeModule(path: string): any
	local at: any = script.Parent
	for _, name in string.split(path, ".") do
		at = at[name]
	end
	return (require :: any)(at)
end

-- Returns once the worker has ended, or has been ended.
local function supervise(work: () -> (), payload: Instance, timeout: number, skipsTime: boolean?, reply: Reply)
	local supervisor = coroutine.running()
	local done = false
	local waited = 0
	local timer: thread
	-- Deferred, so that no thread of ours is under it if Studio ends it for never yielding.
	local worker = task.defer(function()
		work()
		if not reply.timedOut then -- Roblox cannot cancel every thread
			done = true
			task.cancel(timer)
			task.defer(supervisor)
		end
	end)
	repeat
		local pause = math.min(POLL_SECONDS, timeout - waited)
		timer = task.spawn(function()
			local passed = task.wait(pause)
			waited += if skipsTime then pause else passed
			task.spawn(supervisor)
		end)
		coroutine.yield()
	until done or coroutine.status(worker) == "dead" or waited >= timeout or payload.Name == "cancelled"

	if not done then
		local message = if coroutine.status(worker) == "dead"
			then "The code was ended before it returned, as is code that runs too long without yielding."
			else `Timed out after {timeout} s.`
		reply.timedOut = true
		reply.failure = failure(message, Host.stack(worker))
		pcall(task.cancel, worker)
	end
end

-- `stack` is the simulator's Host.stack.
return function(payload: ModuleScript, requestText: string, loader: Loader?, stack: any): string
	Host.stack = stack or Host.stack
	local request: Request = HttpService:JSONDecode(requestText)
	local reply: Reply = {}
	local player, others = findPlayer(request.player)
	if others then
		local fix = if others == "" then "Nobody is there yet." else `Use one of {others}.`
		reply.refusal = { message = `no player named "{request.player}" is in the game`, mend = fix }
		return HttpService:JSONEncode(reply)
	end

	local function run(): ...any
		local make = if loader then loader.load() else (require :: any)(payload)
		local code = make(capturing("print", print, reply), capturing("warn", warn, reply), player)
		if request.module then
			return runtimeModule(request.module)(request.args, player, code)
		elseif request.args ~= nil then
			return code(request.args)
		end
		return code()
	end

	local began = os.clock()
	supervise(function()
		local outcome = table.pack(xpcall(run, capture))
		if not outcome[1] then
			-- A handler cannot run when the stack or the memory has run out.
			local caught = if type(outcome[2]) == "table" then outcome[2] else failure(Text.of(outcome[2]), "")
			if loader then
				local message, traceback = loader.failure()
				caught.cause = message and failure(message, traceback or "")
			end
			reply.failure = caught
		elseif outcome.n > 1 then
			local values, cut = Structure.encode(table.unpack(outcome, 2, outcome.n))
			reply.values = values
			reply.truncated = reply.truncated or cut
		end
	end, payload, request.timeout, loader and loader.skipsTime, reply)
	reply.elapsed = os.clock() - began
	return HttpService:JSONEncode(reply)
end
