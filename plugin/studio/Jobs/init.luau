--!strict
-- A job is one run of rbxls's Luau runtime, such as a set of specs. rbxls calls job.start, then job.fetch until
-- it returns nothing, then job.stop. Job runs one in the editor, and GameJob in a playtest.

local GameJob = require(script.GameJob)
local Job = require(script.Job)
local Overlay = require(script.Overlay)
local Place = require(script.Parent.Place)
local Reset = require(script.Reset)
local Types = require(script.Parent.Types)

return function(app: Types.App)
	local jobsByPeer: { [Types.Peer]: { [string]: Job.Job } } = {}

	local function jobsOf(peer: Types.Peer): { [string]: Job.Job }
		if jobsByPeer[peer] == nil then
			local jobs = {}
			jobsByPeer[peer] = jobs
			peer.onGone(function()
				jobsByPeer[peer] = nil
				for _, job in jobs do
					job.stop()
				end
			end)
		end
		return jobsByPeer[peer]
	end

	app.handle("job.start", function(params: Job.Params, request: Types.Request)
		if Place.role ~= "edit" then
			local job = GameJob.start(params)
			jobsOf(request.peer)[params.id] = job
			if request.cancelled then
				job.stop()
			end
			return
		elseif not pcall(loadstring, "") then
			error({ message = "this Studio does not let plugins use loadstring", mend = "Use --on sim." })
		end
		jobsOf(request.peer)[params.id] = Job.start(params, app.plugin)
	end)

	app.handle("job.listPlace", Reset.list)
	app.handle("job.resetPlace", Reset.apply)
	app.handle("job.earlyScripts", function()
		return Overlay.earlyScripts
	end)

	app.handle("job.fetch", function(params: { id: string }, request: Types.Request)
		return assert(jobsOf(request.peer)[params.id], "there is no such job").fetch()
	end)

	app.handle("job.stop", function(params: { id: string }, request: Types.Request)
		local jobs = jobsOf(request.peer)
		if jobs[params.id] then
			jobs[params.id].stop()
			jobs[params.id] = nil
		end
	end)
end
