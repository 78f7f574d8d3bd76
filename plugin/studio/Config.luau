--!strict
-- The settings that `rbxls plugin install` stored in the plugin. The Go side is plugin/studio.go.

local HttpService = game:GetService("HttpService")

export type Config = { port: number, secret: string, headless: boolean, build: string }

local config: Config = HttpService:JSONDecode(script.Parent.ConfigText.Value)

return table.freeze(config)
