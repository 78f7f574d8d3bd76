--!strict
-- The target calls this with its host table, to run the job.

local Address = require(script.Parent.Address)
local Channel = require(script.Parent.Channel)
local Host = require(script.Parent.Host)
local Job = require(script.Parent.Job)
local Leftovers = require(script.Parent.Leftovers)
local Step = require(script.Parent.Step)

local function installStubs(address: Job.Address)
	local stubs = Host.load(address)
	if type(stubs) ~= "table" then
		error('The stubs module must return a table such as { ["Class.Method"] = function(self) end }.', 0)
	end
	for name, method in stubs do
		if type(name) ~= "string" or type(method) ~= "function" then
			error(`The stub {name} must be a function under a name such as "Class.Method".`, 0)
		end
		Host.stub(name, method)
	end
end

local function runSpecs()
	local modules = {}
	for _, address in Job.specs or {} do
		table.insert(modules, Address.find(address))
	end
	local Specs = require(script.Parent.TestEZ.Specs)
	require(script.Parent.TestEZ.Suite)(Specs.describe(modules, nil), {})
end

-- Returns whether the job is over.
local function run(): boolean
	if Job.stubs then
		local _, failures = Step.run(installStubs, Job.stubs)
		if #failures > 0 then
			Channel.send({ kind = "badStubs", failures = failures })
			return true
		end
	end

	if Job.jest and (Job.kind == "jest" or Job.calls > 0) and not require(script.Parent.Jest).canLoadModules() then
		Channel.send({ kind = "noLoadModule" })
		return true
	end
	local jestCore = if Job.jest then require(script.Parent.Jest).adopt(Job.jest) else nil
	if Job.kind == "specs" then
		runSpecs()
		Leftovers()
	elseif Job.kind == "jest" then
		for _, config in Job.specs or {} do
			require(script.Parent.Jest).run(jestCore, Address.find(config))
		end
		Leftovers()
	elseif Job.kind == "eval" then
		require(script.Parent.Eval)(Job.entry :: Job.Address)
	elseif Job.kind == "runner" then
		-- The script's wrapper calls RunnerScript, which ends the job.
		Host.start(Address.find(Job.entry :: Job.Address) :: BaseScript)
		return false
	end
	return true
end

return function(host: { [string]: any })
	for name, method in host do
		(Host :: any)[name] = method
	end
	if not Job.live then
		Host.onError(Step.noteError)
	end
	local ok, result = xpcall(run, debug.traceback)
	if not ok then
		Channel.send({ kind = "crash", text = result })
	end
	if not ok or result then
		Host.finish()
	end
end
