package core

import (
	"encoding/base64"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

const maxJSONBuffer = 50 << 20

// buffer writes the object that Roblox makes of a buffer, compressed if that is shorter.
func (e *jsonEncoder) buffer(data []byte) {
	if len(data) > maxJSONBuffer {
		e.World.Fail("Can't convert to JSON")
	}
	e.reserve(base64.StdEncoding.EncodedLen(len(data)))
	field := "base64"
	if compressed := Compress(data); len(compressed) < len(data) {
		field, data = "zbase64", compressed
	}
	e.text = append(e.text, `{"m":null,"t":"buffer","`+field+`":"`...)
	e.text = append(base64.StdEncoding.AppendEncode(e.text, data), `"}`...)
}

// bufferOr returns the buffer that an object stands for, or else the object.
func (d *jsonDecoder) bufferOr(object *vm.Table) vm.Value {
	if kind, _ := object.GetField("t").AsString(); kind != "buffer" {
		return object.Value()
	}
	if text, found := object.GetField("base64").AsString(); found {
		return d.world.VM.NewBufferOf(d.base64(text))
	}
	text, found := object.GetField("zbase64").AsString()
	if !found {
		return object.Value()
	}
	buffer, ok := decompress(d.world, d.base64(text))
	if !ok {
		d.fail()
	}
	return buffer
}

func (d *jsonDecoder) base64(text string) []byte {
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		d.fail()
	}
	return data
}
