--!strict
-- Follows the project's own Jest-Lua, which finds and runs its tests as it always does.
--
-- Jest-Lua 3.10 takes no custom reporter and gives no locations. So two of its
-- exports are wrapped before anything has read them: the scheduler, to choose
-- files and get their results, and the test runner, to follow each test.

local Address = require(script.Parent.Address)
local Channel = require(script.Parent.Channel)
local Job = require(script.Parent.Job)
local Selection = require(script.Parent.Selection)
local Session = require(script.Parent.Session)
local Site = require(script.Parent.Site)
local Step = require(script.Parent.Step)
local Thrown = require(script.Thrown)
local TestFile = require(script.TestFile)

type Test = { script: ModuleScript }

local load: (Instance) -> any = require :: any

-- The files of this run, and the one in progress.
local ranAlready: { [Instance]: boolean } = {}
local current: TestFile.TestFile? = nil

local reporter = {}

function reporter.onTestFileStart(_self: any, test: Test)
	current = TestFile.begin(test.script)
end

function reporter.onTestFileResult(_self: any, _test: Test, result: any)
	local file = current
	current = nil
	if file then
		TestFile.finish(file, result.testExecError)
	end
end

-- In the order of their names, since Jest's is that of GetDescendants.
local function selected(tests: { Test }): { Test }
	local kept = {}
	local position = {}
	local foreign = Job.jest and Job.jest.foreign or {}
	local modules = {}
	for index, test in tests do
		local isRepeat = Job.kind == "jest" and ranAlready[test.script]
		local site = Site.ofModule(test.script)
		if table.find(foreign, site.file) then
			continue
		end
		table.insert(modules, test.script)
		if not isRepeat and Selection.mayBeIn(site) and Selection.isOurs(site) then
			ranAlready[test.script], position[test] = true, index
			table.insert(kept, test)
		end
	end
	Selection.reportFound(modules)
	table.sort(kept, function(a: Test, b: Test)
		local first, second = string.lower(a.script:GetFullName()), string.lower(b.script:GetFullName())
		return if first == second then position[a] < position[b] else first < second
	end)
	return kept
end

local function takeOver(scheduler: any, resolved: any)
	-- rbxls shows the results itself.
	table.clear(scheduler._dispatcher._reporters)
	scheduler:addReporter(reporter)

	local scheduleTests = scheduler.scheduleTests
	function scheduler.scheduleTests(self: any, tests: { Test }, watcher: any)
		return resolved:andThen(function()
			return Session.run(function()
				return scheduleTests(self, selected(tests), watcher):expect()
			end)
		end)
	end
end

local function adoptSchedulers(schedulers: any)
	local createTestScheduler = schedulers.createTestScheduler
	function schedulers.createTestScheduler(...: any)
		local created = createTestScheduler(...)
		-- A Jest that a test starts is not followed.
		if current then
			return created
		end
		return created:andThen(function(scheduler: any)
			takeOver(scheduler, created)
			return scheduler
		end)
	end
end

local function adoptRunner(circus: any)
	local runner = circus.runner
	function circus.runner(globalConfig: any, config: any, environment: any, runtime: any, module: Instance, ...: any)
		if current and current.module == module then
			TestFile.listen(current, config, environment, runtime)
		end
		return runner(globalConfig, config, environment, runtime, module, ...)
	end
end

local Jest = {}

-- Whether Jest has either of its ways to load a module afresh.
function Jest.canLoadModules(): boolean
	local module = Instance.new("ModuleScript")
	return pcall((debug :: any).loadmodule, module) or pcall(function()
		loadstring((module :: any).Source)
	end)
end

-- Prepares the place's Jest, however it is then started. Returns the core of its last copy.
function Jest.adopt(copy: Job.JestCopy): Instance
	local core
	for _, address in copy.cores do
		core = Address.find(address)
		adoptSchedulers(load((core :: any).TestScheduler))
	end
	for _, address in copy.circuses do
		adoptRunner(load(Address.find(address)))
	end
	return core
end

-- Runs the files that a jest.config selects, instead of a runner script.
function Jest.run(core: Instance, config: Instance)
	local root = config.Parent
	local _, failures = Step.runWithin(TestFile.JEST_SECONDS, function()
		local resolved, reason = load(core).runCLI(root, { ci = true, passWithNoTests = true }, { root }):await()
		if not resolved then
			Step.fail(Thrown.failure(reason, nil))
		end
	end)
	if #failures > 0 then
		Channel.send({
			kind = "case",
			site = Site.ofModule(if current then current.module else config),
			failures = failures,
		})
	end
end

return Jest
