package live_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/internal/studio/wire"
	"github.com/rbxls/rbxls/sync/live"
)

// Garbled messages from a member that has the secret, as a faulty build of either end would send.

var garbles = flag.Int("garbles", 300, "how many garbled messages each test sends")

// join makes a bare connection to the rig's own hub.
func (r *rig) join(self wire.Member) (*wire.Conn, wire.Link, wire.Welcome) {
	settings := r.machine.Settings
	ws, _, err := websocket.Dial(studiotest.Context(r.t), fmt.Sprint("ws://127.0.0.1:", settings.Port, wire.SocketPath), nil)
	check(r.t, err)
	link := wire.SocketLink(ws)
	conn := wire.NewConn(link)
	r.t.Cleanup(conn.Close)
	welcome, err := conn.Join(wire.Key{Secret: settings.Secret, Port: settings.Port}, self)
	check(r.t, err)
	return conn, link, welcome
}

var oddValues = []string{
	`null`, `true`, `0`, `-1`, `1`, `2`, `3`, `5`, `7`, `9`, `11`, `0.5`, `1e300`, `""`, `".."`, `"../x"`, `"a\u0000"`, `"Folder"`, `"Script"`, `"DataModel"`,
	`"Workspace"`, `[]`, `[[]]`, `[null]`, `{}`, `{"bytes": "/w=="}`, `["Ref"]`, `["Enum", "Material"]`, `["CFrame", "NaN"]`,
}

// garble changes about one value in so many of a JSON text, mostly for another of its type.
func garble(random *rand.Rand, text string, odds int) []byte {
	var change func(v any) any
	change = func(v any) any {
		if random.IntN(odds) == 0 {
			var odd any
			for tries := 1 + 20*random.IntN(4); tries > 0; tries-- {
				odd = nil
				_ = json.Unmarshal([]byte(oddValues[random.IntN(len(oddValues))]), &odd)
				if fmt.Sprintf("%T", odd) == fmt.Sprintf("%T", v) {
					break
				}
			}
			return odd
		}
		switch v := v.(type) {
		case []any:
			for i := range v {
				v[i] = change(v[i])
			}
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(v)) {
				v[key] = change(v[key])
			}
		}
		return v
	}
	var v any
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		panic(err)
	}
	data, _ := json.Marshal(change(v))
	return data
}

const (
	someChanges = `{"gone": [13], "states": [
		{"id": 1, "name": "Game", "class": "DataModel", "opened": true},
		{"id": 3, "parent": 1, "name": "ReplicatedStorage", "class": "ReplicatedStorage", "opened": true},
		{"id": 5, "parent": 3, "name": "Game", "class": "Folder", "opened": true},
		{"id": 7, "parent": 5, "name": "a", "class": "ModuleScript", "source": "a", "opened": true, "added": false},
		{"id": 9, "parent": 5, "name": "p", "class": "Part", "opened": true},
		{"id": 11, "parent": 7, "name": "s", "class": "Script", "source": "s", "runContext": "Legacy", "opened": true}]}`
	someSettings = `[{"key": "Size", "value": ["Vector3", 1, 2, 3]}, {"key": "Material", "value": ["Enum", "Material", 256]}, {"key": "@a", "value": ["Ref", 2]}]`
	someOps      = `[
		{"op": "create", "id": 2, "parent": 1, "name": "made", "class": "Part", "settings": ` + someSettings + `},
		{"op": "create", "id": 4, "parent": 2, "name": "s", "class": "Script", "source": "s"},
		{"op": "move", "id": 4, "parent": 2, "name": "t"}, {"op": "source", "id": 4, "source": "t"},
		{"op": "replace", "id": 2, "class": "Model"}, {"op": "remove", "id": 2}]`
)

