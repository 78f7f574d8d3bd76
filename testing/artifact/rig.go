package artifact

import (
	"regexp"
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/diff"
	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// Every character brings some 70 instances that say nothing about the game, and a
// few players' would fill an outline. Its root part says where it stands.
var (
	limbName     = regexp.MustCompile(`^(Head|(Upper|Lower)?Torso|(Left|Right) ?((Upper|Lower)?(Arm|Leg)|Hand|Foot))$`)
	rigClasses   = []string{"Motor6D", "Attachment", "BodyColors", "Animator", "HumanoidDescription"}
	rigScripts   = []string{"Animate", "Health"}
	poseSettings = []string{"CFrame", "Size", "CanCollide", "C0", "C1", "Part0", "Part1"}
)

func isCharacter(instance *tree.Instance) bool {
	return instance.Class == "Model" && slices.ContainsFunc(instance.Children, func(child *tree.Instance) bool { return child.Class == "Humanoid" })
}

// withoutRig returns a character, or a part of one, less what every character has.
func withoutRig(character *tree.Instance) *tree.Instance {
	rest := *character
	rest.Children = nil
	for _, child := range character.Children {
		if child.IsScript() && slices.Contains(rigScripts, child.Name) {
			continue
		}
		isRig := limbName.MatchString(child.Name) || slices.Contains(rigClasses, child.Class)
		if isRig || child.Name == "HumanoidRootPart" || child.Class == "Humanoid" {
			child = withoutRig(child)
		}
		if !isRig || len(child.Children) > 0 || hasMoreThanPose(child) {
			rest.Children = append(rest.Children, child)
		}
	}
	return &rest
}

func hasMoreThanPose(instance *tree.Instance) bool {
	settings := diff.SettingsOf(instance)
	for _, key := range poseSettings {
		delete(settings, key)
	}
	return settingsText(instance.Class, nil, settings, false) != ""
}
