--!strict
-- The widget's switch that allows agents to start playtests. rbxls stores the setting, so
-- any connected process can handle it. With none connected, the switch is hidden.

local Types = require(script.Parent.Types)

return function(app: Types.App)
	local peers: { Types.Peer } = {}

	local function show(peer: Types.Peer, allowed: boolean)
		app.setSwitch({
			text = if allowed then "Agents may start playtests" else "Agents may not start playtests",
			button = if allowed then "Turn playtests off" else "Turn playtests on",
			onClick = function()
				xpcall(peer.call, function(err: any)
					warn(`rbxls: the setting was not changed: {err}`)
				end, "lock.set", { allowed = not allowed })
			end,
		})
	end

	-- Returns once the peer cannot answer.
	local function follow(peer: Types.Peer)
		local ok, state = pcall(peer.call, "lock.watch", nil)
		while ok do
			show(peer, state.allowed)
			ok, state = pcall(peer.call, "lock.watch", state)
		end
	end

	app.onPeer(function(peer: Types.Peer)
		table.insert(peers, peer)
		if #peers == 1 then
			repeat
				follow(peers[1])
				table.remove(peers, 1)
			until #peers == 0
			app.setSwitch(nil)
		end
	end)
end
