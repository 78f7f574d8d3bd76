--!strict
-- Constants that the plugin's copies share.

return table.freeze({
	-- Marks the remote between the server's copy and the clients', since some games rename their remotes.
	REMOTE = "rbxlsRemote",
	-- What EndTest is given if it refuses nil.
	STOPPED = "rbxls:stopped",
})
