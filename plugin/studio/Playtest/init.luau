--!strict
-- Playtests. The edit copy starts one, the server's copy ends it and relays calls, and each client's copy
-- answers those. This picks the module for this copy. The Go side is internal/studio/control.

local Place = require(script.Parent.Place)

local PARTS = { edit = script.Edit, server = script.Server, client = script.Client }

return (require :: any)(PARTS[Place.role])