func TestGarbledRepliesNeverPanicTheServer(t *testing.T) {
	t.Parallel()
	replies := map[string]string{
		"sync.hello":   `{"session": "s", "mark": "ab:1", "marked": false, "busy": false}`,
		"sync.attach":  `{"highestId": 100}`,
		"sync.open":    someChanges,
		"sync.read":    `[` + someSettings + `]`,
		"sync.classes": `["Part", "Script"]`,
		"sync.dump":    `[` + someOps + `]`,
		"sync.patch":   `{"refusals": [{"op": 1, "key": "Size", "message": "no"}, {"op": 2, "stale": true}], "changes": ` + someChanges + `}`,
	}
	r := newProject(t, studiotest.NewMachine(t), files{"a.luau": "a", "p.model.json": `{"className": "Part", "properties": {"Size": [1, 1, 1], "Material": "Wood"}}`})
	r.serve(live.SharedOptions{Pair: true, Yes: true, TwoWay: true})
	conn, _, _ := r.join(wire.Member{ID: "garbler", Studio: []byte(`{"role": "edit", "placeId": 7}`)})
	random := rand.New(rand.NewPCG(1, 2))
	for sent := 0; sent < *garbles; {
		message, err := conn.Receive()
		check(t, err)
		var params struct{ Key, Text string }
		_ = json.Unmarshal(message.Payload, &params)
		if strings.Contains(params.Text, "fault in rbxls") {
			t.Fatal(params.Text)
		}
		if message.Kind == wire.KindCall {
			sent++
			conn.Send(wire.Message{Header: wire.Header{Kind: wire.KindReply, To: message.From, ID: message.ID}, Payload: garble(random, replies[message.Method], 40)})
			conn.Send(wire.Message{Header: wire.Header{Kind: wire.KindNotify, To: message.From, Method: "sync.changed:" + params.Key}})
		}
	}
	conn.Close()
	r.await("the garbler to go", func(s live.Status) bool { return len(s.Places) == 0 })
	entries, err := os.ReadDir(r.dir)
	check(t, err)
	equal(t, fmt.Sprint(entries), "[d .rbxls/ - default.project.json d src/]")
	for _, item := range r.kept() {
		_, _ = live.Export(item) // any error will do
	}

	r.open(studiotest.Options{})
	r.settle()
}

func TestGarbledCallsLeaveThePluginAndTheHubWorking(t *testing.T) {
	r := serving(t, twoWay, files{"a.luau": "one"})
	calls := [][2]string{
		{"sync.hello", `{"key": "other", "listens": true}`},
		{"sync.attach", `{"key": "other"}`},
		{"sync.open", `{"key": "other", "shallow": [1], "deep": [2], "sources": [4], "services": ["Teams"]}`},
		{"sync.patch", `{"key": "other", "label": "l", "ops": [{"op": "create", "id": 6, "parent": 1, "class": "Folder"}]}`},
		{"sync.patch", `{"key": "other", "label": "l", "ops": ` + strings.ReplaceAll(someOps, `"op": "re`, `"op": "no`) + `}`},
		{"sync.read", `{"key": "other", "queries": [{"id": 2, "keys": ["Size", "@a", "#t"]}]}`},
		{"sync.dump", `{"key": "other", "roots": [{"id": 2, "alone": true}], "properties": {"Part": ` + someSettings + `}, "sealed": ["Part"]}`},
		{"sync.restore", `{"path": ["Workspace", "made"], "instances": ` + someOps + `}`},
		{"sync.status", `{"key": "other", "project": "p", "state": "ok", "lastSync": 1, "cards": [{"id": "i", "title": "t", "lines": ["l"], "choices": ["c"]}]}`},
	}
	random := rand.New(rand.NewPCG(3, 4))
	conn, _, welcome := r.join(wire.Member{ID: "garbler"})
	for id := range int64(*garbles) {
		call := calls[random.IntN(len(calls))]
		to := welcome.Members[random.IntN(len(welcome.Members))].Address
		conn.Send(wire.Message{Header: wire.Header{Kind: wire.KindCall, To: to, ID: id + 1, Method: call[0]}, Payload: garble(random, call[1], 12)})
		for answered := false; !answered; { // every call is, if only with a failure
			message, err := conn.Receive()
			check(t, err)
			answered = message.ID == id+1
		}
	}
	conn.Close()

	// Below JSON: bytes that are changed, dropped or repeated. The hub may hang up on any of them.
	for range *garbles / 10 {
		conn, link, welcome := r.join(wire.Member{ID: "garbler"})
		for _, kind := range []string{"call", "reply", "fail", "cancel", "notify", "left", "joined"} {
			to := welcome.Members[random.IntN(len(welcome.Members))].Address
			frame := fmt.Appendf(nil, `{"kind":%q,"to":%d,"id":1,"method":"sync.hello"}`+"\n"+`{"key":"other","address":1}`+"\n", kind, to)
			at := random.IntN(len(frame))
			_, _ = link.Write(slices.Replace(frame, at, at+random.IntN(2), []byte{'"', '\n', '[', '9', 0, '\\'}[random.IntN(6)]))
		}
		conn.Close()
	}

	r.write("b.luau", "two")
	r.studio.WaitFor(t, `game.ReplicatedStorage.Game.b.Source == "two"`)
	r.run(`G.b.Source = "three"`)
	r.await("the edit", func(live.Status) bool { return r.read("b.luau") == "three" })
}
