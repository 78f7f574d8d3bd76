package players

import (
	"fmt"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/core"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/network"
)

// payload is one receiver's copy of a remote's arguments or results. It is made
// when they are sent, but an instance's replica may only exist once it arrives.
type payload struct {
	values *vm.Table
	count  int
	// slots are where the sender's instances are.
	slots []slot
}

type slot struct {
	table *vm.Table
	key   vm.Value
}

// open returns the values as a side gets them. Call it once.
func (p *payload) open(side *engine.Side) []vm.Value {
	for _, at := range p.slots {
		at.table.Set(at.key, network.Counterpart(engine.InstanceOf(at.table.Get(at.key)), side).Value())
	}
	values := make([]vm.Value, p.count)
	for n := range values {
		values[n] = p.values.GetInt(n + 1)
	}
	return values
}

// packer copies values by the rules of remotes, and gathers a note for each loss.
type packer struct {
	core.TableWalk
	from *engine.Side
	// to is the client that the server packs for. It is nil on a client, and for no client in particular.
	to      *network.Client
	payload *payload
	notes   []string
	// cause is the record of the call that is being sent.
	cause engine.RecordID
}

func newPacker(from *engine.Side) *packer {
	return &packer{TableWalk: core.TableWalk{World: from.World}, from: from}
}

// pack raises for values that cannot be sent at all.
func (p *packer) pack(values []vm.Value, to *network.Client) *payload {
	p.to = to
	p.payload = &payload{values: p.World.VM.NewTable(len(values), 0), count: len(values)}
	for n, v := range values {
		p.put(p.payload.values, vm.Int(n+1), v)
	}
	return p.payload
}

func (p *packer) note(format string, args ...any) {
	if len(p.notes) < core.MaxNotesPerCall {
		if note := fmt.Sprintf(format, args...); !slices.Contains(p.notes, note) {
			p.notes = append(p.notes, note)
		}
	}
}

// report asks for the stack only if there is a note.
func (p *packer) report(stack func() []vm.Frame) {
	for _, note := range p.notes {
		network.Note(p.from, note, stack())
	}
}

// where names a value by its key.
func (p *packer) where(table *vm.Table, key vm.Value) string {
	text, _ := key.ToText()
	if table == p.payload.values {
		return "value " + text
	}
	return "key " + text
}

func (p *packer) put(into *vm.Table, key, v vm.Value) {
	switch i := engine.InstanceOf(v); {
	case v.Kind() == vm.KindTable:
		if v.AsTable().Metatable() != nil {
			p.note("metatable: the table at %s loses its metatable", p.where(into, key))
		}
		v = p.copyTable(v.AsTable()).Value()
	case v.Kind() == vm.KindBuffer:
		v = p.World.VM.NewBufferOf(v.AsBuffer().Bytes)
	case i != nil && p.to != nil && p.to.Lacks(i):
		p.note("not streamed in: %s has not reached the client, so %s arrives as nil", i.FullName(), p.where(into, key))
		return
	case i != nil && p.receiverSees(i):
		p.payload.slots = append(p.payload.slots, slot{into, key})
	case i != nil:
		p.note("unseen instance: the %s cannot see %s, so %s arrives as nil", p.receiver(), i.FullName(), p.where(into, key))
		return
	case v.Kind() == vm.KindFunction, v.Kind() == vm.KindThread, v.Kind() == vm.KindUserdata:
		data, isDataType := p.World.Types.FromLuau(v)
		if kind := p.World.VM.TypeName(v); !isDataType || kind == "Random" || kind == "SharedTable" {
			p.note("%s: %s arrives as nil", kind, p.where(into, key))
			return
		}
		v = p.World.ToLuau(data)
	}
	into.Set(key, p.Made.Add(p.World.VM, v))
}

func (p *packer) receiver() engine.Role {
	if p.from.Role == engine.Client {
		return engine.Server
	}
	return engine.Client
}

func (p *packer) receiverSees(i *engine.Instance) bool {
	server := network.ServerSide(p.from)
	switch {
	case p.from.Role == engine.Client && server != nil:
		return network.Counterpart(i, server) != nil
	case p.to != nil:
		return p.to.Sees(i)
	}
	return network.Replicates(i)
}

func (p *packer) copyTable(table *vm.Table) *vm.Table {
	p.Enter(table)
	defer p.Leave(table)
	t, copied := p.World.VM.Running(), p.World.VM.NewTable(0, 0)
	if !core.IsArray(table) {
		for key, item := range table.All {
			text := core.KeyText(t, key)
			if key.Kind() != vm.KindString {
				p.note("non-string key: %s key %s becomes a string", p.World.VM.TypeName(key), text)
			}
			p.put(copied, p.World.VM.NewString(text), item)
		}
		return copied
	}
	length := 0
	for item := range core.ArrayItems(table) {
		length++
		p.put(copied, vm.Int(length), item)
	}
	for key := range table.All {
		switch index, isNumber := key.AsNumber(); {
		case !isNumber || index < 1 || index != float64(int(index)):
			p.note("mixed table: key %s is lost", core.KeyText(t, key))
		case int(index) > length:
			p.note("array with a gap: index %d is nil, so the items after it are lost", length+1)
		}
	}
	return copied
}

// wireSizes is the bytes that values take beside their tag. Roblox does not publish its
// encoding, so these are the sizes of their numbers.
var wireSizes = map[string]int{
	"nil": 0, "boolean": 1, "number": 8, "Vector2": 8, "Vector3": 12, "CFrame": 18, "Color3": 12, "UDim": 8, "UDim2": 16,
}

const otherWireSize = 4

// wireSize estimates the bytes that a packed value takes. Roblox compresses buffers.
func wireSize(w *engine.World, v vm.Value) int {
	if text, ok := v.AsString(); ok {
		return 2 + len(text)
	}
	if buffer := v.AsBuffer(); buffer != nil {
		return 2 + min(len(buffer.Bytes), len(core.Compress(buffer.Bytes)))
	}
	if table := v.AsTable(); table != nil {
		size := 2
		for key, item := range table.All {
			if name, ok := key.AsString(); ok {
				size += 1 + len(name)
			}
			size += wireSize(w, item)
		}
		return size
	}
	if size, known := wireSizes[w.VM.TypeName(v)]; known {
		return 1 + size
	}
	return 1 + otherWireSize
}
