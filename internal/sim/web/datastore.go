package web

import (
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineDataStores(c *engine.Catalog) {
	c.Define("DataStoreService", engine.Model{Members: engine.Members{
		"GetDataStore":                   member.Query(getDataStore),
		"GetOrderedDataStore":            member.Query(func(c engine.Call) any { return openStore(c, namedStore(c, true, false)) }),
		"GetGlobalDataStore":             member.Query(func(c engine.Call) any { return openStore(c, storeName{StoreKey: StoreKey{Scope: "u"}}) }),
		"GetRequestBudgetForRequestType": member.Query(requestBudget),
		"SetRateLimitForRequestType":     member.Action(setRateLimit),
	}})
	c.Define("GlobalDataStore", engine.Model{Members: engine.Members{
		"GetAsync":       keyMethod("GetAsync", getEntry),
		"SetAsync":       keyMethod("SetAsync", setEntry),
		"IncrementAsync": keyMethod("IncrementAsync", incrementEntry),
		"UpdateAsync":    keyMethod("UpdateAsync", updateEntry),
		"RemoveAsync":    keyMethod("RemoveAsync", removeEntry),
	}})
}

const maxStoreName = 50

// storeName is what makes two calls of GetDataStore give one instance.
type storeName struct {
	StoreKey
	allScopes bool
}

// openStores is the state of DataStoreService.
type openStores map[storeName]*engine.Instance

func (open *openStores) Trace(m *vm.Marker) {
	for _, store := range *open {
		m.Mark(store.Value())
	}
}

// dataStore is the state of one server's handle on a data store.
type dataStore struct {
	storeName
	side  *engine.Side
	cloud *Cloud
	cache map[StoreKey]cachedVersion
}

type cachedVersion struct {
	version    *storeVersion
	until      engine.Ticks
	hostWrites int
}

var cacheLifetime = engine.TicksOf(4)

func getDataStore(c engine.Call) any {
	allScopes := !c.Arg(3).IsNil() && member.ClassArg(c, 3, "DataStoreOptions").Get("AllScopes") == true
	return openStore(c, namedStore(c, false, allScopes))
}

func namedStore(c engine.Call, ordered, allScopes bool) storeName {
	name, scope := c.Text(1), member.TextOr(c, 2, defaultScope)
	switch {
	case name == "":
		c.World.Fail("DataStore name can't be empty string")
	case len(name) > maxStoreName:
		c.World.Fail("DataStore name is too long")
	case allScopes && scope != "":
		c.World.Fail("DataStore scope should be an empty string when allScopes is set to true")
	case !allScopes && scope == "":
		c.World.Fail("DataStore scope can't be empty string")
	case len(scope) > maxStoreName:
		c.World.Fail("DataStore scope is too long")
	}
	return storeName{StoreKey{Name: name, Scope: scope, Ordered: ordered}, allScopes}
}

const storesAreForServers = "DataStore can't be accessed from client"

func openStore(c engine.Call, name storeName) *engine.Instance {
	member.OnlyOnServer(c, storesAreForServers)
	open, side := engine.StateOf[openStores](c.Self), c.Self.Side()
	if (*open)[name] == nil {
		store := side.New(map[bool]string{true: "OrderedDataStore", false: "DataStore"}[name.Ordered])
		store.SetName(name.Name)
		*engine.StateOf[dataStore](store) = dataStore{name, side, CloudOf(c.World), map[StoreKey]cachedVersion{}}
		engine.Put(open, name, store)
	}
	return (*open)[name]
}

func checkStoreKey(w *engine.World, key string) {
	if key == "" {
		w.Fail("101: Key name can't be empty.")
	} else if len(key) > maxStoreName {
		w.Fail("102: Key name exceeds the 50 character limit.")
	}
}

func (s *dataStore) keyNamed(name string) StoreKey {
	key := s.StoreKey
	key.Key = name
	if s.allScopes {
		var scoped bool
		key.Scope, key.Key, scoped = strings.Cut(name, "/")
		if !scoped {
			s.side.World.Fail("With AllScopes, a key must have the form scope/name, which %q lacks.", name)
		}
	}
	checkStoreKey(s.side.World, key.Key)
	return key
}

// keyMethod is a method whose first argument is a key. prepare reads the others, and fills in the call.
func keyMethod(kind string, prepare func(engine.Call, *dataStore, *storeCall)) engine.Behaviour {
	return member.Method(func(c engine.Call) vm.Result {
		store := engine.StateOf[dataStore](c.Self)
		request := storeCall{kind: kind, store: store, key: store.keyNamed(c.Text(1))}
		prepare(c, store, &request)
		return request.send(c)
	})
}

func (s *dataStore) remember(key StoreKey, version *storeVersion) *storeVersion {
	s.cache[key] = cachedVersion{version, s.side.World.Now() + cacheLifetime, s.cloud.stores.hostWrites}
	return version
}

// cached returns the version that the cache has for a key, which is nil for one that was never written.
func (s *dataStore) cached(key StoreKey) (version *storeVersion, found bool) {
	hit := s.cache[key]
	return hit.version, hit.until > s.side.World.Now() && hit.hostWrites == s.cloud.stores.hostWrites
}

// serve charges a version to its key's throughput. It may be nil.
func (s *dataStore) serve(key StoreKey, version *storeVersion) *storeVersion {
	if version.exists() {
		spendThroughput(s.side.World, &s.cloud.entry(key).read, version.size, maxKeyReads)
	}
	return version
}

func (s *dataStore) read(key StoreKey) *storeVersion {
	return s.serve(key, s.cloud.entry(key).latest())
}

func (s *dataStore) write(key StoreKey, version storeVersion) *storeVersion {
	spendThroughput(s.side.World, &s.cloud.entry(key).written, version.size, maxKeyWrites)
	written := s.cloud.write(key, version)
	engine.Put(&s.cloud.entry(key).lastWrites, s.side.ServerNumber, written.serial)
	return s.remember(key, written)
}

// valueAndInfo returns what most methods do.
func (s *dataStore) valueAndInfo(version *storeVersion) []any {
	switch {
	case !version.exists():
		return member.Results(nil, nil)
	case s.Ordered:
		return member.Results(version.value, nil)
	}
	return member.Results(version.copy(s.side.World), newKeyInfo(s.side, version))
}

// getEntry leaves the answer to the request, which knows what the read can have seen.
func getEntry(c engine.Call, _ *dataStore, r *storeCall) {
	r.useCache = c.Arg(2).IsNil() || member.ClassArg(c, 2, "DataStoreGetOptions").Get("UseCache") != false
}

func setEntry(c engine.Call, s *dataStore, r *storeCall) {
	version := s.labelledVersion(c.Arg(3), optionsMetadata(c, 4, "DataStoreSetOptions"))
	version.stored = storeValue(c.World, c.Required(2), s.Ordered, notesAt(c))
	r.answer = func() []any {
		if written := s.write(r.key, version); !s.Ordered {
			return member.Results(written.id)
		}
		return nil
	}
}

func incrementEntry(c engine.Call, s *dataStore, r *storeCall) {
	delta := float64(1)
	if !c.Arg(2).IsNil() {
		delta = float64(member.IDArg(c, 2))
	}
	version := s.labelledVersion(c.Arg(3), optionsMetadata(c, 4, "DataStoreIncrementOptions"))
	r.answer = func() []any {
		if old := s.cloud.entry(r.key).latest(); old.exists() {
			if !isInteger(old.value) {
				c.World.Fail("502: API Services rejected the request with error InvalidValue. IncrementAsync needs a key that holds an integer.")
			}
			number, _ := old.value.AsNumber()
			delta += number
		}
		version.stored = storeValue(c.World, vm.Number(delta), true, nil)
		return s.valueAndInfo(s.write(r.key, version))
	}
}

func updateEntry(c engine.Call, s *dataStore, r *storeCall) {
	transform := c.Callback(2)
	r.transform = transform.Function
	r.answer = func() []any {
		returned, ok := transform.CallNow(member.LuauValues(c.World, s.valueAndInfo(s.read(r.key))...)...)
		returned = append(returned, vm.Nil, vm.Nil, vm.Nil)
		if !ok || returned[0].IsNil() {
			return member.Results(nil, nil)
		}
		version := s.labelledVersion(returned[1], returned[2])
		version.stored = storeValue(c.World, returned[0], s.Ordered, notesAt(c))
		return s.valueAndInfo(s.write(r.key, version))
	}
}

func removeEntry(_ engine.Call, s *dataStore, r *storeCall) {
	r.answer = func() []any {
		old := s.cloud.entry(r.key).latest()
		if old.exists() {
			s.write(r.key, storeVersion{})
		}
		return s.valueAndInfo(old)
	}
}
