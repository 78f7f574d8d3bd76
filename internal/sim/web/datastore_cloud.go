package web

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/core"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

const (
	defaultScope    = "global"
	maxStoredSize   = 4 << 20
	versionLifetime = 30 * 24 * time.Hour
)

// StoreKey names one entry of a data store. An empty Scope is the default one.
type StoreKey struct {
	Name, Scope, Key string
	Ordered          bool
}

// dataStores is every data store of the experience.
type dataStores struct {
	entries map[StoreKey]*storeEntry
	writes  int
	// hostWrites counts writes by the host, which no server's cache may hide.
	hostWrites int
	usage      map[string]*meter // by request type
}

type storeEntry struct {
	versions      []*storeVersion // oldest first
	read, written meter
	// lastWrites has the serial of each server's last write, by ServerNumber.
	lastWrites map[int]int
}

// storeVersion does not change once it is written. A removal is one with a nil value.
type storeVersion struct {
	stored
	id               string
	created, updated int64 // Unix milliseconds
	userIDs          []int64
	metadata         stored
	serial           int // counts the writes to all stores
	byHost           bool
}

func (v *storeVersion) forRecord() engine.StoreVersion {
	if v == nil {
		return engine.StoreVersion{}
	}
	return engine.StoreVersion{ID: v.id, Value: v.value}
}

func (v *storeVersion) exists() bool { return v != nil && !v.value.IsNil() }

func (stores *dataStores) trace(m *vm.Marker) {
	for _, entry := range stores.entries {
		m.Count(storeEntrySize)
		for _, version := range entry.versions {
			m.Mark(version.value)
			m.Mark(version.metadata.value)
		}
	}
}

const storeEntrySize = 256

func (cloud *Cloud) entry(key StoreKey) *storeEntry {
	key.Scope = cmp.Or(key.Scope, defaultScope)
	entry := cloud.stores.entries[key]
	if entry == nil {
		cloud.world.VM.Charge(storeEntrySize)
		entry = member.EntryOf(&cloud.stores.entries, key)
	}
	for len(entry.versions) > 1 && cloud.millis()-entry.versions[1].updated > versionLifetime.Milliseconds() {
		entry.versions = entry.versions[1:]
	}
	return entry
}

func (entry *storeEntry) latest() *storeVersion {
	if len(entry.versions) == 0 {
		return nil
	}
	return entry.versions[len(entry.versions)-1]
}

// write keeps one version for each UTC hour, and the one before a removal.
func (cloud *Cloud) write(key StoreKey, version storeVersion) *storeVersion {
	entry, now := cloud.entry(key), cloud.millis()
	cloud.stores.writes++
	version.serial = cloud.stores.writes
	version.created, version.updated = now, now
	if last := entry.latest(); last.exists() {
		version.created = last.created
		if hour := time.Hour.Milliseconds(); version.exists() && last.updated/hour == now/hour {
			entry.versions = entry.versions[:len(entry.versions)-1]
		}
	}
	version.id = fmt.Sprintf("%016X.%010d.%016X.01", version.created, cloud.stores.writes, now)
	if key.Ordered {
		entry.versions = nil
	}
	entry.versions = append(entry.versions, &version)
	return &version
}

// keys returns the keys that were ever written and that match, in order.
func (stores *dataStores) keys(matches func(StoreKey, *storeEntry) bool) []StoreKey {
	var keys []StoreKey
	for key, entry := range stores.entries {
		if len(entry.versions) > 0 && matches(key, entry) {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, func(a, b StoreKey) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Scope+"/"+a.Key, b.Scope+"/"+b.Key))
	})
	return keys
}

// storeValue returns a value as a data store keeps it, or raises Roblox's error. See serialize for note.
func storeValue(w *engine.World, v vm.Value, ordered bool, note func(string)) stored {
	if ordered && !isInteger(v) {
		if note != nil {
			note("unstorable value: an ordered data store holds only integers, so nothing is saved")
		}
		w.Fail("103: Can't allow %s in DataStore. An ordered data store holds only integers.", storedKind(w, v))
	}
	data, err := serialize(w, v, maxStoredSize, note)
	if errors.Is(err, errTooLarge) {
		w.Fail("105: Serialized value exceeds 4MB limit.")
	} else if err != nil {
		w.Fail("104: Can't store %s in DataStore. It holds only booleans, numbers, UTF-8 strings, buffers and tables of them.", storedKind(w, v))
	}
	return data
}

// storedKind is a value's type as a data store's errors name it.
func storedKind(w *engine.World, v vm.Value) string {
	if table := v.AsTable(); table != nil {
		return map[bool]string{true: "Array", false: "Dictionary"}[core.IsArray(table)]
	} else if v.Kind() == vm.KindNumber {
		return "double"
	}
	return w.VM.TypeName(v)
}

func isInteger(v vm.Value) bool {
	number, ok := v.AsNumber()
	return ok && number == math.Trunc(number) && math.Abs(number) <= math.MaxInt64
}

// ReadDataStore returns a copy of what a key holds, or nil. It is for a native function.
func (cloud *Cloud) ReadDataStore(key StoreKey) vm.Value {
	if version := cloud.entry(key).latest(); version.exists() {
		return version.copy(cloud.world)
	}
	return vm.Nil
}

// WriteDataStore sets a value, or removes one for nil. It raises for one that Roblox refuses.
func (cloud *Cloud) WriteDataStore(key StoreKey, v vm.Value) {
	checkStoreKey(cloud.world, key.Key)
	cloud.write(key, storeVersion{stored: storeValue(cloud.world, v, key.Ordered && !v.IsNil(), nil), byHost: true})
	cloud.stores.hostWrites++
}

// StoreMethod returns the data store method that a name means. Its case and its Async do not matter.
func StoreMethod(name string) (string, error) {
	methods := slices.Sorted(maps.Keys(storeMethods))
	for _, method := range methods {
		if strings.EqualFold(method, name) || strings.EqualFold(method, name+"Async") {
			return method, nil
		}
	}
	return "", fmt.Errorf("%q is no kind of data store call: use one of %s", name, strings.Join(methods, ", "))
}
