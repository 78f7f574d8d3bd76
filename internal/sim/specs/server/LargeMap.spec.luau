-- Parts that arrive in great numbers are only looked at closely once something comes near.
return function()
	local SIDE, SPACING = 20, 10
	local ORIGIN = Vector3.new(5000, 100, 5000)
	local map, tiles

	local function newPart(size, position, anchored)
		local part = Instance.new("Part")
		part.Anchored = anchored
		part.Size = size
		part.CFrame = CFrame.new(position)
		return part
	end

	local function under(position)
		local hit = workspace:Raycast(position + Vector3.yAxis * 20, Vector3.yAxis * -40)
		return hit and hit.Instance
	end

	local function build()
		tiles = {}
		local folder = Instance.new("Folder")
		for n = 0, SIDE * SIDE - 1 do
			local tile = newPart(Vector3.new(6, 1, 6), ORIGIN + Vector3.new(n % SIDE, 0, n // SIDE) * SPACING, true)
			tile.Parent = folder
			table.insert(tiles, tile)
		end
		folder.Parent = map
	end

	beforeEach(function()
		map = Instance.new("Folder")
		map.Parent = workspace
		under(ORIGIN)
		build()
		under(ORIGIN)
	end)

	afterEach(function()
		map:Destroy()
	end)

	it("hits each tile with a ray", function()
		for n = #tiles, 1, -7 do
			expect(under(tiles[n].Position)).to.equal(tiles[n])
		end
	end)

	it("lists the tiles in a box, oldest first", function()
		local found = workspace:GetPartBoundsInBox(CFrame.new(tiles[310].Position), Vector3.new(25, 5, 5))
		expect(#found).to.equal(3)
		for n, tile in found do
			expect(tile).to.equal(tiles[308 + n])
		end
	end)

	it("follows a tile that is moved, resized or removed before any query has reached it", function()
		local moved, grown, removed = tiles[400], tiles[300], tiles[200]
		local from, gone = moved.Position, removed.Position
		moved.Position = ORIGIN - Vector3.xAxis * 50
		grown.Size = Vector3.new(40, 1, 1)
		removed.Parent = nil
		expect(under(moved.Position)).to.equal(moved)
		expect(under(from)).to.equal(nil)
		expect(under(grown.Position + Vector3.xAxis * 15)).to.equal(grown)
		expect(under(gone)).to.equal(nil)
	end)

	it("holds up a falling part, and drops it when its tile goes", function()
		local tile = tiles[250]
		local box = newPart(Vector3.one * 2, tile.Position + Vector3.yAxis * 5, false)
		box.Parent = map
		task.wait(2)
		expect(box.Position.Y).to.be.near(ORIGIN.Y + 1.5, 0.1)
		tile:Destroy()
		task.wait(0.5)
		expect(box.Position.Y < ORIGIN.Y - 5).to.equal(true)
	end)

	it("lets a tile fall once it is no longer anchored", function()
		tiles[350].Anchored = false
		task.wait(0.5)
		expect(tiles[350].Position.Y < ORIGIN.Y - 5).to.equal(true)
	end)
end
