package catalog_test

import (
	"testing"

	"github.com/rbxls/rbxls/internal/sim/engine"
)

// Any tree of GUI classes, with any numbers in it, can be measured and clicked.
func TestOddGUIsAreLaidOut(t *testing.T) {
	wantPrinted(t, engine.Client, `
		local random = Random.new(1)
		local function pick(list) return list[random:NextInteger(1, #list)] end
		local classes = { "Frame", "Frame", "TextButton", "TextBox", "ScrollingFrame", "CanvasGroup", "Folder", "ScreenGui", "SurfaceGui",
			"BillboardGui", "UIListLayout", "UIGridLayout", "UITableLayout", "UIPageLayout", "UIPadding", "UIScale", "UIFlexItem",
			"UISizeConstraint", "UIAspectRatioConstraint", "UITextSizeConstraint" }
		local function n() return pick({ 0, 1, -1, 0.5, 40, 1e30, 0 / 0, math.huge }) end
		local gui, input = game.Players.LocalPlayer.PlayerGui, game:GetService("UserInputService"):CreateVirtualInput()
		for _ = 1, 30 do
			local all = { Instance.new("ScreenGui", gui) }
			for _ = 1, 40 do
				local object = Instance.new(pick(classes), all[random:NextInteger(1, math.ceil(#all / 3))])
				table.insert(all, object)
				for name, value in { Size = UDim2.new(n(), n(), n(), n()), CellSize = UDim2.new(n(), n(), n(), n()), Scale = n(), TextSize = n(),
					Rotation = n(), AspectRatio = n(), MaxTextSize = n(), FillDirectionMaxCells = n(), Padding = UDim.new(n(), n()), Wraps = true,
					TextScaled = true, AutomaticSize = "XY", AutomaticCanvasSize = "Y", HorizontalFlex = "Fill" } do
					if random:NextNumber() < 0.5 then pcall(function() object[name] = value end) end
				end
			end
			for _, object in all do
				if object:IsA("GuiBase2d") then assert(object.AbsoluteSize) end
				if object:IsA("UIGridStyleLayout") then assert(object.AbsoluteContentSize) end
				if object:IsA("TextBox") then assert(object.TextBounds) end
			end
			input:SendMouseButton(Vector2.new(10, 70), "MouseButton1", true)
			input:SendMouseButton(Vector2.new(10, 70), "MouseButton1", false)
			input:SendPointerAction(Vector2.new(10, 70), { Wheel = 1 })
			task.wait()
			all[1]:Destroy()
		end
		print("done")`, "done")
}
