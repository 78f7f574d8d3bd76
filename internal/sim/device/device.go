// Package device says what a player plays on: its screen, and what it has for input.
package device

import (
	"fmt"
	"math"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// Kind is a kind of device. The zero value is a desktop.
type Kind uint8

// The kinds of device.
const (
	Desktop Kind = iota
	Phone
	Tablet
	Console
)

// Kinds lists them all.
var Kinds = []Kind{Desktop, Phone, Tablet, Console}

var models = [...]struct {
	name, displaySize string
	viewport          value.Vector2
}{
	Desktop: {"Desktop", "Medium", value.Vector2{X: 1280, Y: 720}},
	Phone:   {"Phone", "Small", value.Vector2{X: 734, Y: 372}},
	Tablet:  {"Tablet", "Small", value.Vector2{X: 1024, Y: 768}},
	Console: {"Console", "Large", value.Vector2{X: 1920, Y: 1080}},
}

func (k Kind) String() string { return models[k].name }

// ParseKind returns the kind that has a name, in upper or lower case.
func ParseKind(name string) (Kind, error) {
	for _, kind := range Kinds {
		if strings.EqualFold(name, kind.String()) {
			return kind, nil
		}
	}
	return Desktop, fmt.Errorf("there is no device %q: use Desktop, Phone, Tablet or Console", name)
}

// HasKeyboard reports whether it has a keyboard and a mouse.
func (k Kind) HasKeyboard() bool { return k == Desktop }

// HasTouch reports whether it has a touch screen.
func (k Kind) HasTouch() bool { return k == Phone || k == Tablet }

// DisplaySize is the name of an item of Enum.DisplaySize.
func (k Kind) DisplaySize() string { return models[k].displaySize }

// Device is one player's device.
type Device struct {
	Kind
	// Viewport is Camera.ViewportSize: the screen without a phone's cutouts. Zero is the kind's usual size.
	Viewport value.Vector2
}

// CheckViewport refuses a size that no screen has.
func CheckViewport(size value.Vector2) error {
	const smallest, largest = 200, 4096
	for _, side := range []float64{float64(size.X), float64(size.Y)} {
		if side < smallest || side > largest || side != math.Trunc(side) {
			return fmt.Errorf("a Viewport cannot be %g by %g: use whole numbers from %d to %d", size.X, size.Y, smallest, largest)
		}
	}
	return nil
}

// Set gives a new client its device. Unless it has a Viewport, a touch screen is held as the place asks.
func Set(client *engine.Side, d Device) {
	if d.Viewport == (value.Vector2{}) && d.HasTouch() && asksForPortrait(client) {
		usual := models[d.Kind].viewport
		d.Viewport = value.Vector2{X: usual.Y, Y: usual.X}
	}
	*engine.SideState[Device](client) = d
}

func asksForPortrait(client *engine.Side) bool {
	return engine.Get[value.EnumItem](client.Server.Service("StarterGui"), "ScreenOrientation").Name == "Portrait"
}

// Of returns a side's device, with its Viewport filled in. A side that is no client has a desktop's screen.
func Of(side *engine.Side) Device {
	d := *engine.SideState[Device](side)
	if d.Viewport == (value.Vector2{}) {
		d.Viewport = models[d.Kind].viewport
	}
	return d
}

// IsPortrait reports whether the screen is taller than it is wide.
func (d Device) IsPortrait() bool { return d.Viewport.Y > d.Viewport.X }

// Screen returns the whole screen, in the viewport's pixels. On a phone it takes in the notch and the home bar.
func (d Device) Screen() value.Rect {
	const notch, homeBar = 59, 21
	screen := value.Rect{Max: d.Viewport}
	if d.Kind != Phone {
		return screen
	}
	screen.Max.Y += homeBar
	if d.IsPortrait() {
		screen.Min.Y -= notch
	} else {
		screen.Min.X -= notch
		screen.Max.X += notch
	}
	return screen
}
