--!strict
-- Turns the events of Jest's test runner for one file into messages for rbxls.

local runtime = script.Parent.Parent
local Channel = require(runtime.Channel)
local Expected = require(runtime.Expected)
local Failure = require(runtime.Failure)
local Job = require(runtime.Job)
local Selection = require(runtime.Selection)
local Site = require(runtime.Site)
local Snapshot = require(runtime.Snapshot)
local Attempt = require(script.Parent.Attempt)
local Snapshots = require(script.Parent.Snapshots)
local Thrown = require(script.Parent.Thrown)

type Attempt = Attempt.Attempt
type Site = Site.Site

type Result = { kind: "case", site: Site, failures: { Failure.Failure }, expected: Expected.Expected }

export type TestFile = {
	module: Instance,
	-- Jest's blocks, tests and hooks, and how often each block has used a phrase.
	sites: { [any]: Site },
	phrases: { [any]: { [string]: number } },
	own: Attempt, -- what belongs to no test and no hook
	attempt: Attempt,
	-- The errors of Jest's that a beforeAll's or afterAll's case has reported.
	reported: { [any]: boolean },
	-- The results of the failed tests that Jest is about to try again.
	retrying: { [any]: Result },
	globals: { [string]: any },
	snapshots: Snapshots.Snapshots,
	ran: boolean,
}

local function declare(file: TestFile, block: any, node: any)
	-- Jest refuses a declaration inside a test, and then this is an older one.
	if file.sites[node] then
		return
	end
	local counts = file.phrases[block] or {}
	file.phrases[block], counts[node.name] = counts, (counts[node.name] or 0) + 1
	file.sites[node] = Site.declare(file.sites[block], node.name, counts[node.name])
end

local function watchCalls(file: TestFile, node: any)
	local body = node.fn
	local function call(...: any): any
		if debug.info(body, "s") ~= "[C]" then
			for name, global in file.globals do
				getfenv(body)[name] = global
			end
		end
		return Attempt.call(file.attempt, body, ...)
	end
	-- Jest passes `done` only to a function with two parameters.
	node.fn = if debug.info(body, "a") > 1
		then function(context: any, done: any)
			return call(context, done)
		end
		else call
end

local function whyMarked(test: any): string?
	if test.mode == "todo" then
		return "It is marked as todo."
	end
	return if test.mode == "skip" or test.parent.mode == "skip" then "It is marked as skipped." else nil
end

-- Drops what the user did not select. Returns whether a focused test is left.
local function prune(file: TestFile, block: any): boolean
	local kept = {}
	local hasFocus = false
	for _, child in block.children do
		local site = file.sites[child]
		local isFocused = false
		if child.type ~= "test" then
			isFocused = prune(file, child)
			table.insert(kept, child)
		elseif Selection.hasTest(site) then
			isFocused = child.mode == "only" and block.mode ~= "skip"
			if Job.list then
				Channel.send({ kind = "listed", site = site, text = whyMarked(child) })
			else
				table.insert(kept, child)
			end
		else
			Snapshots.leaveOut(file.snapshots, child)
		end
		-- Jest passes a block's focus down to all that is in it.
		if isFocused and child.mode == "only" and block.mode ~= "only" then
			Channel.send({ kind = "focus", site = site })
		end
		hasFocus = hasFocus or isFocused
	end
	block.children = kept
	return hasFocus
end

local function endAttempt(file: TestFile): { Failure.Failure }
	local attempt = file.attempt
	file.attempt = file.own
	file.snapshots.test = nil
	return Attempt.finish(attempt)
end

local function isAroundBlock(hook: any): boolean
	return hook.type == "beforeAll" or hook.type == "afterAll"
end

local function endHook(file: TestFile, event: any)
	Attempt.note(file.attempt, event.error, `{event.hook.type} hook: `)
	if not isAroundBlock(event.hook) then
		return
	end
	local failures = endAttempt(file)
	if event.error then
		file.reported[event.error] = true
	end
	if #failures > 0 then
		Snapshot.report({ kind = "case", site = file.sites[event.hook], failures = failures })
	end
end

local function skipTest(file: TestFile, event: any, state: any)
	Attempt.add(file.own, endAttempt(file))
	local why = whyMarked(event.test)
		or (if state.hasFocusedTests then "The focus is elsewhere." else "It does not match testNamePattern.")
	Channel.send({ kind = "skip", site = file.sites[event.test], text = why })
end

local handlers: { [string]: (TestFile, any, any) -> () } = {
	hook_success = endHook,
	hook_failure = endHook,
	test_skip = skipTest,
	test_todo = skipTest,
}

function handlers.setup(file: TestFile, _event: any, state: any)
	file.sites[state.rootDescribeBlock] = Site.ofModule(file.module)
end

function handlers.start_describe_definition(file: TestFile, _event: any, state: any)
	declare(file, state.currentDescribeBlock.parent, state.currentDescribeBlock)
end

