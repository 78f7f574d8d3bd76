package web

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/core"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineDataStoreListing(c *engine.Catalog) {
	c.Define("DataStoreService", engine.Model{Members: engine.Members{"ListDataStoresAsync": member.Method(listStores)}})
	c.Define("GlobalDataStore", engine.Model{Members: engine.Members{"BatchGetAsync": member.Method(batchGet)}})
	c.Define("OrderedDataStore", engine.Model{Members: engine.Members{"GetSortedAsync": member.Method(getSorted)}})
	c.Define("DataStore", engine.Model{Members: engine.Members{
		"ListKeysAsync":         member.Method(listKeys),
		"ListVersionsAsync":     keyMethod("ListVersionsAsync", listVersions),
		"GetVersionAsync":       keyMethod("GetVersionAsync", getVersion),
		"GetVersionAtTimeAsync": keyMethod("GetVersionAtTimeAsync", getVersionAtTime),
		"RemoveVersionAsync":    keyMethod("RemoveVersionAsync", removeVersion),
	}})
	c.Define("DataStoreInfo", engine.Model{Members: member.WithStored(engine.Members{}, "CreatedTime", "UpdatedTime", "DataStoreName")})
	c.Define("DataStoreKey", engine.Model{Members: member.WithStored(engine.Members{}, "KeyName")})
	c.Define("DataStoreObjectVersionInfo", engine.Model{Members: member.WithStored(engine.Members{}, "CreatedTime", "IsDeleted", "Version")})
}

const (
	defaultPageSize = 50
	maxPageSize     = 100
)

func pageSizeArg(c engine.Call, n int) int {
	return cmp.Or(max(member.IntOr(c, n, 0), 0), defaultPageSize)
}

// paged makes each further page cost what the first request did.
func (s storeCall) paged(pages *engine.Instance, p *pager) []any {
	p.send = func(c engine.Call, turn member.Reply) vm.Result {
		return storeCall{kind: s.kind, key: s.key, answer: turn}.send(c)
	}
	return member.Results(pages)
}

func listStores(c engine.Call) vm.Result {
	member.OnlyOnServer(c, storesAreForServers)
	prefix, size, cursor := member.TextOr(c, 1, ""), pageSizeArg(c, 2), member.TextOr(c, 3, "")
	cloud, side := CloudOf(c.World), c.Self.Side()
	type summary struct {
		name             string
		created, updated int64
	}
	r := storeCall{kind: "ListDataStoresAsync"}
	r.answer = func() []any {
		var list []summary
		for _, key := range cloud.stores.keys(func(key StoreKey, _ *storeEntry) bool {
			return !key.Ordered && key.Name > cursor && strings.HasPrefix(key.Name, prefix)
		}) {
			if len(list) == 0 || list[len(list)-1].name != key.Name {
				list = append(list, summary{key.Name, math.MaxInt64, 0})
			}
			last, entry := &list[len(list)-1], cloud.entry(key)
			last.created, last.updated = min(last.created, entry.versions[0].created), max(last.updated, entry.latest().updated)
		}
		pages, p := newPages(side, "DataStoreListingPages", list, size, func(s summary) any {
			return member.NewRecord(side, "DataStoreInfo", "DataStoreName", s.name, "CreatedTime", s.created, "UpdatedTime", s.updated)
		})
		p.cursor = func(n int) string { return list[n].name }
		return r.paged(pages, p)
	}
	return r.send(c)
}

func listKeys(c engine.Call) vm.Result {
	s := engine.StateOf[dataStore](c.Self)
	prefix, size, cursor, excludeDeleted := member.TextOr(c, 1, ""), pageSizeArg(c, 2), member.TextOr(c, 3, ""), c.Arg(4).Truthy()
	nameOf := func(key StoreKey) string {
		if s.allScopes {
			return key.Scope + "/" + key.Key
		}
		return key.Key
	}
	r := storeCall{kind: "ListKeysAsync", key: s.StoreKey}
	r.answer = func() []any {
		keys := s.cloud.stores.keys(func(key StoreKey, entry *storeEntry) bool {
			return s.holds(key) && nameOf(key) > cursor && strings.HasPrefix(nameOf(key), prefix) && (entry.latest().exists() || !excludeDeleted)
		})
		pages, p := newPages(s.side, "DataStoreKeyPages", keys, size, func(key StoreKey) any {
			return member.NewRecord(s.side, "DataStoreKey", "KeyName", nameOf(key))
		})
		p.cursor = func(n int) string { return nameOf(keys[n]) }
		return r.paged(pages, p)
	}
	return r.send(c)
}

func (s *dataStore) holds(key StoreKey) bool {
	return key.Name == s.Name && key.Ordered == s.Ordered && (s.allScopes || key.Scope == s.Scope)
}

