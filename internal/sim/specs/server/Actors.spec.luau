local RunService = game:GetService("RunService")
local SharedTableRegistry = game:GetService("SharedTableRegistry")
local Shared = game:GetService("ReplicatedStorage").Shared
local Check = require(Shared.Check)

return function()
	local folder

	local function newWorker()
		local actor = Check.make("Actor", "Worker", folder)
		local reply = Check.make("BindableEvent", "Reply", actor)
		local worker = script.Parent.Worker:Clone()
		worker.Enabled = true
		worker.Parent = actor
		reply.Event:Wait()
		task.wait()
		return actor
	end

	local function ask(actor, topic, ...)
		actor:SendMessage(topic, ...)
		return actor.Reply.Event:Wait()
	end

	beforeEach(function()
		folder = Check.make("Folder", "Actors", workspace)
	end)
	afterEach(function()
		folder:Destroy()
	end)

	describe("a message", function()
		it("arrives later, in order, in the phase that it was bound for", function()
			local actor = newWorker()
			local replies = Check.record(actor.Reply.Event)
			actor:SendMessage("Echo", 1)
			actor:SendMessage("Echo", 2)
			actor.Reply:Fire("sent")
			task.wait()
			actor:SendMessage("EchoParallel", 3)
			actor:SendMessage("Unbound")
			task.wait()
			expect(replies()).to.equal("sent; serial 1; serial 2; parallel 3")
		end)

		it("is copied when it is sent", function()
			local actor = newWorker()
			local list, bytes = { "sent" }, buffer.fromstring("sent")
			actor:SendMessage("Echo", list, bytes)
			list[1] = "changed"
			buffer.fill(bytes, 0, 0)
			local _, gotList, gotBytes = actor.Reply.Event:Wait()
			expect(gotList[1]).to.equal("sent")
			expect(buffer.tostring(gotBytes)).to.equal("sent")
		end)

		it("cannot hold a function", function()
			expect(Check.calling(newWorker(), "SendMessage", "Echo", print)).to.throw()
		end)
	end)

	describe("the parallel phase", function()
		it("lasts from desynchronize to synchronize, across a wait", function()
			expect(ask(newWorker(), "Switch")).to.equal("serial parallel parallel parallel serial")
		end)

		it("runs the handlers of ConnectParallel", function()
			expect(ask(newWorker(), "Heartbeat")).to.equal("parallel")
		end)

		it("allows only what is thread-safe", function()
			local actor = newWorker()
			for attempt, result in
				{
					read = "Reply",
					write = "Property GuiObject.Visible is not safe to write in parallel",
					call = "Function Instance.Clone is not safe to call in parallel",
					measure = "Property GuiBase2d.AbsoluteSize is not safe to read in parallel",
					parent = "Unable to parent new Instance during parallel execution.",
					require = "require can not be used during the parallel phase",
				}
			do
				expect(ask(actor, "Attempt", attempt)).to.equal(result)
			end
		end)

		it("leaves the handlers of an event that it fires serial", function()
			local actor = newWorker()
			actor.Reply.Event:Connect(function(phase)
				actor.Name = phase
			end)
			ask(actor, "EchoParallel")
			task.wait()
			expect(actor.Name).to.equal("parallel")
		end)

		it("is closed to scripts outside an Actor", function()
			expect(task.desynchronize).to.throw("descendant of an Actor")
			expect(task.synchronize).to.throw("descendant of an Actor")
			expect(Check.calling(RunService.Heartbeat, "ConnectParallel", print)).to.throw()
			expect(Check.calling(newWorker(), "BindToMessage", "Echo", print)).to.throw("only allowed in scripts")
		end)
	end)

	it("gives each Actor its own modules and globals", function()
		local first, second = newWorker(), newWorker()
		ask(first, "Count")
		expect(table.concat({ ask(first, "Count") }, " ")).to.equal("2 2")
		expect(table.concat({ ask(second, "Count") }, " ")).to.equal("1 1")
		expect(require(Shared.Modules.Fresh).count).to.equal(nil)
		expect(shared.count).to.equal(nil)
	end)

	it("shares a SharedTable that is sent or registered", function()
		local counts = SharedTable.new({ sent = 0, registered = 0 })
		SharedTableRegistry:SetSharedTable("Counts", counts)
		for _, actor in { newWorker(), newWorker() } do
			actor:SendMessage("Increment", counts)
		end
		task.wait(0.1)
		expect(counts.sent).to.equal(2)
		expect(counts.registered).to.equal(2)
		SharedTableRegistry:SetSharedTable("Counts", nil)
		expect(SharedTable.size(SharedTableRegistry:GetSharedTable("Counts"))).to.equal(0)
	end)
end
