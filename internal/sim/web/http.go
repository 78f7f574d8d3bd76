package web

import (
	"fmt"
	"strings"

	"github.com/rbxls/rbxls/internal/sim/core"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineHTTPService(c *engine.Catalog) {
	c.Define("HttpService", engine.Model{Members: engine.Members{
		"JSONEncode":   member.Limited(member.Query(func(c engine.Call) any { return core.EncodeJSON(c.World, c.Arg(1)) }), "a compressed buffer's text differs from Roblox's"),
		"JSONDecode":   member.Query(func(c engine.Call) any { return core.DecodeJSON(c.World, c.Text(1)) }),
		"GenerateGUID": member.Query(generateGUID),
		"UrlEncode":    member.Query(urlEncode),
		"HttpEnabled":  member.Computed(func(i *engine.Instance) any { return i.Get("HttpEnabled") == true }),
	}})
}

func generateGUID(c engine.Call) any {
	id := strings.ToUpper(engine.NewGUID(c.Self.Side().Random("GUID")))
	if wrap := c.Arg(1); wrap.IsNil() || wrap.Truthy() {
		return "{" + id + "}"
	}
	return id
}

// urlEncode escapes more than net/url does: all but letters and digits.
func urlEncode(c engine.Call) any {
	var encoded strings.Builder
	text := c.Text(1)
	c.World.VM.Reserve(3 * len(text))
	for _, b := range []byte(text) {
		if core.IsAlphanumeric(rune(b)) {
			encoded.WriteByte(b)
		} else {
			fmt.Fprintf(&encoded, "%%%02X", b)
		}
	}
	return encoded.String()
}
