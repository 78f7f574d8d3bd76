package engine

import (
	"fmt"
	"strings"

	"github.com/rbxls/rbxls/internal/sim/allow"
)

// The names under "Not simulated" of loose parts that were left where they are.
const (
	NoGround    = "the fall of unanchored parts (the place has no ground: rbxls snapshot adds the map from Studio)"
	PileOfParts = "the fall of over 200 parts that start in one spot"
)

// entriesOfEffects has the member behind each effect that no call asks for.
var entriesOfEffects = map[string]string{
	NoGround:                    "Workspace.Gravity",
	PileOfParts:                 "Workspace.Gravity",
	"the scaling of characters": "Humanoid.AutomaticScalingEnabled",
}

// allowEntry returns the entry of `allow` for something that the simulator lacks:
// the member that its description names, or else the method that is being called. It is empty if there is neither.
func (w *World) allowEntry(description string) string {
	if entry, isEffect := entriesOfEffects[description]; isEffect {
		return entry
	}
	for word := range strings.FieldsFuncSeq(description, func(r rune) bool { return r == ' ' || r == '(' }) {
		if allow.IsValid(word) {
			return word
		}
	}
	return w.runningMethod()
}

// runningMethod returns "Class.Method" while a script is calling one.
func (w *World) runningMethod() string {
	t := w.VM.Running()
	if t == nil {
		return ""
	}
	frame, _ := t.Frame(0)
	if !frame.Native {
		return ""
	}
	if self := InstanceOf(t.Arg(1)); self != nil {
		if m := self.class.member(frame.Name); m != nil {
			return m.fullName()
		}
	}
	return ""
}

func howToAllow(when, entry string) string {
	if entry == "" {
		return ""
	}
	return fmt.Sprintf(" %s, add %q to allow in rbxls.toml.", when, entry)
}
