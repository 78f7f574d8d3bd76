--!strict
-- Finds out when the place runs event handlers. No plugin can read Workspace.SignalBehavior, so this tests it.

local Types = require(script.Parent.Types)

local function runsAtOnce(signal: RBXScriptSignal, fire: () -> ()): boolean
	local ran = false
	local connection = signal:Connect(function()
		ran = true
	end)
	fire()
	connection:Disconnect()
	return ran
end

return function(app: Types.App)
	app.handle("place.signals", function(): string
		local bindable = Instance.new("BindableEvent")
		local folder = Instance.new("Folder")
		local ordinary = runsAtOnce(bindable.Event, function()
			bindable:Fire()
		end)
		local ancestry = runsAtOnce(bindable.AncestryChanged, function()
			bindable.Parent = folder
		end)
		folder:Destroy()
		return if not ordinary then "Deferred" elseif ancestry then "Immediate" else "AncestryDeferred"
	end)
end
