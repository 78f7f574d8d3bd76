package characters

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// limb is one part of a rig that stands with its root's centre at the origin, and the joint that holds it.
type limb struct {
	name         string
	size, centre [3]float32
	joint, from  string
	jointAt      [3]float32
}

// A name with a * means two limbs: the right one as given, and the left one mirrored.
var (
	r15Limbs = []limb{
		{"LowerTorso", [3]float32{2, 0.4, 1}, [3]float32{0, -0.8, 0}, "Root", "HumanoidRootPart", [3]float32{0, -1, 0}},
		{"UpperTorso", [3]float32{2, 1.6, 1}, [3]float32{0, 0.2, 0}, "Waist", "LowerTorso", [3]float32{0, -0.6, 0}},
		{"Head", [3]float32{2, 1, 1}, [3]float32{0, 1.5, 0}, "Neck", "UpperTorso", [3]float32{0, 1, 0}},
		{"*UpperArm", [3]float32{1, 0.85, 1}, [3]float32{1.5, 0.575, 0}, "*Shoulder", "UpperTorso", [3]float32{1, 0.75, 0}},
		{"*LowerArm", [3]float32{1, 0.85, 1}, [3]float32{1.5, -0.275, 0}, "*Elbow", "*UpperArm", [3]float32{1.5, 0.15, 0}},
		{"*Hand", [3]float32{1, 0.3, 1}, [3]float32{1.5, -0.85, 0}, "*Wrist", "*LowerArm", [3]float32{1.5, -0.7, 0}},
		{"*UpperLeg", [3]float32{1, 0.85, 1}, [3]float32{0.5, -1.425, 0}, "*Hip", "LowerTorso", [3]float32{0.5, -1, 0}},
		{"*LowerLeg", [3]float32{1, 0.85, 1}, [3]float32{0.5, -2.275, 0}, "*Knee", "*UpperLeg", [3]float32{0.5, -1.85, 0}},
		{"*Foot", [3]float32{1, 0.3, 1}, [3]float32{0.5, -2.85, 0}, "*Ankle", "*LowerLeg", [3]float32{0.5, -2.7, 0}},
	}
	r6Limbs = []limb{
		{"Torso", [3]float32{2, 2, 1}, [3]float32{}, "RootJoint", "HumanoidRootPart", [3]float32{}},
		{"Head", [3]float32{2, 1, 1}, [3]float32{0, 1.5, 0}, "Neck", "Torso", [3]float32{0, 1, 0}},
		{"* Arm", [3]float32{1, 2, 1}, [3]float32{1.5, 0, 0}, "* Shoulder", "Torso", [3]float32{1, 0.5, 0}},
		{"* Leg", [3]float32{1, 2, 1}, [3]float32{0.5, -2, 0}, "* Hip", "Torso", [3]float32{1, -1, 0}},
	}
)

// rigAttachments gives each attachment the limbs that may hold it, and its place in the rig.
var rigAttachments = []struct {
	name  string
	limbs [2]string
	at    [3]float32
}{
	{"Root", [2]string{"HumanoidRootPart"}, [3]float32{}},
	{"RootRig", [2]string{"HumanoidRootPart"}, [3]float32{0, -1, 0}},
	{"Hat", [2]string{"Head"}, [3]float32{0, 2.1, 0}},
	{"Hair", [2]string{"Head"}, [3]float32{0, 2.1, 0}},
	{"FaceFront", [2]string{"Head"}, [3]float32{0, 1.5, -0.6}},
	{"FaceCenter", [2]string{"Head"}, [3]float32{0, 1.5, 0}},
	{"Neck", [2]string{"UpperTorso", "Torso"}, [3]float32{0, 1, 0}},
	{"BodyFront", [2]string{"UpperTorso", "Torso"}, [3]float32{0, 0, -0.5}},
	{"BodyBack", [2]string{"UpperTorso", "Torso"}, [3]float32{0, 0, 0.5}},
	{"WaistCenter", [2]string{"LowerTorso", "Torso"}, [3]float32{0, -1, 0}},
	{"WaistFront", [2]string{"LowerTorso", "Torso"}, [3]float32{0, -1, -0.5}},
	{"WaistBack", [2]string{"LowerTorso", "Torso"}, [3]float32{0, -1, 0.5}},
	{"RightGrip", [2]string{"RightHand", "Right Arm"}, [3]float32{1.5, -1, 0}},
	{"LeftGrip", [2]string{"LeftHand", "Left Arm"}, [3]float32{-1.5, -1, 0}},
}

// bodyScales are the NumberValues in an R15 rig's Humanoid.
var bodyScales = map[string]float64{
	"BodyDepthScale": 1, "BodyHeightScale": 1, "BodyWidthScale": 1, "HeadScale": 1, "BodyProportionScale": 0, "BodyTypeScale": 0,
}

var (
	r15Rig = sync.OnceValue(func() *tree.Instance { return describeRig("R15", r15Limbs) })
	r6Rig  = sync.OnceValue(func() *tree.Instance { return describeRig("R6", r6Limbs) })
)