function handlers.add_test(file: TestFile, _event: any, state: any)
	local block = state.currentDescribeBlock
	local test = block.children[#block.children]
	if test and not file.sites[test] then
		declare(file, block, test)
		watchCalls(file, test)
	end
end

function handlers.add_hook(file: TestFile, _event: any, state: any)
	local block = state.currentDescribeBlock
	local hook = block.hooks[#block.hooks]
	if hook and not file.sites[hook] then
		file.sites[hook] = Site.declareHook(file.sites[block], hook.type)
		watchCalls(file, hook)
	end
end

function handlers.run_start(file: TestFile, _event: any, state: any)
	file.ran = true
	if #state.rootDescribeBlock.children == 0 then
		Attempt.add(file.own, { Failure.new("Jest takes this file for a spec, but it declares no test.", "") })
	end
	state.hasFocusedTests = prune(file, state.rootDescribeBlock)
	if state.hasFocusedTests then
		Snapshots.leaveOutUnfocused(file.snapshots, state.rootDescribeBlock)
	end
end

function handlers.hook_start(file: TestFile, event: any)
	if isAroundBlock(event.hook) then
		file.attempt = Attempt.begin(Job.timeout)
	end
end

function handlers.test_start(file: TestFile, event: any)
	file.attempt = Attempt.begin(Job.timeout)
	file.snapshots.test = event.test
	Channel.send({ kind = "begin", site = file.sites[event.test] })
end

function handlers.test_fn_failure(file: TestFile, event: any)
	Attempt.note(file.attempt, event.error)
	Snapshot.take()
end

function handlers.test_fn_success(file: TestFile)
	file.attempt.caught = nil -- that of a test marked `failing`
end

-- What jest.retryTimes has set, which Jest keeps in _G under a symbol.
local function retryTimes(): number
	-- selene: allow(global_usage)
	for key, value in _G do
		if type(key) == "userdata" and tostring(key) == "Symbol(RETRY_TIMES)" then
			return tonumber(value) or 0
		end
	end
	return 0
end

local function hasUnsupported(failures: { Failure.Failure }): boolean
	for _, failure in failures do
		if failure.status == "unsupported" then
			return true
		end
	end
	return false
end

function handlers.test_done(file: TestFile, event: any)
	local wasKeptFromRunning = false
	for _, entry in event.test.errors do
		local thrown = Thrown.unpair(entry)
		if file.reported[thrown] then
			wasKeptFromRunning = true
		else
			Attempt.note(file.attempt, thrown)
		end
	end
	local test = event.test
	local expected = file.attempt.expected
	local result: Result = { kind = "case", site = file.sites[test], failures = endAttempt(file), expected = expected }
	local earlier = file.retrying[test]
	file.retrying[test] = nil
	-- After an unsupported call, no later try runs as it would in Roblox either.
	if earlier and hasUnsupported(earlier.failures) then
		result = earlier
	end

	if wasKeptFromRunning then
		Channel.send({ kind = "skip", site = result.site, text = "A beforeAll hook failed." })
	elseif #test.errors > 0 and test.invocations <= retryTimes() then
		file.retrying[test] = result
		Channel.send({ kind = "retry" })
	else
		Snapshot.report(result)
	end
end

-- Jest reads the number of tries as a block starts, so a test that sets it gets no other.
function handlers.run_describe_finish(file: TestFile, event: any)
	for _, test in event.describeBlock.children do
		if file.retrying[test] then
			Snapshot.report(file.retrying[test])
		end
	end
end

function handlers.run_finish(file: TestFile, _event: any, state: any)
	for _, entry in state.unhandledErrors do
		local thrown = Thrown.unpair(entry)
		if not file.reported[thrown] then
			Attempt.note(file.own, thrown)
		end
	end
end

local TestFile = {}

-- The limit on Jest's own work, which a short --timeout is not meant for.
TestFile.JEST_SECONDS = math.max(Job.timeout, 30)

function TestFile.begin(module: Instance): TestFile
	local own = Attempt.begin(TestFile.JEST_SECONDS)
	local file: TestFile
	file = {
		module = module,
		sites = {},
		phrases = {},
		own = own,
		attempt = own,
		reported = {},
		retrying = {},
		globals = Expected.globals(function()
			return file.attempt.expected
		end),
		snapshots = Snapshots.new(module),
		ran = false,
	}
	return file
end

-- Takes what Jest is about to run the file with.
function TestFile.listen(file: TestFile, config: any, environment: any, jestRuntime: any)
	local usersHandler = environment.handleTestEvent
	function environment.handleTestEvent(self: any, circus: any, event: any, state: any): any
		local handler = handlers[event.name]
		if handler then
			handler(file, event, state)
		end
		return if usersHandler then usersHandler(self, circus, event, state) else nil
	end

	-- The module that prepares a file is the only one to hand out its snapshots.
	local requireInternalModule = jestRuntime.requireInternalModule
	function jestRuntime.requireInternalModule(self: any, from: Instance, ...: any): any
		local exports = requireInternalModule(self, from, ...)
		if typeof(from) ~= "Instance" or from.Name ~= "jestAdapterInit" then
			return exports
		end
		local wrapped = table.clone(exports)
		function wrapped.initialize(...: any): any
			return exports.initialize(...):andThen(function(prepared: any)
				Snapshots.adopt(file.snapshots, prepared.snapshotState)
				return prepared
			end)
		end
		return wrapped
	end

	local requireModule = jestRuntime.requireModule
	function jestRuntime.requireModule(self: any, from: Instance, ...: any): any
		local isEntry = from == file.module or table.find(config.setupFilesAfterEnv, from) ~= nil
		if isEntry and file.attempt == file.own and file.own.inCall == nil then
			return Attempt.call(file.own, requireModule, self, from, ...)
		end
		return requireModule(self, from, ...)
	end
end

-- `fileError` is Jest's reason why the file as a whole failed, if it did.
function TestFile.finish(file: TestFile, fileError: any)
	if file.attempt ~= file.own then
		Attempt.add(file.own, endAttempt(file))
		file.ran = false
	end
	-- After a run it only repeats errors that were reported, or finds that no test was selected.
	if not file.ran then
		Attempt.note(file.own, fileError)
	end
	local failures = Attempt.finish(file.own)
	if #failures > 0 then
		Snapshot.report({ kind = "case", site = Site.ofModule(file.module), failures = failures })
	end
end

return TestFile
