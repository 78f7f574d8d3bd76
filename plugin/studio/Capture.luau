--!strict
-- Takes screenshots. Neither of Studio's two services always works, so internal/studio/control tries both.

local Base64 = require(script.Parent.Base64)
local Place = require(script.Parent.Place)
local Types = require(script.Parent.Types)
local waitUntil = require(script.Parent.Wait)

-- The largest width and height that an EditableImage reads at once.
local TILE = 1024
-- In seconds, for the user to answer Studio's question.
local PERMISSION_TIMEOUT = 30

local DENIED = {
	code = "denied",
	message = "Studio did not give rbxls permission to take screenshots",
	mend = "Allow it when Studio asks, or in Manage Plugins. A Studio that never asks lacks the feature.",
}
local UNANSWERED = {
	code = DENIED.code,
	message = "Studio is waiting for its user's permission to take screenshots",
	mend = "Answer the question in Studio, then try again.",
}

type Params = { seconds: number }
-- The pixels are in base64: a PNG file, or else rows of RGBA.
type Tile = { x: number, y: number, width: number, height: number, png: boolean?, pixels: string }

local function tileOf(corner: Vector2, size: Vector2, pixels: buffer): Tile
	return {
		x = corner.X,
		y = corner.Y,
		width = size.X,
		height = size.Y,
		pixels = Base64.encode(buffer.tostring(pixels)),
	}
end

local function await(condition: () -> any, seconds: number, request: Types.Request, timeoutError: Types.RpcError)
	waitUntil(function()
		return condition() or request.cancelled
	end, seconds)
	if not condition() then
		error(timeoutError)
	end
end

local function noPicture(seconds: number): Types.RpcError
	return { message = `no picture came in {seconds} s` }
end

return function(app: Types.App)
	local denied = false

	local function askPermission(service: any, request: Types.Request)
		local ok, answer
		task.spawn(function()
			ok, answer = pcall(service.RequestScreenshotPermissionAsync, service)
		end)
		await(function()
			return ok ~= nil
		end, PERMISSION_TIMEOUT, request, UNANSWERED)
		denied = ok and not answer
		if denied or not ok then
			error(if denied then DENIED else answer, 0)
		end
	end

	app.handle("capture.take", function(params: Params, request: Types.Request): { Tile }
		local service: any = game:GetService("StudioCaptureService")
		-- A client can get false without the user being asked, which would look the same as a refusal.
		if not service:CanCaptureScreenshot() and Place.role ~= "client" then
			askPermission(service, request)
		end
		if not service:CanCaptureScreenshot() then
			error({ message = "CanCaptureScreenshot is false" })
		end
		denied = false
		local capture = service:CaptureScreenshot({ Format = Enum.StudioCaptureScreenshotFormat.PNG })
		await(function()
			return capture.BufferStatus.Name == "Ready" or capture.BufferStatus.Name == "Error"
		end, params.seconds, request, noPicture(params.seconds))
		if capture.BufferStatus.Name == "Error" then
			error({ message = `the capture failed: {capture:GetErrors()[1] or "no reason was given"}` })
		end
		local tile = tileOf(Vector2.zero, capture.Resolution, capture:GetBuffer())
		tile.png = capture.BufferFormat.Name == "PNG"
		return { tile }
	end)

	app.handle("capture.request", function(params: Params, request: Types.Request): string?
		local content: string? = nil
		game:GetService("CaptureService"):CaptureScreenshot(function(id: string)
			content = id
		end)
		await(function()
			return content
		end, params.seconds, request, noPicture(params.seconds))
		return content
	end)

	-- Only the edit copy is allowed to read a capture, whichever copy took it.
	app.handle("capture.read", function(params: { content: string }): { Tile }
		if denied then
			error(DENIED)
		end
		local image = game:GetService("AssetService"):CreateEditableImageAsync(Content.fromUri(params.content))
		if image == nil then
			error({ message = "Studio has no memory left for editable images" })
		end
		local tiles = {}
		local ok, problem = pcall(function()
			for y = 0, image.Size.Y - 1, TILE do
				for x = 0, image.Size.X - 1, TILE do
					local corner = Vector2.new(x, y)
					local size = (image.Size - corner):Min(Vector2.one * TILE)
					table.insert(tiles, tileOf(corner, size, image:ReadPixelsBuffer(corner, size)))
					task.wait()
				end
			end
		end)
		image:Destroy()
		return if ok then tiles else error(problem, 0)
	end)
end