func listVersions(c engine.Call, s *dataStore, r *storeCall) {
	descending := member.ItemArg(c, 2, "SortDirection", "Ascending") == "Descending"
	from, to, size := c.OptNumber(3, 0), cmp.Or(c.OptNumber(4, 0), math.Inf(1)), pageSizeArg(c, 5)
	r.answer = func() []any {
		versions := slices.DeleteFunc(slices.Clone(s.cloud.entry(r.key).versions), func(v *storeVersion) bool {
			return float64(v.updated) < from || float64(v.updated) > to
		})
		if descending {
			slices.Reverse(versions)
		}
		return r.paged(newPages(s.side, "DataStoreVersionPages", versions, size, func(v *storeVersion) any {
			return member.NewRecord(s.side, "DataStoreObjectVersionInfo", "Version", v.id, "CreatedTime", v.updated, "IsDeleted", !v.exists())
		}))
	}
}

// newest answers with the last version of a key that matches.
func (s *dataStore) newest(key StoreKey, matches func(*storeVersion) bool) member.Reply {
	return func() []any {
		for _, version := range slices.Backward(s.cloud.entry(key).versions) {
			if matches(version) {
				return s.valueAndInfo(s.serve(key, version))
			}
		}
		return s.valueAndInfo(nil)
	}
}

func getVersion(c engine.Call, s *dataStore, r *storeCall) {
	id := c.Text(2)
	r.answer = s.newest(r.key, func(v *storeVersion) bool { return v.id == id })
}

func getVersionAtTime(c engine.Call, s *dataStore, r *storeCall) {
	at := member.IDArg(c, 2)
	if at <= 0 || at > s.cloud.millis()+(10*time.Minute).Milliseconds() {
		c.World.Fail("Timestamp must be positive and not more than ten minutes in the future.")
	}
	r.answer = s.newest(r.key, func(v *storeVersion) bool { return v.updated <= at })
}

func removeVersion(c engine.Call, s *dataStore, r *storeCall) {
	id := c.Text(2)
	r.answer = func() []any {
		entry := s.cloud.entry(r.key)
		entry.versions = slices.DeleteFunc(entry.versions, func(v *storeVersion) bool { return v.id == id })
		delete(s.cache, r.key)
		return nil
	}
}

func getSorted(c engine.Call) vm.Result {
	s, ascending, size := engine.StateOf[dataStore](c.Self), c.Required(1).Truthy(), member.IDArg(c, 2)
	bound := func(n int, name string, open float64) float64 {
		if !c.Arg(n).IsNil() && !isInteger(c.Arg(n)) {
			c.World.Fail("106: %s must be an integer.", name)
		}
		return c.OptNumber(n, open)
	}
	least, most := bound(3, "MinValue", math.Inf(-1)), bound(4, "MaxValue", math.Inf(1))
	if size < 1 || size > maxPageSize {
		c.World.Fail("106: PageSize must be within a predefined range: 1 to %d.", maxPageSize)
	} else if most < least {
		c.World.Fail("107: MaxValue must be greater than or equal to MinValue.")
	}
	type score struct {
		key   string
		value float64
	}
	r := storeCall{kind: "GetSortedAsync", key: s.StoreKey}
	r.answer = func() []any {
		var scores []score
		for key, entry := range s.cloud.stores.entries {
			if version := entry.latest(); s.holds(key) && version.exists() {
				if number, _ := version.value.AsNumber(); least <= number && number <= most {
					scores = append(scores, score{key.Key, number})
				}
			}
		}
		slices.SortFunc(scores, func(a, b score) int { return cmp.Or(cmp.Compare(a.value, b.value), cmp.Compare(a.key, b.key)) })
		if !ascending {
			slices.Reverse(scores)
		}
		return r.paged(newPages(s.side, "DataStorePages", scores, int(size), func(each score) any {
			return member.Dictionary(c.World, "key", each.key, "value", each.value)
		}))
	}
	return r.send(c)
}

func batchGet(c engine.Call) vm.Result {
	s, list := engine.StateOf[dataStore](c.Self), member.TableArg(c, 1, "Array")
	if !s.Ordered {
		c.World.Fail("BatchGetAsync is only supported on an OrderedDataStore.")
	} else if list.Len() < 1 || list.Len() > maxPageSize {
		c.World.Fail("BatchGetAsync takes from 1 to %d keys.", maxPageSize)
	}
	var keys []StoreKey
	for item := range core.ArrayItems(list) {
		name, _ := item.ToText()
		keys = append(keys, s.keyNamed(name))
	}
	return storeCall{kind: "BatchGetAsync", key: s.StoreKey, units: len(keys), answer: func() []any {
		var found []any
		for _, key := range keys {
			if version := s.read(key); version.exists() {
				found = append(found, key.Key, member.Dictionary(c.World, "value", version.value))
			}
		}
		return member.Results(member.Dictionary(c.World, found...))
	}}.send(c)
}
