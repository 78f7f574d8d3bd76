--!strict
-- One project's ids for instances. They last across connections, so that an instance
-- that was moved or renamed while disconnected is still recognised.

export type Ids = { instanceOf: { [number]: Instance }, idOf: { [Instance]: number }, highest: number }

local Ids = {}

function Ids.new(): Ids
	return { instanceOf = { [1] = game }, idOf = { [game] = 1 }, highest = 1 }
end

function Ids.assign(ids: Ids, instance: Instance, id: number)
	ids.instanceOf[id] = instance
	ids.idOf[instance] = id
	ids.highest = math.max(ids.highest, id)
end

-- Ours are odd, and the server's even.
function Ids.ensure(ids: Ids, instance: Instance): number
	if ids.idOf[instance] == nil then
		Ids.assign(ids, instance, ids.highest + 1 + ids.highest % 2)
	end
	return ids.idOf[instance]
end

function Ids.drop(ids: Ids, instance: Instance)
	local id = ids.idOf[instance]
	if id then
		ids.instanceOf[id], ids.idOf[instance] = nil, nil
	end
end

return Ids
