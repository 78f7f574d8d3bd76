package config

import (
	"strings"
	"testing"
)

func TestMisspeltAllow(t *testing.T) {
	for entry, want := range map[string]string{
		"Sound.Paly":         `Did you mean "Sound.Play"?`,
		"Suond.Play":         `Did you mean "Sound.Play"?`,
		"sound:play":         `Did you mean "Sound.Play"?`,
		"WaitForChild.Boss":  `Did you mean "WaitForChild:Boss"?`,
		"waitforchild:Boss":  `Did you mean "WaitForChild:Boss"?`,
		"task.desynchronise": `Did you mean "task.desynchronize"?`,
		"WaitForChild:":      `Write each entry as "Class.Member"`,
		"Sound":              `Write each entry as "Class.Member"`,
	} {
		_, err := load(t, "seed = 1\nallow = [\"Part.ApplyImpulse\", \"HingeConstraint\", \""+entry+"\"]")
		if err == nil || !strings.HasPrefix(err.Error(), `rbxls.toml:2: allow lists "`+entry+`"`) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", entry, err, want)
		}
	}
}
