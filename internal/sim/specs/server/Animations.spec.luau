local KeyframeSequenceProvider = game:GetService("KeyframeSequenceProvider")
local Check = require(game:GetService("ReplicatedStorage").Shared.Check)

return function()
	local model, track

	local function addKeyframe(sequence, name, time, marker)
		local keyframe = Check.make("Keyframe", name)
		keyframe.Time = time
		keyframe:AddPose(Check.make("Pose", "Root"))
		if marker then
			local made = Check.make("KeyframeMarker", "Step")
			made.Value = marker
			keyframe:AddMarker(made)
		end
		sequence:AddKeyframe(keyframe)
	end

	beforeEach(function()
		local sequence = Instance.new("KeyframeSequence")
		sequence.Loop = false
		sequence.Priority = Enum.AnimationPriority.Movement
		addKeyframe(sequence, "Keyframe", 0.5)
		addKeyframe(sequence, "Keyframe", 0)
		addKeyframe(sequence, "Lift", 0.125, "left")
		addKeyframe(sequence, "Keyframe", 0.375, "right")
		local animation = Instance.new("Animation")
		animation.AnimationId = KeyframeSequenceProvider:RegisterKeyframeSequence(sequence)
		model = Check.make("Model", "Dancer", workspace)
		local animator = Check.make("Animator", "Animator", Check.make("AnimationController", "Controller", model))
		track = animator:LoadAnimation(animation)
		for _ = 1, 120 do
			if track.Length == 0 then
				task.wait()
			end
		end
	end)
	afterEach(function()
		model:Destroy()
	end)

	it("takes its length, priority and keyframes from a KeyframeSequence", function()
		expect(track.Length).to.equal(0.5)
		expect(track.Looped).to.equal(false)
		expect(track.Priority).to.equal(Enum.AnimationPriority.Movement)
		expect(track:GetTimeOfKeyframe("Lift")).to.equal(0.125)
		expect(Check.calling(track, "GetTimeOfKeyframe", "Drop")).to.throw()
	end)

	it("reaches each marker and named keyframe once, on time", function()
		local steps, keyframes = Check.record(track:GetMarkerReachedSignal("Step")), Check.record(track.KeyframeReached)
		local began = time()
		track:Play(0, 1, 0.5)
		track:GetMarkerReachedSignal("Step"):Wait()
		expect(time() - began).to.be.near(0.25, 0.05)
		track.Stopped:Wait()
		expect(time() - began).to.be.near(1, 0.05)
		expect(steps()).to.equal("left; right")
		expect(keyframes()).to.equal("Lift")
	end)

	it("reaches them in reverse when it plays backwards", function()
		local steps = Check.record(track:GetMarkerReachedSignal("Step"))
		track:Play(0, 1, -1)
		track.Stopped:Wait()
		expect(steps()).to.equal("right; left")
	end)

	it("misses no marker or loop while its speed is set in every frame", function()
		local steps, loops = Check.record(track:GetMarkerReachedSignal("Step")), Check.record(track.DidLoop)
		local adjusting = game:GetService("RunService").Stepped:Connect(function()
			track:AdjustSpeed(1)
		end)
		track.Looped = true
		track:Play()
		task.wait(1.25)
		adjusting:Disconnect()
		expect(steps()).to.equal("left; right; left; right; left")
		expect(loops()).to.equal("fired; fired")
	end)

	it("reaches no marker after it is stopped", function()
		local steps = Check.record(track:GetMarkerReachedSignal("Step"))
		track:Play()
		task.wait(0.25)
		track:Stop(0)
		task.wait(0.5)
		expect(steps()).to.equal("left")
	end)

	it("lists the parts of a KeyframeSequence", function()
		local sequence = Instance.new("KeyframeSequence")
		addKeyframe(sequence, "Lift", 1, "left")
		local keyframe = sequence:GetKeyframes()[1]
		expect(Check.names(keyframe:GetPoses())).to.equal("Root")
		expect(Check.names(keyframe:GetMarkers())).to.equal("Step")
		sequence:RemoveKeyframe(keyframe)
		expect(keyframe.Parent).to.equal(nil)
	end)
end
