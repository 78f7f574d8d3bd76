--!strict
-- Runs code for rbxls: job.start, then job.fetch until it gives nothing, then job.stop.

local GameJob = require(script.GameJob)
local Job = require(script.Job)
local Overlay = require(script.Overlay)
local Place = require(script.Parent.Place)
local Reset = require(script.Reset)
local Types = require(script.Parent.Types)

return function(shell: Types.Shell)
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

	shell.handle("job.start", function(params: Job.Params, request: Types.Request)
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
		jobsOf(request.peer)[params.id] = Job.start(params, shell.plugin)
	end)

	shell.handle("job.listPlace", Reset.list)
	shell.handle("job.resetPlace", Reset.apply)
	shell.handle("job.earlyScripts", function()
		return Overlay.earlyScripts
	end)

	shell.handle("job.fetch", function(params: { id: string }, request: Types.Request)
		return assert(jobsOf(request.peer)[params.id], "there is no such job").fetch()
	end)

	shell.handle("job.stop", function(params: { id: string }, request: Types.Request)
		local jobs = jobsOf(request.peer)
		if jobs[params.id] then
			jobs[params.id].stop()
			jobs[params.id] = nil
		end
	end)
end
