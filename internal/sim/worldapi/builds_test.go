package worldapi_test

import "testing"

func TestANearbyPlayerDoesNotChangeWhereAPartGoes(t *testing.T) {
	builds := map[string]struct{ build, want string }{
		"a rocket that arrives with its mover": {`
			local part = make("Part", nil, {Position = V(0, 9, -10), Velocity = V(0, 0, -10)})
			make("BodyForce", part, {Force = V(0, part.Mass * workspace.Gravity, 0)})
			part.Parent = workspace
			task.delay(2, function() part.Anchored = true end)`, "0 9 -30"},
		"a lift that has fallen asleep": {`
			local part = make("Part", workspace, {Position = V(0, 9, -10)})
			local post = make("Part", workspace, {Anchored = true, CanCollide = false, Position = part.Position})
			local rail = make("PrismaticConstraint", part, {Attachment0 = attach(post), Attachment1 = attach(part),
				ActuatorType = "Servo", Speed = 10, ServoMaxForce = 1e6})
			world:Step(2)
			rail.TargetPosition = 8`, "8 9 -10"},
		"a pusher that meets a crate at rest": {`
			local part = make("Part", workspace, {Size = V(2, 2, 2), Position = V(0, 1, -10)})
			local pusher = make("Part", workspace, {Anchored = true, Size = V(2, 4, 6), Position = V(-4, 2, -10)})
			world:Step(1)
			game.TweenService:Create(pusher, TweenInfo.new(3), {Position = V(6, 2, -10)}):Play()`, "8 1 -10"},
	}
	for name, each := range builds {
		for who, join := range map[string]string{"alone": "", "near": `world:AddPlayer("Mina") world:Step(1)`} {
			t.Run(name+"/"+who, func(t *testing.T) {
				expectPlay(t, yard+join+each.build+`
					world:Step(4)
					world.Log(math.round(part.Position.X) + 0, math.round(part.Position.Y), math.round(part.Position.Z))`, each.want)
			})
		}
	}
}

func TestACylinderIsRoundForTouchesRaysAndWalking(t *testing.T) {
	expectPlay(t, yard+`
		local pool = make("Part", workspace, {Name = "Pool", Anchored = true, Shape = "Cylinder", Size = V(20, 40, 40),
			CFrame = CFrame.new(100, 10, 0) * CFrame.Angles(0, 0, math.pi / 2)})
		local touched = false
		pool.Touched:Connect(function() touched = true end)
		local mina = world:AddPlayer("Mina")
		world:SetPosition(mina, V(118, 3, 18))
		world:Step(1)
		world.Log(touched, #workspace:GetPartsInPart(pool), workspace:Raycast(V(118, 30, -18), V(0, -40, 0)).Instance == pool)
		world.Log(workspace:Raycast(V(130, 5, -40), V(-30, 0, 40)).Normal)
		mina.Character.Humanoid:MoveTo(pool.Position)
		world:Step(1)
		world.Log(touched, math.round(mina.Character.HumanoidRootPart.Position.Z))`,
		"false 0 false|Vector3(0.6, 0, -0.8)|true 15")
}

func TestAnNPCHasTheOwnerThatRobloxWouldName(t *testing.T) {
	expectPlay(t, yard+`
		local mina = world:AddPlayer("Mina")
		local npc = game.Players:CreateHumanoidModelFromDescription(Instance.new("HumanoidDescription"), Enum.HumanoidRigType.R15)
		npc:PivotTo(CFrame.new(10, 3, 0))
		npc.Parent = workspace
		world:Step(1)
		local root = npc.HumanoidRootPart
		world.Log(root:GetNetworkOwner())
		root:SetNetworkOwner(nil)
		world:Step(1)
		world.Log(root:GetNetworkOwner(), mina.Character.Head:GetNetworkOwner())`,
		"Players.Mina|nil Players.Mina")
}

