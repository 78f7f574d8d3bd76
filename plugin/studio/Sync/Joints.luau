--!strict
-- Setting a part's CFrame moves all that is joined to it, and changing a joint moves one of
-- its parts. A file says where each part is, so these joints are off until the patch ends.

local Protocol = require(script.Parent.Protocol)

-- The joints that are to be turned on again.
export type Paused = { [Instance]: true }

local Joints = {}

local function isJoint(instance: Instance): boolean
	return instance:IsA("JointInstance") or instance:IsA("WeldConstraint") or instance:IsA("RigidConstraint")
end

local function setEnabled(joint: any, enabled: boolean)
	joint.Enabled = enabled
end

local function pause(paused: Paused, joint: Instance)
	-- Studio refuses this in a locked package.
	if (joint :: any).Enabled and pcall(setEnabled, joint, false) then
		paused[joint] = true
	end
end

-- Turns off the joints through which the settings would move another part. Returns the settings to apply now.
function Joints.pauseFor(paused: Paused, instance: Instance, settings: { Protocol.Setting }): { Protocol.Setting }
	local part = if instance:IsA("Attachment") then instance.Parent else instance
	local now = {}
	if isJoint(instance) then
		pause(paused, instance)
	end
	for _, setting in settings do
		if setting.key == "CFrame" and part and part:IsA("BasePart") then
			for _, joint in part:GetJoints() do
				if isJoint(joint) then
					pause(paused, joint)
				end
			end
		end
		if setting.key == "Enabled" and isJoint(instance) then
			paused[instance] = if setting.value == false then nil else true
			if setting.value ~= false then
				continue
			end
		end
		table.insert(now, setting)
	end
	return now
end

function Joints.resume(paused: Paused)
	for joint in paused do
		pcall(setEnabled, joint, true)
	end
end

return Joints
