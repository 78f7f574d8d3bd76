package studio_test

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
)

func TestPayloadsOverStudiosLimitsArriveWhole(t *testing.T) {
	connected(t, func(t *testing.T, r rig) {
		// Each padding puts the cuts between frames at another byte of a character.
		for padding := range 4 {
			sent := strings.Repeat("x", padding) + strings.Repeat("😀", 300_000) + "\n\r\x00\u2028\"\\<"
			var got string
			check(t, r.session.Call(studiotest.Context(t), "echo", sent, &got))
			equal(t, got, sent)
		}
	})
}

func TestABurstKeepsItsOrderAndTheRequestLimit(t *testing.T) {
	connected(t, func(t *testing.T, r rig) {
		const count = 2000 // four times what Studio allows in a minute
		received := make(chan int, count)
		r.session.Handle("back", func(_ context.Context, request *studio.Request) (any, error) {
			var n int
			err := request.Decode(&n)
			received <- n
			return nil, err
		})
		r.run(t, `_G.seen = 0
			_G.app.handle("forth", function(n, request)
				if n % 500 == 0 then task.wait() end
				_G.seen += 1
				request.peer.notify("back", n)
			end)`)
		for n := range count {
			check(t, r.session.Notify("forth", n))
		}
		equal(t, r.run(t, "return _G.seen"), any(float64(count)))
		for n := range count {
			if got := receive(t, received); got != n {
				t.Fatalf("notification %d came as number %d", got, n)
			}
		}
	})
}

func TestCallsOverlap(t *testing.T) {
	connected(t, func(t *testing.T, r rig) {
		const count = 50
		r.run(t, "_G.begun = 0")
		var calls sync.WaitGroup
		for n := range count {
			calls.Go(func() {
				code := fmt.Sprintf("_G.begun += 1 while _G.begun < %d do task.wait() end return %d", count, n)
				var got int
				if err := r.session.Call(studiotest.Context(t), "run", code, &got); err != nil || got != n {
					t.Errorf("call %d gave %d, %v", n, got, err)
				}
			})
		}
		calls.Wait()
	})
}

func TestHandlersOnBothEndsCallBack(t *testing.T) {
	connected(t, func(t *testing.T, r rig) {
		r.session.Handle("ask", func(ctx context.Context, _ *studio.Request) (answer any, err error) {
			err = r.session.Call(ctx, "echo", "deep", &answer)
			return answer, err
		})
		equal(t, r.run(t, `return { request.peer.call("ask"), request.peer.id }`), any([]any{"deep", r.bridge.ID()}))
	})
}

func TestCancellingReachesThePlugin(t *testing.T) {
	connected(t, func(t *testing.T, r rig) {
		ctx, cancel := context.WithCancel(t.Context())
		result := make(chan error)
		go func() {
			result <- r.session.Call(ctx, "run", "_G.begun = true repeat task.wait() until request.cancelled _G.ended = true", nil)
		}()
		r.studio.WaitFor(t, "_G.begun")
		cancel()
		mentions(t, receive(t, result), context.Canceled.Error())
		r.studio.WaitFor(t, "_G.ended")
	})
}

func TestErrorsCrossInBothDirections(t *testing.T) {
	connected(t, func(t *testing.T, r rig) {
		failure := func(method, code string) *studio.Error {
			e, _ := errors.AsType[*studio.Error](r.session.Call(studiotest.Context(t), method, code, nil))
			return e
		}
		same := func(got *studio.Error, want studio.Error) {
			t.Helper()
			if got == nil || *got != want {
				t.Errorf("got %#v, want %#v", got, want)
			}
		}
		same(failure("run", `error("bad \255")`), studio.Error{Message: `run:1: bad \xFF`})
		same(failure("run", `error({ code = "c", message = "m", mend = "do" })`), studio.Error{Code: "c", Message: "m", Fix: "do"})
		mentions(t, failure("absent", ""), `"absent"`, "rbxls plugin install")

		r.session.Handle("refuse", func(context.Context, *studio.Request) (any, error) {
			return nil, &studio.Error{Code: "no", Message: "never", Fix: "Ask again."}
		})
		r.session.Handle("panic", func(context.Context, *studio.Request) (any, error) { panic("oops") })
		same(failure("run", `request.peer.call("refuse")`), studio.Error{Code: "no", Message: "never", Fix: "Ask again."})
		mentions(t, failure("run", `request.peer.call("panic")`), "oops")
		equal(t, failure("run", `request.peer.call("absent")`).Code, studio.CodeUnknownMethod)
	})
}

func TestAnyLuauValueCanBeSent(t *testing.T) {
	type object = map[string]any
	connected(t, func(t *testing.T, r rig) {
		for code, want := range map[string]any{
			`nil`:                                  nil,
			`false`:                                false,
			`2^53`:                                 float64(1 << 53),
			`"a\255\192é"`:                         `a\xFF\xC0é`,
			`"\237\160\128"`:                       `\xED\xA0\x80`, // a surrogate
			`{ ["\255"] = 1 }`:                     object{`\xFF`: 1.0},
			`{ 0/0, 1/0, -1/0 }`:                   []any{"NaN", "Infinity", "-Infinity"},
			`{ 1, a = 2 }`:                         object{"1": 1.0, "a": 2.0},
			`{ 1, nil, 3 }`:                        object{"1": 1.0, "3": 3.0},
			`{ [2] = "b", [1] = "a" }`:             []any{"a", "b"},
			`{ workspace, Vector3.new(1, 2, 3) }`:  []any{"Workspace", "1, 2, 3"},
			`(function(t) t.t = t return t end){}`: object{"t": "(cycle)"},
			`(function(t) return { t, t } end){1}`: []any{[]any{1.0}, []any{1.0}},
		} {
			t.Run(code, func(t *testing.T) { equal(t, r.run(t, "return "+code), want) })
		}
	})
}

func TestAnEmptyTableIsAlsoAnEmptyObject(t *testing.T) {
	connected(t, func(t *testing.T, r rig) {
		type shape struct {
			Map    map[string]int
			Struct struct{ N int }
			Any    any
			Text   string
		}
		var got shape
		check(t, r.session.Call(t.Context(), "run", `return { Map = {}, Struct = {}, Any = {}, Text = '\\"[]' }`, &got))
		equal(t, got, shape{Any: []any{}, Text: `\"[]`})
		mentions(t, r.session.Call(t.Context(), "run", `return { Struct = {}, Map = { 1 } }`, &got), "cannot unmarshal array")
	})
}

func TestThePluginsCodecsAgreeWithGos(t *testing.T) {
	t.Parallel()
	r := connect(t, studiotest.Options{})
	// The lengths lie around the edges of SHA-256's padding and of Base64's.
	for _, length := range []int{0, 1, 2, 3, 55, 56, 63, 64, 65, 119, 120, 256} {
		bytes := make([]byte, length)
		for n := range bytes {
			bytes[n] = byte(255 - n)
		}
		mac := hmac.New(sha256.New, bytes)
		mac.Write(bytes)
		text := base64.StdEncoding.EncodeToString(bytes)
		got := r.studio.Run(t, fmt.Sprintf(`local Base64 = require(_G.plugin.Base64)
			local bytes = Base64.decode(%q)
			return bytes, Base64.encode(bytes), require(_G.plugin.Bridge.Hmac)(bytes, bytes)`, text))
		equal(t, got, []string{string(bytes), text, hex.EncodeToString(mac.Sum(nil))})
	}
}