func TestAnimationTracksReplicate(t *testing.T) {
	expectPlay(t, yard+`
		world:SetAnimation(5, {Length = 2, Markers = {Hit = 0.4}})
		local mina, client = world:AddPlayer("Mina")
		local omar, other = world:AddPlayer("Omar")
		world:Step(1)
		local animator = mina.Character.Humanoid.Animator
		animator.AnimationPlayed:Connect(function(track)
			track:GetMarkerReachedSignal("Hit"):Wait()
			world.Log("hit", track.Animation.AnimationId, track.Speed)
		end)
		local function count(name)
			world:Step(0.5)
			local code = "#workspace." .. name .. ".Humanoid.Animator:GetPlayingAnimationTracks()"
			world.Log(world.Server.Eval(code), client.Eval(code), other.Eval(code))
		end
		local play = [[local animation = Instance.new("Animation") animation.AnimationId = "rbxassetid://5"
			_G.track = workspace[...].Humanoid.Animator:LoadAnimation(animation) _G.track:Play(0, 1, 2)]]
		client.Eval(play, "Mina")
		count("Mina")
		client.Eval("_G.track.Looped = true")
		world:Step(3)
		count("Mina")
		client.Eval("_G.track:Stop()")
		count("Mina")
		client.Eval(play, "Omar")
		count("Omar")
		world:Step(2)
		world.Server.Eval(play, "Omar")
		count("Omar")`,
		"hit rbxassetid://5 2|1 1 1|1 1 1|0 0 0|0 1 0|1 1 1")
}

func TestAKickDuringAShutdownIsNoWarning(t *testing.T) {
	expectPlay(t, `
		local mina = world:AddPlayer("Mina")
		game:BindToClose(function() mina:Kick("Your session has ended") end)
		world.Server:Shutdown()
		world.Log(select(2, world:Try(world.AddPlayer, "Mina")))
		world:StartServer()
		world:AddPlayer("Mina"):Kick("Cheating")`,
		"world:AddPlayer: the server has shut down, so no player can join. Start another with world:StartServer()|"+
			"You have been kicked from the game: Cheating")
}

func TestACharacterWeighsOnWhatAJointHolds(t *testing.T) {
	for name, owner := range map[string]string{"automatic": "", "server": "plate:SetNetworkOwner(nil)", "other": "plate:SetNetworkOwner(omar)"} {
		t.Run(name, func(t *testing.T) {
			expectPlay(t, yard+`
				local mina, omar = world:AddPlayer("Mina"), (world:AddPlayer("Omar"))
				local plate = make("Part", workspace, {Size = V(9, 1, 9), Position = V(50, 9, 0)})
				local post = make("Part", workspace, {Anchored = true, CanCollide = false, Position = V(50, 1, 0)})
				local up = CFrame.Angles(0, 0, math.pi / 2)
				local low, high = attach(post, post.CFrame * up), attach(plate, plate.CFrame * up)
				make("PrismaticConstraint", plate, {Attachment0 = low, Attachment1 = high})
				local weight = mina.Character.Head.AssemblyMass * workspace.Gravity
				make("SpringConstraint", plate, {Attachment0 = low, Attachment1 = high, FreeLength = 12, Stiffness = weight, Damping = 500})
				`+owner+`
				world:Step(3)
				local height = plate.Position.Y
				for _, move in {{mina, 48}, {omar, 52}, {mina, 0}, {omar, 10}} do
					world:SetPosition(move[1], V(move[2], height + 4, 0))
					world:Step(2.5)
					world.Log(math.round((height - plate.Position.Y) * 5) / 5 + 0)
				end`, "1|2|1|0")
		})
	}
}

func TestACharacterThatIsPutOnABeltRidesIt(t *testing.T) {
	expectPlay(t, yard+`
		make("Part", workspace, {Anchored = true, Size = V(60, 1, 6), Position = V(100, 0.5, 0), Velocity = V(8, 0, 0)})
		local mina = world:AddPlayer("Mina")
		world:Step(1)
		world:SetPosition(mina, V(80, 4, 0))
		world:Step(2)
		world.Log(math.round(mina.Character:GetPivot().X))`, "96")
}

func TestAFallEndsAtAnAnchorAndIsFeltOnLanding(t *testing.T) {
	expectPlay(t, yard+`
		local mina = world:AddPlayer("Mina")
		local root = mina.Character.HumanoidRootPart
		world:SetPosition(mina, V(0, 500, 0))
		world:Step(1)
		root.Anchored, root.AssemblyLinearVelocity, root.CFrame = true, Vector3.zero, CFrame.new(0, 103, 0)
		world:Step(0.5)
		root.Anchored = false
		repeat until select(2, mina.Character.Humanoid.StateChanged:Wait()) == Enum.HumanoidStateType.Landed
		world.Log(math.round(root.AssemblyLinearVelocity.Y / 10))
		world:Step(0.1)
		world.Log(root.AssemblyLinearVelocity)`, "-20|Vector3(0, 0, 0)")
}
