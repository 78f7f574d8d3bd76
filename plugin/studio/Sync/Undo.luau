--!strict
-- Makes changes one step of Studio's undo history.

local ChangeHistoryService = game:GetService("ChangeHistoryService")

-- Studio records nothing during a solo test. The changes are still made.
return function(label: string, change: () -> ())
	local recording = ChangeHistoryService:TryBeginRecording("rbxls", label)
	local ok, err = pcall(change)
	if recording and ChangeHistoryService:IsRecordingInProgress(recording) then
		ChangeHistoryService:FinishRecording(recording, Enum.FinishRecordingOperation.Commit)
	end
	if not ok then
		error(err, 0)
	end
end