func rigNode(class, name string, properties map[string]any, children ...*tree.Instance) *tree.Instance {
	return &tree.Instance{Class: class, Name: name, Properties: properties, Children: children}
}

func vector3(v [3]float32) value.Vector3 { return value.Vector3{X: v[0], Y: v[1], Z: v[2]} }

func (l limb) onSide(side string, sign float32) limb {
	for _, name := range []*string{&l.name, &l.joint, &l.from} {
		*name = strings.Replace(*name, "*", side, 1)
	}
	l.centre[0] *= sign
	l.jointAt[0] *= sign
	return l
}

func bothSides(limbs []limb) []limb {
	var all []limb
	for _, l := range limbs {
		all = append(all, l.onSide("Right", 1))
		if l.name[0] == '*' {
			all = append(all, l.onSide("Left", -1))
		}
	}
	return all
}

func describeRig(rigType string, limbs []limb) *tree.Instance {
	class := "MeshPart"
	primary := "HumanoidRootPart"
	hipHeight := float32(2)
	if rigType == "R6" {
		class, primary, hipHeight = "Part", "Head", 0
	}
	root := rigNode("Part", "HumanoidRootPart", map[string]any{
		"Size": vector3([3]float32{2, 2, 1}), "CFrame": value.IdentityCFrame, "Transparency": float32(1), "CanCollide": false,
	})
	root.ID = root.Name
	rig := rigNode("Model", "Rig", map[string]any{"PrimaryPart": value.Ref{ID: primary}}, root)
	parts := map[string]*tree.Instance{root.Name: root}
	within := func(part *tree.Instance, at [3]float32) value.CFrame {
		return value.CFrameAt(vector3(at).Sub(part.Properties["CFrame"].(value.CFrame).Position))
	}
	for _, l := range bothSides(limbs) {
		part := rigNode(class, l.name, map[string]any{
			"Size": vector3(l.size), "CFrame": value.CFrameAt(vector3(l.centre)), "CanCollide": l.centre[0] == 0,
		})
		part.ID = l.name
		parts[l.name] = part
		rig.Children = append(rig.Children, part)
		holder := part
		if rigType == "R6" {
			holder = parts[l.from]
		}
		holder.Children = append(holder.Children, rigNode("Motor6D", l.joint, map[string]any{
			"Part0": value.Ref{ID: l.from}, "C0": within(parts[l.from], l.jointAt), "Part1": value.Ref{ID: l.name}, "C1": within(part, l.jointAt),
		}))
	}
	for _, a := range rigAttachments {
		part := cmp.Or(parts[a.limbs[0]], parts[a.limbs[1]])
		part.Children = append(part.Children, rigNode("Attachment", a.name+"Attachment", map[string]any{"CFrame": within(part, a.at)}))
	}
	parts["Head"].Children = append(parts["Head"].Children, rigNode("Decal", "face", nil))
	humanoid := rigNode("Humanoid", "Humanoid", map[string]any{"RigType": member.EnumItem("HumanoidRigType", rigType), "HipHeight": hipHeight},
		rigNode("Animator", "Animator", nil), rigNode("HumanoidDescription", "HumanoidDescription", nil))
	if rigType == "R15" {
		for _, name := range slices.Sorted(maps.Keys(bodyScales)) {
			humanoid.Children = append(humanoid.Children, rigNode("NumberValue", name, map[string]any{"Value": bodyScales[name]}))
		}
	}
	rig.Children = append(rig.Children, rigNode("BodyColors", "Body Colors", nil), humanoid)
	return rig
}

const regeneration = `-- Restores a hundredth of MaxHealth each second.
local humanoid = script.Parent:FindFirstChildOfClass("Humanoid")
local function hurt()
	return humanoid.Health > 0 and humanoid.Health < humanoid.MaxHealth
end
while humanoid do
	if not hurt() then
		humanoid.HealthChanged:Wait()
	elseif task.wait(1) and hurt() then
		humanoid.Health += humanoid.MaxHealth / 100
	end
end
`

// characterScripts are those that a character gets unless StarterCharacterScripts has
// one of the same name. Animate plays nothing, and is there for games to set its ids.
var characterScripts = sync.OnceValue(func() []*tree.Instance {
	animate := rigNode("LocalScript", "Animate", nil)
	for _, names := range [][]string{
		{"idle", "Animation1", "Animation2"}, {"walk", "WalkAnim"}, {"run", "RunAnim"}, {"jump", "JumpAnim"}, {"fall", "FallAnim"},
		{"climb", "ClimbAnim"}, {"swim", "Swim"}, {"swimidle", "SwimIdle"}, {"sit", "SitAnim"}, {"toolnone", "ToolNoneAnim"},
	} {
		set := rigNode("StringValue", names[0], nil)
		for _, name := range names[1:] {
			set.Children = append(set.Children, rigNode("Animation", name, nil))
		}
		animate.Children = append(animate.Children, set)
	}
	return []*tree.Instance{rigNode("Script", "Health", map[string]any{"Source": regeneration}), animate}
})
