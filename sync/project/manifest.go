package project

import (
	"math"
	"net/netip"
	"path"
)

// Settings holds the keys of a project file that matter beyond its tree.
// A key that the file leaves out is zero, unless its comment says otherwise.
type Settings struct {
	ServePort         int
	ServeAddress      netip.Addr
	ServeAllowedHosts []string
	ServePlaceIDs     []int64 // nil allows any place, and an empty list none
	BlockedPlaceIDs   []int64
	PlaceID, GameID   int64
	RunContexts       bool // emitLegacyScripts is false
	Syncback          SyncbackRules
}

// SyncbackRules limits what is written from a place to the files.
type SyncbackRules struct {
	IgnoreTrees          []string            // instance paths
	IgnorePaths          []string            // globs
	IgnoreProperties     map[string][]string // by class
	SyncCurrentCamera    bool
	SyncUnscriptable     bool // true by default
	IgnoreReferents      bool
	CreateIgnoreDirPaths bool // true by default
}

// A manifest is one project file, with everything checked except its tree.
type manifest struct {
	file     string
	name     string
	settings Settings
	rules    rules
	tree     jsonValue
}

func (l *loader) readManifest(file, fallbackName string) (*manifest, error) {
	root, err := l.readJSON(file)
	if err != nil {
		return nil, err
	}
	return l.parseManifest(root, fallbackName)
}

func (l *loader) parseManifest(root jsonValue, fallbackName string) (*manifest, error) {
	file := root.doc.file
	dir := path.Dir(file)
	m := &manifest{file: file, name: fallbackName}
	if isDefaultProject(path.Base(file)) {
		m.name = l.folderName(dir)
	}

	fields := root.object()
	fields.get("$schema")
	fields.get("tree")
	optional(fields, "name", &m.name, jsonValue.string)
	optional(fields, "emitLegacyScripts", &m.rules.runContexts, func(v jsonValue) bool { return !v.bool() })
	optionalList(fields, "globIgnorePaths", &m.rules.ignore, func(v jsonValue) ignoreRule { return parseIgnoreRule(v, dir) })
	optionalList(fields, "syncRules", &m.rules.sync, func(v jsonValue) syncRule { return parseSyncRule(v, dir) })
	m.settings = parseSettings(fields)
	m.settings.RunContexts = m.rules.runContexts
	fields.refuseOthers()
	m.tree = fields.require("tree")
	return m, root.doc.err
}

func parseSettings(fields *jsonObject) Settings {
	id := func(v jsonValue) int64 { return v.integer(0, math.MaxInt64) }
	s := Settings{Syncback: SyncbackRules{SyncUnscriptable: true, CreateIgnoreDirPaths: true}}
	optional(fields, "servePort", &s.ServePort, func(v jsonValue) int { return int(v.integer(0, math.MaxUint16)) })
	optional(fields, "serveAddress", &s.ServeAddress, func(v jsonValue) netip.Addr {
		address, err := netip.ParseAddr(v.string())
		if err != nil {
			v.mismatch(`an IP address, such as "127.0.0.1",`)
		}
		return address
	})
	optionalList(fields, "serveAllowedHosts", &s.ServeAllowedHosts, jsonValue.string)
	optional(fields, "servePlaceIds", &s.ServePlaceIDs, func(v jsonValue) []int64 { return append([]int64{}, each(v, id)...) })
	optionalList(fields, "blockedPlaceIds", &s.BlockedPlaceIDs, id)
	optional(fields, "placeId", &s.PlaceID, id)
	optional(fields, "gameId", &s.GameID, id)
	if syncback, ok := fields.get("syncbackRules"); ok {
		s.Syncback.parse(syncback.object())
	}
	return s
}

func (r *SyncbackRules) parse(fields *jsonObject) {
	optionalList(fields, "ignoreTrees", &r.IgnoreTrees, jsonValue.string)
	optionalList(fields, "ignorePaths", &r.IgnorePaths, func(v jsonValue) string {
		parseIgnoreRule(v, ".")
		return v.string()
	})
	if classes, ok := fields.get("ignoreProperties"); ok {
		r.IgnoreProperties = map[string][]string{}
		for _, class := range classes.fields() {
			r.IgnoreProperties[class.key] = each(class, jsonValue.string)
		}
	}
	optional(fields, "syncCurrentCamera", &r.SyncCurrentCamera, jsonValue.bool)
	optional(fields, "syncUnscriptable", &r.SyncUnscriptable, jsonValue.bool)
	optional(fields, "ignoreReferents", &r.IgnoreReferents, jsonValue.bool)
	optional(fields, "createIgnoreDirPaths", &r.CreateIgnoreDirPaths, jsonValue.bool)
	fields.refuseOthers()
}
