package studio_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"testing"

	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/plugin"
)

// nextSession waits for a session to end, and for its plugin to be back.
func nextSession(t *testing.T, bridge *studio.Bridge, old *studio.Session) *studio.Session {
	t.Helper()
	receive(t, old.Done())
	next, err := bridge.Wait(studiotest.Context(t), func(info studio.Info) bool { return info.ID == old.Info().ID })
	check(t, err)
	return next
}

func TestASessionHasItsPlacesInfo(t *testing.T) {
	t.Parallel()
	studiotest.OverBothTransports(t, func(t *testing.T, polling bool) {
		const longID = 134_567_890_123_456
		r := connect(t, studiotest.Options{Name: "Obby", PlaceID: longID, GameID: 2, UserID: 3, TeamCreate: true, Polling: polling})
		equal(t, r.session.Info(), studio.Info{
			ID: r.session.Info().ID, Role: studio.Edit, PlaceName: "Obby", PlaceID: longID, GameID: 2, UserID: 3,
			TeamCreate: true, Headless: true, Build: plugin.StudioBuild(),
			Transport: map[bool]string{false: "websocket", true: "polling"}[polling],
		})
	})
}

func TestStudioMayStartFirst(t *testing.T) {
	t.Parallel()
	m := studiotest.NewMachine(t)
	s := m.Studio(t, studiotest.Options{})
	s.WaitForWidget(t, "rbxls is not running")
	equal(t, studiotest.Session(t, m.Bridge(t)).Info().Transport, "websocket")
}

func TestWaitingForNoStudioSaysWhatToDo(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := studiotest.NewMachine(t).Bridge(t).Wait(ctx, func(studio.Info) bool { return true })
	mentions(t, err, "no Studio is connected", "rbxls plugin install")
}

func TestStudioVanishingEndsACall(t *testing.T) {
	connected(t, func(t *testing.T, r rig) {
		result := make(chan error)
		go func() { result <- r.session.Call(t.Context(), "run", "_G.begun = true task.wait(3600)", nil) }()
		r.studio.WaitFor(t, "_G.begun")
		r.studio.Close()
		err := receive(t, result)
		mentions(t, err, "Studio went away")
		equal(t, errors.Is(err, studio.ErrGone), true)
		equal(t, errors.Is(r.session.Notify("echo", nil), studio.ErrGone), true)
		equal(t, len(r.bridge.Sessions()), 0)
	})
}

func TestAProcessLeavingEndsThePluginsCall(t *testing.T) {
	connected(t, func(t *testing.T, r rig) {
		guest := r.machine.Bridge(t)
		session, asked := studiotest.Session(t, guest), make(chan context.Context, 1)
		session.Handle("slow", func(ctx context.Context, _ *studio.Request) (any, error) {
			asked <- ctx
			<-ctx.Done()
			return nil, nil
		})
		check(t, session.Call(t.Context(), "run", `request.peer.onGone(function() _G.gone = not request.peer.connected end)
			task.spawn(function() _G.err = select(2, pcall(request.peer.call, "slow")) end)`, nil))
		handling := receive(t, asked)
		guest.Close()
		receive(t, handling.Done())
		r.studio.WaitFor(t, `_G.gone and _G.err.code == "gone"`)
		equal(t, r.run(t, "return 1"), any(1.0))
	})
}

func TestWhatWasQueuedLeavesBeforeClosing(t *testing.T) {
	connected(t, func(t *testing.T, r rig) {
		check(t, r.session.Notify("run", "_G.last = true"))
		r.bridge.Close()
		r.studio.WaitFor(t, "_G.last")
	})
}

func TestThePluginReconnectsAndLeaksNoStream(t *testing.T) {
	connected(t, func(t *testing.T, r rig) {
		transport := r.session.Info().Transport
		for range 6 { // more than Studio has streams
			r.studio.WaitForWidget(t, "Connected to rbxls") // at first the hub knows of the session before the plugin does
			r.studio.Disconnect()
			r.studio.WaitForWidget(t, "Not connected") // between two polls there is nothing to break
			r.studio.Reconnect()
			r.session = nextSession(t, r.bridge, r.session)
			equal(t, r.run(t, "return 1"), any(1.0))
		}
		equal(t, r.session.Info().Transport, transport)
	})
}

