local cases = {}

local function storeOn(server)
	return server.Eval('game:GetService("DataStoreService"):GetDataStore("S")')
end

-- Starts a call as one of the server's own scripts would.
local function call(server, code)
	server.Eval(`task.spawn(function() local store = game:GetService("DataStoreService"):GetDataStore("S") {code} end)`)
end

function cases.DataIsSharedButEachServerHasItsCache(world)
	local here, there = storeOn(world.Server), storeOn(world:StartServer())
	here:SetAsync("k", 1)
	assert(there:GetAsync("k") == 1)
	here:SetAsync("k", 2)
	assert(there:GetAsync("k") == 1)
	world:Step(4)
	assert(there:GetAsync("k") == 2)
end

function cases.EachServerHasItsBudget(world)
	local second = world:StartServer()
	local budget = 'game:GetService("DataStoreService"):GetRequestBudgetForRequestType("StandardWrite")'
	for n = 1, 20 do
		storeOn(second):SetAsync(tostring(n), n)
	end
	assert(world.Server.Eval(budget) == 180 and second.Eval(budget) == 160)
end

function cases.MemoryAndMessagesReachEveryRunningServer(world)
	local second, third, heard = world:StartServer({ Place = "Match" }), world:StartServer(), {}
	for _, server in world:Servers() do
		server.Eval(
			[[local heard, number = ...
			game:GetService("MessagingService"):SubscribeAsync("T", function(m) table.insert(heard, number .. m.Data) end)]],
			heard,
			server.Number
		)
	end
	second.Eval('game:GetService("MemoryStoreService"):GetHashMap("M"):SetAsync("k", 3, 60)')
	second.Eval('game:GetService("MessagingService"):PublishAsync("T", "a")')
	world.Server:Crash()
	world:Step(1)
	assert(table.concat(heard, " ") == "2a 3a")
	assert(third.Eval('game:GetService("MemoryStoreService"):GetHashMap("M"):GetAsync("k")') == 3)
end

function cases.AnAppliedFailureWritesAndRaises(world)
	local store = storeOn(world.Server)
	store:SetAsync("k", 1)
	world:FailDataStore({ kind = "Increment", applied = true })
	assert(not pcall(store.IncrementAsync, store, "k"))
	assert(world:ReadDataStore("S", "k") == 2 and store:GetAsync("k") == 1)
	world:FailDataStore({ kind = "Increment" })
	assert(not pcall(store.IncrementAsync, store, "k"))
	assert(world:ReadDataStore("S", "k") == 2)
end

function cases.OnlyAWriteThatHadLeftOutlivesItsServer(world)
	world:SetDataStoreLatency(2)
	for _, close in { "Crash", "Shutdown" } do
		for _, server in { world:Servers()[1] or world:StartServer(), world:StartServer() } do
			local key = close .. server.Number
			call(server, `store:SetAsync("{key}", 1) error("went on")`)
			call(server, `store:UpdateAsync("{key}!", function() error("transformed") end)`)
			world:Step(1)
			server[close](server)
			assert(world:ReadDataStore("S", key) == nil)
			world:Step(2)
			assert(world:ReadDataStore("S", key) == 1)
		end
	end
end

function cases.AQueuedWriteIsLostInACrash(world)
	call(world.Server, 'game:GetService("DataStoreService"):SetRateLimitForRequestType("StandardWrite", 1, 0)')
	for n = 1, 5 do
		call(world.Server, `store:SetAsync("k", {n})`)
	end
	world:Step(1)
	world.Server:Crash()
	world:Step(200)
	assert(world:ReadDataStore("S", "k") == 3)
end

function cases.ASlowReadMissesAnotherServersWriteButNotItsOwn(world)
	local second = world:StartServer()
	world:SetDataStoreLatency(1)
	call(world.Server, 'store:SetAsync("a", 1)')
	assert(storeOn(second):GetAsync("a") == nil)
	call(second, 'store:SetAsync("b", 1)')
	local fresh = Instance.new("DataStoreGetOptions")
	fresh.UseCache = false
	assert(storeOn(second):GetAsync("b", fresh) == 1)
	world:SetDataStoreLatency(0)
	call(world.Server, 'store:SetAsync("c", 1)')
	assert(storeOn(second):GetAsync("c") == 1)
end

return cases
