package worldapi

import (
	"maps"
	"slices"
	"strings"
	"unsafe"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// maxUnaskedBytes is how much of what clients receive is kept for a scenario that does not
// mention ReceivedBy. Such a scenario almost never calls it, but a module that it uses could.
const maxUnaskedBytes = 8 << 20

// traffic is a scenario's recorder: it counts the calls of remotes and data stores, and keeps what clients receive.
type traffic struct {
	remoteCounts map[string]int // by full name
	storeCounts  map[string]int // by method
	keepsAll     bool
	keptBytes    int
	dropped      bool
}

// reception is one firing or invocation of a remote that reached a client.
type reception struct {
	remote string
	time   engine.Ticks
	args   *vm.Table
}

const receptionSize = int(unsafe.Sizeof(reception{}))

func newTraffic(source string) *traffic {
	return &traffic{remoteCounts: map[string]int{}, storeCounts: map[string]int{}, keepsAll: strings.Contains(source, "ReceivedBy")}
}

func (t *traffic) record(r engine.Record) {
	switch event := r.Event.(type) {
	case engine.RemoteSent:
		t.remoteCounts[event.Remote.FullName()]++
	case engine.StoreCall:
		t.storeCounts[event.Method]++
	case engine.RemoteReceived:
		if r.Side.Role == engine.Client {
			t.keep(r, event)
		}
	}
}

func (t *traffic) keep(r engine.Record, event engine.RemoteReceived) {
	if !t.keepsAll && t.keptBytes > maxUnaskedBytes {
		t.dropped = true
		return
	}
	w := r.Side.World
	before := w.VM.MemoryInUse()
	w.VM.Charge(receptionSize)
	args := w.VM.NewTable(len(event.Args), 0)
	for n, arg := range event.Args {
		args.SetInt(n+1, copyValue(w, arg))
	}
	t.keptBytes += w.VM.MemoryInUse() - before
	view := engine.SideState[view](r.Side)
	view.received = append(view.received, reception{event.Remote.FullName(), r.Time, args})
}

// copyValue copies a value that has crossed the network, and so has only plain keys and no cycle.
func copyValue(w *engine.World, v vm.Value) vm.Value {
	switch v.Kind() {
	case vm.KindTable:
		table := v.AsTable().Clone()
		for key, item := range v.AsTable().All {
			table.Set(key, copyValue(w, item))
		}
		return table.Value()
	case vm.KindBuffer:
		return w.VM.NewBufferOf(v.AsBuffer().Bytes)
	case vm.KindString:
		text, _ := v.AsString()
		w.VM.Charge(len(text)) // shared, but kept alive from now on
	case vm.KindUserdata:
		if data, isDataType := w.Types.FromLuau(v); isDataType {
			return w.ToLuau(data)
		}
	}
	return v
}

func remoteCounts(c call) vm.Result {
	return c.Return(member.ArrayOf(c.world, slices.Sorted(maps.Keys(c.traffic.remoteCounts)), func(remote string) any {
		return member.Dictionary(c.world, "Remote", remote, "Count", c.traffic.remoteCounts[remote])
	}))
}

func dataStoreCounts(c call) vm.Result {
	table, counts := c.world.VM.NewTable(0, 0), c.traffic.storeCounts
	for _, method := range slices.Sorted(maps.Keys(counts)) {
		table.SetField(method, vm.Int(counts[method]))
	}
	return c.Return(table.Value())
}

func receivedBy(c call) vm.Result {
	client := viewOf(c.Arg(1))
	if client == nil {
		client = engine.SideState[view](c.who(c.Arg(1)).Side)
	}
	if c.traffic.dropped {
		c.refuse("clients have received over %d MB, which is kept only for a scenario that has the word ReceivedBy in its file, or in a helper that it required before then. Require that helper first, or add the word in a comment", maxUnaskedBytes>>20)
	}
	return c.Return(member.ArrayOf(c.world, client.received, func(each reception) any {
		return member.Dictionary(c.world, "Remote", each.remote, "Time", each.time.Seconds(), "Args", each.args.Clone().Value())
	}))
}