func TestAnotherProcessTakesOverTheHub(t *testing.T) {
	connected(t, func(t *testing.T, r rig) {
		bridges := []*studio.Bridge{r.bridge, r.machine.Bridge(t), r.machine.Bridge(t), r.machine.Bridge(t)}
		for len(bridges) > 1 {
			bridges[0].Close()
			bridges = bridges[1:]
			for _, bridge := range bridges {
				callWhenBack(t, bridge)
			}
		}
		bridges[0].Close()
		listener, err := net.Listen("tcp4", fmt.Sprint("127.0.0.1:", r.machine.Settings.Port))
		check(t, err) // nothing is left running
		listener.Close()
	})
}

func callWhenBack(t *testing.T, bridge *studio.Bridge) {
	t.Helper()
	for session := range bridge.Watch(studiotest.Context(t)) {
		if err := session.Call(t.Context(), "echo", nil, nil); !errors.Is(err, studio.ErrGone) {
			check(t, err)
			return
		}
	}
	t.Fatal("Studio did not come back")
}

func TestProcessesThatStartTogetherShareOneHub(t *testing.T) {
	t.Parallel()
	m := studiotest.NewMachine(t)
	m.Studio(t, withProbe(studiotest.Options{}))
	bridges, errs := make([]*studio.Bridge, 9), make([]error, 9)
	var opening sync.WaitGroup
	for n := range bridges {
		opening.Go(func() { bridges[n], errs[n] = studio.Open(m.Options()) })
	}
	opening.Wait()
	check(t, errors.Join(errs...))
	for _, bridge := range bridges {
		defer bridge.Close()
		callWhenBack(t, bridge)
	}
}

func TestSeveralWindowsCoexist(t *testing.T) {
	connected(t, func(t *testing.T, r rig) {
		r.machine.Studio(t, withProbe(studiotest.Options{Name: "Lobby"}))
		for _, bridge := range []*studio.Bridge{r.bridge, r.machine.Bridge(t)} {
			for _, name := range []string{"Place1", "Lobby"} {
				var err error
				r.session, err = bridge.Wait(studiotest.Context(t), func(info studio.Info) bool { return info.PlaceName == name })
				check(t, err)
				equal(t, r.run(t, "return game.Name"), any(name))
			}
		}
	})
}

func TestANewPlaceIDIsANewSession(t *testing.T) {
	connected(t, func(t *testing.T, r rig) {
		r.run(t, "game:SetPlaceId(77)")
		equal(t, nextSession(t, r.bridge, r.session).Info().PlaceID, 77)
	})
}

func TestUnloadingLeavesNothingBehind(t *testing.T) {
	connected(t, func(t *testing.T, r rig) {
		r.run(t, "_G.app.onUnload(function() _G.unloaded = true end)")
		check(t, r.studio.UnloadPlugin())
		receive(t, r.session.Done())
		streams, err := r.studio.OpenStreams()
		check(t, err)
		equal(t, streams, 0)
		equal(t, r.studio.Widget(t), "")
		equal(t, r.studio.Run(t, "return _G.unloaded"), []string{"true"})

		check(t, r.studio.ReloadPlugin())
		callWhenBack(t, r.bridge)
		equal(t, r.studio.Output(), nil)
	})
}

func TestAWebSocketThatIsRefusedFallsBackToPolling(t *testing.T) {
	t.Parallel()
	r := connect(t, studiotest.Options{EditPlugin: replacing(t, "Bridge.Socket", "Source", "/rbxls/socket", "/rbxls/absent")})
	equal(t, r.session.Info().Transport, "polling")
	streams, err := r.studio.OpenStreams()
	check(t, err)
	equal(t, streams, 0)
}

func TestTheWebSocketOpensWhenOtherPluginsHaveSpentTheRequests(t *testing.T) {
	t.Parallel()
	m := studiotest.NewMachine(t)
	s := m.Studio(t, studiotest.Options{})
	s.Run(t, `local HttpService = game:GetService("HttpService")
		for _ = 1, 500 do pcall(HttpService.RequestAsync, HttpService, { Url = "not an address" }) end`)
	equal(t, studiotest.Session(t, m.Bridge(t)).Info().Transport, "websocket")
}
