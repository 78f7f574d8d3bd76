package timeline

import (
	"fmt"
	"slices"

	"github.com/rbxls/rbxls/internal/sim/engine"
)

// maxOverlaps is how many of a key's open calls a new one is compared with.
const maxOverlaps = 16

var writes = []string{"SetAsync", "UpdateAsync", "IncrementAsync", "RemoveAsync"}

// stores follows the calls of data stores, to find a read that misses a write.
type stores struct {
	calls map[engine.RecordID]*storeCall
	// open has the calls of each key that have not ended.
	open map[storeKey][]*storeCall
}

type storeKey struct{ store, key string }

type storeCall struct {
	id, server     int
	isRead, isOpen bool
	// overlaps has the writes that were open during a read, or the reads during a write.
	overlaps []*storeCall
	// version is the ID of what it read or wrote, once hasVersion is set. IDs sort by age.
	version    string
	hasVersion bool
}

func newStores() stores {
	return stores{calls: map[engine.RecordID]*storeCall{}, open: map[storeKey][]*storeCall{}}
}

func storeName(call engine.StoreCall) string {
	name := call.Store
	if name == "" {
		name = "DataStoreService"
	}
	if call.Scope != "" && call.Scope != "global" {
		name += "/" + call.Scope
	}
	if call.Ordered {
		name += " (ordered)"
	}
	return name
}

func callText(call engine.StoreCall) string {
	if call.Key == "" {
		return call.Method + "()"
	}
	return fmt.Sprintf("%s(%q)", call.Method, call.Key)
}

func (l *listener) beginStoreCall(record engine.RecordID, id int, call engine.StoreCall) {
	key := storeKey{storeName(call), call.Key}
	begun := &storeCall{id: id, isOpen: true, server: l.entry(id).On, isRead: call.Method == "GetAsync"}
	l.entry(id).Result = "had not ended"
	if call.Method == "SetAsync" {
		l.entry(id).Result = "had not yet written " + l.format(l.world.VM.Running().Arg(3))
	}
	if !begun.isRead && !slices.Contains(writes, call.Method) {
		l.calls[record] = begun
		return
	}
	others := l.open[key]
	for _, other := range others[max(len(others)-maxOverlaps, 0):] {
		// A server that reads and then writes does not expect to read that write.
		isOwnRead := other.isRead && other.server == begun.server
		if other.isRead != begun.isRead && !isOwnRead {
			other.overlaps = append(other.overlaps, begun)
			begun.overlaps = append(begun.overlaps, other)
		}
	}
	l.calls[record] = begun
	l.open[key] = append(others, begun)
}

func (l *listener) endStoreCall(record engine.RecordID, result engine.StoreResult) {
	ended := l.calls[record]
	if ended == nil {
		return
	}
	key := storeKey{storeName(result.StoreCall), result.Key}
	delete(l.calls, record)
	l.open[key] = slices.DeleteFunc(l.open[key], func(other *storeCall) bool { return other == ended })
	if len(l.open[key]) == 0 {
		delete(l.open, key)
	}

	e := l.entry(ended.id)
	e.End = new(l.now())
	e.Failed = result.Failed || result.Abandoned
	e.Result = l.resultText(result)
	if result.Applied && !result.Read.Value.IsNil() {
		e.Replaced = l.format(result.Read.Value)
	}

	ended.isOpen = false
	ended.version = result.Written.ID
	ended.hasVersion = result.Applied
	if ended.isRead {
		ended.version = result.Read.ID
		ended.hasVersion = !e.Failed
	}
	for _, other := range ended.overlaps {
		read, write := ended, other
		if other.isRead {
			read, write = other, ended
		}
		// The run may end before the write does, so until then it is taken to land.
		isNewer := write.isOpen || write.hasVersion && read.version < write.version
		if e := l.entry(read.id); read.hasVersion && isNewer {
			e.Missed = write.id
		} else if e.Missed == write.id {
			e.Missed = 0
		}
	}
	ended.overlaps = nil
}

func (l *listener) resultText(result engine.StoreResult) string {
	var did string
	switch {
	case result.Applied && result.Method == "RemoveAsync":
		did = "removed the key"
	case result.Applied:
		did = "wrote " + l.format(result.Written.Value)
	case result.Failed || result.Abandoned || result.Method == "UpdateAsync" || result.Method == "RemoveAsync":
		did = "changed nothing"
	case result.Method != "GetAsync":
		did = "succeeded"
	default:
		did = "read " + l.format(result.Read.Value)
	}
	switch {
	case result.Abandoned:
		return "lost its server, and " + did
	case result.Failed:
		return "raised an error, and " + did
	}
	return did
}
